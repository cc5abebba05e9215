import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Texts from scripts must stay text.
      "no-restricted-properties": [
        "error",
        { object: "m", property: "trust" },
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["bindings/**"], languageOptions: { globals: { ...globals.browser, m: "readonly" } } },
  { files: ["examples/**"], languageOptions: { globals: globals.browser } },
  { files: ["bindings/js/tools/**"], languageOptions: { globals: globals.node } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
