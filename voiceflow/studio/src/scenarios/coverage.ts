import type { Agent } from "../agent/types";
import { allFaded } from "../calls/trail";
import type { Mark, Marks } from "../canvas/marks";
import type { Result, Tests } from "./types";

/** What no scenario takes is faded and flagged. Before any run there is nothing to tell. */
export function coverageMarks(coverage: Tests["coverage"] | undefined): Marks {
  if (!coverage?.steps_covered) return new Map();
  return new Map<string, Mark>([
    ...coverage.untested_steps.map((id) => [id, { look: "faded", tone: "amber", badge: "Untested" }] as const),
    ...coverage.untested_paths.map((id) => [id, { look: "faded" }] as const),
  ]);
}

/** The way that one scenario went. */
export function routeMarks(agent: Agent, { step_path, paths }: Result): Marks {
  const marks = allFaded(agent);
  for (const id of [...step_path, ...paths]) marks.set(id, { look: "visited" });
  return marks;
}
