// A staged run on one time axis: each stage with its gates, and a lane for each group.

import { ChevronRight, Milestone } from "lucide-react";
import { useState } from "react";
import type { LaneView, RunView, StepView } from "../../bindings";
import { AccountDot } from "../../domain/AccountMarks";
import { lookOf } from "../../domain/RunStatus";
import { cx } from "../../lib/cx";
import { formatCount } from "../../lib/numbers";
import { useNow } from "../../lib/useNow";
import { Segmented } from "../../parts";
import { gatesOf } from "../review/plans";
import { type Axis, axisOf, place } from "./axis";
import { LaneDecisions } from "./Decisions";
import styles from "./GroupLanes.module.css";
import { LaneHead } from "./Lanes";
import { isLive } from "./shelves";
import { leadingStep, standingOf, stateOf } from "./standing";
import { TimeChart } from "./TimeChart";
import chart from "./Timeline.module.css";
import { useZoom, ZOOMS } from "./useZoom";

/** With more groups than this, only the stages that move or need a look start open. */
const MOST_OPEN = 60;
const LEGEND = { running: "Under way", done: "Done", failed: "Failed", gate: "At a gate" };

type Props = { run: RunView; onOpen: (lane: LaneView) => void };

export function GroupLanes({ run, onOpen }: Props) {
  const { state, startedAt, endedAt } = run.summary;
  const live = isLive(state);
  const now = useNow(live);
  const last = endedAt ? Date.parse(endedAt) : now;
  const zoom = useZoom(axisOf(Date.parse(startedAt), last, live), last);
  const stages = run.stages.map((): LaneView[] => []);
  for (const lane of run.lanes) stages[lane.stage]?.push(lane);

  return (
    <section className={cx(chart.timeline, styles.timeline)} aria-label="Timeline">
      <TimeChart zoom={zoom} moment={live ? now : null} live={live}>
        <table className={cx(chart.nodes, styles.groups)} aria-label="Groups">
          <LaneHead noun="Group" state="State" />
          {stages.map((lanes, index) => (
            <Stage key={String(index)} {...{ run, index, lanes, onOpen, last }} axis={zoom.axis} />
          ))}
        </table>
      </TimeChart>
      <footer className={chart.foot}>
        <div className={chart.legend}>
          <ul aria-label="Legend">
            {Object.entries(LEGEND).map(([look, word]) => (
              <li key={look}>
                <i className={chart.bar} data-stage={look} />
                {word}
              </li>
            ))}
          </ul>
          <Segmented label="Zoom" value={zoom.preset} onChange={zoom.choose} options={ZOOMS} />
        </div>
      </footer>
    </section>
  );
}

type Scale = { axis: Axis; last: number };

function Stage({
  run,
  index,
  lanes,
  onOpen,
  ...scale
}: Props & Scale & { index: number; lanes: LaneView[] }) {
  const [chosen, setChosen] = useState<boolean | null>(null);
  const { title = "", gates = [] } = run.stages[index] ?? {};
  const steps = lanes.flatMap((lane) => lane.steps);
  const notable = [...gates, ...steps].some(({ state }) =>
    ["running", "needsDecision", "failed"].includes(state),
  );
  const open = chosen ?? (run.lanes.length <= MOST_OPEN || notable || !title);
  const done = lanes.filter((lane) => stateOf(lane) === "done").length;

  return (
    <tbody>
      {open &&
        gatesOf(run.plan.stages[index]?.gates ?? []).map(({ title, steps: planned }) => {
          const own = gates.filter(({ id }) => planned.some((it) => it.id === id));
          return (
            <tr key={title} className={styles.gate}>
              <th scope="row" title={title}>
                <Milestone /> {title}
              </th>
              <Standing steps={own} />
              <td>
                <Bars steps={own} gate {...scale} />
              </td>
            </tr>
          );
        })}
      {title && (
        <tr className={styles.stage}>
          <th scope="rowgroup">
            <button type="button" aria-expanded={open} onClick={() => setChosen(!open)}>
              <ChevronRight /> {title}
            </button>
          </th>
          <td>
            {formatCount(done)} of {formatCount(lanes.length)} done
          </td>
          <td>{!open && <Bars steps={steps} {...scale} />}</td>
        </tr>
      )}
      {open &&
        lanes.map((lane) => {
          const subject = run.plan.subjects[lane.subject];
          const told = standingOf(lane, run.plan);
          const stuck = lane.stall !== null || ["failed", "needsDecision"].includes(stateOf(lane));
          return (
            <tr key={lane.subject} className={cx(stuck && styles.stuck)}>
              <th scope="row">
                <button
                  type="button"
                  title={[subject?.account, subject?.cluster, subject?.name]
                    .filter(Boolean)
                    .join(" · ")}
                  onClick={() => onOpen(lane)}
                >
                  {subject && <AccountDot account={subject.account} />} <span>{subject?.name}</span>{" "}
                  <small>{subject?.cluster}</small>
                </button>
              </th>
              <Standing steps={lane.steps} stalled={lane.stall !== null} told={told} />
              <td className={styles.lane}>
                <Bars steps={lane.steps} {...scale} />
                {stuck && <p>{told}</p>}
                <span className={styles.decisions}>
                  <LaneDecisions run={run} lane={lane} size="small" />
                </span>
              </td>
            </tr>
          );
        })}
    </tbody>
  );
}

function Standing({
  steps,
  stalled,
  told,
}: {
  steps: StepView[];
  stalled?: boolean;
  told?: string;
}) {
  const { state = "done", question, window, note } = leadingStep(steps) ?? {};
  const { word, tone } = lookOf({ state, stalled, question, held: window });
  return (
    <td data-tone={tone} title={told ?? note ?? undefined}>
      {word}
    </td>
  );
}

function Bars({ steps, gate, axis, last }: Scale & { steps: StepView[]; gate?: boolean }) {
  return (
    <div className={chart.track}>
      {steps.map(({ id, title, state, startedAt, endedAt }) => {
        const look = state === "done" || state === "running" ? state : "halted";
        return (
          startedAt && (
            <i
              key={id}
              className={chart.bar}
              data-stage={state === "failed" ? state : gate ? "gate" : look}
              style={place(axis, startedAt, endedAt ?? last)}
              title={title}
            />
          )
        );
      })}
    </div>
  );
}
