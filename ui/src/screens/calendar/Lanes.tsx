import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useRef } from "react";
import { type CalendarLane, commands } from "../../bindings";
import { AccountDot } from "../../domain/AccountMarks";
import { ReadFailure } from "../../domain/ReadFailure";
import { FOLLOWING } from "../../domain/week/queries";
import { Surface } from "../../domain/week/Surface";
import { DayHeads } from "../../domain/week/WeekGrid";
import { formatCount } from "../../lib/numbers";
import { useLatest } from "../../lib/useLatest";
import { Elided } from "../../parts";
import type { Shown } from "./CalendarScreen";
import styles from "./Lanes.module.css";
import { useCalendar } from "./state";

const LANE_HEIGHT = 44;
/** Lanes are asked for so many at a time, so that a little scrolling asks for nothing. */
const STEP = 10;
const HOURS = [6, 12, 18];

/** It breaks only between its parts, so that one which does not fit is left out whole. */
const unbroken = (caption: string) => caption.replace(/ (?!·)/g, "\u00a0");

function showAlone({ account, provider, cluster, title }: CalendarLane) {
  const within = cluster ? `cluster:"${title}"` : `provider:${provider}`;
  useCalendar.setState(({ query }) => ({
    query: `${query} account:"${account}" ${within}`.trim(),
    layout: null,
  }));
}

const LaneName = memo(function LaneName({ lane }: { lane: CalendarLane }) {
  return (
    <button
      type="button"
      className={styles.name}
      title={`${lane.account} · ${lane.caption}\nShow only ${lane.title}`}
      onClick={() => showAlone(lane)}
    >
      <strong>
        <Elided text={lane.title} />
      </strong>
      <AccountDot account={lane.account} />
      <small>
        {lane.more > 0 && <b>{formatCount(lane.more)} not drawn · </b>}
        {unbroken(lane.caption)}
      </small>
    </button>
  );
});

/** One line for each cluster. Only those in sight are asked for and drawn. */
export function Lanes({ view, week, gestures }: Shown) {
  const { frame, heat, entries } = week;
  const pointed = useCalendar((visit) => visit.pointed);
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: week.lanes,
    getScrollElement: () => scroller.current,
    estimateSize: () => LANE_HEIGHT,
    overscan: 4,
  });
  const rows = virtual.getVirtualItems();
  const offset = Math.floor((rows[0]?.index ?? 0) / STEP) * STEP;
  const limit = Math.ceil(((rows.at(-1)?.index ?? 0) + 1) / STEP) * STEP - offset;
  const { answer, asked, error, refetch } = useLatest(
    ["calendar", "lanes"],
    { view, offset, limit },
    (page) => commands.calendarLanes(page.view, page.offset, page.limit),
    FOLLOWING,
  );

  return (
    <section ref={scroller} className={styles.lanes} aria-label="Lanes">
      <DayHeads {...{ frame, heat, entries, gestures }} hours={HOURS}>
        <p>
          <strong>{frame.abbreviation}</strong>
          {frame.offset !== frame.abbreviation && ` · ${frame.offset}`}
        </p>
      </DayHeads>
      <ReadFailure what="The lanes" error={error} onRetry={refetch} />
      <div className={styles.rows} style={{ height: virtual.getTotalSize() }}>
        {rows.map(({ index, start }) => {
          const lane = answer?.[index - (asked?.offset ?? 0)];
          return (
            lane && (
              <fieldset
                key={lane.id}
                className={styles.lane}
                style={{ top: start, height: LANE_HEIGHT }}
                aria-label={lane.title}
              >
                <LaneName lane={lane} />
                <Surface
                  across
                  id={lane.id}
                  entries={lane.entries}
                  {...{ frame, gestures, pointed }}
                />
              </fieldset>
            )
          );
        })}
      </div>
    </section>
  );
}
