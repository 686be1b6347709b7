import { useVirtualizer } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useRef, useState } from "react";
import page from "./Run.module.css";

/** As Timeline.module.css has it. */
const LANE_HEIGHT = 22;
const laneHeight = () => LANE_HEIGHT;
/** So few are all drawn, wherever the page is scrolled to. */
const FEW = 60;

type Props<T> = { of: T[]; children: (lane: T, index: number) => ReactNode };

/** A table's body that draws only the lanes in view, as the page around it scrolls. */
export function LanesInView<T>({ of, children }: Props<T>) {
  const body = useRef<HTMLTableSectionElement>(null);
  const [scroller, setScroller] = useState<Element | null>(null);
  const [above, setAbove] = useState(0);

  // What stands above the lanes folds and unfolds, which resizes the page or one of its parts.
  useEffect(() => {
    const lanes = body.current;
    const around = lanes?.closest(`.${page.body}`);
    if (!lanes || !around) return;
    const topOf = (element: Element) => element.getBoundingClientRect().top;
    const observer = new ResizeObserver(() =>
      setAbove(topOf(lanes) - topOf(around) + around.scrollTop),
    );
    for (const part of [around, ...around.children]) observer.observe(part);
    setScroller(around);
    return () => observer.disconnect();
  }, []);

  const virtual = useVirtualizer({
    count: of.length,
    getScrollElement: () => scroller,
    estimateSize: laneHeight,
    scrollMargin: above,
    initialOffset: () => scroller?.scrollTop ?? 0,
    overscan: 12,
  });
  const drawn = of.length > FEW ? virtual.getVirtualItems() : [];
  const [first, end] = [drawn[0]?.index ?? 0, (drawn.at(-1)?.index ?? FEW - 1) + 1];
  return (
    <tbody ref={body}>
      <Room lanes={first} />
      {of.slice(first, end).map((lane, nth) => children(lane, first + nth))}
      <Room lanes={of.length - end} />
    </tbody>
  );
}

function Room({ lanes }: { lanes: number }) {
  return lanes > 0 && <tr aria-hidden style={{ height: lanes * LANE_HEIGHT }} />;
}
