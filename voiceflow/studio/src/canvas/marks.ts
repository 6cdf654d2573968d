import type { Tone } from "../ui/Tag";

/** What is drawn over a card or a line: a finding, the place a call has reached, coverage or traffic. */
export interface Mark {
  look?: "current" | "visited" | "faded";
  badge?: string;
  tone?: Tone;
  /** A line's share of the traffic, from 0 to 1. */
  weight?: number;
}

/** By step ID or path ID. */
export type Marks = ReadonlyMap<string, Mark>;

export interface Selection {
  steps: string[];
  /** With one step selected: the index of one of its paths. */
  path?: number;
}

export const NOTHING: Selection = { steps: [] };
