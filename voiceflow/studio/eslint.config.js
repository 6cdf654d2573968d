import js from "@eslint/js";
import hooks from "eslint-plugin-react-hooks";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["static", "src/api/generated"] },
  js.configs.recommended,
  typescript.configs.recommended,
  hooks.configs.flat.recommended,
  {
    rules: {
      "no-restricted-imports": [
        "error",
        {
          name: "@mantine/core",
          importNames: ["AppShell", "Flex", "Grid", "SimpleGrid"],
          message: "It writes a <style> element, which the content security policy refuses.",
        },
      ],
      "no-restricted-syntax": [
        "error",
        { selector: "JSXAttribute[name.name='dangerouslySetInnerHTML']", message: "What people say stays text." },
      ],
    },
  },
);
