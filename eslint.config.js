// For the exported Jest test and the TypeScript example. Names are checked by tsc.
const js = require("@eslint/js");
const typescript = require("typescript-eslint");

module.exports = [
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  { rules: { "no-undef": "off", eqeqeq: "error", "max-len": ["error", 100] } },
];
