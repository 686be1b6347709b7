import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { cx } from "../lib/cx";
import styles from "./Field.module.css";

export type TextInputProps = Omit<ComponentProps<"input">, "value" | "onChange" | "prefix"> & {
  value: string;
  onChange: (text: string) => void;
  icon?: LucideIcon;
  prefix?: ReactNode;
  /** A unit or a key hint. */
  suffix?: ReactNode;
  invalid?: boolean;
  mono?: boolean;
};

/** `className` and `style` size the frame; all else goes to the input. */
export function TextInput({
  onChange,
  icon: Icon,
  prefix,
  suffix,
  invalid,
  mono,
  className,
  style,
  ...rest
}: TextInputProps) {
  return (
    <span
      className={cx(
        styles.frame,
        invalid && styles.invalid,
        rest.disabled && styles.disabled,
        className,
      )}
      style={style}
    >
      {Icon && <Icon />}
      {prefix}
      <input
        className={cx(styles.value, mono && styles.mono)}
        aria-invalid={invalid}
        autoComplete="off"
        autoCorrect="off"
        autoCapitalize="off"
        spellCheck={false}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      {suffix}
    </span>
  );
}
