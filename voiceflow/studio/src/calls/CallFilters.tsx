import { Button, Group, Pill, Stack } from "@mantine/core";
import { ListFilter } from "lucide-react";
import { useState } from "react";

import { useAgentNames } from "../agents/useAgentNames";
import { ChoiceField, TextField } from "../fields/basic";
import type { Slot } from "../fields/slot";
import { inWords } from "../ui/format";
import { CHANNELS, STATUSES } from "./CallStatus";

/** As in the page's address: the API's own filters, but for `first_day` and `last_day`, which are local days. */
export type Filters = Record<string, string>;

const WITH_A_FIELD = ["q", "agent_id", "status", "channel", "test", "first_day", "last_day"];

export function queryOf({ first_day, last_day, ...rest }: Filters): Filters {
  const instant = (name: string, local: string) =>
    Number.isNaN(Date.parse(local)) ? {} : { [name]: new Date(local).toISOString() };
  return { ...rest, ...instant("since", `${first_day}T00:00:00`), ...instant("until", `${last_day}T23:59:59.999`) };
}

export function CallFilters({ slot }: { slot: Slot<Filters> }) {
  const given = Object.entries(slot.value ?? {});
  const [open, setOpen] = useState(given.some(([name]) => name !== "q"));
  const agents = useAgentNames();
  const statuses = Object.fromEntries(Object.entries(STATUSES).map(([status, [label]]) => [status, label]));
  const others = given.filter(([name]) => !WITH_A_FIELD.includes(name));
  return (
    <Stack gap="xs">
      <Group gap="xs" wrap="nowrap">
        <TextField
          className="grow"
          slot={slot.at("q")}
          type="search"
          aria-label="Search calls"
          placeholder="Search words or a number"
        />
        <Button
          variant="default"
          leftSection={<ListFilter size={15} />}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          Filters
        </Button>
      </Group>
      {open && (
        <div className="pair">
          <ChoiceField slot={slot.at("agent_id")} label="Agent" options={agents} none="Any" />
          <ChoiceField slot={slot.at("status")} label="Status" options={statuses} none="Any" />
          <ChoiceField slot={slot.at("channel")} label="Channel" options={CHANNELS} none="Any" />
          <ChoiceField
            slot={slot.at("test")}
            label="Tests"
            options={{ false: "Left out", true: "Only tests" }}
            none="Included"
          />
          <TextField slot={slot.at("first_day")} type="date" label="From" />
          <TextField slot={slot.at("last_day")} type="date" label="To" />
        </div>
      )}
      {others.length > 0 && (
        <Group gap={6}>
          {others.map(([name, value]) => (
            <Pill
              key={name}
              withRemoveButton
              removeButtonProps={{
                "aria-label": `Remove the filter ${inWords(name)}`,
                "aria-hidden": false,
                tabIndex: 0,
              }}
              onRemove={() => slot.at(name).set(undefined)}
            >
              {inWords(name)}: {value}
            </Pill>
          ))}
        </Group>
      )}
    </Stack>
  );
}
