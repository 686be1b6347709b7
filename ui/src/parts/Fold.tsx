import { ChevronRight } from "lucide-react";
import { Collapsible } from "radix-ui";
import type { ReactNode } from "react";
import { cx } from "../lib/cx";
import styles from "./Fold.module.css";

type Props = {
  title: ReactNode;
  /** Stands in for the content while it is folded. */
  summary?: ReactNode;
  /** A full-width section with a line under it, or a box that stands alone. */
  variant?: "section" | "box";
  open?: boolean;
  defaultOpen?: boolean;
  onOpenChange?: (open: boolean) => void;
  id?: string;
  className?: string;
  children: ReactNode;
};

export function Fold({ title, summary, variant = "section", className, children, ...rest }: Props) {
  return (
    <Collapsible.Root className={cx(styles[variant], className)} {...rest}>
      <Collapsible.Trigger className={styles.trigger}>
        <ChevronRight className={styles.chevron} />
        <strong>{title}</strong> <span className={styles.summary}>{summary}</span>
      </Collapsible.Trigger>
      <Collapsible.Content className={styles.content}>{children}</Collapsible.Content>
    </Collapsible.Root>
  );
}
