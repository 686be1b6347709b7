import type { ReactNode } from "react";
import type { Hours } from "../../../bindings";
import { clockOf, parseClock } from "../../../domain/week/clock";
import { DayPicker } from "../../../domain/week/DayPicker";
import { TextInput } from "../../../parts";
import layout from "../../../parts/Form.module.css";
import styles from "./dialogs.module.css";

type TypedHours = { days: number[]; from: string; to: string };

export const EVERY_DAY = [0, 1, 2, 3, 4, 5, 6];

const parseEnd = (text: string) => parseClock(text.trim().replace(/^24(:00)?$/, "0"));

export function typedHours({ days, from, to }: Hours): TypedHours {
  return { days, from: clockOf(from), to: clockOf(to) };
}

/** `hours` stand for what was typed only while nothing `lacks`. */
export function readHours(typed: TypedHours): { hours: Hours; lacks: string | null } {
  const [from, to] = [parseClock(typed.from), parseEnd(typed.to)];
  const hours = { days: typed.days, from: from ?? 0, to: to ?? 0 };
  if (from === null || to === null)
    return { hours, lacks: "Enter each time as HH:MM, such as 03:30." };
  return { hours, lacks: typed.days.length === 0 ? "Choose at least one day." : null };
}

type Props = {
  label: string;
  value: TypedHours;
  onChange: (hours: TypedHours) => void;
  /** Only one day can be chosen, or all. */
  oneDay?: boolean;
  /** After the times. */
  children?: ReactNode;
};

export function HoursInput({ label, value, onChange, oneDay, children }: Props) {
  const { days, from, to } = value;
  const { lacks } = readHours(value);
  const others = (day: number) => days.filter((it) => it !== day);
  const toggled = (day: number) =>
    oneDay ? [day] : days.includes(day) ? others(day) : [...days, day];
  return (
    <fieldset className={styles.hours} aria-label={label}>
      <p className={layout.label}>{label}</p>
      <DayPicker
        label="Days"
        days={days}
        onToggle={(day) => onChange({ ...value, days: toggled(day) })}
      />
      <div className={styles.line}>
        <TextInput
          className={styles.time}
          aria-label="From"
          value={from}
          invalid={parseClock(from) === null}
          onChange={(from) => onChange({ ...value, from })}
        />
        to
        <TextInput
          className={styles.time}
          aria-label="To"
          value={to}
          invalid={parseEnd(to) === null}
          onChange={(to) => onChange({ ...value, to })}
        />
        {children}
      </div>
      {lacks && (
        <p role="alert" className={styles.mistake}>
          {lacks}
        </p>
      )}
    </fieldset>
  );
}
