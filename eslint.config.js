import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["target", "dist", "release", "test-results", "playwright-report"]),
  js.configs.recommended,
  // Scripts, tests and benchmarks run in Node, and hand functions to a browser.
  { ignores: ["www/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  { files: ["**/*.{ts,mts}"], extends: [typescript.configs.strict] },
  {
    files: ["www/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
