// Everything on the page is made with these, so text from the vehicle is never read as markup.

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
export function html(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
export function svg(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.textContent = text;
  return element;
}

/** @param {string} className @param {(Node | string)[]} cells */
export const row = (className, ...cells) =>
  html("tr", className, ...cells.map((cell) => html("td", "", cell)));

/**
 * Replaces only what differs, so that a selection lasts and a screen reader does not repeat itself.
 * @param {Element} parent @param {Node[]} children
 */
export function fill(parent, children) {
  const same = (/** @type {Node} */ child, /** @type {number} */ index) =>
    child.isEqualNode(parent.childNodes[index]);
  if (children.length !== parent.childNodes.length || !children.every(same)) {
    parent.replaceChildren(...children);
  }
}

/**
 * Text in which what stands between backticks is set as code.
 * @param {string} text
 */
export const prose = (text) =>
  html("span", "", ...text.split("`").map((part, index) => (index % 2 ? html("code", "", part) : part)));

/**
 * A name that may be broken after an underscore.
 * @param {string} name
 */
export const breakable = (name, className = "") =>
  html(
    "span",
    className,
    ...name.split("_").flatMap((part, index) => (index ? ["_", html("wbr", ""), part] : [part])),
  );

/** @param {Element} element @param {string} text */
export const setText = (element, text) => fill(element, text ? [prose(text)] : []);

/** @param {number | null} number */
export const fixed = (number) => (number === null ? "–" : number.toFixed(2).replace("-0.00", "0.00"));
