import { Textarea, TextInput } from "@mantine/core";
import { useState } from "react";

import { asText } from "../ui/format";
import { type FieldProps, TagsField, YesNoField } from "./basic";
import type { Slot } from "./slot";

function parsed(text: string): { value: unknown } | undefined {
  try {
    return { value: text.trim() ? JSON.parse(text) : undefined };
  } catch {
    return undefined;
  }
}

export function JsonField({ slot, ...rest }: FieldProps<unknown>) {
  const [typed, setTyped] = useState<string>();
  const broken = typed !== undefined && !parsed(typed);
  return (
    <Textarea
      autosize
      minRows={2}
      maxRows={14}
      spellCheck={false}
      styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", fontSize: 12 } }}
      {...rest}
      readOnly={slot.readOnly}
      value={typed ?? JSON.stringify(slot.value, null, 2) ?? ""}
      error={broken && "This is not JSON yet, so it has not been kept."}
      onBlur={() => !broken && setTyped(undefined)}
      onChange={({ target }) => {
        setTyped(target.value);
        const result = parsed(target.value);
        if (result) slot.set(result.value);
      }}
    />
  );
}

/** One value of a declared type. With no type, what JSON spells just so (7, true) is kept as such, and the rest as text. */
export function ValueField({ slot, type, ...rest }: FieldProps<unknown> & { type?: string }) {
  const [typed, setTyped] = useState<string>();
  const { value } = slot;
  if (type === "list") {
    const items = Array.isArray(value) ? value : value === undefined ? [] : [value];
    return <TagsField {...rest} slot={slot.as(items.map(asText), (tags) => tags)} />;
  }
  if (type === "boolean") return <YesNoField {...rest} slot={slot as Slot<boolean>} none="Not set" />;
  return (
    <TextInput
      {...rest}
      readOnly={slot.readOnly}
      value={typed ?? asText(value)}
      onBlur={() => setTyped(undefined)}
      onChange={({ target: { value: text } }) => {
        setTyped(text);
        const literal = type === undefined || type === "number" ? parsed(text) : undefined;
        const exact = type === "number" || (literal?.value != null && JSON.stringify(literal.value) === text.trim());
        slot.set(literal && exact ? literal.value : text || undefined);
      }}
    />
  );
}
