/** The shape of each line and the place of its label, kept clear of cards and other labels where there is room. */

import type { Position } from "../agent/types";
import { type Box, CARD, Floor } from "./geometry";

export interface Link {
  id: string;
  from: string;
  to: string;
  label: string;
}

export interface Route {
  drawing: string;
  labelX: number;
  labelY: number;
  labelWidth: number;
}

type Curve = [Position, Position, Position, Position];

const LABEL = { widths: [220, 150, 104], height: 26, padding: 40, letterWidth: 7 };
const LABEL_PLACES = [0.5, 0.36, 0.64, 0.25, 0.75, 0.43, 0.57, 0.16, 0.84, 0.1, 0.9];
const PROBES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

function pointOn([a, b, c, d]: Curve, t: number): Position {
  const u = 1 - t;
  const mix = (axis: "x" | "y") =>
    u ** 3 * a[axis] + 3 * u * u * t * b[axis] + 3 * u * t * t * c[axis] + t ** 3 * d[axis];
  return { x: mix("x"), y: mix("y") };
}

function downwards(from: Position, to: Position, exit: number, entry: number): Curve {
  const start = { x: from.x + CARD.width * exit, y: from.y + CARD.height };
  const end = { x: to.x + CARD.width * entry, y: to.y - 2 };
  const pull = Math.max(24, (end.y - start.y) / 2);
  return [start, { x: start.x, y: start.y + pull }, { x: end.x, y: end.y - pull }, end];
}

/** Out of one side of a card (-1 left, 1 right) and into a side of the other. */
function sideways(from: Position, to: Position, exit: number, sides: [number, number], reach: number): Curve {
  const edge = (card: Position, side: number) => card.x + (side > 0 ? CARD.width + 1 : -1);
  const start = { x: edge(from, sides[0]), y: from.y + CARD.height * (0.45 + exit / 2) };
  const end = { x: edge(to, sides[1]), y: to.y + CARD.height * (0.15 + exit / 4) };
  return [start, { x: start.x + sides[0] * reach, y: start.y }, { x: end.x + sides[1] * reach, y: end.y }, end];
}

function* candidates(from: Position, to: Position, exit: number, entry: number): Generator<Curve> {
  const side = to.x >= from.x ? 1 : -1;
  if (to.y > from.y + CARD.height + 16) yield downwards(from, to, exit, entry);
  if (Math.abs(to.x - from.x) > CARD.width + 24) yield sideways(from, to, exit, [side, -side], 70);
  for (const reach of [150, 280]) for (const way of [side, -side]) yield sideways(from, to, exit, [way, way], reach);
}

function clearest(curves: Iterable<Curve>, cards: Floor): Curve {
  let best: { curve: Curve; blocked: number } | undefined;
  for (const curve of curves) {
    const blocked = PROBES.filter((t) => !cards.isFree({ ...pointOn(curve, t), width: 1, height: 1 })).length;
    if (!best || blocked < best.blocked) best = { curve, blocked };
    if (!blocked) break;
  }
  return best!.curve;
}

const labelWidth = (label: string) => Math.min(LABEL.widths[0]!, LABEL.padding + label.length * LABEL.letterWidth);

function* labelBoxes(curve: Curve, label: string): Generator<Box> {
  const whole = labelWidth(label);
  for (const width of new Set(LABEL.widths.map((limit) => Math.min(limit, whole))))
    for (const t of LABEL_PLACES) {
      const { x, y } = pointOn(curve, t);
      yield { x: x - width / 2, y: y - LABEL.height / 2, width, height: LABEL.height };
    }
}

/** Slides along the line, then shortens. With no room at all, it takes the middle at its shortest. */
function placeLabel(curve: Curve, label: string, floor: Floor): Box {
  let middle: Box | undefined;
  for (const box of labelBoxes(curve, label)) {
    if (floor.isFree(box)) return box;
    if (box.width !== middle?.width) middle = box;
  }
  return middle!;
}

/** Spreads the lines that share a card along its edge, in the order of their far ends, so that they do not cross. */
function spread(links: Link[], near: "from" | "to", farX: (link: Link) => number) {
  const shares = new Map<Link, number>();
  for (const group of Map.groupBy(links, (link) => link[near]).values())
    group
      .sort((a, b) => farX(a) - farX(b))
      .forEach((link, index) => shares.set(link, (index + 1) / (group.length + 1)));
  return shares;
}

export function routeLinks(links: Link[], positions: Map<string, Position>): Map<string, Route> {
  const at = (id: string) => positions.get(id)!;
  const exits = spread(links, "from", (link) => at(link.to).x);
  const entries = spread(links, "to", (link) => at(link.from).x);
  const cards = new Floor(positions.values());
  const cardsAndLabels = new Floor(positions.values());
  const routes = new Map<string, Route>();
  const length = (link: Link) => Math.abs(at(link.to).y - at(link.from).y);
  // Short lines have the fewest places for a label, so they choose first.
  for (const link of links.toSorted((a, b) => length(a) - length(b))) {
    const curve = clearest(candidates(at(link.from), at(link.to), exits.get(link)!, entries.get(link)!), cards);
    const label = placeLabel(curve, link.label, cardsAndLabels);
    cardsAndLabels.add(label);
    const [start, ...rest] = curve.map(({ x, y }) => `${x},${y}`);
    routes.set(link.id, {
      drawing: `M${start} C${rest.join(" ")}`,
      labelX: label.x + label.width / 2,
      labelY: label.y + label.height / 2,
      labelWidth: label.width,
    });
  }
  return routes;
}

let latest: { shape: string; routes: Map<string, Route> } | undefined;

/** Most edits change words and move nothing, and then the lines stay as they are. */
export function restingRoutes(links: Link[], positions: Map<string, Position>) {
  const places = [...positions].map(([id, { x, y }]) => `${id} ${x} ${y}`);
  const shape = [...places, ...links.map(({ id, to, label }) => `${id} ${to} ${labelWidth(label)}`)].join();
  if (latest?.shape !== shape) latest = { shape, routes: routeLinks(links, positions) };
  return latest.routes;
}
