import type { Position } from "../agent/types";

export const CARD = { width: 244, height: 88 };
export const GAP = { x: 56, y: 84 };

export interface Box extends Position {
  width: number;
  height: number;
}

const CELL = 300;

const overlap = (a: Box, b: Box) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

function cellsOf(box: Box) {
  const cells = [];
  for (let x = Math.floor(box.x / CELL); x * CELL <= box.x + box.width; x++)
    for (let y = Math.floor(box.y / CELL); y * CELL <= box.y + box.height; y++) cells.push(x * 100_003 + y);
  return cells;
}

/** What already stands on the canvas, in a grid, so that asking costs the same however large the flow is. */
export class Floor {
  private readonly cells = new Map<number, Box[]>();

  constructor(cards: Iterable<Position>) {
    for (const card of cards) this.add({ ...card, ...CARD });
  }

  add(box: Box) {
    for (const cell of cellsOf(box)) if (!this.cells.get(cell)?.push(box)) this.cells.set(cell, [box]);
  }

  isFree(box: Box) {
    return !cellsOf(box).some((cell) => this.cells.get(cell)?.some((other) => overlap(box, other)));
  }

  /** Takes the first place for a card, from `wanted` rightwards. */
  claim(wanted: Position): Position {
    let { x } = wanted;
    while (
      !this.isFree({ x: x - GAP.x + 1, y: wanted.y - 16, width: CARD.width + 2 * GAP.x - 2, height: CARD.height + 32 })
    )
      x += (CARD.width + GAP.x) / 4;
    this.add({ x, y: wanted.y, ...CARD });
    return { x, y: wanted.y };
  }
}

export const rowsFrom = ({ x, y }: Position, rows: number) => ({ x, y: y + rows * (CARD.height + GAP.y) });
