import { CircleSlash, Clock, type LucideIcon } from "lucide-react";
import type { RunState } from "../bindings";
import { Status, type Tone } from "../parts";

type Look = { word: string; tone: Tone; icon?: LucideIcon };

export const RUN_STATES: Record<RunState, Look> = {
  running: { word: "Running", tone: "changing" },
  waiting: { word: "Waiting", tone: "idle", icon: Clock },
  needsDecision: { word: "Needs a decision", tone: "attention" },
  failed: { word: "Failed", tone: "failed" },
  stopped: { word: "Stopped", tone: "idle", icon: CircleSlash },
  done: { word: "Done", tone: "ready" },
};

type Props = { state: RunState; stalled?: boolean };

export const lookOf = ({ state, stalled }: Props): Look =>
  stalled ? { word: "Stalled", tone: "attention" } : RUN_STATES[state];

export function RunStatus(props: Props) {
  const { word, ...look } = lookOf(props);
  return <Status {...look}>{word}</Status>;
}
