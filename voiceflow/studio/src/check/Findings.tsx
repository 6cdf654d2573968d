import { Stack, Text } from "@mantine/core";
import { CircleAlert, Info, TriangleAlert } from "lucide-react";

import type { Finding } from "../api/types";
import { Notice } from "../ui/Notice";
import { Emblem } from "../ui/Tag";
import { placeInWords, useGoToPlace } from "./places";
import { useVerdict } from "./verdict";

const SHOWN_A_LEVEL = 100;

const LEVELS = {
  error: { title: "Stops a save", tone: "red", icon: CircleAlert },
  warning: { title: "Worth a look", tone: "amber", icon: TriangleAlert },
  note: { title: "Notes", tone: "grey", icon: Info },
} as const;

/** Findings by level, each leading to its place. */
export function FindingList({
  findings,
  errorTitle,
  onGo,
}: {
  findings: Finding[];
  errorTitle?: string;
  onGo?: () => void;
}) {
  const goTo = useGoToPlace();
  return Object.entries(LEVELS).map(([level, { title, tone, icon }]) => {
    const found = findings.filter((finding) => finding.level === level);
    if (!found.length) return null;
    return (
      <div key={level}>
        <Text fz="xs" fw={600} c="dimmed" mb={2}>
          {(level === "error" && errorTitle) || title}
        </Text>
        {found.slice(0, SHOWN_A_LEVEL).map((finding, index) => (
          <button
            key={index}
            className="row"
            style={{ alignItems: "start" }}
            onClick={() => {
              goTo(finding);
              onGo?.();
            }}
          >
            <Emblem icon={icon} tone={tone} />
            <span className="grow words">
              <Text component="span" display="block" fw={550} fz={13}>
                {placeInWords(finding)}
              </Text>
              <Text component="span" c="dimmed" fz={13}>
                {finding.message}
              </Text>
            </span>
          </button>
        ))}
        {found.length > SHOWN_A_LEVEL && (
          <Text c="dimmed" p="xs">
            and {found.length - SHOWN_A_LEVEL} more
          </Text>
        )}
      </div>
    );
  });
}

/** The findings about what a form edits. */
export function FindingsHere({ about }: { about: (finding: Finding) => boolean }) {
  const findings = useVerdict().findings.filter(about);
  if (!findings.length) return null;
  return (
    <Stack className="findings-here" gap={6} tabIndex={0} role="group" aria-label="Findings here">
      {findings.map((finding, index) => (
        <Notice key={index} tone={LEVELS[finding.level].tone}>
          {finding.message}
        </Notice>
      ))}
    </Stack>
  );
}
