import type { CSSProperties } from "react";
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
      {FATES.filter((fate) => runs[fate]).map((fate) => (
        <span
          key={fate}
          className={cx(styles.run, styles[fate], total <= MOST_CELLS && styles.cells)}
          style={{ "--count": runs[fate], "--total": total } as CSSProperties}
        />
      ))}
    </span>
  );
}

export function Swatch({ fate }: { fate: Fate }) {
  return <span className={cx(styles.swatch, styles[fate])} />;
}
