import type { ReactNode } from "react";
import type { Change } from "../../bindings";
import { groupBy } from "../../lib/groupBy";
import { naturally } from "../../lib/numbers";
import { Chip } from "../../parts";
import styles from "./Settings.module.css";

/** More entries of one field than this are told together. */
export const MOST_APART = 6;

/** Each field's changes, in order. */
export function byField(changes: Change[]) {
  return [...groupBy(changes, ({ field }) => field).values()];
}

type ChipsProps = { texts: string[]; tone?: "added" | "removed"; most?: number };

export function Chips({ texts, tone, most = texts.length }: ChipsProps) {
  return (
    <span className={styles.chips}>
      {[...texts]
        .sort(naturally)
        .slice(0, most)
        .map((text) => (
          <Chip key={text} tone={tone}>
            {text}
          </Chip>
        ))}
      {texts.length > most && <span className={styles.rest}>and {texts.length - most} more</span>}
    </span>
  );
}

export function Facts({ facts }: { facts: { id: string; label: string; content: ReactNode }[] }) {
  return (
    <dl className={styles.settings}>
      {facts.map(({ id, label, content }) => (
        <div key={id}>
          <dt>{label}</dt>
          <dd>{content}</dd>
        </div>
      ))}
    </dl>
  );
}

/** What something new is made with. `most` limits the entries shown for one field. */
export function Settings({ changes, most }: { changes: Change[]; most?: number }) {
  const facts = byField(changes).map((entries) => {
    const [{ field, key, label, after }] = entries;
    const texts = entries.flatMap((it) => it.after ?? []);
    return { id: field, label, content: key === null ? after : <Chips {...{ texts, most }} /> };
  });
  return <Facts facts={facts} />;
}
