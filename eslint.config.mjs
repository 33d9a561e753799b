import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv*/", ".*_cache/", "**/dist/", "out/"] },
  js.configs.recommended,
  { files: ["src/latchwork/studio/static/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["js/**/*.js"], languageOptions: { globals: { ...globals.browser, ...globals.node } } },
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
];
