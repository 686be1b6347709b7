import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { cx } from "../lib/cx";
import styles from "./Badge.module.css";

type Props = ComponentProps<"span"> & {
  tone?: "plain" | "amber";
  dashed?: boolean;
  icon?: LucideIcon;
};

export function Badge({ tone = "plain", dashed, icon: Icon, className, children, ...rest }: Props) {
  return (
    <span className={cx(styles.badge, styles[tone], dashed && styles.dashed, className)} {...rest}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
