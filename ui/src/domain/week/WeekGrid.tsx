import { Snowflake, SunMoon } from "lucide-react";
import type { ReactNode } from "react";
import type { CalendarEntry, Heat, WeekFrame } from "../../bindings";
import { cx } from "../../lib/cx";
import { clockOf, DAY } from "./clock";
import { HeatStrip, shareOf } from "./HeatStrip";
import { Surface } from "./Surface";
import type { Gestures } from "./useGestures";
import styles from "./WeekGrid.module.css";

type Props = {
  frame: WeekFrame;
  entries: CalendarEntry[];
  gestures: Gestures;
  /** Without it the grid is the small one of a form, with no dates. */
  heat?: Heat;
  pointed?: string[];
  /** So many windows that their names need more room than a small screen has. */
  busy?: boolean;
};

/** Seven days as columns, on a zone's clock with UTC alongside. */
export function WeekGrid({ frame, entries, gestures, heat, pointed, busy }: Props) {
  const { axis, now } = frame;
  const hours = [...axis.keys()].filter((hour) => hour > 0 && hour % (heat ? 2 : 4) === 0);
  const underNow = (hour: number) => heat && now && Math.abs(now.minute - hour * 60) < 60;
  const inUtc = frame.zone === "UTC";
  const top = (minute: number) => ({ top: `clamp(8px, ${(minute / DAY) * 100}%, 100% - 8px)` });
  return (
    <section
      className={cx(styles.week, !heat && styles.small, busy && styles.busy)}
      aria-label="Week"
    >
      <DayHeads {...{ frame, entries, gestures, heat }}>
        <p className={styles.clocks}>
          <strong>{frame.abbreviation}</strong>
          {!inUtc && <span>UTC</span>}
        </p>
      </DayHeads>
      <div className={styles.hours}>
        <div className={styles.axis} aria-hidden>
          {axis.map(
            ({ local, utc, utcLater }, hour) =>
              hours.includes(hour) &&
              !underNow(hour) && (
                <p key={local} className={styles.clocks} style={top(hour * 60)}>
                  <strong>{local}</strong>
                  {!inUtc && <span>{utc}</span>}
                  {utcLater && <small title="UTC after the clocks change">then {utcLater}</small>}
                </p>
              ),
          )}
          {now && heat && (
            <p className={styles.now} style={top(now.minute)}>
              Now {clockOf(now.minute)}
            </p>
          )}
        </div>
        <Surface id="week" {...{ hours, frame, entries, gestures, pointed }} />
      </div>
    </section>
  );
}

type HeadsProps = Props & {
  /** Those to mark along each day, where time runs across. */
  hours?: number[];
  /** For the corner. */
  children: ReactNode;
};

/** The days, with their heat and their freezes. */
export function DayHeads({ frame, entries, gestures, heat, hours, children }: HeadsProps) {
  const freezes = entries.filter(({ kind }) => kind === "freeze");
  const stands = (peak: number) =>
    peak === heat?.peak && heat.days.filter((it) => it.peak === peak).length < 3;
  return (
    <header className={cx(styles.heads, hours && styles.across)}>
      <div className={styles.corner}>
        {heat && <p>In a window</p>}
        {children}
      </div>
      {frame.days.map(({ date, name, number, clockChange }, day) => {
        const warmth = heat?.days[day];
        return (
          <div key={date} className={styles.head}>
            <h3 aria-current={heat && frame.now?.day === day ? "date" : undefined}>
              {name} {heat && <b>{number}</b>}
              {clockChange && (
                <span role="img" title={clockChange.note} aria-label={clockChange.note}>
                  <SunMoon />
                </span>
              )}
            </h3>
            {warmth && (
              <>
                <HeatStrip cells={warmth.cells} most={heat.peak} />
                <p className={cx(warmth.peak > 0 && stands(warmth.peak) && styles.peak)}>
                  Peak {shareOf(warmth.peak, heat)}
                </p>
              </>
            )}
            {hours && (
              <p className={styles.ticks}>
                {hours.map((hour) => (
                  <span key={hour} title={`${frame.axis[hour]?.utc} UTC`}>
                    {clockOf(hour * 60).slice(0, 2)}
                  </span>
                ))}
              </p>
            )}
          </div>
        );
      })}
      {freezes.map((entry) => {
        const [piece, last] = [entry.pieces[0], entry.pieces.at(-1)];
        return (
          piece &&
          last && (
            <button
              key={entry.id}
              type="button"
              className={styles.freeze}
              style={{ gridColumn: `${piece.day + 2} / ${last.day + 3}` }}
              aria-label={`Freeze ${entry.title}`}
              title={entry.note}
              onClick={() => gestures.select([{ entry, piece }])}
            >
              <Snowflake />
              <strong>{entry.title}</strong>
              <span>{entry.caption}</span>
            </button>
          )
        );
      })}
    </header>
  );
}
