import { cx } from "../../lib/cx";
import styles from "./NodeStrip.module.css";

const FATES = ["kept", "disturbed", "up", "down", "added", "removed"] as const;
const MOST_CELLS = 48;

export type Fate = (typeof FATES)[number];
export type Runs = Partial<Record<Fate, number>>;

type Props = {
  label: string;
  runs: Runs;
  /** How many nodes the full width stands for, so that several strips line up. */
  scale?: number;
};

/** A cell for each node, or plain bars when there are too many to count by eye. */
export function NodeStrip({ label, runs, scale }: Props) {
  const total =
    scale ??
    Math.max(
      10,
      FATES.reduce((sum, fate) => sum + (runs[fate] ?? 0), 0),
    );
  return (
    <span className={styles.strip} role="img" aria-label={label}>
      {FATES.flatMap((fate) => {
        const count = runs[fate] ?? 0;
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

export function Swatch({ fate }: { fate: Fate }) {
  return <span className={cx(styles.swatch, styles[fate])} />;
}
