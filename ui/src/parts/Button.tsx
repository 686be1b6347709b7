import type { LucideIcon } from "lucide-react";
import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { cx } from "../lib/cx";
import styles from "./Button.module.css";
import { Kbd } from "./Kbd";
import { Tooltip } from "./Tooltip";

type Props = Omit<ComponentProps<"button">, "disabled"> & {
  variant?: "primary" | "default" | "quiet" | "danger" | "destructive" | "link";
  size?: "small" | "medium" | "large";
  icon?: LucideIcon;
  /** A key hint, as for `Kbd`. Binding the key is up to the caller. */
  keys?: string;
  tooltip?: ReactNode;
  /** Disables the button and says why. It stays focusable, so a keyboard reaches the reason. */
  disabledBecause?: string | null;
};

// Menus open on a press or a key, and forms submit on a click.
const INERT = {
  "aria-disabled": true,
  onClick: (event: MouseEvent) => event.preventDefault(),
  onPointerDown: undefined,
  onKeyDown: undefined,
};

export function Button(props: Props) {
  const {
    variant = "default",
    size = "medium",
    icon: Icon,
    keys,
    tooltip,
    disabledBecause,
    className,
    children,
    ...rest
  } = props;
  const button = (
    <button
      type="button"
      className={cx(styles.button, styles[size], styles[variant], className)}
      {...rest}
      {...(disabledBecause ? INERT : {})}
    >
      {Icon && <Icon />}
      {children}
      {keys && <Kbd keys={keys} className={styles.keys} aria-hidden />}
    </button>
  );
  // A tooltip costs far more than its button. Values come and go, but a caller's props stay.
  const mayExplain = "tooltip" in props || "disabledBecause" in props;
  return mayExplain ? <Tooltip content={disabledBecause || tooltip}>{button}</Tooltip> : button;
}

type IconProps = Omit<Props, "children" | "keys"> & { icon: LucideIcon; label: string };

export function IconButton({ label, className, ...rest }: IconProps) {
  return (
    <Button
      variant="quiet"
      aria-label={label}
      tooltip={label}
      className={cx(styles.square, className)}
      {...rest}
    />
  );
}
