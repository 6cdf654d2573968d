import { Group, Text } from "@mantine/core";
import { Fragment } from "react";

import type { CallRecord } from "../api/types";
import { milliseconds } from "../ui/format";

const STAGES = [
  { key: "end_of_turn_ms", title: "End of turn", tone: "grey" },
  { key: "decision_ms", title: "Decision", tone: "brand" },
  { key: "reply_ms", title: "Reply", tone: "blue" },
  { key: "speech_ms", title: "Speech", tone: "teal" },
] as const;

/** Each turn as a waterfall, all on one scale. */
export function Timing({ call }: { call: CallRecord }) {
  const longest = Math.max(1, ...call.turns.map((turn) => turn.caller_waited_ms));
  const share = (ms: number) => `${(100 * ms) / longest}%`;
  const said = call.transcript.filter((message) => message.role === "caller");
  if (!call.turns.length) return <Text c="dimmed">No turn of this call was timed.</Text>;
  return call.turns.map((turn, index) => (
    <div key={index} className="box">
      <Group justify="space-between" wrap="nowrap" mb={8}>
        <Text truncate>
          <b>Turn {turn.turn}</b>{" "}
          <Text span c="dimmed">
            {said[turn.turn - 1]?.text}
          </Text>
        </Text>
        <Text fw={600} flex="none">
          Caller waited {milliseconds(turn.caller_waited_ms)}
        </Text>
      </Group>
      <div className="waterfall">
        {STAGES.map(({ key, title, tone }, place) => {
          const before = STAGES.slice(0, place).reduce((sum, stage) => sum + turn[stage.key], 0);
          return (
            <Fragment key={key}>
              <Text inherit c="dimmed">
                {title}
              </Text>
              <div>
                <i data-tone={tone} style={{ marginLeft: share(before), width: share(turn[key]) }} />
              </div>
              <Text inherit ta="end">
                {milliseconds(turn[key])}
              </Text>
            </Fragment>
          );
        })}
      </div>
    </div>
  ));
}
