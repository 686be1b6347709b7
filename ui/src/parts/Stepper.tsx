import { Minus, Plus } from "lucide-react";
import type { KeyboardEvent } from "react";
import { cx } from "../lib/cx";
import { NumberInput, type NumberInputProps } from "./NumberInput";
import styles from "./Stepper.module.css";

type Props = Omit<NumberInputProps, "step" | "prefix" | "suffix" | "integer">;

/** A whole number with − and +. The keyboard steps it with the up and down arrows. */
export function Stepper({ min = 0, max, className, ...rest }: Props) {
  const { value, onChange, disabled } = rest;
  const after = (change: number) => Math.min(max ?? Infinity, Math.max(min, (value ?? 0) + change));

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    onChange(after(event.key === "ArrowUp" ? 1 : -1));
  }

  const button = (label: string, change: number) => (
    <button
      type="button"
      className={styles.step}
      aria-label={label}
      tabIndex={-1}
      disabled={disabled || after(change) === value}
      onClick={() => onChange(after(change))}
    >
      {change < 0 ? <Minus /> : <Plus />}
    </button>
  );

  return (
    <NumberInput
      integer
      min={min}
      max={max}
      className={cx(styles.stepper, className)}
      prefix={button("Decrease", -1)}
      suffix={button("Increase", 1)}
      onKeyDown={onKeyDown}
      {...rest}
    />
  );
}
