import { Activity } from "lucide-react";
import { messageOf } from "../../backend/client";
import type { Ref } from "../../bindings";
import { type Entry, useEntries } from "../../domain/activity";
import { RunStatus } from "../../domain/RunStatus";
import { Time } from "../../lib/Moment";
import { showActivity } from "../../navigation";
import { Banner, EmptyState } from "../../parts";
import styles from "./Group.module.css";

export function Runs({ group }: { group: Ref }) {
  const { entries, error } = useEntries(group);
  if (error) {
    return (
      <Banner flush tone="failed">
        {messageOf(error)}
      </Banner>
    );
  }
  if (entries?.length === 0) {
    return (
      <EmptyState icon={Activity} title="No runs yet">
        Changes that you apply to this group are listed here, with operations that others start.
      </EmptyState>
    );
  }
  return <div className={styles.section}>{entries && <RunList entries={entries} />}</div>;
}

export function RunList({ entries }: { entries: Entry[] }) {
  return (
    <ul>
      {entries.map(({ key, opens, title, author, note, startedAt, ...standing }) => (
        <li key={key}>
          <button type="button" className={styles.run} onClick={() => showActivity(opens)}>
            <span>{title}</span>
            <RunStatus {...standing} />
            <small>
              <Time at={startedAt} /> · {author}
              {note && ` · ${note}`}
            </small>
          </button>
        </li>
      ))}
    </ul>
  );
}
