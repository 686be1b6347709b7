// What the nodes were seen to do. Nothing is drawn for time in which nobody looked.

import { useState } from "react";
import { useGroup } from "../../backend/queries";
import type { NodeState, Ref, Timeline as Seen, Track } from "../../bindings";
import { NODE_STATES } from "../../domain/nodeStates";
import { Age } from "../../lib/Moment";
import { useNow } from "../../lib/useNow";
import { Checkbox, Segmented } from "../../parts";
import { axisOf } from "./axis";
import { Curve } from "./Curve";
import type { Expected } from "./expected";
import { Bands, detailOf, LaneHead, NodeLane, nodeAt, Stages } from "./Lanes";
import { LanesInView } from "./LanesInView";
import { Replay } from "./Replay";
import { TimeChart } from "./TimeChart";
import styles from "./Timeline.module.css";
import { useZoom, ZOOMS } from "./useZoom";
import { bandsOf, turnsOf } from "./waves";

/** Beyond this many lanes, the settled ones can be hidden. */
const MANY_NODES = 20;
const UNLISTED = "This cloud does not list nodes, so Nodeyard follows the group's own status.";
const STATES = Object.keys(NODE_STATES) as NodeState[];

const isSettled = ({ gone, node }: Track) =>
  gone || node.state === "ready" || node.state === "listed";

const instants = (times: (string | null | undefined)[]) =>
  times.flatMap((at) => (at ? Date.parse(at) : []));

type Props = {
  timeline: Seen;
  group: Ref | null;
  live: boolean;
  expected?: Expected;
  /** When the work began, if that was before anyone looked. */
  since?: string;
};

export function Timeline(props: Props) {
  const { tracks, stages, seenAt } = props.timeline;
  const unlisted = useGroup(props.group).data?.row.listsNodes === false;
  if (seenAt && tracks.length + stages.length > 0) return <Chart {...props} seenAt={seenAt} />;
  const none = `No nodes ${props.live ? "have been seen yet" : "were seen"}.`;
  return <p className={styles.none}>{unlisted ? UNLISTED : none}</p>;
}

function Chart({ timeline, live, expected, since, seenAt }: Props & { seenAt: string }) {
  const { tracks, ready, stages } = timeline;
  const now = useNow(live);
  const [hideSettled, setHideSettled] = useState(false);
  const [cursor, setCursor] = useState<number | null>(null);

  const looks = [ready[0]?.from, timeline.gaps[0]?.start, tracks[0]?.stretches[0]?.from, seenAt];
  const firstLook = Math.min(...instants(looks));
  const missed = since && Date.parse(since) < firstLook;
  const gaps = missed
    ? [{ start: since, end: new Date(firstLook).toISOString() }, ...timeline.gaps]
    : timeline.gaps;
  const first = Math.min(firstLook, ...instants([since, ...stages.map((it) => it.startedAt)]));
  const last = Math.max(Date.parse(seenAt), live ? now : 0);
  const [expectedEnd = last] = instants([expected?.expectedEnd ?? expected?.ghost.at(-1)?.to]);
  // A long forecast must not squeeze what has been seen into a sliver.
  const horizon = live ? Math.min(expectedEnd, last + Math.max(3 * (last - first), 60_000)) : last;
  const zoom = useZoom(axisOf(first, Math.max(last, horizon), live), cursor ?? last);

  const { axis } = zoom;
  const moment = live ? now : cursor;
  const seen = new Set(tracks.flatMap(({ stretches }) => stretches.map(({ state }) => state)));
  const noHealth = seen.has("listed");
  const zoned = tracks.some(({ node }) => node.zone);
  const bands = expected ? bandsOf(tracks, expected, Date.parse(seenAt), live) : [];
  const turns = turnsOf(tracks, bands);
  const listed = live && hideSettled ? tracks.filter((track) => !isSettled(track)) : tracks;

  return (
    <section
      className={styles.timeline}
      aria-label="Timeline"
      data-zoned={zoned}
      data-pods={tracks.some(({ node }) => detailOf(node, "Pods"))}
    >
      <TimeChart zoom={zoom} moment={moment} live={live} gaps={gaps}>
        {ready.length > 0 && !noHealth && (
          <Curve levels={ready} expected={expected} axis={axis} cursor={cursor} />
        )}
        {stages.length > 0 && (
          <Stages stages={stages} seenAt={seenAt} axis={axis} cursor={cursor} />
        )}
        {tracks.length > 0 && (
          <table className={styles.nodes} aria-label="Nodes" aria-rowcount={listed.length + 1}>
            <LaneHead noun="Node" zoned={zoned} state={moment === null ? "Last state" : "State"}>
              {bands.length > 0 && <Bands bands={bands} axis={axis} />}
            </LaneHead>
            <LanesInView of={listed}>
              {(track, index) => (
                <NodeLane
                  key={track.node.id}
                  {...{ track, index, zoned }}
                  seenAt={turns.size > 0 ? Date.parse(seenAt) : undefined}
                  pods={cursor === null && !track.gone ? detailOf(track.node, "Pods") : undefined}
                  turnStart={turns.get(track.node.id)?.start}
                  turnEnd={turns.get(track.node.id)?.end}
                  {...nodeAt(track, gaps, cursor)}
                  {...axis}
                />
              )}
            </LanesInView>
          </table>
        )}
      </TimeChart>
      <footer className={styles.foot}>
        {!live && last > first && (
          <Replay over={{ start: first, end: last }} cursor={cursor} onMove={setCursor} />
        )}
        <div className={styles.legend}>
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
            {turns.size > 0 && (
              <li className={styles.age}>Faded bars are estimates; the cloud picks the order</li>
            )}
            {noHealth && <li>The cloud does not report the nodes' health</li>}
            {live && (
              <li className={styles.age}>
                Seen <Age since={seenAt} /> ago
              </li>
            )}
          </ul>
          {live && tracks.length > MANY_NODES && (
            <Checkbox checked={hideSettled} onChange={setHideSettled}>
              Hide settled nodes
            </Checkbox>
          )}
          <Segmented label="Zoom" value={zoom.preset} onChange={zoom.choose} options={ZOOMS} />
        </div>
      </footer>
    </section>
  );
}
