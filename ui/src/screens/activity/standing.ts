// Picks, from all that the engine says of a run, the sentences to lead with.

import type { Fate, LaneView, Plan, RunState, RunView, StepView } from "../../bindings";
import { RUN_STATES } from "../../domain/RunStatus";
import { countOf, formatCount } from "../../lib/numbers";
import { isLive } from "./shelves";

const DONE: Record<Fate, string> = { created: "Created.", stays: "Done.", deleted: "Deleted." };

/** The first that is not done. */
export const leadingStep = (steps: StepView[]) => steps.find(({ state }) => state !== "done");

const currentStep = (lane: LaneView) => leadingStep(lane.steps);

const isTimedOut = (lane: LaneView) => currentStep(lane)?.question?.type === "stillRunning";

export const plannedStep = ({ stages }: Plan, id: number) =>
  stages.flatMap(({ lanes }) => lanes.flatMap(({ steps }) => steps)).find((it) => it.id === id);

export function stateOf(lane: LaneView): RunState {
  return currentStep(lane)?.state ?? "done";
}

export function standingOf(lane: LaneView, { subjects }: Plan): string {
  const fate = subjects[lane.subject]?.assessment.impact.fate ?? "stays";
  const step = currentStep(lane);
  const result = fate === "deleted" ? null : (lane.result ?? lane.progress);
  if (!step) return `${DONE[fate]} ${result ?? ""}`.trim();
  if (isTimedOut(lane)) return "Still running in the cloud";
  if (step.trouble) return step.trouble.message;
  if (step.state !== "running") return step.note ?? `${RUN_STATES[step.state].word}.`;
  return step.phases.length === 0
    ? (step.note ?? `${step.title}.`)
    : (lane.stall ?? lane.progress ?? step.title);
}

/** What a finished replacement, or going back, came to. */
export function handedOver({ purpose, subjects: [heir, old] }: Plan): string {
  if (purpose?.type === "replacement") return `Done. ${heir?.name} has replaced ${old?.name}.`;
  return purpose?.type === "goBack" && purpose.removes
    ? `Done. ${old?.name} is back, and ${heir?.name} is deleted.`
    : "Done. The nodes take pods again.";
}

export function tally({ lanes, plan }: RunView): string {
  const done = lanes.filter((lane) => stateOf(lane) === "done");
  const isGroup = (lane: LaneView) =>
    plan.subjects[lane.subject]?.assessment.impact.kind === "group";
  const all = lanes.every(isGroup) ? countOf(lanes.length, "group") : formatCount(lanes.length);
  return `${formatCount(done.length)} of ${all} done.`;
}

/** Of a run with several lanes. What one of them has to say is told with its name. */
export function standingOfAll(run: RunView): string {
  const { summary, lanes, plan } = run;
  const told = summary.stall ?? (summary.state === "done" ? null : summary.note);
  if (!told) return tally(run);
  const tellers = lanes.filter((it) => it.stall === told || currentStep(it)?.note === told);
  const name = tellers.length === 1 && tellers[0] && plan.subjects[tellers[0].subject]?.name;
  return name && !summary.paused ? `${name}: ${told}` : told;
}

export function afterClosing({ summary, lanes, inFlight, canStop }: RunView): string {
  if (!isLive(summary.state)) return summary.sent ? "" : "No request changed the cloud.";
  if (summary.held) return 'The tray is enough, and so is the command "nodeyardctl runs resume".';
  if (!inFlight && lanes.some(isTimedOut)) return "The cloud carries on whatever you choose.";
  if (!inFlight) return "Nothing more is sent while Nodeyard is closed.";
  return canStop
    ? "If you close Nodeyard, the cloud carries on with what was sent, and the rest waits."
    : "The cloud carries on if you close Nodeyard.";
}
