import type { Knowledge } from "../agent/types";
import { DEFAULTS } from "../api/generated/defaults";
import { useDraft } from "../builder/draft";
import { ChoiceField, NumberField } from "../fields/basic";
import type { Slot } from "../fields/slot";
import { useLibraryNames } from "../knowledge/useLibraryNames";

export function KnowledgeFields({ slot, none }: { slot: Slot<Knowledge>; none: string }) {
  const brought = Object.keys(useDraft((draft) => draft.agent.libraries) ?? {});
  const library = slot.as(slot.value?.library, (name) => (name ? { ...slot.value, library: name } : undefined));
  return (
    <div className="pair">
      <ChoiceField slot={library} label="Knowledge library" options={[...useLibraryNames(), ...brought]} none={none} />
      {slot.value && (
        <NumberField slot={slot.at("passages")} label="Passages to read" standard={DEFAULTS.Knowledge.passages} />
      )}
    </div>
  );
}
