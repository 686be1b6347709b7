const STEPS_S = [5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 43_200];
const DAY_MS = 86_400_000;
const MOST_STEPS = 6;

/** Milliseconds since 1970. */
export type Axis = { start: number; end: number; step: number };

/** A live axis ends on a round time ahead, so that it grows in jumps and the bars stay still. */
export function axisOf(first: number, last: number, live: boolean): Axis {
  const least = (last - first) / MOST_STEPS;
  const step =
    STEPS_S.map((seconds) => seconds * 1000).find((step) => step >= least) ??
    Math.ceil(least / DAY_MS) * DAY_MS;
  const end = live ? (Math.floor(last / step) + 2) * step : Math.max(last, first + step);
  return { start: first, end, step };
}

/** Round local times. */
export function ticksOf({ start, end, step }: Axis): number[] {
  const offset = new Date(start).getTimezoneOffset() * 60_000;
  const first = Math.ceil((start - offset) / step) * step + offset;
  return Array.from({ length: Math.ceil((end - first) / step) }, (_, n) => first + n * step);
}

export function percentOf({ start, end }: Axis, at: number | string): number {
  return ((new Date(at).getTime() - start) / (end - start)) * 100;
}

/** The style that lays a span of time along the axis. */
export function place(axis: Axis, from: string, to: string) {
  const left = percentOf(axis, from);
  return { left: `${left}%`, width: `${percentOf(axis, to) - left}%` };
}
