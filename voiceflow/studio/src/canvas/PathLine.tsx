import type { EdgeProps } from "@xyflow/react";
import { createContext, memo, use } from "react";
import { createPortal } from "react-dom";

import { PATH_KINDS } from "../agent/kinds";
import type { Line } from "./elements";

const BADGE_ROOM = 40;

/** One layer for all labels: a label renderer for each line would search the page on every frame of a drag. */
export const LabelLayer = createContext<HTMLElement | null>(null);

export const PathLine = memo(function PathLine({ id, data, selected }: EdgeProps<Line>) {
  const layer = use(LabelLayer);
  const { kind, label, drawing, labelX, labelY, labelWidth, look, badge, tone, weight } = data!;
  const { icon: Icon, ...style } = PATH_KINDS[kind];
  const state = { "data-tone": tone ?? style.tone, "data-look": look, "data-selected": selected || undefined };
  return (
    <>
      <path
        d={drawing}
        className="line"
        data-kind={kind}
        {...state}
        markerEnd="url(#arrow)"
        style={weight ? { strokeWidth: 1.5 + weight * 4 } : undefined}
      />
      <path d={drawing} className="react-flow__edge-interaction" fill="none" strokeOpacity={0} strokeWidth={18} />
      {layer &&
        createPortal(
          <div
            className="line-label nopan"
            data-path={id}
            {...state}
            title={`${style.label}: ${label}`}
            style={{ left: labelX, top: labelY, maxWidth: labelWidth + (badge ? BADGE_ROOM : 0) }}
          >
            <Icon size={12} />
            <span>{label}</span>
            {badge && <b>{badge}</b>}
          </div>,
          layer,
        )}
    </>
  );
});

export function ArrowHead() {
  return (
    <svg width={0} height={0} style={{ position: "absolute" }} aria-hidden>
      <marker
        id="arrow"
        viewBox="0 0 10 10"
        refX={8}
        refY={5}
        markerWidth={10}
        markerHeight={10}
        markerUnits="userSpaceOnUse"
        orient="auto"
      >
        <path d="M1 1 9 5 1 9z" />
      </marker>
    </svg>
  );
}
