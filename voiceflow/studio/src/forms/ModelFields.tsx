import type { ModelChoice } from "../agent/types";
import { useCatalog } from "../builder/useKnownFields";
import { ChoiceField, NumberField, SuggestField } from "../fields/basic";
import type { Slot } from "../fields/slot";

/** `none` says where a value that is left out comes from. */
export function ModelFields({ slot, none }: { slot: Slot<ModelChoice>; none: string }) {
  const catalog = useCatalog();
  const { provider, model } = slot.value ?? {};
  const offered = (catalog?.models ?? []).filter((offer) => !provider || offer.provider === provider);
  const chosen = offered.find((offer) => offer.model === (model ?? catalog?.default_model));
  return (
    <>
      <div className="pair">
        <ChoiceField
          slot={slot.at("provider")}
          label="Provider"
          options={[...(catalog?.models ?? []).map((offer) => offer.provider), "local"]}
          none={none}
        />
        <SuggestField
          slot={slot.at("model")}
          label="Model"
          options={offered.map((offer) => offer.model)}
          placeholder={none}
        />
      </div>
      <div className="pair">
        <ChoiceField slot={slot.at("effort")} label="Reasoning effort" options={chosen?.efforts ?? []} none={none} />
        <ChoiceField slot={slot.at("verbosity")} label="Verbosity" options={chosen?.verbosities ?? []} none={none} />
        <NumberField slot={slot.at("temperature")} label="Temperature" placeholder={none} />
        <NumberField slot={slot.at("max_tokens")} label="Most tokens" placeholder={none} />
      </div>
    </>
  );
}
