import { Popover, Stack, Text } from "@mantine/core";
import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";

import { Notice } from "../ui/Notice";
import { FindingList } from "./Findings";
import { tally, useVerdict } from "./verdict";

export function CheckReport({ onGo }: { onGo?: () => void }) {
  const { findings, current, failure } = useVerdict();
  return (
    <Stack gap="sm">
      <Text c="dimmed" fz={13} role="status">
        {current
          ? "This is the server's verdict on the flow as it is now."
          : failure
            ? `Your latest changes are not checked yet. ${failure}`
            : "Checking your latest changes…"}
      </Text>
      {!tally(findings) && <Notice tone="green">No errors and no warnings.</Notice>}
      <FindingList findings={findings} onGo={onGo} />
    </Stack>
  );
}

export function CheckButton() {
  const [opened, setOpened] = useState(false);
  const worst = tally(useVerdict().findings);
  const Icon = !worst ? CircleCheck : worst.tone === "red" ? CircleAlert : TriangleAlert;
  return (
    <Popover opened={opened} onChange={setOpened} width={400} position="bottom-end" shadow="md" trapFocus returnFocus>
      <Popover.Target>
        <button
          className="tag check-button"
          data-tone={worst?.tone ?? "green"}
          aria-label={`Check: ${worst?.badge ?? "no problems"}`}
          onClick={() => setOpened(!opened)}
        >
          <Icon size={15} />
          Check{worst && `: ${worst.badge}`}
        </button>
      </Popover.Target>
      <Popover.Dropdown mah="70vh" style={{ overflowY: "auto" }}>
        <CheckReport onGo={() => setOpened(false)} />
      </Popover.Dropdown>
    </Popover>
  );
}
