import type { LucideIcon } from "lucide-react";
import { RadioGroup } from "radix-ui";
import { cx } from "../lib/cx";
import styles from "./Segmented.module.css";
import { Tooltip } from "./Tooltip";

type Segment<T extends string> = {
  value: T;
  label: string;
  icon?: LucideIcon;
  disabledBecause?: string | null;
};

type Props<T extends string> = {
  label: string;
  value: T | null;
  onChange: (value: T) => void;
  options: readonly Segment<T>[];
  className?: string;
};

export function Segmented<T extends string>({
  label,
  value,
  onChange,
  options,
  className,
}: Props<T>) {
  function choose(wanted: string) {
    const option = options.find((option) => option.value === wanted);
    if (option && !option.disabledBecause) onChange(option.value);
  }

  return (
    <RadioGroup.Root
      className={cx(styles.group, className)}
      aria-label={label}
      orientation="horizontal"
      value={value}
      onValueChange={choose}
    >
      {options.map(({ value, label, icon: Icon, disabledBecause }) => (
        <Tooltip key={value} content={disabledBecause}>
          <RadioGroup.Item
            className={styles.segment}
            value={value}
            aria-disabled={Boolean(disabledBecause)}
          >
            {Icon && <Icon />}
            {label}
          </RadioGroup.Item>
        </Tooltip>
      ))}
    </RadioGroup.Root>
  );
}
