// A field for each input, and for each value of a record. Records can be added and removed.
import { button, element, fill, labelled } from "./dom.js";
import { pathsInWords, recordNoun } from "./values.js";

/** @param {Json} value @returns {value is Values} */
function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * A layout is known by the first field that the others lack.
 * @param {Json} one @param {Json[]} all
 */
function layoutInWords(one, all) {
  const keysOf = (/** @type {Json} */ record) => (isObject(record) ? Object.keys(record) : []);
  const own = keysOf(one).find((key) =>
    all.every((other) => other === one || !keysOf(other).includes(key)));
  return all.length === 1 ? "" : own ? ` with ${own}` : ` of ${keysOf(one).length} fields`;
}

/** Each control's name is the way to its value, as the server's refusals spell that. */
export class InputEditor {
  /**
   * @param {HTMLElement} place @param {WhatIfStart} start
   * @param {(given: Values) => void} onEdit
   */
  constructor(place, start, onEdit) {
    this.place = place;
    this.start = start;
    this.onEdit = onEdit;
    /** @type {Values} */
    this.given = {};
  }

  /** @param {Values} given */
  open(given) {
    this.given = structuredClone(given);
    this.draw();
  }

  draw() {
    fill(this.place, this.members(this.given, ""));
  }

  edited() {
    this.place.querySelectorAll(".mistake").forEach((one) => one.remove());
    this.place.querySelectorAll("[aria-invalid]").forEach((one) => (one.ariaInvalid = null));
    this.onEdit(this.given);
  }

  /** @param {Values} owner @param {string} path @returns {Child} */
  members(owner, path) {
    const [plain, nested] = /** @type {Child[][]} */ ([[], []]);
    for (const [key, value] of Object.entries(owner)) {
      const inner = path ? `${path}.${key}` : key;
      if (Array.isArray(value)) nested.push(this.records(value, inner));
      else if (isObject(value)) nested.push(this.members(value, inner));
      else plain.push(this.field(key, inner, value, (typed) => (owner[key] = typed)));
    }
    return [plain.length > 0 && element("div", { className: "fields" }, plain), nested];
  }

  /**
   * @param {string} key @param {string} path @param {Json} value
   * @param {(typed: Json) => void} put
   */
  field(key, path, value, put) {
    const label = key === "hex" ? `${path.split(".").at(-2)}, as hexadecimal bytes` : key;
    const input = element("input", {
      name: path, value: String(value ?? ""), spellcheck: false, autocomplete: "off",
    });
    const absent = element("input", { type: "checkbox", checked: value === null });
    const store = () => {
      // Record numbers and lengths must stay JSON numbers.
      const isWhole = typeof value === "number" && /^-?[1-9]\d{0,14}$|^0$/.test(input.value);
      put(absent.checked ? null : isWhole ? Number(input.value) : input.value);
      this.edited();
    };
    absent.oninput = store;
    input.oninput = () => {
      absent.checked = false;
      store();
    };
    const mayBeNull = value === null || this.start.nullable.includes(path.replace(/\[\d+\]/, ""));
    return element("div", {}, labelled(pathsInWords(label), input),
      mayBeNull && element("label", { className: "tick" }, absent, "no value"));
  }

  /** @param {Json[]} list @param {string} path */
  records(list, path) {
    const noun = recordNoun(path);
    const change = (/** @type {() => void} */ edit, /** @type {number} */ focusAt) => {
      edit();
      this.draw();
      this.edited();
      const group = this.place.querySelector(`[data-list="${CSS.escape(path)}"]`);
      const record = group?.querySelectorAll(":scope > fieldset")[focusAt];
      (record?.querySelector("input") ?? [...group?.querySelectorAll("button") ?? []].at(-1))
        ?.focus();
    };
    const layouts = this.start.records[path] ?? list.slice(0, 1);
    const group = element("div", { className: "records" },
      element("h4", {}, pathsInWords(path), list.length === 0 && ": empty"),
      list.map((record, at) => element("fieldset", { name: `${path}[${at}]` },
        element("legend", {}, pathsInWords(`${path}[${at}]`)),
        isObject(record) ? this.members(record, `${path}[${at}]`)
          : this.field("text", `${path}[${at}]`, record, (typed) => (list[at] = typed)),
        element("div", { className: "buttons" },
          button("Remove", () => change(() => list.splice(at, 1), at)),
          at > 0 && button("Move up", () =>
            change(() => list.splice(at - 1, 2, record, list[at - 1]), at - 1))))),
      element("div", { className: "buttons" }, layouts.map((layout) =>
        button(`Add a ${noun}${layoutInWords(layout, layouts)}`, () =>
          change(() => list.push(structuredClone(layout)), list.length)))));
    group.dataset.list = path;
    return group;
  }

  /** Marks the field, or else the record, with which a refusal starts. @param {string} refusal */
  markFault(refusal) {
    const named = /** @type {HTMLInputElement[]} */ ([...this.place.querySelectorAll("[name]")]);
    const faulty = named.filter(({ name }) => [":", " "].some((end) =>
      refusal.startsWith(name + end)) || (name === "$clock" && refusal.includes(name))).at(-1);
    if (!faulty || faulty.ariaInvalid) return;
    faulty.ariaInvalid = "true";
    const lead = `${faulty.name}: `;
    const own = refusal.startsWith(lead) ? refusal.slice(lead.length) : refusal;
    const mistake = element("p", { className: "mistake" }, pathsInWords(own));
    if (faulty instanceof HTMLFieldSetElement) faulty.append(mistake);
    else faulty.closest("label")?.after(mistake);
    (faulty.querySelector("input") ?? faulty).focus();
  }
}
