// Picks, from all that the engine says of a run, the sentences to lead with.

import type { Fate, LaneView, Plan, RunState, RunView } from "../../bindings";
import { RUN_STATES } from "../../domain/RunStatus";
import { countOf } from "../../lib/numbers";
import { isLive } from "./shelves";

const DONE: Record<Fate, string> = { created: "Created.", stays: "Done.", deleted: "Deleted." };

const currentStep = (lane: LaneView) => lane.steps.find(({ state }) => state !== "done");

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
  return lane.stall ?? lane.progress ?? step.title;
}

export function tally(lanes: LaneView[]): string {
  const done = lanes.filter((lane) => stateOf(lane) === "done");
  return `${done.length} of ${countOf(lanes.length, "group")} done.`;
}

export function afterClosing({ summary, lanes, inFlight, canStop }: RunView): string {
  if (!isLive(summary.state)) return summary.sent ? "" : "No request changed the cloud.";
  if (!inFlight && lanes.some(isTimedOut)) return "The cloud carries on whatever you choose.";
  if (!inFlight) return "Nothing more is sent while Nodeyard is closed.";
  return canStop
    ? "If you close Nodeyard, the cloud carries on with what was sent, and the rest waits."
    : "The cloud carries on if you close Nodeyard.";
}
