import { useReactFlow, useStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";

import type { Position } from "../agent/types";
import { CARD } from "./geometry";

const READABLE_ZOOM = 0.55;
const MARGIN = { x: 70, top: 86, bottom: 40 };

/** The whole flow if it can be read at that size; else its beginning. */
function openingView(cards: Position[], first: Position, width: number, height: number) {
  const [xs, ys] = [cards.map((card) => card.x), cards.map((card) => card.y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [wide, tall] = [Math.max(...xs) + CARD.width - left, Math.max(...ys) + CARD.height - top];
  const fitting = Math.min(1, (width - 2 * MARGIN.x) / wide, (height - MARGIN.top - MARGIN.bottom) / tall);
  const zoom = fitting >= READABLE_ZOOM ? fitting : 0.7;
  const middle = wide * zoom <= width ? left + wide / 2 : first.x + CARD.width / 2;
  return { zoom, x: width / 2 - middle * zoom, y: MARGIN.top - (zoom === fitting ? top : first.y) * zoom };
}

/** Opens on the flow, and brings the card in focus into view whenever it is out of sight. */
export function useCamera(positions: Map<string, Position>, firstStep: string, focus: string | undefined) {
  const flow = useReactFlow();
  const width = useStore((state) => state.width);
  const height = useStore((state) => state.height);
  const ready = useStore((state) => Boolean(state.panZoom && state.width));
  const opened = useRef(false);

  const aim = useEffectEvent(() => {
    const cards = [...positions.values()];
    const duration = opened.current ? 250 : 0;
    if (!opened.current && cards[0])
      void flow.setViewport(openingView(cards, positions.get(firstStep) ?? cards[0], width, height));
    opened.current = true;
    const card = focus && positions.get(focus);
    if (!card) return;
    const { x, y, zoom } = flow.getViewport();
    const middle = { x: card.x + CARD.width / 2, y: card.y + CARD.height / 2 };
    const [across, down] = [middle.x * zoom + x, middle.y * zoom + y];
    if (across < 40 || across > width - 40 || down < 60 || down > height - 40)
      void flow.setCenter(middle.x, middle.y, { zoom: Math.max(zoom, READABLE_ZOOM), duration });
  });

  useEffect(() => {
    if (ready) aim();
  }, [ready, focus]);
}
