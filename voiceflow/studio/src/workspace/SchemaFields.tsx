import { Text } from "@mantine/core";

import { Facts } from "../ui/Facts";
import { Fold } from "../ui/Fold";

export interface Schema {
  $ref?: string;
  type?: string;
  enum?: unknown[];
  anyOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  required?: string[];
  description?: string;
}

function typeInWords(schema: Schema): string {
  if (schema.$ref) return "object";
  if (schema.enum) return schema.enum.join(" | ");
  if (schema.anyOf) return schema.anyOf.map(typeInWords).join(" | ");
  return schema.items ? `list of ${typeInWords(schema.items)}` : (schema.type ?? "any");
}

/** The object that a schema is, or that it holds many of. */
function objectIn(schema: Schema | boolean | undefined, schemas: Record<string, Schema>): Schema | undefined {
  if (typeof schema !== "object") return undefined;
  if (schema.properties) return schema;
  const inner = [
    schemas[schema.$ref?.split("/").at(-1) ?? ""],
    schema.items,
    schema.additionalProperties,
    ...(schema.anyOf ?? []),
  ];
  return inner.map((part) => objectIn(part, schemas)).find(Boolean);
}

export function SchemaFields({ schema, schemas }: { schema: Schema; schemas: Record<string, Schema> }) {
  const { properties, required } = objectIn(schema, schemas) ?? {};
  if (!properties) return <Text fz={13}>{typeInWords(schema)}</Text>;
  const facts = Object.entries(properties).map(([name, field]) => {
    const words = `${typeInWords(field)}${required?.includes(name) ? "" : ", optional"}. ${field.description ?? ""}`;
    return [
      name,
      objectIn(field, schemas) ? (
        <Fold key={name} title={words}>
          <SchemaFields schema={field} schemas={schemas} />
        </Fold>
      ) : (
        words
      ),
    ];
  });
  return <Facts facts={Object.fromEntries(facts)} />;
}
