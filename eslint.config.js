import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".*/", "dist/", "benchmarks/"] },
  js.configs.recommended,
  {
    files: ["templates/static/**/*.js"],
    languageOptions: { globals: { ...globals.browser, L: "readonly" } },
    rules: {
      eqeqeq: "error",
      "no-console": "error",
      "no-eval": "error",
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": "error",
      // Names come from maps and from users: they must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Build nodes and set their textContent.",
        })),
      ],
    },
  },
];
