import { type ReactNode, useEffect, useRef } from "react";

const NEAR_THE_END_PX = 60;

/** Scrolls to keep its newest content in view, unless the reader has scrolled up. */
export function Trailing({ children }: { children: ReactNode }) {
  const box = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  useEffect(() => {
    if (following.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  });
  return (
    <div
      ref={box}
      tabIndex={0}
      style={{ flex: 1, minHeight: 0, padding: 16, overflowY: "auto" }}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) =>
        (following.current = scrollHeight - scrollTop - clientHeight < NEAR_THE_END_PX)
      }
    >
      {children}
    </div>
  );
}
