import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./EmptyState.module.css";

type Props = { icon: LucideIcon; title: string; action?: ReactNode; children?: ReactNode };

export function EmptyState({ icon: Icon, title, action, children }: Props) {
  return (
    <div className={styles.empty}>
      <Icon className={styles.icon} strokeWidth={1.75} />
      <h2>{title}</h2>
      {children && <p className={styles.text}>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}
