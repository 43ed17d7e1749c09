// From a fixture's values to a service's own and back, as `cobeq run` maps them.
// Written by `cobeq export`, which replaces this file.
"use strict";

const { bytesOf, dateInFormat, decimalOf } = require("./cobeqCompare");
const { JsonNumber, parse, plain, write } = require("./cobeqJson");

const ONE = decimalOf("1") ?? BigInt(1);

/** @typedef {Map<string, any>} Members */
/** @typedef {{key: string, kind: string, input?: boolean}} Field */

/**
 * Month 13 stays month 13, but a day of the year must exist.
 * @type {(date: string, format: string, firstYear: number) => string | null}
 */
function isoOfDate(date, format, firstYear) {
  if (date.replace(/\d/g, "9") !== format.replace(/[CYMD]/g, "9")) return null;
  const [century, years, month, day] = [..."CYMD"].map((letter) =>
    [...date].filter((_, at) => format[at] === letter).join(""),
  );
  let year = century + years;
  if (year.length === 2) {
    year = String(firstYear + ((Number(year) + 100 - (firstYear % 100)) % 100));
  }
  if (month) return `${year}-${month}-${day}`;
  const iso = new Date(Date.UTC(Number(year), 0, Number(day))).toISOString().slice(0, 10);
  return year >= "1601" && iso.startsWith(year) ? iso : null;
}

/** @type {(iso: any, format: string, firstYear: number) => string | null} */
function dateOfIso(iso, format, firstYear) {
  if (typeof iso !== "string" || !/^\d{4}-\d\d-\d\d$/.test(iso)) return null;
  const [year, month, day] = iso.split("-");
  /** @type {Record<string, string[]>} */
  const digits = {
    C: [...year.slice(0, 2)],
    Y: [...year],
    M: [...month],
    D: [...(format.includes("M") ? day : dateInFormat(iso, "DDD"))],
  };
  // From the right, so that YY takes the last two digits of the year.
  const date = [...format].reduceRight((rest, c) => (digits[c]?.pop() ?? c) + rest, "");
  return isoOfDate(date, format, firstYear) === iso ? date : null;
}

/** @type {(text: string) => string} */
function trimmed(text) {
  let end = text.length;
  while (text[end - 1] === " ") --end;
  return text.slice(0, end);
}

/** @type {(field: Field, spelling: string) => any} */
function valueOf(field, spelling) {
  const isWhole = field.kind === "number" && /^\d*$/.test(spelling);
  return isWhole ? new JsonNumber(String(BigInt(spelling))) : spelling;
}

/** @type {(field: Field, value: any, spelling: string) => boolean} */
function isSame(field, value, spelling) {
  if (field.kind !== "number") {
    return typeof value === "string" && trimmed(value) === trimmed(spelling);
  }
  return decimalOf(value) !== null && decimalOf(value) === decimalOf(spelling || "0");
}

/** @type {(field: Field, value: any, width: number) => string} */
function charactersOf(field, value, width) {
  if (field.kind !== "number") return typeof value === "string" ? trimmed(value) : "";
  const number = decimalOf(value);
  if (number === null || number < 0 || number % ONE) return "";
  return String(number / ONE).padStart(width, "0");
}

/** One key of a service, and the fields that it stands for. */
class Key {
  /**
   * @param {string} name
   * @param {Field[]} fields
   * @param {Members} form
   * @param {Map<string, string>} defaults
   */
  constructor(name, fields, form, defaults) {
    this.name = name;
    this.fields = fields;
    const hasDefaults = fields.every(({ key }) => defaults.has(key));
    this.defaults = hasDefaults ? fields.map(({ key }) => defaults.get(key) ?? "") : null;
    /** @type {[string, any][]} */
    this.codes = [...(form.get("values") ?? [])];
    this.other = form.get("other") ?? null;
    /** @type {string[]} */
    this.parts = form.get("parts") ?? [];
    this.firstYear = plain(form.get("firstYear") ?? 0);
  }

  /**
   * Undefined if the key is left out.
   * @type {(values: any[]) => any}
   */
  toService(values) {
    if (this.defaults?.every((one, at) => isSame(this.fields[at], values[at], one))) {
      return undefined;
    }
    const own = values.length === 1 ? values[0] : values;
    // As it is, the service may take it for another value.
    return this.image(values) ?? (this.preimage(own) ? new Map([["unmapped", own]]) : own);
  }

  /** @type {(answered: any) => any[]} */
  fromService(answered) {
    const own = this.fields.length > 1 && Array.isArray(answered) ? answered : [answered];
    const isPlain = own.length === this.fields.length && this.image(own) === null;
    return (
      this.preimage(answered) ??
      (isPlain ? own : this.fields.map(() => new Map([["unmapped", answered]])))
    );
  }

  /** @type {(values: any[]) => any} */
  image(values) {
    if (this.parts.length === 0) {
      const found = this.codes.find(([code]) => isSame(this.fields[0], values[0], code));
      return found?.[1] ?? (values[0] === null ? null : this.other);
    }
    const texts = this.parts.map((part, at) =>
      charactersOf(this.fields[at], values[at], part.length),
    );
    if (texts.some((text, at) => text.length !== this.parts[at].length)) return null;
    return isoOfDate(texts.join(""), this.parts.join(""), this.firstYear);
  }

  /** @type {(image: any) => any[] | null} */
  preimage(image) {
    if (this.parts.length === 0) {
      const found = this.codes.find(([, own]) => own === image);
      return found ? [valueOf(this.fields[0], found[0])] : null;
    }
    const date = dateOfIso(image, this.parts.join(""), this.firstYear);
    if (date === null) return null;
    const rest = [...date];
    return this.parts.map((part, at) =>
      valueOf(this.fields[at], rest.splice(0, part.length).join("")),
    );
  }
}

/** @type {(name: string, record: any) => [string, Members][]} */
function objectsInRecord(name, record) {
  if (!(record instanceof Map) || bytesOf(record) !== null) return [];
  const inner = [...record].flatMap(([key, member]) => objectsInRecord(`${name}.${key}`, member));
  return [...inner, [`${name}.`, record]];
}

/**
 * Each record, reply and call, with the start of its members' names; and then the top.
 * @type {(whole: any) => [string, Members][]}
 */
function objectsOf(whole) {
  if (!(whole instanceof Map)) return [];
  /** @type {(value: any) => any[]} */
  const entries = (value) => (Array.isArray(value) ? value : []);
  const records = ["$files", "$tables", "$written", "$replies"]
    .flatMap((key) => (whole.get(key) instanceof Map ? [...whole.get(key)] : []))
    .flatMap(([name, list]) => entries(list).flatMap((one) => objectsInRecord(name, one)));
  const calls = entries(whole.get("$calls")).flatMap((call) =>
    objectsInRecord(String(call?.get?.("call")), call),
  );
  return [...records, ...calls, ...entries(whole.get("$before")).flatMap(objectsOf), ["", whole]];
}

class Mappings {
  /** @param {Members} suite */
  constructor(suite) {
    /** @type {Field[][]} */
    const [inRecords, fields] = plain([suite.get("recordFields") ?? [], suite.get("fields")]);
    this.inRecords = new Set(inRecords.map(({ key }) => key));
    const described = new Map([...inRecords, ...fields].map((field) => [field.key, field]));
    /** @type {(...kinds: string[]) => Members[]} */
    const ofKind = (...kinds) =>
      suite.get("normalisations").filter((/** @type {Members} */ one) =>
        kinds.includes(one.get("kind")),
      );
    /** @type {Map<string, string>} */
    const defaults = new Map();
    for (const one of ofKind("default")) {
      for (const name of one.get("fields")) defaults.set(name, one.get("value") ?? "");
    }
    /** @type {(name: string, names: string[], form: Members) => Key} */
    const keyOf = (name, names, form) => {
      const own = names.map((key) => described.get(key) ?? { key, kind: "text" });
      return new Key(name, own, form, defaults);
    };
    this.keys = ofKind("iso-date", "boolean", "enum").flatMap((one) => {
      const names = [...one.get("fields")];
      const count = one.get("parts")?.length ?? 1;
      return [...(one.get("key") ?? names)].map((key) => keyOf(key, names.splice(0, count), one));
    });
    const formed = new Set(this.keys.flatMap((one) => one.fields.map(({ key }) => key)));
    for (const name of defaults.keys()) {
      if (!formed.has(name)) this.keys.push(keyOf(name, [name], new Map()));
    }
  }

  /**
   * Changes a copy. `change` gets each key, an object that may have it, and there the key's name
   * and those of its fields.
   * @param {Members} whole
   * @param {(key: Key, members: Members, name: string, names: string[]) => void} change
   * @returns {Members}
   */
  changed(whole, change) {
    if (this.keys.length === 0) return whole;
    const copy = parse(write(whole));
    for (const [owner, members] of objectsOf(copy)) {
      for (const key of this.keys) {
        if (this.inRecords.has(key.fields[0].key) !== (owner !== "")) continue;
        if (!key.name.startsWith(owner)) continue;
        const names = key.fields.map((field) => field.key.slice(owner.length));
        change(key, members, key.name.slice(owner.length), names);
      }
    }
    return copy;
  }

  /** @type {(given: Members) => Members} */
  toService(given) {
    return this.changed(given, (key, members, name, names) => {
      const present = names.filter((own) => members.has(own)).length;
      // An input that `given` leaves out is zero or spaces, which the service must be told.
      const isImplied = name === key.name && key.fields[0].input && (present > 0 || key.defaults);
      if (present < names.length && !isImplied) return;
      const value = key.toService(
        names.map((own, at) => (members.has(own) ? members.get(own) : valueOf(key.fields[at], ""))),
      );
      for (const own of names) members.delete(own);
      if (value !== undefined) members.set(name, value);
    });
  }

  /** @type {(answer: Members) => Members} */
  fromService(answer) {
    return this.changed(answer, (key, members, name, names) => {
      const value = members.get(name);
      // A date that is answered in parts is missing, and is not left out.
      const isLeftOut =
        value === undefined ? !names.some((own) => members.has(own)) : value === null;
      for (const own of [name, ...names]) members.delete(own);
      if (isLeftOut && key.defaults) {
        key.defaults.forEach((one, at) => members.set(names[at], valueOf(key.fields[at], one)));
      } else if (value !== undefined) {
        key.fromService(value).forEach((one, at) => members.set(names[at], one));
      }
    });
  }
}

module.exports = { Mappings };
