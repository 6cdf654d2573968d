/** What a person has set up for testing each agent. It lasts while they go to Flow, edit and come back. */

import { create } from "zustand";

import type { Schemas } from "../api/types";
import { useDraft } from "../builder/draft";
import { Slot } from "../fields/slot";

export type TestOptions = Pick<Schemas["Opening"], "variables" | "timezone" | "run_actions" | "approval_outcome">;

interface Bench {
  options?: TestOptions;
  /** The latest call on each channel. */
  chat?: string;
  web?: string;
  phone?: string;
}

const useBenches = create<Record<string, Bench | undefined>>(() => ({}));

export function useBench(): Slot<Bench> {
  const id = useDraft((draft) => draft.id);
  return new Slot<Bench>(useBenches()[id], (bench) => useBenches.setState({ [id]: bench }));
}
