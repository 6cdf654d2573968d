import { Stack, Text } from "@mantine/core";

import type { CallRecord } from "../api/types";
import { Facts } from "../ui/Facts";
import { asText, dollars, inWords } from "../ui/format";
import { Section } from "../ui/Page";
import { callLength, CHANNELS, endReason } from "./CallStatus";

export function Values({ values }: { values: Record<string, unknown> }) {
  const entries = Object.entries(values).map(([name, value]) => [name, asText(value)]);
  return entries.length ? (
    <Facts facts={Object.fromEntries(entries)} />
  ) : (
    <Text c="dimmed" fz={13}>
      None
    </Text>
  );
}

export function CallFacts({ call }: { call: CallRecord }) {
  const { usage } = call;
  return (
    <Stack className="box" p="md" gap="lg">
      <Section title="Collected fields">
        <Values values={call.collected_fields} />
      </Section>
      {Object.keys(call.variables).length > 0 && (
        <Section title="Variables">
          <Values values={call.variables} />
        </Section>
      )}
      <Section title="Call">
        <Facts
          facts={{
            Channel: `${CHANNELS[call.channel]}, ${call.direction}`,
            From: call.from,
            To: call.to,
            Length: callLength(call),
            Ended: endReason(call),
            "Time zone": call.timezone,
          }}
        />
      </Section>
      <Section title="Cost">
        <Facts
          facts={{
            Estimate: dollars(usage.cost),
            "Model requests": `${usage.model_requests}${usage.wasted_requests ? `, ${usage.wasted_requests} unused` : ""}`,
            Tokens:
              usage.input_tokens > 0 &&
              `${usage.input_tokens.toLocaleString()} in, ${usage.output_tokens.toLocaleString()} out`,
            ...Object.fromEntries(Object.entries(usage.models).map(([job, model]) => [inWords(job), model])),
          }}
        />
      </Section>
    </Stack>
  );
}
