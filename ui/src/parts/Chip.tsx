import { X } from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "../lib/cx";
import styles from "./Chip.module.css";

type Props = {
  tone?: "added" | "removed";
  /** False for a chip in words, such as a filter. */
  mono?: boolean;
  onRemove?: () => void;
  /** Names the remove button when the children are not plain text. */
  label?: string;
  children: ReactNode;
};

export function Chip({
  tone,
  mono = true,
  onRemove,
  children,
  label = typeof children === "string" ? children : undefined,
}: Props) {
  return (
    <span className={cx(styles.chip, mono ? styles.mono : styles.words, tone && styles[tone])}>
      <span className={styles.text} title={label}>
        {children}
      </span>
      {onRemove && (
        <button
          type="button"
          className={styles.remove}
          aria-label={`Remove ${label ?? ""}`.trim()}
          onClick={onRemove}
        >
          <X />
        </button>
      )}
    </span>
  );
}
