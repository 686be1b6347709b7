// One row for each node, and for each stage that the cloud reports.

import { memo, type ReactNode } from "react";
import type { Node, NodeState, OperationStage, Span, Track } from "../../bindings";
import { NODE_STATES } from "../../domain/nodeStates";
import { cx } from "../../lib/cx";
import { formatAge } from "../../lib/time";
import type { Look } from "../../parts";
import { type Axis, place } from "./axis";
import styles from "./Timeline.module.css";
import type { Band } from "./waves";

const absent = (word: string): Look => ({ word, tone: "idle" });

const CORDONED: Look = { word: "Cordoned", tone: "changing" };

/** What the cluster tells of a node is among its details. */
export const detailOf = ({ details }: Node, label: "Cordoned" | "Pods") =>
  details.find(([it]) => it === label)?.[1];

/** The node's state at a moment, or with none, as it was last seen. */
export function nodeAt({ node, gone, stretches }: Track, gaps: Span[], at: number | null): Look {
  if (at === null && gone) return absent("Removed");
  const cordoned = node.state === "draining" && detailOf(node, "Cordoned");
  if (at === null) return cordoned ? CORDONED : NODE_STATES[node.state];
  const begun = stretches.filter(({ from }) => Date.parse(from) <= at).pop();
  if (begun && at <= Date.parse(begun.to)) return NODE_STATES[begun.state];
  if (gaps.some(({ start, end }) => Date.parse(start) <= at && at < Date.parse(end))) {
    return absent("Not seen");
  }
  if (!begun) return absent("Not yet");
  return absent(gone ? "Removed" : "Not seen");
}

type HeadProps = { noun: string; zoned?: boolean; state: string; children?: ReactNode };

export function LaneHead({ noun, zoned, state, children }: HeadProps) {
  return (
    <thead>
      <tr>
        <th className={zoned ? styles.zonedNameColumn : styles.nameColumn}>{noun}</th>
        {zoned && <th className={styles.zoneColumn}>Zone</th>}
        <th className={styles.stateColumn}>{state}</th>
        <th aria-label="States over time">{children}</th>
      </tr>
    </thead>
  );
}

export function Bands({ bands, axis }: { bands: Band[]; axis: Axis }) {
  return (
    <ol className={styles.bands} aria-label="Waves">
      {bands.map(({ start, end, state }, index) => (
        <li key={String(index)} data-state={state} style={place(axis, start, end)}>
          Wave {index + 1}
          {state === "past" && ` · ${formatAge(end - start)}`}
        </li>
      ))}
    </ol>
  );
}

type NodeProps = Axis &
  Look & {
    track: Track;
    /** Among all the lanes, from 0. */
    index: number;
    zoned: boolean;
    pods?: string;
    /** In a live run: the end of what has been seen, and when the node's turn may come. */
    seenAt?: number;
    turnStart?: number;
    turnEnd?: number;
  };

/** It takes plain values, so that a tick of the clock or of the replay redraws few lanes. */
export const NodeLane = memo(function NodeLane(props: NodeProps) {
  const { track, index, zoned, word, tone, pods, seenAt, turnStart, turnEnd, ...axis } = props;
  const { node, gone, stretches } = track;
  const name = node.name ?? node.id;
  const told = stretches.map(
    ({ state, from, to }) =>
      `${NODE_STATES[state].word} for ${formatAge(Date.parse(to) - Date.parse(from))}`,
  );
  const future = (state: NodeState, from: number, to: number) => (
    <i className={cx(styles.bar, styles.future)} data-state={state} style={place(axis, from, to)} />
  );
  return (
    <tr className={cx(gone && tone === "idle" && styles.gone)} aria-rowindex={index + 2}>
      <th scope="row" title={[name, node.machine].filter(Boolean).join(" · ")}>
        <code>
          <bdi>{name}</bdi>
        </code>
      </th>
      {zoned && (
        <td className={styles.zone} title={node.zone ?? undefined}>
          <bdi>{node.zone}</bdi>
        </td>
      )}
      <td data-tone={tone} title={node.message ?? node.status ?? undefined}>
        {word}
        {pods !== undefined && (
          <span className={styles.pods}>
            {" "}
            · {pods} {pods === "1" ? "pod" : "pods"}
          </span>
        )}
      </td>
      <td>
        <div className={styles.track} role="img" aria-label={told.join(", then ")}>
          {stretches.map(({ state, from, to }, nth) => (
            <i
              key={`${from} ${state}`}
              className={styles.bar}
              data-state={state}
              style={place(axis, from, to)}
              title={told[nth]}
            />
          ))}
          {seenAt && !gone && node.state === "ready" && future("ready", seenAt, axis.end)}
          {seenAt && turnStart && turnEnd && (
            <>
              {turnStart > seenAt && future("outdated", seenAt, turnStart)}
              {future("starting", Math.max(seenAt, turnStart), turnEnd)}
            </>
          )}
        </div>
      </td>
    </tr>
  );
});

function stageAt({ startedAt, endedAt, failed }: OperationStage, at: number | null): Look {
  const isPast = (time: string | null) => time !== null && (at === null || Date.parse(time) <= at);
  if (failed && (at === null || isPast(endedAt))) return { word: "Failed", tone: "failed" };
  if (isPast(endedAt)) return { word: "Done", tone: "ready" };
  return isPast(startedAt) ? { word: "Running", tone: "changing" } : absent("Not yet");
}

type StageProps = { stages: OperationStage[]; seenAt: string; axis: Axis; cursor: number | null };

export function Stages({ stages, seenAt, axis, cursor }: StageProps) {
  return (
    <table className={cx(styles.nodes, styles.stages)} aria-label="Stages">
      <LaneHead noun="Stage" state="State" />
      <tbody>
        {stages.map((stage) => {
          const { label, startedAt, endedAt, failed, metrics } = stage;
          const { word, tone } = stageAt(stage, cursor);
          // Only the last report's metrics are kept, so an earlier moment has none.
          const reported = metrics.length > 0 && word === stageAt(stage, null).word;
          return (
            <tr key={`${label} ${startedAt}`}>
              <th scope="row">{label}</th>
              <td data-tone={tone}>{word}</td>
              <td>
                <div className={styles.track}>
                  {startedAt && (
                    <i
                      className={styles.bar}
                      data-stage={failed ? "failed" : endedAt ? "done" : "running"}
                      style={place(axis, startedAt, endedAt ?? seenAt)}
                    />
                  )}
                </div>
                {metrics.length > 0 && (
                  <p className={styles.metrics}>
                    {reported &&
                      metrics.map(([name, value]) => (
                        <span key={name}>
                          {name} <b>{value}</b>
                        </span>
                      ))}
                  </p>
                )}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
