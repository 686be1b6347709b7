import type { ReactNode } from "react";
import type { Change } from "../../bindings";
import { EffectBadge } from "../../domain/EffectBadge";
import { countOf } from "../../lib/numbers";
import { Chips } from "../form/Settings";
import { diffLines } from "./changes";
import styles from "./Review.module.css";

type Props = {
  changes: Change[];
  effects: boolean;
  aside: ReactNode;
  /** The two groups that are compared, where it is not one before and after. */
  sides?: [string, string];
};

export function Diff({ changes, effects, aside, sides }: Props) {
  const absent = (words: string) => <span className={styles.absent}>{words}</span>;
  return (
    <section className={styles.part}>
      <header className={styles.heading}>
        <h2>{countOf(changes.length, sides ? "difference" : "change")}</h2>
        {aside}
      </header>
      <table className={styles.diff} aria-label="Changes">
        <thead>
          <tr>
            <th>Field</th>
            <th>{sides?.[0] ?? "Now"}</th>
            <th>{sides?.[1] ?? "After"}</th>
            {effects && <th>Effect</th>}
          </tr>
        </thead>
        <tbody>
          {diffLines(changes).map((line) => {
            const [{ field, key, label, before, after, effect }] = line;
            const chips = (side: "before" | "after", tone: "added" | "removed") => (
              <Chips texts={line.flatMap((it) => it[side] ?? [])} tone={tone} />
            );
            return (
              <tr key={`${field} ${key}`}>
                <td>
                  {label} {line.length > 1 && absent(`(${line.length})`)}
                </td>
                <td>
                  {before === null && absent("Absent")}
                  {before !== null && (key === null ? before : chips("before", "removed"))}
                </td>
                <td>
                  {after === null && absent("Removed")}
                  {after !== null &&
                    (key === null ? <strong>{after}</strong> : chips("after", "added"))}
                </td>
                {effects && <td>{effect && <EffectBadge effect={effect} />}</td>}
              </tr>
            );
          })}
        </tbody>
      </table>
    </section>
  );
}
