import "./calls.css";

import { Stack, Text } from "@mantine/core";

import { Fold } from "../ui/Fold";
import { counted, inWords, milliseconds, minutesAndSeconds } from "../ui/format";
import { Tag } from "../ui/Tag";
import { DecisionRemark } from "./Decisions";
import { Passages } from "../knowledge/Passages";
import type { Message, Moment } from "./timeline";
import { ToolCallDetails } from "./ToolCalls";

function Bubble({ message, waitedMs }: { message: Message; waitedMs?: number }) {
  const { role, text, step, at_ms, interrupted, sources, too_little_knowledge } = message;
  const facts = [
    role === "caller" ? "Caller" : step,
    minutesAndSeconds(at_ms / 1000),
    waitedMs !== undefined && `caller waited ${milliseconds(waitedMs)}`,
  ];
  return (
    <div className="message" data-role={role}>
      <Text c="dimmed" fz={11} mb={2}>
        {facts.filter(Boolean).join(" · ")}
      </Text>
      <div className="bubble words" dir="auto">
        {text}
      </div>
      {(interrupted || too_little_knowledge) && (
        <Text mt={4}>
          {interrupted && <Tag>Interrupted</Tag>}{" "}
          {too_little_knowledge && <Tag tone="amber">Too little to answer from</Tag>}
        </Text>
      )}
      {sources.length > 0 && (
        <Fold title={counted(sources.length, "source")}>
          <Passages passages={sources} />
        </Fold>
      )}
    </div>
  );
}

function Entry({ moment }: { moment: Moment }) {
  if ("message" in moment) return <Bubble {...moment} />;
  if ("decision" in moment) return <DecisionRemark decision={moment.decision} />;
  if ("toolCall" in moment)
    return (
      <div className="remark" data-tone={moment.toolCall.simulated ? "amber" : "teal"}>
        <ToolCallDetails toolCall={moment.toolCall} />
      </div>
    );
  const { outcome, by, simulated } = moment.approval;
  return (
    <div className="remark" data-tone="pink">
      <b>{inWords(outcome)}</b>
      {by && ` by ${by}`} {simulated && <Tag tone="amber">Simulated</Tag>}
    </div>
  );
}

/** What was said, with each decision and tool request in its place. */
export function Conversation({ moments }: { moments: Moment[] }) {
  return (
    <Stack gap={10} role="log" aria-label="Conversation">
      {moments.map((moment, index) => (
        <Entry key={index} moment={moment} />
      ))}
    </Stack>
  );
}
