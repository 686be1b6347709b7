import { useQuery } from "@tanstack/react-query";
import { CircleX, ClipboardCopy } from "lucide-react";
import { useState } from "react";
import { toastFailure } from "../../backend/client";
import { live } from "../../backend/queries";
import { commands, type LaneView, type RunView } from "../../bindings";
import { AccountMarks } from "../../domain/AccountMarks";
import { waitsUntil } from "../../domain/activity";
import { RunStatus } from "../../domain/RunStatus";
import { Time } from "../../lib/Moment";
import { go, showGroup } from "../../navigation";
import { Button, EmptyState, IconButton, ScreenHeader, toast } from "../../parts";
import activity from "./Activity.module.css";
import { Decisions } from "./Decisions";
import { expectedOf } from "./expected";
import { Lead, OperationId, Outcome, TimeLeft } from "./Lead";
import styles from "./Run.module.css";
import { Changes, Requests, Steps } from "./Steps";
import { isLive } from "./shelves";
import { afterClosing, standingOf, stateOf, tally } from "./standing";
import { Timeline } from "./Timeline";

/** The clipboard takes a promise, as the click's permission would not outlast the command. */
function copyAsMarkdown(id: number) {
  const type = "text/plain";
  const text = commands.runAsMarkdown(id).then((markdown) => new Blob([markdown], { type }));
  navigator.clipboard
    .write([new ClipboardItem({ [type]: text })])
    .then(() => toast("Copied as Markdown."), toastFailure);
}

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
  const headline = lane ? standingOf(lane, plan) : (summary.stall ?? summary.note ?? tally(lanes));
  const crumbs = [
    ...(many ? [{ label: summary.subject, onClick: () => setOpened(null) }] : []),
    ...[subject?.account, subject?.cluster, subject?.name].flatMap((it) =>
      it ? [{ label: it }] : [],
    ),
  ];
  const resource = lane?.resource;
  const kind = subject?.assessment.impact.kind;
  const operation = lane?.steps.flatMap((step) => step.operation ?? []).pop();
  const stalled = (lane ?? summary).stall !== null;
  const expected = lane && expectedOf(lane, plan);
  const moving = state === "running" && !stalled && !lane?.steps.some(({ trouble }) => trouble);

  return (
    <section className={activity.page} aria-label="Run">
      <ScreenHeader
        marks={subject && <AccountMarks account={subject.account} provider={subject.provider} />}
        crumbs={crumbs}
        title={summary.title}
      >
        {operation && <OperationId id={operation} />}
        <IconButton
          icon={ClipboardCopy}
          label="Copy as Markdown"
          onClick={() => copyAsMarkdown(id)}
        />
        {resource && kind === "group" && (
          <Button onClick={() => showGroup(resource)}>Open group</Button>
        )}
        {resource && kind === "template" && (
          <Button onClick={() => go({ screen: "presets", open: resource })}>Open template</Button>
        )}
      </ScreenHeader>
      <div className={styles.body}>
        <Lead
          headline={headline}
          aside={
            moving && expected ? (
              <TimeLeft expected={expected} />
            ) : (
              <Outcome state={state} stalled={stalled} span={summary} />
            )
          }
          actions={<Decisions run={run} group={subject?.ref} />}
        >
          {summary.until && <p>{waitsUntil(summary.until)}</p>}
          {run.cancelAsked && (
            <p>The cloud was asked to cancel.{run.inFlight && " It may finish anyway."}</p>
          )}
          <p>
            Started by you on <Time at={summary.startedAt} />. {afterClosing(run)}
          </p>
          {summary.reason && <p>Reason: {summary.reason}</p>}
        </Lead>
        {lane && subject ? (
          <>
            <Steps run={id} lane={lane} account={subject.account} headline={headline} />
            <Changes subject={subject} unfolded={lane.timeline.tracks.length === 0} />
            <Requests steps={lane.steps} plan={plan} />
            {kind === "group" && (
              <Timeline
                timeline={lane.timeline}
                group={lane.resource}
                live={isLive(state)}
                expected={expected}
              />
            )}
          </>
        ) : (
          <Groups run={run} onOpen={(lane) => setOpened(lane.subject)} />
        )}
      </div>
    </section>
  );
}

function Groups({ run, onOpen }: { run: RunView; onOpen: (lane: LaneView) => void }) {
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
                <RunStatus state={stateOf(lane)} stalled={lane.stall !== null} />
              </td>
              <td>{standingOf(lane, run.plan)}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
