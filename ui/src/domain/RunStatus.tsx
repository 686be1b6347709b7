import { CirclePause, CircleSlash, Clock, Snowflake } from "lucide-react";
import type { Question, RunState, Span } from "../bindings";
import { type Look, Status } from "../parts";

export const RUN_STATES: Record<RunState, Look> = {
  running: { word: "Running", tone: "changing" },
  waiting: { word: "Waiting", tone: "idle", icon: Clock },
  needsDecision: { word: "Needs a decision", tone: "attention" },
  failed: { word: "Failed", tone: "failed" },
  stopped: { word: "Stopped", tone: "idle", icon: CircleSlash },
  done: { word: "Done", tone: "ready" },
};

const QUESTIONS: Partial<Record<Question["type"], Look>> = {
  approval: { word: "Needs approval", tone: "attention", icon: CirclePause },
  paused: { word: "Paused", tone: "idle", icon: CirclePause },
  frozen: { word: "Frozen", tone: "attention", icon: Snowflake },
  windowMissed: { word: "Missed", tone: "attention", icon: Clock },
};

export type Standing = {
  state: RunState;
  stalled?: boolean;
  question?: Question | null;
  /** The window that it waits for. */
  held?: Span | null;
};

export function lookOf({ state, stalled, question, held }: Standing): Look {
  if (stalled) return { word: "Stalled", tone: "attention" };
  if (held && state === "waiting") return { ...RUN_STATES.waiting, word: "Held" };
  return (question && QUESTIONS[question.type]) ?? RUN_STATES[state];
}

export function RunStatus(props: Standing) {
  const { word, ...look } = lookOf(props);
  return <Status {...look}>{word}</Status>;
}
