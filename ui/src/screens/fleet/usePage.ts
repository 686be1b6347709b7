// The lines in view, in one request, so that they always belong to one order.

import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { useShallow } from "zustand/react/shallow";
import { queryClient } from "../../backend/client";
import { live } from "../../backend/queries";
import { commands, type FleetPage, type FleetView, type Line, type State } from "../../bindings";
import { GROUP_STATES } from "../../domain/GroupStatus";
import { isOpenNow } from "../../domain/NextWindow";
import { useFleet, usePreferences } from "./state";

const HOLD_MS = 3000;

export type Item = { id: string; line: Line; inWindow: boolean };

export type Page = Omit<FleetPage, "lines"> & {
  items: Item[];
  /** What the lines answer. */
  view: FleetView;
};

export type Pointer = { moved: () => void; left: () => void };

/** A status has the same word in a heading as in its column. */
function worded(line: Line, { groupBy }: FleetView): Line {
  if (line.type !== "heading" || groupBy !== "state") return line;
  return { ...line, title: GROUP_STATES[line.key as State].word };
}

function itemOf(line: Line, at: number): Item {
  if (line.type === "group") return { id: line.row.ref, line, inWindow: isOpenNow(line.row) };
  const id = line.type === "gone" ? `gone ${at}` : `heading ${line.key}`;
  return { id, line, inWindow: false };
}

function lookOf({ line, inWindow }: Item) {
  if (line.type !== "group") return JSON.stringify(line);
  const { syncedAt, nodesAt: _, ...shown } = line.row;
  return JSON.stringify([shown, line.drafted, line.node, shown.stale && syncedAt, inWindow]);
}

/** Whether two readings of a line would be drawn the same. */
export function looksAlike(a: Item | undefined, b: Item | undefined) {
  return a === b || (a !== undefined && a.id === b?.id && lookOf(a) === lookOf(b));
}

async function read(view: FleetView, offset: number, limit: number, hold: boolean): Promise<Page> {
  const { lines, ...page } = await commands.fleetPage(view, offset, limit, hold);
  return { ...page, view, items: lines.map((line, i) => itemOf(worded(line, view), offset + i)) };
}

let latest: Promise<unknown> = Promise.resolve();

/** One read at a time, skipping those that typing or scrolling has overtaken. */
function inTurn(signal: AbortSignal, task: () => Promise<Page>) {
  const turn = latest.then(() => {
    signal.throwIfAborted();
    return task();
  });
  latest = turn.catch(() => {});
  return turn;
}

type Visit = ReturnType<typeof useFleet.getState>;

function wantedBy({ query, sort, descending, collapsed, offset, limit }: Visit) {
  return { query, sort, descending, collapsed, offset, limit };
}

function pageQuery(
  { offset, limit, ...rest }: ReturnType<typeof wantedBy>,
  groupBy: FleetView["groupBy"],
  holds: () => boolean,
) {
  const view = { ...rest, groupBy };
  return queryOptions({
    queryKey: ["fleet", view, offset, limit],
    queryFn: ({ signal }) => inTurn(signal, () => read(view, offset, limit, holds())),
    structuralSharing: false,
    ...live("fleet", "accounts"),
  });
}

/** What the table is about to ask for. It is dropped after a moment if no table comes to use it. */
export function comingQuery() {
  const { groupBy } = usePreferences.getState();
  return { ...pageQuery(wantedBy(useFleet.getState()), groupBy, () => false), gcTime: 500 };
}

/** The engine filters while the page is still drawing the keystroke. */
function askAhead(now: Visit, before: Visit) {
  if (now.query !== before.query) queryClient.prefetchQuery({ ...comingQuery(), gcTime: 0 });
}

export function usePage() {
  const groupBy = usePreferences((preferences) => preferences.groupBy);
  const holdUntil = useRef(0);
  const holds = () => performance.now() < holdUntil.current;
  const { data, error, refetch, isPlaceholderData } = useQuery({
    ...pageQuery(useFleet(useShallow(wantedBy)), groupBy, holds),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  useEffect(() => useFleet.subscribe(askAhead), []);

  const held = data?.held;
  useEffect(() => {
    if (!held) return;
    const timer = setInterval(() => {
      if (performance.now() >= holdUntil.current) refetch({ cancelRefetch: false });
    }, 250);
    return () => clearInterval(timer);
  }, [held, refetch]);

  const pointer: Pointer = {
    moved() {
      holdUntil.current = performance.now() + HOLD_MS;
    },
    left() {
      holdUntil.current = 0;
    },
  };
  return { page: data, error, refetch, pointer, outdated: isPlaceholderData };
}
