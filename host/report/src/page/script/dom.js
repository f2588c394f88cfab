// Users' text reaches the page only through these, as text nodes and attribute values, never as markup.

/**
 * @typedef {Node | string | false | null | undefined} Child What is false or missing is left out.
 * @typedef {Record<string, string | number | boolean>} Attributes
 */

/** @param {Child[]} children */
export const present = (children) =>
  children.filter((child) => child !== false && child !== null && child !== undefined);

/**
 * @template {Element} E
 * @param {E} made
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  for (const child of present(children)) made.append(child);
  return made;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const element = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * Keeps a name that runs right to left from reordering its neighbours.
 * @param {string} name
 */
export const isolated = (name) => element("bdi", {}, name);

/** @param {...Child} children */
export const note = (...children) => element("p", { class: "note" }, ...children);

/**
 * @param {Child[]} children
 * @param {string} separator
 */
export const separated = (children, separator) =>
  present(children).flatMap((child, index) => (index > 0 ? [separator, child] : [child]));

/**
 * @param {string} id
 * @param {Child} heading
 * @param {...Child} children
 */
export const card = (id, heading, ...children) =>
  element("section", { id }, element("h2", { tabindex: -1 }, heading), ...children);

/** @param {string} selector */
export function one(selector) {
  const found = document.querySelector(selector);
  if (!(found instanceof HTMLElement)) throw new Error(`the page has no ${selector}`);
  return found;
}
