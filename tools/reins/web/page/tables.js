import { breakable, fill, find, fixed, html, row } from "./dom.js";

/** @param {import("./api.js").Source[]} sources */
export function showSources(sources) {
  const rows = sources.map(({ actor, name, state, age_s, limit_s }) => {
    const meter = /** @type {HTMLMeterElement} */ (html("meter", ""));
    Object.assign(meter, { low: 0.7, high: 0.99, optimum: 0, value: age_s && limit_s ? age_s / limit_s : 0 });
    const label = html("span", "", breakable(actor), " ", breakable(name, "dim"));
    const age = age_s === null ? "not seen" : fixed(age_s);
    const tone = state === "stale" ? "bad" : state === "unseen" ? "dim" : "";
    return row(tone, label, meter, limit_s === null ? `${age}, no limit` : `${age} / ${fixed(limit_s)} s`);
  });
  fill(find("#sources"), rows);
}

/** @param {import("./api.js").LoggedEvent[]} events */
export function showEvents(events) {
  const rows = events.map(({ time, actor, severity, text }) =>
    row(severity === "error" ? "bad" : severity === "warning" ? "warn" : "", fixed(time), actor, text),
  );
  fill(find("#events"), rows.reverse());
}

/** @param {unknown} value @returns {string} */
function describe(value) {
  if (Array.isArray(value)) {
    return `[${value.map(describe).join(", ")}]`;
  }
  if (value && typeof value === "object") {
    return `{${Object.entries(value)
      .map(([key, member]) => `${key}: ${describe(member)}`)
      .join(", ")}}`;
  }
  return value === null
    ? "–"
    : String(typeof value === "number" && value % 1 ? Number(value.toPrecision(4)) : value);
}

/** @typedef {{name: string, latest: unknown}[]} Ports */

/** @param {{state: object, parameters: object, inputs: Ports, outputs: Ports}} inspected */
export function showDetails({ state, parameters, inputs, outputs, ...health }) {
  const latest = (/** @type {Ports} */ ports) => ports.map((port) => [port.name, port.latest]);
  const parts = {
    State: Object.entries(state),
    Inputs: latest(inputs),
    Outputs: latest(outputs),
    Health: Object.entries(health),
    Parameters: Object.entries(parameters),
  };
  const tables = Object.entries(parts)
    .filter(([, entries]) => entries.length > 0)
    .flatMap(([title, entries]) => [
      html("h3", "", title),
      html("table", "", ...entries.map(([key, value]) => row("", breakable(String(key)), describe(value)))),
    ]);
  fill(find("#details"), tables);
}
