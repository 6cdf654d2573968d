import { Progress, Text } from "@mantine/core";

import type { Campaign } from "../api/types";
import { inWords } from "../ui/format";
import { Tag } from "../ui/Tag";

const TONES = { draft: "grey", running: "green", paused: "amber", completed: "blue", canceled: "grey" } as const;

export const CampaignStatus = ({ campaign: { status } }: { campaign: Campaign }) => (
  <Tag tone={TONES[status]}>{inWords(status)}</Tag>
);

export function CampaignProgress({ campaign: { total, progress } }: { campaign: Campaign }) {
  const done = total - (progress.waiting ?? 0) - (progress.calling ?? 0);
  return (
    <div style={{ minWidth: 120 }}>
      <Progress aria-label="Contacts done" size="sm" value={total && (100 * done) / total} />
      <Text c="dimmed" fz="xs" mt={4}>
        {done.toLocaleString()} of {total.toLocaleString()} done
      </Text>
    </div>
  );
}
