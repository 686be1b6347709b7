import { useQuery } from "@tanstack/react-query";
import { ClipboardCopy } from "lucide-react";
import { useState } from "react";
import { toastFailure } from "../../backend/client";
import { live } from "../../backend/queries";
import { commands } from "../../bindings";
import { AccountMarks } from "../../domain/AccountMarks";
import { go, showGroup } from "../../navigation";
import { Button, crumbsOf, IconButton, ScreenHeader, Segmented, toast } from "../../parts";
import { Unread } from "../lists/States";
import { commonChanges, isHandover } from "../review/plans";
import activity from "./Activity.module.css";
import { Circumstances } from "./Circumstances";
import { Changes, Requests } from "./Contents";
import { Decisions, LaneDecisions } from "./Decisions";
import { expectedOf } from "./expected";
import { GroupLanes } from "./GroupLanes";
import { Lead, OperationId, Outcome, TimeLeft } from "./Lead";
import styles from "./Run.module.css";
import { Steps } from "./Steps";
import { isLive } from "./shelves";
import { handedOver, leadingStep, standingOf, standingOfAll, stateOf, tally } from "./standing";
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
  const {
    data: run,
    error,
    refetch,
  } = useQuery({
    queryKey: ["run", id],
    queryFn: () => commands.run(id),
    ...live("runs"),
  });
  if (!run) return <Unread what="The run" query={{ error, refetch }} />;

  const { summary, plan, lanes } = run;
  // A replacement has two lanes, but is one story: its steps are told together.
  const handover = isHandover(plan);
  const many = lanes.length > 1 && !handover;
  const leading = lanes.find((it) => stateOf(it) !== "done") ?? lanes.at(-1);
  const lane = lanes.find(({ subject }) => subject === opened) ?? (many ? undefined : leading);
  const subject = lane && plan.subjects[lane.subject];
  const told = handover ? leading : lane;
  const state = told ? stateOf(told) : summary.state;
  const headline =
    handover && state === "done"
      ? handedOver(plan)
      : told
        ? standingOf(told, plan)
        : standingOfAll(run);
  const crumbs = [
    ...(many ? [{ label: summary.subject, onClick: () => setOpened(null) }] : []),
    ...crumbsOf(subject?.account, subject?.cluster, subject?.name),
  ];
  const resource = lane?.resource;
  const kind = subject?.assessment.impact.kind;
  const steps = (handover ? lanes : lane ? [lane] : []).flatMap((it) => it.steps);
  const operation = lane?.steps.flatMap((step) => step.operation ?? []).pop();
  const stalled = (many && lane ? lane : summary).stall !== null;
  const expected = lane && expectedOf(lane, plan);
  const step = leadingStep(steps);
  const moving = !handover && step?.accepted && state === "running" && !stalled && !step.trouble;
  // The changes are folded from the start if a timeline is to come, which needs the room.
  const charted = lane?.timeline.tracks.length !== 0 || (kind === "group" && isLive(state));
  const { question, held } =
    many && lane ? { question: step?.question, held: step?.window } : summary;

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
          outcome={<Outcome {...{ state, stalled, question, held }} span={summary} />}
          estimate={moving && expected && <TimeLeft expected={expected} />}
          actions={
            <Decisions run={run}>
              {many && lane && <LaneDecisions run={run} lane={lane} />}
            </Decisions>
          }
        >
          {!told && (
            <p>
              {headline !== tally(run) && tally(run)} {commonChanges(plan)}
            </p>
          )}
          <Circumstances run={run} />
        </Lead>
        {lane && subject ? (
          <>
            <Steps
              run={id}
              steps={steps}
              account={subject.account}
              headline={headline}
              ahead={many && state === "waiting" && !step?.note}
            />
            {!handover && <Changes subject={subject} unfolded={!charted} />}
            <Requests steps={steps} plan={plan} />
            {handover && lanes.length > 1 && (
              <div className={styles.sides}>
                <Segmented
                  label="Nodes of"
                  value={String(lane.subject)}
                  onChange={(side) => setOpened(Number(side))}
                  options={lanes.map((it) => ({
                    value: String(it.subject),
                    label: plan.subjects[it.subject]?.name ?? "",
                  }))}
                />
              </div>
            )}
            {kind === "group" && (
              <Timeline
                key={lane.subject}
                timeline={lane.timeline}
                group={lane.resource}
                live={isLive(stateOf(lane))}
                expected={expected}
              />
            )}
          </>
        ) : (
          <GroupLanes run={run} onOpen={(lane) => setOpened(lane.subject)} />
        )}
      </div>
    </section>
  );
}
