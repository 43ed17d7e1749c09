// Building elements. A string always becomes a text node, so no user's text is ever markup.

/**
 * @param {Child} child
 * @returns {(Node | string)[]}
 */
export function nodesOf(child) {
  return Array.isArray(child) ? child.flatMap(nodesOf) : child ? [child] : [];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...nodesOf(children));
  return made;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {Element} parent @param {Child[]} children */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
}

/** @param {string} text @param {() => void} onclick */
export function button(text, onclick) {
  return element("button", { type: "button", onclick }, text);
}

/** @param {Child} text @param {HTMLElement} control */
export function labelled(text, control) {
  return element("label", {}, text, control);
}

/** @param {Child[]} children */
export function faint(...children) {
  return element("span", { className: "faint" }, children);
}

/** @param {string} verdict @param {string} text */
export function badge(verdict, text = verdict) {
  return element("span", { className: `badge ${verdict}` }, text);
}

/** @param {string} text */
export function warning(text = "") {
  return element("p", { className: "warning", role: "alert" }, text);
}

/** In the line above the page. @param {string} message */
export function say(message, isProblem = false) {
  fill(byId("status"), capitalised(message));
  byId("status").className = isProblem ? "warning" : "";
}

/** @param {Child[]} items */
export function lines(items) {
  return element("ul", {}, items.map((item) => item && element("li", {}, item)));
}

/** @param {string} className @param {string[]} columns @param {Child[][]} rows */
export function table(className, columns, rows) {
  const heading = element("tr", {}, columns.map((column) => element("th", {}, column)));
  // On a narrow screen each cell stands under the last, with its column's name.
  const cellOf = (/** @type {Child} */ content, /** @type {number} */ at) => {
    const cell = element("td", {}, content);
    cell.dataset.column = columns[at];
    return cell;
  };
  const body = rows.map((cells) => element("tr", {}, cells.map(cellOf)));
  return element("table", { className }, element("thead", {}, heading), element("tbody", {}, body));
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** A field's key, such as avgBalance, keeps its letters. @param {string} text */
export function capitalised(text) {
  if (/^[a-z]+[A-Z_\d]/.test(text)) return text;
  return text.charAt(0).toUpperCase() + text.slice(1);
}
