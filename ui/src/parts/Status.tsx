import {
  CircleCheck,
  CircleDashed,
  CircleX,
  type LucideIcon,
  RefreshCw,
  TriangleAlert,
} from "lucide-react";
import type { ComponentProps } from "react";
import { cx } from "../lib/cx";
import styles from "./Status.module.css";

// None of them spins: a rollout lasts an hour, and an animation would draw for all of it.
const ICONS = {
  ready: CircleCheck,
  changing: RefreshCw,
  attention: TriangleAlert,
  failed: CircleX,
  idle: CircleDashed,
};

export type Tone = keyof typeof ICONS;

type IconProps = { tone: Tone; icon?: LucideIcon };

/** How a state is shown. */
export type Look = IconProps & { word: string };

/** The icon alone, for rows that give the word elsewhere. */
export function StatusIcon({
  tone,
  icon: Icon = ICONS[tone],
  label,
}: IconProps & { label?: string }) {
  return <Icon className={styles[tone]} {...(label && { role: "img", "aria-label": label })} />;
}

export function Status({
  tone,
  icon,
  className,
  children,
  ...rest
}: ComponentProps<"span"> & IconProps) {
  return (
    <span className={cx(styles.status, styles[tone], className)} {...rest}>
      <StatusIcon tone={tone} icon={icon} />
      {children}
    </span>
  );
}
