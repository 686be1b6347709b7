import { CircleX, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { cx } from "../lib/cx";
import styles from "./Banner.module.css";

const ICONS = { info: Info, attention: TriangleAlert, failed: CircleX };

type Props = {
  tone?: keyof typeof ICONS;
  title?: ReactNode;
  action?: ReactNode;
  /** Runs from edge to edge, as a strip under a bar. */
  flush?: boolean;
  children?: ReactNode;
};

export function Banner({ tone = "info", title, action, flush, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div
      className={cx(styles.banner, styles[tone], flush && styles.flush)}
      role={tone === "failed" ? "alert" : "status"}
    >
      <Icon className={styles.icon} />
      <div className={styles.text}>
        {title && <p className={styles.title}>{title}</p>}
        {children}
      </div>
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}
