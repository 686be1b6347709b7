import { Check, Minus } from "lucide-react";
import { Checkbox as RadixCheckbox, Switch as RadixSwitch } from "radix-ui";
import { type ComponentProps, type ReactNode, useId } from "react";
import { cx } from "../lib/cx";
import styles from "./Toggle.module.css";

/** `children` is the visible label; without it, give an `aria-label`. */
type Props<Checked> = Omit<ComponentProps<"button">, "onChange" | "value"> & {
  checked: Checked;
  onChange: (checked: boolean) => void;
};

function WithLabel({
  id,
  label,
  className,
  children,
}: {
  id: string;
  label: ReactNode;
  className?: string;
  children: ReactNode;
}) {
  return (
    <span className={cx(styles.labelled, className)}>
      {children}
      {label && <label htmlFor={id}>{label}</label>}
    </span>
  );
}

export function Switch({ onChange, className, children, ...rest }: Props<boolean>) {
  const id = useId();
  return (
    <WithLabel id={rest.id ?? id} label={children} className={className}>
      <RadixSwitch.Root id={id} className={styles.switch} onCheckedChange={onChange} {...rest}>
        <RadixSwitch.Thumb className={styles.thumb} />
      </RadixSwitch.Root>
    </WithLabel>
  );
}

export function Checkbox({
  onChange,
  className,
  children,
  ...rest
}: Props<boolean | "indeterminate">) {
  const id = useId();
  return (
    <WithLabel id={rest.id ?? id} label={children} className={className}>
      <RadixCheckbox.Root
        id={id}
        className={styles.checkbox}
        onCheckedChange={(checked) => onChange(checked === true)}
        {...rest}
      >
        {rest.checked === true && <Check strokeWidth={3} />}
        {rest.checked === "indeterminate" && <Minus strokeWidth={3} />}
      </RadixCheckbox.Root>
    </WithLabel>
  );
}
