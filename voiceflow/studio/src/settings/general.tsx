/** The short pages of Settings. */

import { Text } from "@mantine/core";
import { Link } from "wouter";

import { stepIds } from "../agent/edits";
import type { Variable } from "../agent/types";
import { DEFAULTS } from "../api/generated/defaults";
import { useAgentSlot } from "../builder/useAgentSlot";
import { useCatalog } from "../builder/useKnownFields";
import { ChoiceField, LongTextField, TagsField, TextField } from "../fields/basic";
import { MapField } from "../fields/collections";
import { TemplateField } from "../fields/TemplateField";
import { ValueField } from "../fields/values";
import { KnowledgeFields } from "../forms/KnowledgeFields";
import { LineField } from "../forms/LineField";
import { ModelFields } from "../forms/ModelFields";
import { PerLanguage } from "../forms/PerLanguage";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Page";

const SERVER_DEFAULT = "Server's default";
const VARIABLE_TYPES: Record<NonNullable<Variable["type"]>, string> = {
  text: "Text",
  number: "Number",
  boolean: "Yes or no",
  list: "List",
};

export function WelcomeSettings() {
  const [agent, slot] = useAgentSlot();
  return (
    <>
      <TextField slot={slot.at("name").keeping("")} label="Agent's name" />
      <LineField
        slot={slot.at("welcome")}
        label="Welcome"
        description="Said first, in place of the first step's own words. Type { for a variable."
      />
      <TemplateField
        slot={slot.at("briefing")}
        label="Briefing"
        description="Who the agent is and how it speaks. It goes into every AI reply."
        minRows={6}
      />
      <ChoiceField slot={slot.at("first_step")} label="First step" options={stepIds(agent)} searchable />
    </>
  );
}

export function VariableSettings() {
  const [, slot] = useAgentSlot();
  return (
    <>
      <Text c="dimmed">
        Values that come with a call, such as the caller's name or balance. Write {"{name}"} in any text to use one. The
        default applies when a call brings none.
      </Text>
      <MapField slot={slot.at("variables")} noun="variable" blank={{}} boxed>
        {(variable) => {
          const type = variable.value?.type ?? DEFAULTS.Variable.type;
          return (
            <div className="pair" style={{ alignItems: "start" }}>
              <ChoiceField
                slot={variable.as(type, (picked) => ({ ...variable.value, type: picked, default: undefined }))}
                label="Type"
                options={VARIABLE_TYPES}
              />
              <ValueField slot={variable.at("default")} label="Default" type={type} />
              <TextField slot={variable.at("description")} label="Description" />
            </div>
          );
        }}
      </MapField>
    </>
  );
}

export function ModelSettings() {
  const [, slot] = useAgentSlot();
  const models = slot.at("models");
  const keyless = useCatalog()?.has_reply_model === false;
  return (
    <>
      {keyless && (
        <Notice>
          This server has no language model, so AI replies say their stand-by lines and a local model decides.{" "}
          <Link href="/health">Health</Link> says how to connect one.
        </Notice>
      )}
      <Section title="Reply model" about="Speaks in AI replies.">
        <ModelFields slot={models.at("reply")} none={SERVER_DEFAULT} />
      </Section>
      <Section title="Decision model" about="Chooses among AI paths, and collects fields.">
        <ModelFields slot={models.at("decision")} none={SERVER_DEFAULT} />
        <LongTextField
          slot={slot.at("decision_guidance")}
          label="Decision guidance"
          description="How to choose when two paths could fit."
          placeholder="Moving an appointment wins over booking one."
        />
      </Section>
      <Section
        title="Backup model"
        about="Takes over when a model fails before anything was said or done in that turn."
      >
        <ModelFields slot={models.at("backup")} none="None" />
      </Section>
    </>
  );
}

export function VoiceSettings() {
  const [agent, slot] = useAgentSlot();
  const catalog = useCatalog();
  const [voice, recogniser] = [slot.at("voice"), slot.at("recogniser")];
  return (
    <>
      <TagsField
        slot={slot.at("languages").as(agent.languages ?? [...DEFAULTS.Agent.languages], (codes) => codes)}
        label="Languages"
        description="Codes such as en, es or hi. The first is the default."
      />
      <Section title="Voice" about="Hear it with the listen button beside any line.">
        <ChoiceField
          slot={voice.at("provider")}
          label="Voice provider"
          options={catalog?.voice_providers ?? []}
          none={SERVER_DEFAULT}
        />
        <PerLanguage slot={voice.at("name")} label="Voice name">
          {(name, { label }) => <TextField slot={name} label={label} placeholder={SERVER_DEFAULT} />}
        </PerLanguage>
      </Section>
      <Section title="Speech recognition">
        <div className="pair">
          <ChoiceField
            slot={recogniser.at("provider")}
            label="Recognition provider"
            options={catalog?.recogniser_providers ?? []}
            none={SERVER_DEFAULT}
          />
          <TextField slot={recogniser.at("model")} label="Recognition model" placeholder={SERVER_DEFAULT} />
        </div>
      </Section>
    </>
  );
}

export function KnowledgeSettings() {
  const [, slot] = useAgentSlot();
  return (
    <>
      <Text c="dimmed">
        AI replies answer from the passages that fit the caller's question. Libraries are kept under{" "}
        <Link href="/knowledge">Knowledge</Link>, and a change to one applies at once.
      </Text>
      <KnowledgeFields slot={slot.at("knowledge")} none="None" />
    </>
  );
}

export function WebhookSettings() {
  const [, slot] = useAgentSlot();
  return (
    <TextField
      slot={slot.at("webhook").at("url")}
      label="Address"
      placeholder="https://example.com/calls"
      description="After each call that is not a test, its record is signed and posted here. Every attempt shows on the call's page."
    />
  );
}
