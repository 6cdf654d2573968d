import { api } from "../api/client";
import { WHOLE_LIST } from "../api/usePages";
import { ChoiceField } from "../fields/basic";
import type { Slot } from "../fields/slot";

export function CallFromField({ slot }: { slot: Slot<string> }) {
  const numbers = api.useQuery("get", "/api/numbers", WHOLE_LIST).data?.items.map(({ number }) => number);
  return <ChoiceField slot={slot} label="Call from" options={numbers ?? []} none="The agent's number" />;
}
