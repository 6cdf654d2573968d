import { pathsOf } from "../agent/edits";
import { BACK, pathOfId } from "../agent/names";
import type { Agent } from "../agent/types";
import type { Answer } from "../api/types";
import { allFaded } from "../calls/trail";
import type { Marks } from "../canvas/marks";

export type Analytics = Answer<"get", "/api/agents/{id}/analytics">;

/** How many took each path, and on each step how many came and what went badly there. */
export function trafficMarks(agent: Agent, analytics: Analytics | undefined): Marks {
  if (!analytics?.calls) return new Map();
  const marks = allFaded(agent);
  // A path's place in its list can differ between revisions, so its target must agree too.
  const paths = analytics.paths.filter(({ path, to }) => {
    const { owner, index } = pathOfId(path);
    const drawn = pathsOf(agent, owner)[index]?.to;
    return drawn === to || drawn === BACK;
  });
  const counts = [...Map.groupBy(paths, ({ path }) => path)].map(
    ([id, taken]) => [id, taken.reduce((sum, { count }) => sum + count, 0)] as const,
  );
  const busiest = Math.max(...counts.map(([, count]) => count));
  for (const [id, count] of counts) marks.set(id, { badge: count.toLocaleString(), weight: count / busiest });
  for (const { step, entered, hang_ups, low_confidence, stays } of analytics.steps) {
    const trouble = hang_ups
      ? `${hang_ups} hung up`
      : low_confidence
        ? `${low_confidence} unsure`
        : stays
          ? `${stays} stayed`
          : "";
    const flagged = analytics.findings.some((finding) => finding.step === step);
    if (entered)
      marks.set(step, {
        badge: [`${entered.toLocaleString()} came`, trouble].filter(Boolean).join(" · "),
        tone: flagged || hang_ups ? "amber" : "grey",
      });
  }
  return marks;
}
