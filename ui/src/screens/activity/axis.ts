import { formatTime } from "../../lib/time";

const STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];
const DAY_MS = 86_400_000;
const MOST_STEPS = 7;

/** Milliseconds since 1970. */
export type Axis = { start: number; end: number };

function stepOf({ start, end }: Axis): number {
  const least = (end - start) / MOST_STEPS;
  return (
    STEPS_S.map((seconds) => seconds * 1000).find((step) => step >= least) ??
    Math.ceil(least / DAY_MS) * DAY_MS
  );
}

/** A live axis ends on a round time ahead, so that it grows in jumps and the bars stay still. */
export function axisOf(start: number, last: number, live: boolean): Axis {
  const step = Math.max(stepOf({ start, end: last }), 5000);
  const end = live ? Math.ceil(last / step + 0.5) * step : Math.max(last, start + 1000);
  return { start, end };
}

const SECONDS = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export const formatSeconds = (at: number) => SECONDS.format(at);

/** Round local times, each with its label. */
export function ticksOf(axis: Axis): { at: number; label: string }[] {
  const step = stepOf(axis);
  const offset = new Date(axis.start).getTimezoneOffset() * 60_000;
  const first = Math.ceil((axis.start - offset) / step) * step + offset;
  const style = step < 21_600_000 ? "clock" : "weekday";
  return Array.from({ length: Math.ceil((axis.end - first) / step) }, (_, n) => {
    const at = first + n * step;
    return { at, label: step < 60_000 ? formatSeconds(at) : formatTime(at, style, false) };
  });
}

export function percentOf({ start, end }: Axis, at: number | string): number {
  return ((new Date(at).getTime() - start) / (end - start)) * 100;
}

/** As `percentOf`, with anything beyond the axis at its edge. */
export const percentWithin = (axis: Axis, at: number | string) =>
  Math.min(100, Math.max(0, percentOf(axis, at)));

/** The style that lays a span of time along the axis, or hides one that is off it. */
export function place(axis: Axis, from: number | string, to: number | string) {
  if (percentOf(axis, to) < 0 || percentOf(axis, from) > 100) return { display: "none" };
  const left = percentWithin(axis, from);
  return { left: `${left}%`, width: `${percentWithin(axis, to) - left}%` };
}
