import { CircleSlash, Clock, type LucideIcon } from "lucide-react";
import type { RunState } from "../bindings";
import { Status, type Tone } from "../parts";

export const RUN_STATES: Record<RunState, { word: string; tone: Tone; icon?: LucideIcon }> = {
  running: { word: "Running", tone: "changing" },
  waiting: { word: "Waiting", tone: "idle", icon: Clock },
  needsDecision: { word: "Needs a decision", tone: "attention" },
  failed: { word: "Failed", tone: "failed" },
  stopped: { word: "Stopped", tone: "idle", icon: CircleSlash },
  done: { word: "Done", tone: "ready" },
};

export function RunStatus({ state }: { state: RunState }) {
  const { word, ...look } = RUN_STATES[state];
  return <Status {...look}>{word}</Status>;
}
