import { stepIds } from "../agent/edits";
import { DEFAULTS } from "../api/generated/defaults";
import { useAgentSlot } from "../builder/useAgentSlot";
import { ChoiceField, NumberField, SwitchField, TimeZoneField } from "../fields/basic";
import { LineField } from "../forms/LineField";
import { Section } from "../ui/Page";

const TURN_LIMITS = {
  model_requests: "Model requests",
  moves: "Moves",
  tool_calls: "Tool calls",
  same_tool: "Calls of one tool",
  seconds: "Seconds",
} as const;

export function CallSettings() {
  const [agent, slot] = useAgentSlot();
  const call = slot.at("call");
  const voicemail = call.at("voicemail");
  const number = (
    key: Extract<keyof typeof DEFAULTS.CallSettings, `${string}_seconds` | "words_to_interrupt" | "speculation">,
    label: string,
    description: string,
  ) => (
    <NumberField slot={call.at(key)} label={label} description={description} standard={DEFAULTS.CallSettings[key]} />
  );
  return (
    <>
      <div className="pair">
        <TimeZoneField
          slot={call.at("timezone")}
          description="For time rules and dates"
          placeholder="The workspace's"
        />
        <ChoiceField
          slot={call.at("failure_step")}
          label="When things keep failing, go to"
          description="After three failures in a row"
          options={stepIds(agent)}
          none="The fallback number, or goodbye"
          searchable
        />
      </div>
      <Section title="Silence and interruption">
        <div className="pair">
          {number("silence_repeat_seconds", "Repeat after silence", "In seconds")}
          {number("silence_hangup_seconds", "Hang up after silence", "In seconds")}
          {number("words_to_interrupt", "Words to interrupt", "0: it cannot be interrupted")}
        </div>
        <SwitchField slot={call.at("talk_over_closing")} label="Let callers talk over the goodbye" />
      </Section>
      <Section title="Recording and voicemail">
        <SwitchField slot={call.at("record")} label="Record calls" description="The caller is told at the start." />
        <ChoiceField
          slot={voicemail.as(
            voicemail.value && (voicemail.value.action ?? DEFAULTS.Voicemail.action),
            (action) => action && { ...voicemail.value, action },
          )}
          label="When an outbound call reaches voicemail"
          options={{ hang_up: "Hang up", leave_message: "Leave a message" }}
          none="Do not detect voicemail"
        />
        {voicemail.value?.action === "leave_message" && <LineField slot={voicemail.at("message")} label="Message" />}
      </Section>
      <Section title="Length and cost">
        <div className="pair">
          {number("max_seconds", "Longest call", "In seconds")}
          {number("speculation", "Replies prepared ahead", "Faster, for more tokens")}
          <NumberField
            slot={call.at("daily_budget")}
            label="Daily budget"
            description="In US dollars; stops new calls"
            placeholder="None"
          />
        </div>
      </Section>
      <Section title="The most that one turn may use">
        <div className="pair tight">
          {(Object.keys(TURN_LIMITS) as (keyof typeof TURN_LIMITS)[]).map((key) => (
            <NumberField
              key={key}
              slot={call.at("limits").at(key)}
              label={TURN_LIMITS[key]}
              standard={DEFAULTS.TurnLimits[key]}
            />
          ))}
        </div>
      </Section>
    </>
  );
}
