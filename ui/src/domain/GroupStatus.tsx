import { CirclePause, History } from "lucide-react";
import type { Row, State } from "../bindings";
import { type Look, Status, StatusIcon } from "../parts";

export const GROUP_STATES: Record<State, Look> = {
  failed: { word: "Failed", tone: "failed" },
  degraded: { word: "Attention", tone: "attention" },
  changing: { word: "Changing", tone: "changing" },
  unknown: { word: "Unknown", tone: "idle" },
  stopped: { word: "Stopped", tone: "idle", icon: CirclePause },
  ready: { word: "Ready", tone: "ready" },
};

function lookOf({ state, stale }: Row): Look {
  const look = GROUP_STATES[state];
  return stale ? { ...look, tone: "idle", icon: History } : look;
}

/** It has findings, and its state does not already call for a look. */
function isFlagged({ state, stale, findings }: Row) {
  return findings.length > 0 && !stale && ["ready", "idle"].includes(GROUP_STATES[state].tone);
}

/** With the cloud's own status and any reasons for attention on hover. */
export function GroupStatus({ row }: { row: Row }) {
  const { word, ...look } = lookOf(row);
  return (
    <Status
      {...look}
      title={[`The cloud says ${row.status}`, ...row.findings.map(({ reason }) => reason)].join(
        "\n",
      )}
    >
      {word}
      {isFlagged(row) && <StatusIcon tone="attention" label="Has findings" />}
    </Status>
  );
}

export function GroupStatusIcon({ row }: { row: Row }) {
  if (isFlagged(row)) return <StatusIcon tone="attention" />;
  const { tone, icon } = lookOf(row);
  return <StatusIcon tone={tone} icon={icon} />;
}

export function GroupName({ row: { name, named, nicknamed } }: { row: Row }) {
  return named || nicknamed ? <span title={name}>{name}</span> : <code>{name}</code>;
}
