// Reads the OpenAPI document on standard input. Writes the types, each route's role and the defaults that forms show.

import { mkdirSync, writeFileSync } from "node:fs";
import process from "node:process";
import { json } from "node:stream/consumers";

import openapiTS, { astToString } from "openapi-typescript";

const folder = process.argv[2] ?? "src/api/generated";
const document = await json(process.stdin);
const schemas = document.components.schemas;

function write(name, code) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/${name}`, `// Made by \`npm run api\`. Do not edit.\n${code}`);
}

const constant = (name, value) => `export const ${name} = ${JSON.stringify(value, null, 2)} as const;\n`;

function partsOf(schema, found = new Set()) {
  for (const [, name] of JSON.stringify(schema).matchAll(/"#\/components\/schemas\/([^"]+)"/g))
    if (!found.has(name)) partsOf(schemas[name], found.add(name));
  return found;
}

const isChosen = (value) => value != null && value !== "" && (typeof value !== "object" || value.length > 0);
const defaults = [...partsOf(["/api/agents", "/api/campaigns"].map((path) => document.paths[path].post.requestBody))]
  .map((name) => [name, Object.entries(schemas[name].properties).filter(([, field]) => isChosen(field.default))])
  .filter(([, fields]) => fields.length)
  .map(([name, fields]) => [
    name.replace("-Input", ""),
    Object.fromEntries(fields.map(([key, field]) => [key, field.default])),
  ]);
write("defaults.ts", constant("DEFAULTS", Object.fromEntries(defaults.sort())));

const roles = Object.entries(document.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, route]) => [`${method.toUpperCase()} ${path}`, route["x-role"]]),
);
write("roles.ts", constant("ROLE_NEEDED", Object.fromEntries(roles.sort())));

// Without comments and unused methods, the file changes only when a type does.
const types = astToString(await openapiTS(document, { defaultNonNullable: false, alphabetize: true }), {
  formatOptions: { removeComments: true },
});
write("schema.d.ts", types.replace(/^ +(get|put|post|delete|options|head|patch|trace|cookie)\?: never;\n/gm, ""));
