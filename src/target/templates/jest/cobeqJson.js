// JSON whose numbers keep their text, so that none passes through a double.
// Written by `cobeq export`, which replaces this file.
"use strict";

/** cobeq reads 64 levels, and a line of results takes one of them. */
const DEEPEST = 63;

class JsonNumber {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
  }
}

/**
 * An object becomes a Map, and a number a JsonNumber.
 * @param {string} text
 * @returns {any}
 */
function parse(text) {
  // This refuses what is not JSON, so the tokens below are known to be in order.
  JSON.parse(text);
  const token = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s{}[\]:,"]+/gs;
  const next = () => token.exec(text)?.[0] ?? "";

  /** @type {(first: string) => any} */
  const value = (first) => {
    if (first === "[") {
      const entries = [];
      for (let word = next(); word !== "]"; word = next()) entries.push(value(word));
      return entries;
    }
    if (first === "{") {
      const members = new Map();
      for (let word = next(); word !== "}"; word = next()) {
        const key = JSON.parse(word);
        if (members.has(key)) throw new Error(`the key ${word} is there twice`);
        members.set(key, value(next()));
      }
      return members;
    }
    if (!/^[-\d]/.test(first)) return JSON.parse(first);
    if (!Number.isFinite(Number(first))) throw new Error("a number is too large");
    return new JsonNumber(first);
  };
  return value(next());
}

/**
 * A copy of what `parse` gave, with plain objects. A number that is not a safe integer stays text.
 * @param {any} value
 * @returns {any}
 */
function plain(value) {
  if (value instanceof JsonNumber) {
    const isSafe = /^-?\d+$/.test(value.text) && Number.isSafeInteger(Number(value.text));
    return isSafe ? Number(value.text) : value.text;
  }
  if (value instanceof Map) {
    return Object.fromEntries([...value].map(([key, member]) => [key, plain(member)]));
  }
  return Array.isArray(value) ? value.map(plain) : value;
}

/**
 * On one line. It takes what `parse` gives, and what an adapter may return.
 * @param {any} value
 * @returns {string}
 */
function write(value, depth = 0) {
  if (value instanceof JsonNumber) return value.text;
  if (typeof value?.toJSON === "function") value = value.toJSON();
  if (typeof value === "string") {
    if (/\p{Surrogate}/u.test(value)) throw new Error("a string has half a surrogate pair");
    return JSON.stringify(value);
  }
  const isScalar = value === null || typeof value === "boolean" || typeof value === "bigint";
  if (isScalar || Number.isFinite(value)) return String(value);
  if (typeof value !== "object") throw new Error(`${String(value)} is no JSON value`);
  if (depth >= DEEPEST) throw new Error(`it is nested more than ${DEEPEST} deep`);
  if (Array.isArray(value)) {
    return `[${Array.from(value, (entry) => write(entry, depth + 1)).join(", ")}]`;
  }
  const members = (value instanceof Map ? [...value] : Object.entries(value))
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${write(String(key))}: ${write(member, depth + 1)}`);
  return `{${members.join(", ")}}`;
}

module.exports = { JsonNumber, parse, plain, write };
