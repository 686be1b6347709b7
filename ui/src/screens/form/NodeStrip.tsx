import { cx } from "../../lib/cx";
import styles from "./NodeStrip.module.css";

const FATES = ["kept", "added", "removed"] as const;
const MOST_CELLS = 48;

type Props = { label: string; runs: Record<(typeof FATES)[number], number> };

/** A cell for each node, or plain bars when there are too many to count by eye. */
export function NodeStrip({ label, runs }: Props) {
  const total = Math.max(10, runs.kept + runs.added + runs.removed);
  return (
    <span className={styles.strip} role="img" aria-label={label}>
      {FATES.flatMap((fate) => {
        const count = runs[fate];
        const marks = total <= MOST_CELLS ? count : Math.min(1, count);
        return Array.from({ length: marks }, (_, at) => `${fate} ${at}`).map((key) => (
          <span
            key={key}
            className={cx(styles.mark, styles[fate])}
            style={{ width: `calc(${(100 * count) / marks / total}% - 2px)` }}
          />
        ));
      })}
    </span>
  );
}
