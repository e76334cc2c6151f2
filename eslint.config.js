import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, SwaggerUIBundle: "readonly" } },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-syntax": ["error", {
        selector: "Identifier[name=/^(innerHTML|outerHTML|insertAdjacentHTML)$/]",
        message: "Build elements with h, so that text stays text.",
      }],
    },
  },
];
