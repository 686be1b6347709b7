// What the nodes were seen to do. Nothing is drawn for time in which nobody looked.

import { memo, useEffect, useState } from "react";
import { useGroup } from "../../backend/queries";
import type { LaneView, NodeState, Track } from "../../bindings";
import { NODE_STATES } from "../../domain/nodeStates";
import { cx } from "../../lib/cx";
import { Age } from "../../lib/Moment";
import { formatAge, formatTime, formatUtc, zoneName } from "../../lib/time";
import { Checkbox } from "../../parts";
import { type Axis, axisOf, percentOf, place, ticksOf } from "./axis";
import { Curve } from "./Curve";
import styles from "./Timeline.module.css";

/** Beyond this many lanes, the settled ones can be hidden. */
const MANY_NODES = 20;
const UNLISTED = "This cloud does not list nodes, so Nodeyard follows the group's own status.";
const STATES = Object.keys(NODE_STATES) as NodeState[];
const SECONDS = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

const isSettled = ({ gone, node }: Track) =>
  gone || node.state === "ready" || node.state === "listed";

function useNow(ticking: boolean) {
  const [, setTicks] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), 2000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

export function Timeline({ lane, live }: { lane: LaneView; live: boolean }) {
  const { tracks, seenAt, ready, gaps } = lane.timeline;
  const now = useNow(live);
  const unlisted = useGroup(lane.resource).data?.row.listsNodes === false;
  const [hideSettled, setHideSettled] = useState(false);
  const starts = [ready[0]?.from, gaps[0]?.start, tracks[0]?.stretches[0]?.from];
  const first = Math.min(...starts.flatMap((at) => (at ? Date.parse(at) : [])));
  if (tracks.length === 0 || !seenAt) {
    const none = `No nodes ${live ? "have been seen yet" : "were seen"}.`;
    return <p className={styles.none}>{unlisted ? UNLISTED : none}</p>;
  }

  const axis = axisOf(first, Math.max(Date.parse(seenAt), live ? now : 0), live);
  const clock = (at: number) =>
    axis.step < 60_000
      ? SECONDS.format(at)
      : formatTime(at, axis.step < 21_600_000 ? "clock" : "weekday", false);
  const left = (at: number) => ({ left: `${percentOf(axis, at)}%` });
  const ticks = ticksOf(axis);
  const seen = new Set(tracks.flatMap(({ stretches }) => stretches.map(({ state }) => state)));
  const noHealth = seen.has("listed");

  return (
    <section className={styles.timeline} aria-label="Timeline">
      <div className={styles.axis}>
        {zoneName(first)}
        <div className={styles.overlay} aria-hidden>
          {ticks.map((at) => (
            <span
              key={at}
              style={left(at)}
              title={formatUtc(at)}
              hidden={live && Math.abs(percentOf(axis, at) - percentOf(axis, now)) < 14}
            >
              {clock(at)}
            </span>
          ))}
          {live && (
            <strong className={styles.nowLabel} style={left(now)}>
              Now
            </strong>
          )}
        </div>
      </div>
      <div className={styles.chart}>
        <div className={styles.overlay} aria-hidden>
          {ticks.map((at) => (
            <i key={at} className={styles.tick} style={left(at)} />
          ))}
          {gaps.map(({ start, end }) => (
            <i key={start} className={styles.gap} style={place(axis, start, end)} />
          ))}
          {live && <i className={styles.now} style={left(now)} />}
        </div>
        {ready.length > 0 && !noHealth && <Curve levels={ready} axis={axis} />}
        <table className={styles.nodes} aria-label="Nodes">
          <thead>
            <tr>
              <th className={styles.nameColumn}>Node</th>
              <th className={styles.stateColumn}>{live ? "State" : "Last state"}</th>
              <th aria-label="States over time" />
            </tr>
          </thead>
          <tbody>
            {tracks
              .filter((track) => !(hideSettled && isSettled(track)))
              .map((track) => (
                <NodeLane key={track.node.id} track={track} {...axis} />
              ))}
          </tbody>
        </table>
      </div>
      <footer className={styles.legend}>
        <ul aria-label="Legend">
          {STATES.filter((state) => seen.has(state)).map((state) => (
            <li key={state}>
              <i className={styles.bar} data-state={state} />
              {NODE_STATES[state].word}
            </li>
          ))}
          {gaps.length > 0 && (
            <li>
              <i className={styles.gap} />
              Nobody was watching
            </li>
          )}
        </ul>
        {noHealth && <span>The cloud does not report the nodes' health</span>}
        {live && (
          <span>
            Seen <Age since={seenAt} /> ago
          </span>
        )}
        {tracks.length > MANY_NODES && (
          <Checkbox checked={hideSettled} onChange={setHideSettled}>
            Hide settled nodes
          </Checkbox>
        )}
      </footer>
    </section>
  );
}

/** The axis comes as plain numbers, so that a tick of the clock redraws no lane. */
const NodeLane = memo(function NodeLane({ track, ...axis }: Axis & { track: Track }) {
  const { node, gone, stretches } = track;
  const name = node.name ?? node.id;
  const { word, tone } = NODE_STATES[node.state];
  const told = stretches.map(
    ({ state, from, to }) =>
      `${NODE_STATES[state].word} for ${formatAge(Date.parse(to) - Date.parse(from))}`,
  );
  return (
    <tr className={cx(gone && styles.gone)}>
      <th scope="row" title={[name, node.zone, node.machine].filter(Boolean).join(" · ")}>
        <code>
          <bdi>{name}</bdi>
        </code>
      </th>
      <td data-tone={gone ? "idle" : tone} title={node.message ?? node.status ?? undefined}>
        {gone ? "Removed" : word}
      </td>
      <td>
        <div className={styles.track} role="img" aria-label={told.join(", then ")}>
          {stretches.map(({ state, from, to }, index) => (
            <i
              key={`${from} ${state}`}
              className={styles.bar}
              data-state={state}
              style={place(axis, from, to)}
              title={told[index]}
            />
          ))}
        </div>
      </td>
    </tr>
  );
});
