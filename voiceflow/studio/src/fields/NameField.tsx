import { TextInput, type TextInputProps } from "@mantine/core";
import { useState } from "react";

interface Props extends TextInputProps {
  name: string;
  taken: readonly string[];
  onRename: (name: string) => void;
}

/** A name that others refer to. It changes when the field is left, so that half a name never merges with another. */
export function NameField({ name, taken, onRename, ...rest }: Props) {
  const [typed, setTyped] = useState<string>();
  const wanted = typed?.trim().replace(/\s+/g, "_") ?? name;
  const clashes = wanted !== name && taken.includes(wanted);
  function finish() {
    if (wanted && wanted !== name && !clashes) onRename(wanted);
    setTyped(undefined);
  }
  return (
    <TextInput
      {...rest}
      value={typed ?? name}
      error={clashes && "That name is taken."}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={finish}
      onKeyDown={(event) => event.key === "Enter" && !clashes && finish()}
    />
  );
}
