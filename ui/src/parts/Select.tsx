import { Check, ChevronDown } from "lucide-react";
import { Select as Radix } from "radix-ui";
import type { ComponentProps } from "react";
import { cx } from "../lib/cx";
import field from "./Field.module.css";
import floating from "./Floating.module.css";

export type SelectOption<T extends string> = {
  value: T;
  label: string;
  hint?: string | null;
};

type Props<T extends string> = Omit<ComponentProps<"button">, "value" | "onChange"> & {
  value: T | null;
  onChange: (value: T) => void;
  options: readonly SelectOption<T>[];
  placeholder?: string;
  invalid?: boolean;
};

// Radix keeps the empty string for "nothing chosen", but it may be an option's value.
const keyOf = (value: string) => `=${value}`;

/** A value that is not among the options is shown as it is. */
export function Select<T extends string>({
  value,
  onChange,
  options,
  placeholder = "Choose…",
  invalid,
  className,
  ...rest
}: Props<T>) {
  const chosen = options.find((option) => option.value === value);

  function choose(key: string) {
    const option = options.find((option) => keyOf(option.value) === key);
    if (option) onChange(option.value);
  }

  return (
    <Radix.Root
      value={value === null ? "" : keyOf(value)}
      onValueChange={choose}
      disabled={rest.disabled}
    >
      <Radix.Trigger
        className={cx(
          field.frame,
          invalid && field.invalid,
          rest.disabled && field.disabled,
          className,
        )}
        aria-invalid={invalid}
        {...rest}
      >
        <span className={field.value}>{chosen?.label ?? value ?? placeholder}</span>
        {chosen?.hint && <span className={field.hint}>{chosen.hint}</span>}
        <ChevronDown />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className={floating.list}
          position="popper"
          sideOffset={4}
          collisionPadding={8}
        >
          <Radix.Viewport>
            {options.map((option) => (
              <Radix.Item key={option.value} className={floating.item} value={keyOf(option.value)}>
                <span className={floating.tick}>{option === chosen && <Check />}</span>
                <Radix.ItemText>{option.label}</Radix.ItemText>
                {option.hint && <span className={floating.hint}>{option.hint}</span>}
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
