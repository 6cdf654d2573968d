import { Stack } from "@mantine/core";
import type { ReactNode } from "react";

import type { Line } from "../agent/types";
import { DEFAULTS } from "../api/generated/defaults";
import { useDraft } from "../builder/draft";
import type { Slot } from "../fields/slot";
import { languageName } from "../ui/format";

interface Props {
  slot: Slot<Line>;
  label: string;
  children: (text: Slot<string>, field: { label: string; language: string; first: boolean }) => ReactNode;
}

/** One field for each language that the agent speaks, or that the text already has. */
export function PerLanguage({ slot, label, children }: Props) {
  const spoken: readonly string[] = useDraft((draft) => draft.agent.languages) ?? DEFAULTS.Agent.languages;
  const main = spoken[0] ?? DEFAULTS.Agent.languages[0];
  const texts = typeof slot.value === "object" ? slot.value : slot.value ? { [main]: slot.value } : {};
  const languages = [...new Set([main, ...spoken, ...Object.keys(texts)])];
  const byLanguage = slot.as(texts, (changed) =>
    changed && Object.keys(changed).join() === main ? changed[main] : changed,
  );
  return (
    <Stack gap={8}>
      {languages.map((language, index) => (
        <div key={language} style={{ position: "relative" }}>
          {children(byLanguage.at(language), {
            label: languages.length > 1 ? `${label} (${languageName(language)})` : label,
            language,
            first: index === 0,
          })}
        </div>
      ))}
    </Stack>
  );
}
