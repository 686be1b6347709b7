import type { Change } from "../../bindings";
import { EffectBadge } from "../../domain/EffectBadge";
import { countOf } from "../../lib/numbers";
import { Chip } from "../../parts";
import styles from "./Review.module.css";

export function Diff({ changes, effects }: { changes: Change[]; effects: boolean }) {
  const absent = (words: string) => <span className={styles.absent}>{words}</span>;
  return (
    <section className={styles.part}>
      <h2>{countOf(changes.length, "change")}</h2>
      <table className={styles.diff} aria-label="Changes">
        <thead>
          <tr>
            <th>Field</th>
            <th>Now</th>
            <th>After</th>
            <th>{effects && "Effect"}</th>
          </tr>
        </thead>
        <tbody>
          {changes.map(({ field, key, label, before, after, effect }) => (
            <tr key={`${field} ${key}`}>
              <td>{label}</td>
              <td>
                {before === null && absent("Absent")}
                {before !== null && (key === null ? before : <Chip tone="removed">{before}</Chip>)}
              </td>
              <td>
                {after === null && absent("Removed")}
                {after !== null &&
                  (key === null ? <strong>{after}</strong> : <Chip tone="added">{after}</Chip>)}
              </td>
              <td>{effects && effect && <EffectBadge effect={effect} />}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
