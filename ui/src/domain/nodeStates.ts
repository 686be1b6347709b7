import type { NodeState } from "../bindings";
import type { Look } from "../parts";

export const NODE_STATES: Record<NodeState, Look> = {
  ready: { word: "Ready", tone: "ready" },
  outdated: { word: "To update", tone: "changing" },
  starting: { word: "Starting", tone: "changing" },
  draining: { word: "Draining", tone: "changing" },
  stopping: { word: "Stopping", tone: "changing" },
  deleting: { word: "Deleting", tone: "changing" },
  notReady: { word: "Not ready", tone: "attention" },
  stopped: { word: "Stopped", tone: "idle" },
  listed: { word: "Listed", tone: "idle" },
  unknown: { word: "Unknown", tone: "idle" },
};
