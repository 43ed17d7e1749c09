// For the exported Jest test, the TypeScript example and the sign-off view.
// Names are checked by tsc.
const js = require("@eslint/js");
const typescript = require("typescript-eslint");

module.exports = [
  js.configs.recommended,
  ...typescript.configs.strict.map((config) => ({ ...config, files: ["**/*.ts"] })),
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  { files: ["src/app/review/page/*.js"], languageOptions: { sourceType: "module" } },
  { rules: { "no-undef": "off", eqeqeq: "error", "max-len": ["error", 100] } },
];
