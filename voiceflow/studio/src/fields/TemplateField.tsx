import { Combobox, Text, Textarea, useCombobox } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { useKnownFields } from "../builder/useKnownFields";
import type { FieldProps } from "./basic";
import { unlessEmpty } from "./slot";

const OPEN_PLACEHOLDER = /(\{\{?)([\p{L}\w.]*)$/u;

/** Text in which typing `{` offers the agent's variables and collected fields. */
export function TemplateField({ slot, minRows = 2, ...rest }: FieldProps<string> & { minRows?: number }) {
  const input = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState(0);
  const text = String(slot.value ?? "");
  const [, braces, typed] = OPEN_PLACEHOLDER.exec(text.slice(0, caret)) ?? [];
  const known = useKnownFields();
  const offered = typed === undefined ? [] : known.filter((field) => field.inText.includes(typed)).slice(0, 40);
  const opened = offered.length > 0;
  const combobox = useCombobox({ opened, onOpenedChange: (open) => !open && setCaret(0) });
  const { selectFirstOption } = combobox;
  useEffect(() => {
    if (opened) selectFirstOption();
  }, [opened, typed, selectFirstOption]);

  function complete(name: string) {
    const before = text.slice(0, caret - typed!.length) + name + "}".repeat(braces!.length);
    flushSync(() => {
      slot.set(before + text.slice(caret).replace(/^[\w.]*\}+/, ""));
      setCaret(0);
    });
    input.current?.setSelectionRange(before.length, before.length);
  }

  return (
    <Combobox store={combobox} onOptionSubmit={complete} keepMounted={false}>
      <Combobox.Target withKeyboardNavigation={opened} withAriaAttributes={opened}>
        <Textarea
          ref={input}
          autosize
          minRows={minRows}
          maxRows={16}
          {...rest}
          readOnly={slot.readOnly}
          value={text}
          onBlur={() => setCaret(0)}
          onClick={() => setCaret(0)}
          onChange={({ target }) => {
            slot.set(unlessEmpty(target.value));
            setCaret(target.selectionStart);
          }}
        />
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Options aria-label="Variables" mah={220} style={{ overflowY: "auto" }}>
          {offered.map((field) => (
            <Combobox.Option key={field.name} value={field.inText}>
              {field.inText}{" "}
              <Text span inherit opacity={0.8} fz="xs">
                {field.description}
              </Text>
            </Combobox.Option>
          ))}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}
