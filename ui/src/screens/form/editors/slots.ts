// A window's times as text. The clouds keep them in UTC, as seconds after midnight.

import type { Slot, Window } from "../../../bindings";
import { formatTime } from "../../../lib/time";

export const DAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
export const HOUR = 3600;
const DAY_MS = 24 * HOUR * 1000;

export function clockOf(seconds: number) {
  return new Date(seconds * 1000).toISOString().slice(11, 16);
}

/** Reads "3", "03:30", "3.30" or "0330". */
export function parseClock(text: string): number | null {
  const [, hours, minutes = "0"] = /^([01]?\d|2[0-3])(?:[:.]?([0-5]\d))?$/.exec(text.trim()) ?? [];
  return hours === undefined ? null : Number(hours) * HOUR + Number(minutes) * 60;
}

/** The slot's coming occurrence in local time, which may fall on another weekday; null in UTC. */
export function localTimes({ start, length }: Slot, day?: number, now = new Date()) {
  const daysAhead = day === undefined ? 0 : (day + 8 - now.getUTCDay()) % 7;
  const from = (Math.floor(now.getTime() / DAY_MS) + daysAhead) * DAY_MS + start * 1000;
  if (new Date(from).getTimezoneOffset() === 0) return null;
  const opens = formatTime(from, day === undefined ? "clock" : "weekday", false);
  return `${opens}–${formatTime(from + length * 1000, "clock")}`;
}

export function describe(window: Window): { label: string; hint: string | null } {
  if (window.repeats === "anyTime") return { label: "Any time", hint: null };
  const slots = window.repeats === "daily" ? [{ day: undefined, ...window }] : window.days;
  const utc = slots.map(
    ({ day, slot }) =>
      `${day === undefined ? "Daily" : DAYS[day]} ${clockOf(slot.start)}–${clockOf(slot.start + slot.length)}`,
  );
  const local = slots.flatMap(({ day, slot }) => localTimes(slot, day) ?? []);
  return { label: `${utc.join(", ")} UTC`, hint: local.join(", ") || null };
}
