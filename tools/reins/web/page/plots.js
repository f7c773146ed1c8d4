import { fill, fixed, html, svg } from "./dom.js";

/** @typedef {import("./api.js").Compared} Compared @typedef {import("./api.js").Pose} Pose */
/** @typedef {import("./api.js").Overview} Overview */

const windowS = 20;
const longestJoinS = 1; // A longer gap between samples is drawn as a gap.
const maxTrackPoints = 3000;
const kinds = /** @type {const} */ (["requested", "approved", "measured"]);

/**
 * The least of 1, 2 and 5 times a power of ten that is no smaller.
 * @param {number} least
 */
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) || 10);
}

/**
 * The multiples of `step` from `low` to `high`.
 * @param {number} low @param {number} high @param {number} step
 */
function multiples(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  return Array.from(
    { length: Math.floor(high / step + 1e-9) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

/** One quantity over the last seconds, as it was requested, approved and measured. */
export class Plot {
  /** @param {HTMLElement} figure @param {number} leastSpan */
  constructor(figure, leastSpan) {
    this.figure = figure;
    this.leastSpan = leastSpan;
    /** @type {({t: number} & Compared)[]} */
    this.samples = [];
  }

  /** @param {number} t @param {Compared} values */
  add(t, values) {
    this.samples = [
      ...this.samples.filter((sample) => sample.t >= t - windowS && sample.t < t),
      { t, ...values },
    ];
    const [picture, caption] = this.figure.children;
    this.draw(picture, t);
    fill(
      caption,
      kinds.map((kind) => html("span", `key ${kind}`, `${kind} `, html("b", "", fixed(values[kind])))),
    );
  }

  /** @param {Element} picture @param {number} now */
  draw(picture, now) {
    const { width, height } = picture.getBoundingClientRect();
    const values = this.samples.flatMap((sample) => kinds.map((kind) => sample[kind] || 0));
    const [least, most] = [Math.min(0, ...values), Math.max(this.leastSpan, ...values)];
    const step = roundStep((most - least) / 4);
    const [low, high] = [Math.floor(least / step) * step, Math.ceil(most / step) * step];
    const left = 34;
    const x = (/** @type {number} */ t) => left + (1 - (now - t) / windowS) * (width - left);
    const y = (/** @type {number} */ value) => 8 + ((high - value) / (high - low)) * (height - 28);

    const grid = multiples(low, high, step).flatMap((value) => [
      svg("path", { class: "grid", d: `M${left} ${y(value)}H${width}` }),
      svg(
        "text",
        { x: left - 6, y: y(value) + 4, "text-anchor": "end" },
        String(Number(value.toPrecision(3))),
      ),
    ]);
    const times = [
      svg("text", { x: left, y: height - 2 }, `${windowS} s ago`),
      svg("text", { x: width, y: height - 2, "text-anchor": "end" }, "now"),
    ];
    const traces = kinds.map((kind) => {
      const moves = this.samples.map((sample, index) => {
        const [value, before] = [sample[kind], this.samples[index - 1]];
        const joined = before && before[kind] !== null && sample.t - before.t < longestJoinS;
        return value === null ? "" : `${joined ? "L" : "M"}${x(sample.t).toFixed(1)} ${y(value).toFixed(1)}`;
      });
      return svg("path", { class: `trace ${kind}`, d: moves.join("") });
    });
    picture.replaceChildren(...grid, ...times, ...traces);
  }
}

/** Where the vehicle has been since the page was opened. */
export class Track {
  /** @param {HTMLElement} figure */
  constructor(figure) {
    this.figure = figure;
    /** @type {Pose[]} */
    this.poses = [];
    this.reckoned = { t: Infinity, x_m: 0, y_m: 0, heading_rad: 0 };
  }

  /**
   * For a vehicle that shows no pose: where its measured speed and steering have taken it.
   * @param {Overview} view
   */
  reckon({ t, speed_mps, tire_angle_rad, wheelbase_m }) {
    if (!wheelbase_m) {
      return null;
    }
    const from = this.reckoned;
    const distance = (speed_mps.measured || 0) * Math.min(Math.max(t - from.t, 0), longestJoinS);
    const turn = (distance * Math.tan(tire_angle_rad.measured || 0)) / wheelbase_m;
    const x_m = from.x_m + distance * Math.cos(from.heading_rad + turn / 2);
    const y_m = from.y_m + distance * Math.sin(from.heading_rad + turn / 2);
    this.reckoned = { t, x_m, y_m, heading_rad: from.heading_rad + turn };
    return this.reckoned;
  }

  /** @param {Overview} view */
  add(view) {
    const [picture, caption] = this.figure.children;
    const pose = view.pose || this.reckon(view);
    if (!pose) {
      fill(caption, [html("span", "dim", "This vehicle has neither a pose nor a wheelbase.")]);
      return;
    }
    const last = this.poses[this.poses.length - 1];
    if (!last || Math.hypot(pose.x_m - last.x_m, pose.y_m - last.y_m) > 0.02) {
      this.poses = [...this.poses.slice(-maxTrackPoints), pose];
    }
    const step = this.draw(picture, pose);
    const note = `grid ${step} m${view.pose ? "" : ", reckoned from speed and steering"}`;
    fill(caption, [
      html("span", "", `x ${fixed(pose.x_m)} m, y ${fixed(pose.y_m)} m`),
      html("span", "dim", note),
    ]);
  }

  /**
   * Returns the grid's step in metres.
   * @param {Element} picture @param {Pose} pose
   */
  draw(picture, pose) {
    const { width, height } = picture.getBoundingClientRect();
    const extent = (/** @type {number[]} */ values) => {
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return [(low + high) / 2, Math.max(high - low, 2)];
    };
    const [middleX, spanX] = extent(this.poses.map((each) => each.x_m));
    const [middleY, spanY] = extent(this.poses.map((each) => each.y_m));
    const scale = 0.86 * Math.min(width / spanX, height / spanY);
    const x = (/** @type {number} */ metres) => (width / 2 + (metres - middleX) * scale).toFixed(1);
    const y = (/** @type {number} */ metres) => (height / 2 - (metres - middleY) * scale).toFixed(1);

    const step = roundStep(24 / scale);
    const across = multiples(middleX - width / 2 / scale, middleX + width / 2 / scale, step);
    const up = multiples(middleY - height / 2 / scale, middleY + height / 2 / scale, step);
    const grid = [...across.map((at) => `M${x(at)} 0V${height}`), ...up.map((at) => `M0 ${y(at)}H${width}`)];
    const turn = `rotate(${(-pose.heading_rad * 180) / Math.PI})`;
    picture.replaceChildren(
      svg("path", { class: "grid", d: grid.join("") }),
      svg("path", {
        class: "trace measured",
        d: "M" + this.poses.map((each) => `${x(each.x_m)} ${y(each.y_m)}`).join("L"),
      }),
      svg("path", {
        class: "vehicle",
        d: "M9 0L-6 6L-3 0L-6 -6z",
        transform: `translate(${x(pose.x_m)} ${y(pose.y_m)}) ${turn}`,
      }),
    );
    return step;
  }
}
