// Compares an answer with what a fixture expects, as `cobeq run` does.
// Written by `cobeq export`, which replaces this file.
"use strict";

const { JsonNumber, write } = require("./cobeqJson");

const EFFECT_KEYS = ["$display", "$written", "$files", "$tables", "$calls"];
const STORED = new Map([
  ["$files", "file"],
  ["$tables", "table"],
]);
const GIVEN_KEYS = ["$clock", "$replies", "$before"];
const DECIMAL = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?$/;
/** How a suite writes a number as a string: "12.00", but not "007". */
const WRITTEN_NUMBER = /^(?!-[0.]*$)-?(?:(?:0|[1-9]\d*)\.\d+|[1-9]\d{15,})$/;
const TIME = /^(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d:\d\d)(?::(\d\d)(?:\.(\d+))?)?$/;
const MOST_PLACES = 400;

/** @typedef {Map<string, any>} Members */
/**
 * @typedef {{kind: string, fields: string[], format?: string, within?: string, key?: string[],
 *   rows?: string[][]}} Normalisation
 */

/** Where a value stands in an answer. */
class Spot {
  /**
   * @param {string} level answer, $written, $files, file, $tables, table, $calls, call or plain
   * @param {string} path $calls[3].COMMAREA.ER-CODE
   * @param {string} name As the suite describes it: CICS LINK ERRLOG01.COMMAREA.ER-CODE
   */
  constructor(level, path, name) {
    this.level = level;
    this.path = path;
    this.name = name;
  }

  /** @type {(key: string) => Spot} */
  member(key) {
    if (this.level === "answer") {
      const isLevel = key === "$written" || key === "$calls" || STORED.has(key);
      return new Spot(isLevel ? key : "plain", key, key);
    }
    const name = this.level === "$written" || STORED.has(this.level) ? key : `${this.name}.${key}`;
    return new Spot(STORED.get(this.level) ?? "plain", `${this.path}.${key}`, name);
  }

  /** @type {(index: number, expected: any) => Spot} */
  entry(index, expected) {
    const call = this.level === "$calls" ? nameOfCall(expected) : null;
    return new Spot(call === null ? "plain" : "call", `${this.path}[${index}]`, call ?? this.name);
  }
}

const ANSWER = new Spot("answer", "", "");

/** @type {(call: any) => string | null} */
function nameOfCall(call) {
  return call instanceof Map && typeof call.get("call") === "string" ? call.get("call") : null;
}

/**
 * In units so small that every decimal within the limits is a whole number of them.
 * @type {(value: any) => bigint | null}
 */
function decimalOf(value) {
  const text = value instanceof JsonNumber ? value.text : value;
  const match = typeof text === "string" && text.length <= MOST_PLACES && DECIMAL.exec(text);
  if (!match) return null;
  const [, sign, whole, fraction = "", exponent = "0"] = match;
  if (Math.abs(Number(exponent)) > MOST_PLACES) return null;
  const zeros = 2 * MOST_PLACES - fraction.length + Number(exponent);
  return BigInt(sign + whole + fraction + "0".repeat(zeros));
}

/** @type {(value: any) => string | null} */
function bytesOf(value) {
  const digits = value instanceof Map && value.size === 1 ? value.get("hex") : null;
  const isHex = typeof digits === "string" && /^[0-9a-f]*$/i.test(digits);
  return isHex && digits.length % 2 === 0 ? digits.toLowerCase() : null;
}

/** @type {(value: any) => boolean} */
function isBlank(value) {
  return value === null || (typeof value === "string" && /^ *$/.test(value));
}

/** @type {(value: any) => boolean} */
function holdsAnything(value) {
  if (value instanceof Map) return [...value.values()].some(holdsAnything);
  return Array.isArray(value) ? value.length > 0 : value !== null;
}

/** @type {(key: string, value: any) => boolean} */
function tellsOfAnEffect(key, value) {
  if (key === "$abend") return value !== null;
  if (key === "$returnCode") return value !== null && decimalOf(value) !== BigInt(0);
  if (EFFECT_KEYS.includes(key)) return holdsAnything(value);
  return key.startsWith("$") && !GIVEN_KEYS.includes(key);
}

/** @type {(key: string, value: any) => boolean} */
function changesRecord(key, value) {
  if (key.startsWith("FILLER(")) return !isBlank(value);
  return key.startsWith("$") && key !== "$key" && (key !== "$verb" || value !== "WRITE");
}

/** @type {(values: any, key: string, file: string) => any[]} */
function recordsOf(values, key, file) {
  for (const step of [key, file]) values = values instanceof Map ? values.get(step) : null;
  return Array.isArray(values) ? values : [];
}

/** @type {(options: any) => string} */
function sortedOptions(options) {
  return write(Array.isArray(options) ? options.map((option) => write(option)).sort() : options);
}

/** @type {(iso: any, format: string) => any} */
function dateInFormat(iso, format) {
  if (typeof iso !== "string" || !/^\d{4}-\d\d-\d\d$/.test(iso) || iso < "1601") return iso;
  const [year, month, day] = iso.split("-");
  const time = Date.UTC(Number(year), Number(month) - 1, Number(day));
  if (!new Date(time).toISOString().startsWith(iso)) return iso;
  const dayOfYear = (time - Date.UTC(Number(year), 0, 0)) / 86400000;
  return format
    .replace("YYYY", year)
    .replace("YY", year.slice(2))
    .replace("MM", month)
    .replace("DDD", String(dayOfYear).padStart(3, "0"))
    .replace("DD", day);
}

/**
 * The actual entries, each in the place of the first expected one that it matches.
 * @param {number} expected
 * @param {number} actual
 * @param {(wanted: number, got: number) => boolean} matches
 */
function matchedOrder(expected, actual, matches) {
  const free = [...Array(actual).keys()];
  const partners = [...Array(expected).keys()].map((wanted) => {
    const at = free.findIndex((got) => matches(wanted, got));
    return at < 0 ? [] : free.splice(at, 1);
  });
  return partners.flatMap((one) => (one.length > 0 ? one : free.splice(0, 1))).concat(free);
}

/**
 * For each actual row its expected one, or -1: equal rows first, then the nearest.
 * @param {number} expected
 * @param {number} actual
 * @param {(wanted: number, got: number) => boolean} isEqual
 * @param {(wanted: number, got: number) => number} distanceOf Below 0 for different rows.
 */
function ownersOfRows(expected, actual, isEqual, distanceOf) {
  /** @type {number[]} */
  const owners = Array(actual).fill(-1);
  const free = () => [...owners.keys()].filter((got) => owners[got] < 0);
  /**
   * A row with an unset column equals several, so it may have to give its partner up.
   * @type {(wanted: number, tried: Set<number>) => boolean}
   */
  const place = (wanted, tried) =>
    [...new Set([...free(), ...owners.keys()])].some((got) => {
      if (tried.has(got) || !isEqual(wanted, got)) return false;
      if (owners[got] >= 0 && !place(owners[got], tried.add(got))) return false;
      owners[got] = wanted;
      return true;
    });
  const near = [...Array(expected).keys()]
    .filter((wanted) => !place(wanted, new Set()))
    .flatMap((wanted) => free().map((got) => [distanceOf(wanted, got), wanted, got]))
    .sort((one, other) => one[0] - other[0]);
  for (const [distance, wanted, got] of near) {
    if (distance >= 0 && owners[got] < 0 && !owners.includes(wanted)) owners[got] = wanted;
  }
  return owners;
}

/** @type {(text: string) => string} */
function canonicalTime(text) {
  const match = TIME.exec(text);
  if (!match) return text;
  const [, day, minutes, seconds = "00", fraction = ""] = match;
  return `${day ? `${day}T` : ""}${minutes}:${seconds}.${fraction}`.replace(/\.0*$|0+$/, "");
}

/** @type {(value: any) => string} */
function excerpt(value) {
  const text = value === undefined ? "nothing" : write(value);
  return text.length <= 200 ? text : `${text.slice(0, 200)}...`;
}

/** @type {(path: string, expected: any, actual: any, note?: string) => string[]} */
function difference(path, expected, actual, note = "") {
  return [`${path}: expected ${excerpt(expected)}, got ${excerpt(actual)}${note && ` (${note})`}`];
}

/** Of one fixture. Most of its methods return the differences that they find. */
class Comparison {
  /**
   * @param {Map<string, Members>} fields The suite's description of each key.
   * @param {Normalisation[]} normalisations
   * @param {Members} given
   * @param {Members} expect
   */
  constructor(fields, normalisations, given, expect) {
    this.fields = fields;
    this.normalisations = normalisations;
    this.given = given;
    this.expect = expect;
  }

  /** @type {(answer: Members) => string[]} */
  differences(answer) {
    if (this.omitsAll(ANSWER, this.expect)) {
      return ["the normalisations leave nothing of this fixture to compare"];
    }
    if (answer.has("$error")) return difference("$error", undefined, answer.get("$error"));
    for (const { rows, key } of this.normalisations) {
      if (rows) answer = this.withRowsInOrder(rows, key ?? [], answer);
    }
    return this.members(ANSWER, this.expect, answer);
  }

  /** @type {(kind: string, spot: Spot) => Normalisation | undefined} */
  leeway(kind, spot) {
    return this.normalisations.find(
      (one) => one.kind === kind && (one.fields.includes(spot.name) || one.fields.includes("*")),
    );
  }

  /** @type {(owner: Spot, key: string) => boolean} */
  omits(owner, key) {
    if (this.leeway("mask", owner.member(key))) return true;
    const files = this.expect.get("$files");
    const isUpdated = owner.level === "$written" && files instanceof Map && files.has(key);
    return isUpdated && this.leeway("final-state", owner.member(key)) !== undefined;
  }

  /** @type {(spot: Spot, value: any) => boolean} */
  omitsAll(spot, value) {
    if (!(value instanceof Map) || value.size === 0) return false;
    return [...value].every(
      ([key, member]) => this.omits(spot, key) || this.omitsAll(spot.member(key), member),
    );
  }

  /** @type {(rows: string[][], key: string[], answer: Members) => Members} */
  withRowsInOrder(rows, key, answer) {
    const order = matchedOrder(rows.length, rows.length, (wanted, got) =>
      rows[wanted].every((ours, column) => {
        if (!key.includes(rows[0][column]) || !this.expect.has(ours)) return true;
        const actual = answer.get(rows[got][column]);
        if (actual === undefined) return false;
        return this.field(ANSWER.member(ours), this.expect.get(ours), actual).length === 0;
      }),
    );
    const moves = new Map(
      rows.flatMap((row, at) => row.map((ours, column) => [rows[order[at]][column], ours])),
    );
    return new Map([...answer].map(([name, value]) => [moves.get(name) ?? name, value]));
  }

  /** @type {(spot: Spot, key: string[], expected: any[], actual: any[]) => any[]} */
  inOrder(spot, key, expected, actual) {
    const order = matchedOrder(expected.length, actual.length, (wanted, got) => {
      const ours = expected[wanted];
      const isKeyed = key.length > 0 && ours instanceof Map && bytesOf(ours) === null;
      const [left, right] = [ours, actual[got]].map((side) =>
        isKeyed && side instanceof Map
          ? new Map([...side].filter(([name]) => key.includes(name)))
          : side,
      );
      return this.entry(spot.entry(wanted, ours), left, right).length === 0;
    });
    return order.map((at) => actual[at]);
  }

  /** @type {(spot: Spot, expected: Members, actual: Members) => string[]} */
  members(spot, expected, actual) {
    const wrong = [...expected].flatMap(([key, value]) => {
      const member = spot.member(key);
      const got = actual.get(key);
      if (this.omits(spot, key)) return [];
      if (got === undefined) {
        return this.omitsAll(member, value) ? [] : difference(member.path, value, got);
      }
      if (spot.level !== "call" || key !== "options") return this.field(member, value, got);
      return sortedOptions(value) === sortedOptions(got) ? [] : difference(member.path, value, got);
    });
    const extra = [...actual]
      .filter(([key, value]) => !expected.has(key) && this.isUnexpected(spot, key, value))
      .flatMap(([key, value]) => difference(spot.member(key).path, undefined, value));
    return wrong.concat(extra);
  }

  /** @type {(owner: Spot, key: string, value: any) => boolean} */
  isUnexpected(owner, key, value) {
    const spot = owner.member(key);
    if (this.omits(owner, key)) return false;
    if (STORED.has(spot.level) && value instanceof Map) {
      return [...value].some(([file, records]) => this.isUnexpected(spot, file, records));
    }
    if (owner.level === "answer") return tellsOfAnEffect(key, value);
    if (STORED.has(owner.level)) return this.changesFile(owner, spot, value);
    const isEffect = owner.level === "$written" || (owner.level === "call" && key === "options");
    return isEffect ? holdsAnything(value) : changesRecord(key, value);
  }

  /**
   * Of a file or table that the program does not update.
   * @type {(owner: Spot, file: Spot, actual: any) => boolean}
   */
  changesFile(owner, file, actual) {
    if (actual === null || this.expect.has("$abend")) return false;
    if (!Array.isArray(actual)) return true;
    let last = file.level === "file" ? recordsOf(this.expect, "$written", file.name) : [];
    if (last.length === 0 || last.length !== actual.length) {
      const first = [this.given, ...(this.given.get("$before") ?? [])]
        .map((call) => recordsOf(call, owner.name, file.name))
        .find((records) => records.length > 0);
      last = (first ?? []).concat(last);
    }
    return this.rows(file, last, actual).length > 0;
  }

  /** @type {(spot: Spot, records: any[]) => boolean} */
  isKeyed(spot, records) {
    if (spot.level !== "file") return false;
    if (records[0] instanceof Map && records[0].has("$key")) return true;
    return [...this.fields].some(
      ([name, field]) => field.get("isKey") && name.split(".")[0] === spot.name,
    );
  }

  /**
   * -1 if the two have another key and differ in most columns.
   * @type {(row: Spot, expected: any, actual: any) => number}
   */
  distance(row, expected, actual) {
    if (!(expected instanceof Map && actual instanceof Map)) return -1;
    const names = [...expected.keys()];
    const different = names.filter((name) => {
      if (this.omits(row, name)) return false;
      const got = actual.get(name);
      return got === undefined || this.field(row.member(name), expected.get(name), got).length > 0;
    });
    const keys = names.filter(
      (name) => name === "$key" || this.fields.get(row.member(name).name)?.get("isKey"),
    );
    const isOther = keys.some((name) => different.includes(name) || this.omits(row, name));
    if (keys.length > 0 && !isOther) return 0;
    return 2 * different.length <= names.length ? 1 + different.length : -1;
  }

  /**
   * In any order. A difference has the position of the expected row.
   * @type {(spot: Spot, expected: any[], actual: any[]) => string[]}
   */
  rows(spot, expected, actual) {
    const owners = ownersOfRows(
      expected.length,
      actual.length,
      (at, got) => this.entry(spot.entry(at, null), expected[at], actual[got]).length === 0,
      (at, got) => this.distance(spot.entry(at, null), expected[at], actual[got]),
    );
    const wrong = expected.flatMap((row, at) =>
      owners.includes(at)
        ? this.entry(spot.entry(at, null), row, actual[owners.indexOf(at)])
        : difference(spot.entry(at, null).path, row, undefined, "it is missing"),
    );
    const extra = actual
      .filter((_, got) => owners[got] < 0)
      .flatMap((row, at) =>
        difference(spot.entry(expected.length + at, null).path, undefined, row, "it is extra"),
      );
    return wrong.concat(extra);
  }

  /** @type {(spot: Spot, expected: any[], actual: any[]) => string[]} */
  entries(spot, expected, actual) {
    const found = [];
    const shared = Math.min(expected.length, actual.length);
    for (let index = 0; index < shared; ++index) {
      const entry = spot.entry(index, expected[index]);
      const made = entry.level === "call" ? nameOfCall(actual[index]) : null;
      // Once another request has been made, those that follow are out of step.
      if (made !== null && made !== entry.name) {
        return found.concat(difference(`${entry.path}.call`, entry.name, made));
      }
      found.push(...this.entry(entry, expected[index], actual[index]));
    }
    if (expected.length === actual.length) return found;
    const note = `the list has ${actual.length} entries, not ${expected.length}`;
    const path = `${spot.path}[${shared}]`;
    return found.concat(difference(path, expected[shared], actual[shared], note));
  }

  /** @type {(spot: Spot, expected: any, actual: any) => string[]} */
  field(spot, expected, actual) {
    const isWritten = typeof expected === "string" && WRITTEN_NUMBER.test(expected);
    const looksLikeNumber = (isWritten ? actual : expected) instanceof JsonNumber;
    return this.values(spot, expected, actual, looksLikeNumber);
  }

  /** @type {(spot: Spot, expected: any, actual: any) => string[]} */
  entry(spot, expected, actual) {
    return this.values(spot, expected, actual, expected instanceof JsonNumber);
  }

  /** @type {(spot: Spot, expected: any, actual: any, looksLikeNumber: boolean) => string[]} */
  values(spot, expected, actual, looksLikeNumber) {
    if (bytesOf(expected) !== null) {
      return bytesOf(expected) === bytesOf(actual) ? [] : difference(spot.path, expected, actual);
    }
    if (expected instanceof Map && actual instanceof Map) {
      return this.members(spot, expected, actual);
    }
    if (Array.isArray(expected) && Array.isArray(actual)) {
      if (spot.level === "table" || this.isKeyed(spot, expected)) {
        return this.rows(spot, expected, actual);
      }
      const unordered = this.leeway("unordered", spot);
      if (unordered) actual = this.inOrder(spot, unordered.key ?? [], expected, actual);
      return this.entries(spot, expected, actual);
    }
    const format = this.leeway("date", spot)?.format;
    const kind = this.fields.get(spot.name)?.get("kind") ?? (looksLikeNumber ? "number" : "text");
    const note = this.fault(spot, kind, expected, format ? dateInFormat(actual, format) : actual);
    return note === null ? [] : difference(spot.path, expected, actual, note);
  }

  /**
   * Null if two plain values are equal; else a note, which may be empty.
   * @type {(spot: Spot, kind: string, expected: any, actual: any) => string | null}
   */
  fault(spot, kind, expected, actual) {
    if (actual instanceof Map && actual.has("unmapped")) return "its mapping has no such value";
    if (isBlank(expected) && isBlank(actual) && this.leeway("null-is-blank", spot)) return null;
    const wanted = kind === "number" ? decimalOf(expected) : null;
    if (wanted !== null) {
      const got = decimalOf(actual);
      if (got === null) return "that is not a number";
      const within = this.leeway("tolerance", spot)?.within;
      if ((got > wanted ? got - wanted : wanted - got) <= (decimalOf(within) ?? 0)) return null;
      return within ? `the tolerance is ${within}` : "";
    }
    if (typeof expected !== "string") return write(expected) === write(actual) ? null : "";
    if (typeof actual !== "string") return "the field is text";
    if (this.fields.get(spot.name)?.get("usage")?.startsWith("TIME")) {
      return canonicalTime(expected) === canonicalTime(actual) ? null : "";
    }
    const length = Math.max(expected.length, actual.length);
    const width = this.leeway("trailing-spaces", spot) ? length : 0;
    return expected.padEnd(width) === actual.padEnd(width) ? null : "";
  }
}

module.exports = { Comparison, bytesOf, dateInFormat, decimalOf, excerpt };
