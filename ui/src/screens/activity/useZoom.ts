import { type PointerEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { useKeys } from "../../lib/useKeys";
import type { Axis } from "./axis";

export const ZOOMS = [
  { value: "minute", label: "1 min", span: 60_000 },
  { value: "quarter", label: "15 min", span: 900_000 },
  { value: "whole", label: "Whole run", span: null },
] as const;

const SHORTEST_MS = 2000;

/** With no `start`, the view keeps up with the moment of interest. */
type View = { span: number; start?: number };

/** Which part of `whole` is on show. `focus` is now, or the replay's cursor. */
export function useZoom(whole: Axis, focus: number) {
  const [view, setView] = useState<View | null>(null);
  const surface = useRef<HTMLDivElement>(null);
  const plot = useRef<HTMLDivElement>(null);

  const all = whole.end - whole.start;
  const span = view?.span ?? all;
  const confine = (start: number, span: number) =>
    Math.max(whole.start, Math.min(start, whole.end - span));
  const start = confine(view?.start ?? focus - span * 0.75, span);

  /** The time at `share` of the width stays where it is. */
  function zoom(factor: number, share = Math.min(1, Math.max(0, (focus - start) / span))) {
    const next = Math.max(SHORTEST_MS, span * factor);
    const fits = factor > 1 && next >= all;
    setView(fits ? null : { span: next, start: confine(start + (span - next) * share, next) });
  }

  function pan(share: number) {
    setView((it) => it && { ...it, start: confine((it.start ?? start) + span * share, span) });
  }

  const onWheel = useEffectEvent((event: WheelEvent) => {
    const box = plot.current?.getBoundingClientRect();
    const sideways = event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY);
    if (!box || !(event.ctrlKey || event.metaKey || sideways)) return;
    event.preventDefault();
    if (sideways) pan((event.deltaX || event.deltaY) / box.width);
    else zoom(2 ** (event.deltaY / 200), Math.max(0, (event.clientX - box.left) / box.width));
  });
  // React's own wheel listeners are passive, and could not keep the page from scrolling.
  useEffect(() => {
    const [element, listener] = [surface.current, (event: WheelEvent) => onWheel(event)];
    element?.addEventListener("wheel", listener, { passive: false });
    return () => element?.removeEventListener("wheel", listener);
  }, []);

  const pointer = useRef(0);
  function onPointerMove({ buttons, clientX }: PointerEvent) {
    if (buttons === 1 && plot.current) pan((pointer.current - clientX) / plot.current.clientWidth);
    pointer.current = clientX;
  }

  const [zoomIn, zoomOut] = [() => zoom(0.5), () => zoom(2)];
  useKeys({
    Equal: zoomIn,
    "Shift+Equal": zoomIn,
    Minus: zoomOut,
    Digit0: () => setView(null),
    ArrowLeft: () => pan(-0.25),
    ArrowRight: () => pan(0.25),
  });

  return {
    axis: { start, end: start + span },
    preset: ZOOMS.find((it) => it.span === (view?.span ?? null))?.value ?? null,
    choose(preset: string) {
      const span = ZOOMS.find(({ value }) => value === preset)?.span;
      setView(span ? { span } : null);
    },
    /** Spread on the element that takes the wheel and drags. */
    surface: { ref: surface, onPointerMove, "data-pans": span < all },
    /** The element that is as wide as the axis. */
    plot,
  };
}
