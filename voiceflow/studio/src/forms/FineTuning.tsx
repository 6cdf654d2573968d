import type { Step } from "../agent/types";
import { DEFAULTS } from "../api/generated/defaults";
import { ChoiceField, LongTextField, NumberField, SwitchField } from "../fields/basic";
import type { Slot } from "../fields/slot";
import { Fold } from "../ui/Fold";
import { KnowledgeFields } from "./KnowledgeFields";
import { ModelFields } from "./ModelFields";

const INHERITED = "As in Settings";

export function FineTuning({ slot }: { slot: Slot<Step> }) {
  const models = slot.at("models");
  return (
    <>
      <SwitchField
        slot={slot.at("wait")}
        standard={DEFAULTS.Step.wait}
        label="Wait for the caller"
        description="Off: take rule and Always paths as soon as it has spoken."
      />
      <SwitchField
        slot={slot.at("skip_if_answered")}
        label="Skip if already answered"
        description="Pass this step when the caller has told us what it collects."
      />
      <ChoiceField
        slot={slot.at("on_stay")}
        label="When a fixed line gets a side question"
        standard={DEFAULTS.Step.on_stay}
        options={{ repeat: "Say the line again", reply: "Answer it, then ask again" }}
      />
      <NumberField
        slot={slot.at("min_confidence")}
        label="Least confidence to move on"
        description="From 0 to 1. Below it, the call stays here."
        standard={DEFAULTS.Step.min_confidence}
      />
      <div className="pair">
        <NumberField
          slot={slot.at("words_to_interrupt")}
          label="Words to interrupt"
          description="0: it cannot be"
          placeholder={INHERITED}
        />
        <NumberField
          slot={slot.at("silence_repeat_seconds")}
          label="Repeat after silence"
          description="In seconds"
          placeholder={INHERITED}
        />
      </div>
      <KnowledgeFields slot={slot.at("knowledge")} none={INHERITED} />
      <Fold title="Its own reply model">
        <ModelFields slot={models.at("reply")} none={INHERITED} />
      </Fold>
      <Fold title="Its own decision model">
        <ModelFields slot={models.at("decision")} none={INHERITED} />
      </Fold>
      <Fold title="Its own backup model">
        <ModelFields slot={models.at("backup")} none={INHERITED} />
      </Fold>
      <LongTextField
        slot={slot.at("todo")}
        label="To do"
        description="A note here stops a publish until it is cleared."
        minRows={1}
      />
    </>
  );
}
