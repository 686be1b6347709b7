import { Activity } from "lucide-react";
import { messageOf } from "../../backend/client";
import { useRuns } from "../../backend/queries";
import type { Ref, RunSummary } from "../../bindings";
import { RunStatus } from "../../domain/RunStatus";
import { Time } from "../../lib/Moment";
import { go } from "../../navigation";
import { Banner, EmptyState } from "../../parts";
import styles from "./Group.module.css";

export function Runs({ group }: { group: Ref }) {
  const { data: runs, error } = useRuns(group);
  if (error) {
    return (
      <Banner flush tone="failed">
        {messageOf(error)}
      </Banner>
    );
  }
  if (runs?.length === 0) {
    return (
      <EmptyState icon={Activity} title="No runs yet">
        Changes that you apply to this group are listed here.
      </EmptyState>
    );
  }
  return <div className={styles.section}>{runs && <RunList runs={runs} />}</div>;
}

export function RunList({ runs }: { runs: RunSummary[] }) {
  return (
    <ul>
      {runs.map(({ id, title, state, note, startedAt }) => (
        <li key={id}>
          <button
            type="button"
            className={styles.run}
            onClick={() => go({ screen: "activity", run: id })}
          >
            <span>{title}</span>
            <RunStatus state={state} />
            <small>
              <Time at={startedAt} />
              {note && ` · ${note}`}
            </small>
          </button>
        </li>
      ))}
    </ul>
  );
}
