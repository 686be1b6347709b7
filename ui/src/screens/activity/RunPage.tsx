import { useQuery } from "@tanstack/react-query";
import { CircleX } from "lucide-react";
import { useState } from "react";
import { live } from "../../backend/queries";
import { commands, type LaneView, type RunView } from "../../bindings";
import { AccountMarks } from "../../domain/AccountMarks";
import { RunStatus } from "../../domain/RunStatus";
import { cx } from "../../lib/cx";
import { Time } from "../../lib/Moment";
import { go, showGroup } from "../../navigation";
import { Button, CopyText, EmptyState, ScreenHeader } from "../../parts";
import activity from "./Activity.module.css";
import { Decisions } from "./Decisions";
import styles from "./Run.module.css";
import { Changes, Duration, Requests, Steps } from "./Steps";
import { isLive } from "./shelves";
import { afterClosing, standingOf, stateOf, tally } from "./standing";
import { Timeline } from "./Timeline";

/** A first line longer than this is a paragraph, and is set smaller. */
const LONGEST_HEADLINE = 60;

export function RunPage({ id }: { id: number }) {
  const [opened, setOpened] = useState<number | null>(null);
  const { data: run, error } = useQuery({
    queryKey: ["run", id],
    queryFn: () => commands.run(id),
    ...live("runs"),
  });
  if (!run) {
    return (
      error && (
        <EmptyState icon={CircleX} title="This run could not be read">
          {error.message}
        </EmptyState>
      )
    );
  }

  const { summary, plan, lanes } = run;
  const many = lanes.length > 1;
  const lane = many ? lanes.find(({ subject }) => subject === opened) : lanes[0];
  const subject = lane && plan.subjects[lane.subject];
  const state = lane ? stateOf(lane) : summary.state;
  const headline = lane ? standingOf(lane, plan) : (summary.note ?? tally(lanes));
  const crumbs = [
    ...(many ? [{ label: summary.subject, onClick: () => setOpened(null) }] : []),
    ...[subject?.account, subject?.cluster, subject?.name].flatMap((it) =>
      it ? [{ label: it }] : [],
    ),
  ];
  const resource = lane?.resource;
  const kind = subject?.assessment.impact.kind;
  const operation = lane?.steps.flatMap((step) => step.operation ?? []).pop();

  return (
    <section className={activity.page} aria-label="Run">
      <ScreenHeader
        marks={subject && <AccountMarks account={subject.account} provider={subject.provider} />}
        crumbs={crumbs}
        title={summary.title}
      >
        {operation && (
          <span className={styles.operation}>
            <CopyText text={operation} label={`operation id ${operation}`} />
          </span>
        )}
        {resource && kind === "group" && (
          <Button onClick={() => showGroup(resource)}>Open group</Button>
        )}
        {resource && kind === "template" && (
          <Button onClick={() => go({ screen: "presets", open: resource })}>Open template</Button>
        )}
      </ScreenHeader>
      <div className={styles.body}>
        <div className={styles.standing}>
          <div aria-live="polite">
            <h2 className={cx(styles.headline, headline.length > LONGEST_HEADLINE && styles.long)}>
              {headline}
            </h2>
          </div>
          <span className={styles.state}>
            <RunStatus state={state} />
            <Duration from={summary.startedAt} to={summary.endedAt} />
          </span>
          <div className={styles.context}>
            <p>
              Started <Time at={summary.startedAt} />. {afterClosing(run)}
            </p>
            {summary.reason && <p>Reason: {summary.reason}</p>}
          </div>
          <Decisions run={run} group={subject?.ref} />
        </div>
        {lane && subject ? (
          <>
            <Steps run={id} lane={lane} account={subject.account} headline={headline} />
            <Changes subject={subject} unfolded={lane.timeline.tracks.length === 0} />
            <Requests steps={lane.steps} plan={plan} />
            {kind === "group" && <Timeline lane={lane} live={isLive(state)} />}
          </>
        ) : (
          <Lanes run={run} onOpen={(lane) => setOpened(lane.subject)} />
        )}
      </div>
    </section>
  );
}

function Lanes({ run, onOpen }: { run: RunView; onOpen: (lane: LaneView) => void }) {
  return (
    <table className={styles.lanes} aria-label="Groups">
      <thead>
        <tr>
          <th>Group</th>
          <th>Cluster</th>
          <th>State</th>
          <th>Where it stands</th>
        </tr>
      </thead>
      <tbody>
        {run.lanes.map((lane) => {
          const subject = run.plan.subjects[lane.subject];
          return (
            <tr key={lane.subject}>
              <td>
                <Button variant="link" onClick={() => onOpen(lane)}>
                  {subject?.name}
                </Button>
              </td>
              <td>{[subject?.account, subject?.cluster].filter(Boolean).join(" / ")}</td>
              <td>
                <RunStatus state={stateOf(lane)} />
              </td>
              <td>{standingOf(lane, run.plan)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
