import type { ReactNode } from "react";
import type { Conflict } from "../bindings";
import styles from "./Conflicts.module.css";

type Props = { conflicts: readonly Conflict[]; actions?: (conflict: Conflict) => ReactNode };

/** The values that someone else changed after they were edited here. */
export function Conflicts({ conflicts, actions }: Props) {
  return (
    <table className={styles.table} aria-label="Conflicts">
      <thead>
        <tr>
          <th>Field</th>
          <th>Original</th>
          <th>Theirs</th>
          <th>Yours</th>
          {actions && <th aria-label="Resolution" />}
        </tr>
      </thead>
      <tbody>
        {conflicts.map((conflict) => (
          <tr key={`${conflict.field} ${conflict.key}`}>
            <td>{conflict.label}</td>
            <td>{conflict.original}</td>
            <td className={styles.theirs}>{conflict.theirs}</td>
            <td className={styles.yours}>{conflict.yours}</td>
            {actions && (
              <td>
                <span className={styles.actions}>{actions(conflict)}</span>
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
