import { Check, type LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { cx } from "../lib/cx";
import styles from "./Floating.module.css";
import { Tooltip } from "./Tooltip";

type MenuProps = { trigger: ReactElement; align?: "start" | "end"; children: ReactNode };

export function Menu({ trigger, align = "start", children }: MenuProps) {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content className={styles.list} align={align} sideOffset={4} collisionPadding={8}>
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

type ItemProps = {
  onSelect: () => void;
  icon?: LucideIcon;
  hint?: ReactNode;
  danger?: boolean;
  disabledBecause?: string | null;
  children: ReactNode;
};

export function MenuItem({
  onSelect,
  icon: Icon,
  hint,
  danger,
  disabledBecause,
  children,
}: ItemProps) {
  return (
    <Tooltip content={disabledBecause} side="right">
      <Radix.Item
        className={cx(styles.item, danger && styles.danger)}
        aria-disabled={Boolean(disabledBecause)}
        onSelect={(event) => (disabledBecause ? event.preventDefault() : onSelect())}
      >
        {Icon && <Icon />}
        {children}
        {hint && <span className={styles.hint}>{hint}</span>}
      </Radix.Item>
    </Tooltip>
  );
}

type CheckProps = {
  checked: boolean;
  onChange: (checked: boolean) => void;
  closes?: boolean;
  children: ReactNode;
};

/** Leaves the menu open for further ticks, unless it `closes`. */
export function MenuCheck({ checked, onChange, closes, children }: CheckProps) {
  return (
    <Radix.CheckboxItem
      className={styles.item}
      checked={checked}
      onCheckedChange={onChange}
      onSelect={(event) => closes || event.preventDefault()}
    >
      <span className={styles.tick}>{checked && <Check />}</span>
      {children}
    </Radix.CheckboxItem>
  );
}

export function MenuSeparator() {
  return <Radix.Separator className={styles.separator} />;
}
