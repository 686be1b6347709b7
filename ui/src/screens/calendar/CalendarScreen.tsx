import { memo, useEffect, useEffectEvent, useLayoutEffect } from "react";
import type { CalendarView, CalendarWeek, Ref } from "../../bindings";
import { useWeek } from "../../domain/week/queries";
import { type Gestures, useGestures } from "../../domain/week/useGestures";
import { WeekGrid } from "../../domain/week/WeekGrid";
import { useKeys } from "../../lib/useKeys";
import { NoGroupInView, Unread, Unsynced } from "../lists/States";
import { Header, Toolbar } from "./Bars";
import styles from "./Calendar.module.css";
import { commit } from "./commit";
import { Dialogs } from "./dialogs/Dialogs";
import { Legend, Shelves } from "./Foot";
import { focusWindow } from "./focus";
import { Lanes } from "./Lanes";
import { Side } from "./Side";
import { type Layout, openDialog, useCalendar } from "./state";
import { isBusy, useLayout } from "./useLayout";

/** With a query or a selection it shows those groups; with neither, what it showed last. */
export function CalendarScreen(wanted: { query?: string; resources?: Ref[] }) {
  useLayoutEffect(() => {
    if (wanted.query === undefined && !wanted.resources) return;
    useCalendar.setState({ query: wanted.query ?? "", resources: wanted.resources ?? [] });
  }, [wanted.query, wanted.resources]);

  const { query, resources, date, dialog, widened } = useCalendar();
  const {
    answer: week,
    asked,
    current,
    error,
    refetch,
  } = useWeek({ query, resources, date, zone: null });
  // All else follows the week that is on show, which may be a step behind the filter.
  const view = asked ?? { query, resources, date, zone: null };
  const layout = useLayout(week);
  const gestures = useGestures({
    view,
    commit: (gesture) => commit(view, gesture),
    onSketch: (sketch) => openDialog({ type: "window", sketch }),
  });

  const deselect = useEffectEvent(() => gestures.select([]));
  // biome-ignore lint/correctness/useExhaustiveDependencies: what was selected may be gone
  useEffect(() => deselect(), [query, resources, date, layout, dialog, week?.frame.zone]);
  useKeys({
    KeyN: () => openDialog({ type: "window" }),
    KeyJ: () => focusWindow(1),
    KeyK: () => focusWindow(-1),
  });

  return (
    <div className={styles.screen}>
      <div className={styles.calendar} aria-busy={!current}>
        <StillHeader frame={week?.frame} />
        <StillToolbar week={week} layout={layout} />
        <Unread what="The calendar" query={{ data: week, error, refetch }} />
        {week && <Body {...{ view, week, gestures }} layout={layout} />}
      </div>
      {week && !widened && <StillSide {...{ view, week, gestures }} />}
      {week && <Dialogs view={view} frame={week.frame} />}
    </div>
  );
}

export type Shown = { view: CalendarView; week: CalendarWeek; gestures: Gestures };

// These show nothing of a drag, and so are not drawn again for each step of one.
const [StillHeader, StillToolbar, StillLegend] = [memo(Header), memo(Toolbar), memo(Legend)];
const StillSide = memo(
  Side,
  (a, b) => a.week === b.week && a.gestures.motion !== null && b.gestures.motion !== null,
);

function Body({ layout, ...shown }: Shown & { layout: Layout }) {
  const { view, week, gestures } = shown;
  const pointed = useCalendar((visit) => visit.pointed);
  if (week.groups === 0 && week.entries.length === 0) {
    const clear = () => useCalendar.setState({ query: "", resources: [] });
    return <NoGroupInView onClear={view.query || view.resources.length > 0 ? clear : null} />;
  }
  return (
    <>
      {layout === "lanes" ? (
        <Lanes {...shown} />
      ) : (
        <WeekGrid
          {...{ gestures, pointed }}
          frame={week.frame}
          heat={week.heat}
          entries={week.entries}
          busy={isBusy(week)}
        />
      )}
      <Shelves {...shown} />
      <Unsynced />
      <StillLegend heat={week.heat} />
    </>
  );
}
