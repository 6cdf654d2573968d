import { Graph, layout } from "@dagrejs/dagre";

import { placeSteps } from "../agent/edits";
import { ANYWHERE, BACK } from "../agent/names";
import type { Agent, Position } from "../agent/types";
import { CARD, Floor, GAP, rowsFrom } from "./geometry";

/** Past this many steps only each step's first way in shapes the layout: long paths make dagre take seconds. */
const STEPS_LAID_OUT_IN_FULL = 40;
/** Dagre recurses and is worse than linear, so a very large flow is laid out in parts, side by side. */
const STEPS_A_PART = 400;

type Links = Map<string, string[]>;

/** Each step with the steps that it leads to, in the order in which a call can reach them. */
function linksOf(agent: Agent): Links {
  const targets = new Map(agent.steps.map((step) => [step.id, (step.paths ?? []).map((path) => path.to)]));
  const links: Links = new Map();
  for (const root of [agent.first_step, ...targets.keys()]) {
    const queue = [root];
    for (const id of queue) {
      if (links.has(id) || !targets.has(id)) continue;
      links.set(id, targets.get(id)!);
      queue.push(...targets.get(id)!);
    }
  }
  return links;
}

function layOutPart(links: Links, inFull: boolean): [string, Position][] {
  const graph = new Graph();
  graph.setGraph({ nodesep: GAP.x, ranksep: GAP.y, ranker: inFull ? "network-simplex" : "tight-tree" });
  // Dagre keeps names in plain objects, where a step called `constructor` would not be safe.
  const key = (id: string) => `step ${id}`;
  for (const id of links.keys()) graph.setNode(key(id), { ...CARD });
  const reached = new Set<string>();
  for (const [id, targets] of links) {
    reached.add(id);
    for (const to of targets) {
      if (links.has(to) && to !== id && (inFull || !reached.has(to))) graph.setEdge(key(id), key(to), {});
      reached.add(to);
    }
  }
  layout(graph);
  return [...links.keys()].map((id) => [id, { x: graph.node(key(id)).x - CARD.width / 2, y: graph.node(key(id)).y }]);
}

/** A flow that has no positions is laid out afresh when its paths change. This pins its cards where they stood. */
export function keepingLayout(before: Agent, after: Agent): Agent {
  const shape = (agent: Agent) => JSON.stringify([...linksOf(agent)]);
  if (after.steps.some((step) => step.position) || shape(before) === shape(after)) return after;
  return placeSteps(after, cardPositions(before));
}

let latest: { shape: string; positions: Map<string, Position> } | undefined;

export function tidyPositions(agent: Agent): Map<string, Position> {
  const links = [...linksOf(agent)];
  const shape = JSON.stringify(links);
  if (latest?.shape === shape) return latest.positions;
  const positions = new Map<string, Position>();
  let left = 0;
  for (let start = 0; start < links.length; start += STEPS_A_PART) {
    const part = layOutPart(new Map(links.slice(start, start + STEPS_A_PART)), links.length <= STEPS_LAID_OUT_IN_FULL);
    for (const [id, { x, y }] of part) positions.set(id, { x: x + left, y });
    left += Math.max(...part.map(([, { x }]) => x)) + CARD.width + GAP.x;
  }
  latest = { shape, positions };
  return positions;
}

/** Where every card stands: as the file says, else tidily. The Anywhere and Go back cards follow their steps. */
export function cardPositions(agent: Agent): Map<string, Position> {
  const placed = agent.steps.flatMap(({ id, position }) => (position ? [[id, position] as const] : []));
  const positions = new Map(placed.length ? placed : tidyPositions(agent));
  const floor = new Floor(positions.values());
  const placeBeside = (id: string, neighbour: string | undefined, rows: number) =>
    positions.set(id, floor.claim(rowsFrom(positions.get(neighbour ?? "") ?? { x: 0, y: 0 }, rows)));
  const stepLeadingTo = (id: string) => agent.steps.find((step) => step.paths?.some((path) => path.to === id))?.id;

  for (const { id } of agent.steps) if (!positions.has(id)) placeBeside(id, stepLeadingTo(id), 1);
  if (agent.anywhere?.length) placeBeside(ANYWHERE, agent.anywhere[0]!.to, -1);
  const goesBack = stepLeadingTo(BACK) ?? (agent.anywhere?.some((path) => path.to === BACK) ? ANYWHERE : undefined);
  if (goesBack) placeBeside(BACK, goesBack, 1);
  return positions;
}
