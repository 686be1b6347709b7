import type { RunState, RunSummary } from "../../bindings";

export const FILTERS = [
  { value: "all", label: "All" },
  { value: "live", label: "Live" },
  { value: "failed", label: "Failed" },
] as const;

export type Filter = (typeof FILTERS)[number]["value"];
export type Shelf = [title: string, runs: RunSummary[]];

const LIVE: RunState[] = ["running", "needsDecision", "waiting"];
const DAY = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short" });

export const isLive = (state: RunState) => LIVE.includes(state);

function dayOf(at: string) {
  const [day, today] = [new Date(at), new Date()];
  const yesterday = new Date(today.getFullYear(), today.getMonth(), today.getDate() - 1);
  if (day.toDateString() === today.toDateString()) return "Today";
  if (day.toDateString() === yesterday.toDateString()) return "Yesterday";
  const year = day.getFullYear() === today.getFullYear() ? "" : ` ${day.getFullYear()}`;
  return DAY.format(day) + year;
}

/** Live runs first, then the rest by day, newest first. */
export function shelve(runs: RunSummary[], filter: Filter): Shelf[] {
  const shelves = new Map<string, RunSummary[]>([["Live", []]]);
  for (const run of [...runs].sort((a, b) => b.id - a.id)) {
    if (filter === "live" && !isLive(run.state)) continue;
    if (filter === "failed" && run.state !== "failed") continue;
    const title = isLive(run.state) ? "Live" : dayOf(run.startedAt);
    shelves.set(title, [...(shelves.get(title) ?? []), run]);
  }
  return [...shelves].filter(([, runs]) => runs.length > 0);
}
