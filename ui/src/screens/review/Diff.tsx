import type { ReactNode } from "react";
import type { Change } from "../../bindings";
import { EffectBadge } from "../../domain/EffectBadge";
import { countOf } from "../../lib/numbers";
import { byField, Chips, MOST_APART } from "../form/Settings";
import styles from "./Review.module.css";

type Line = [Change, ...Change[]];

/** Many entries of one field share a line with those that fare alike. Removals come first. */
function linesOf(entries: Line): Line[] {
  if (entries.length <= MOST_APART) return entries.map((change) => [change]);
  const rank = ({ before, after }: Change) => (after === null ? 0 : before === null ? 2 : 1);
  return [0, 1, 2].flatMap((wanted) => byField(entries.filter((it) => rank(it) === wanted)));
}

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
          {byField(changes)
            .flatMap(linesOf)
            .map((line) => {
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
