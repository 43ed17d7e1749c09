// Joins the suite to your service. This file is yours: `cobeq export` never replaces it.
// For TypeScript, rename it to template.adapter.ts and write `export function decide`.
"use strict";

// EXAMPLE
/**
 * Returns the outputs as an object, or as JSON text, or a promise of either.
 * A number with decimals or of more than 15 digits comes as a string. Return it as one too.
 * @param {Record<string, any>} given
 * @returns {unknown}
 */
function decide(given) {
  throw new Error(`call your service in template.adapter.js, with ${Object.keys(given)}`);
}

module.exports = { decide };
