import { useSyncExternalStore } from "react";
import type { CalendarWeek } from "../../bindings";
import { type Layout, useCalendar } from "./state";

/** The most windows whose names can still be read as blocks. */
const LEGIBLE = { narrow: 10, wide: 24 };
const WIDE = matchMedia("(min-width: 1280px)");

function followWidth(onChange: () => void) {
  WIDE.addEventListener("change", onChange);
  return () => WIDE.removeEventListener("change", onChange);
}

const windowsOf = (week?: CalendarWeek) =>
  week?.entries.filter(({ kind }) => kind === "window").length ?? 0;

export const isBusy = (week: CalendarWeek) => windowsOf(week) > LEGIBLE.narrow;

/** The user's choice. Until they make one, blocks where there is room for them. */
export function useLayout(week?: CalendarWeek): Layout {
  const chosen = useCalendar((visit) => visit.layout);
  const width = useSyncExternalStore(followWidth, () => (WIDE.matches ? "wide" : "narrow"));
  if (week?.crowded) return "lanes";
  return chosen ?? (windowsOf(week) > LEGIBLE[width] ? "lanes" : "blocks");
}
