import { useState } from "react";
import type { DaySlot, FieldKind, Slot, Window } from "../../../bindings";
import { Checkbox, NumberInput, Segmented, Select, TextInput } from "../../../parts";
import { Clear } from "./Clear";
import styles from "./editors.module.css";
import { contentOf, type EditorProps, useUnfinished } from "./props";
import { clockOf, DAYS, describe, HOUR, localTimes, parseClock } from "./slots";
import own from "./WindowEditor.module.css";

type Props = EditorProps & { kind: Extract<FieldKind, { type: "window" }> };

const FIRST_SLOT: Slot = { start: 3 * HOUR, length: 4 * HOUR };
const SATURDAY = 5;

function slotOf(window: Window | null) {
  if (window?.repeats === "weekly") return window.days[0]?.slot;
  return window?.repeats === "daily" ? window.slot : undefined;
}

export function WindowEditor(editor: Props) {
  const { view, kind } = editor;
  const window = contentOf(editor.value, "window");
  const original = contentOf(view.original, "window");
  const set = (value: Window) => editor.set({ kind: "window", value });
  if (view.options.length > 0) return <OfferedWindows {...editor} />;

  function switchTo(repeats: Window["repeats"]) {
    const slot = slotOf(window) ?? slotOf(original) ?? FIRST_SLOT;
    if (repeats === original?.repeats) set(original);
    else if (repeats === "anyTime") set({ repeats });
    else if (repeats === "daily") set({ repeats, slot });
    else set({ repeats, days: [{ day: SATURDAY, slot }] });
  }

  const modes = [
    { value: "anyTime", label: "Any time", offered: kind.anyTime },
    { value: "daily", label: "Daily", offered: true },
    { value: "weekly", label: "Weekly", offered: kind.weekly },
  ] as const;
  const offered = modes.filter((mode) => mode.offered);
  const hasModes = offered.length > 1 || window?.repeats !== "daily";

  return (
    <>
      {hasModes && (
        <div className={styles.line}>
          <Segmented
            label="Repeats"
            value={window?.repeats ?? null}
            options={offered}
            onChange={switchTo}
          />
          <Clear editor={editor} />
        </div>
      )}
      {window?.repeats === "daily" && (
        <div className={styles.line}>
          <SlotRow
            editor={editor}
            slot={window.slot}
            onChange={(slot) => set({ ...window, slot })}
          />
          {!hasModes && <Clear editor={editor} />}
        </div>
      )}
      {window?.repeats === "weekly" && (
        <Weekly editor={editor} days={window.days} onChange={(days) => set({ ...window, days })} />
      )}
    </>
  );
}

function OfferedWindows(editor: Props) {
  const { view, value, set, invalid, aria } = editor;
  const current = contentOf(value, "window");
  const options = view.options.flatMap(({ value: choice }) => {
    const window = contentOf(choice, "window");
    return window ? { choice, value: describe(window).label, ...describe(window) } : [];
  });
  return (
    <div className={styles.line}>
      <Select
        {...aria}
        className={styles.grows}
        invalid={invalid}
        placeholder="Not set"
        value={current && describe(current).label}
        options={options}
        onChange={(label) => set(options.find((it) => it.value === label)?.choice ?? value)}
      />
      {!editor.kind.anyTime && <Clear editor={editor} />}
    </div>
  );
}

type WeeklyProps = { editor: Props; days: DaySlot[]; onChange: (days: DaySlot[]) => void };

function Weekly({ editor, days, onChange }: WeeklyProps) {
  const [split, setSplit] = useState(false);
  const first = days[0]?.slot ?? FIRST_SLOT;
  const alike = days.every(
    ({ slot }) => slot.start === first.start && slot.length === first.length,
  );
  const together = alike && !split;
  const setAll = (slot: Slot) => onChange(days.map(({ day }) => ({ day, slot })));

  function toggle(day: number) {
    const others = days.filter((it) => it.day !== day);
    if (others.length === days.length) {
      onChange([...days, { day, slot: first }].sort((a, b) => a.day - b.day));
    } else if (others.length > 0) onChange(others);
  }

  return (
    <>
      <fieldset className={own.days} aria-label="Days, in UTC">
        {DAYS.map((name, day) => (
          <button
            key={name}
            type="button"
            aria-pressed={days.some((it) => it.day === day)}
            onClick={() => toggle(day)}
          >
            {name}
          </button>
        ))}
      </fieldset>
      {together ? (
        <SlotRow editor={editor} slot={first} days={days.map(({ day }) => day)} onChange={setAll} />
      ) : (
        days.map((one, at) => (
          <SlotRow
            // biome-ignore lint/suspicious/noArrayIndexKey: a day may have several slots
            key={`${one.day} ${at}`}
            named
            editor={editor}
            slot={one.slot}
            days={[one.day]}
            onChange={(slot) => onChange(days.map((it) => (it === one ? { ...one, slot } : it)))}
          />
        ))
      )}
      {days.length > 1 && (
        <Checkbox
          checked={together}
          onChange={(same) => {
            setSplit(!same);
            if (same) setAll(first);
          }}
        >
          Same time on each day
        </Checkbox>
      )}
    </>
  );
}

type SlotProps = {
  editor: Props;
  slot: Slot;
  /** With none, every day. */
  days?: number[];
  named?: boolean;
  onChange: (slot: Slot) => void;
};

function SlotRow({ editor, slot, days, named, onChange }: SlotProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const [lengthValid, setLengthValid] = useState(true);
  const startValid = typed === null || parseClock(typed) !== null;
  useUnfinished(editor, startValid ? null : "Enter the start as HH:MM, such as 03:30.");
  useUnfinished(editor, lengthValid ? null : "Enter the length in hours, such as 4 or 2.5.");

  const name = named ? days?.map((day) => DAYS[day]).join() : undefined;
  const hours = Number((slot.length / HOUR).toFixed(2));
  const local = (days ?? [undefined]).flatMap((day) => localTimes(slot, day) ?? []);
  return (
    <fieldset className={own.slot} aria-label={name}>
      <span className={own.lead}>{name ?? (days ? "From" : "Daily from")}</span>
      <TextInput
        className={own.start}
        aria-label="Start"
        suffix="UTC"
        invalid={!startValid}
        value={typed ?? clockOf(slot.start)}
        onBlur={() => startValid && setTyped(null)}
        onChange={(text) => {
          setTyped(text);
          const start = parseClock(text);
          if (start !== null) onChange({ ...slot, start });
        }}
      />
      <span className={styles.aside}>for {!editor.kind.length && `${hours} h`}</span>
      {editor.kind.length && (
        <NumberInput
          className={own.length}
          aria-label="Length"
          suffix="h"
          min={0}
          max={999}
          value={hours}
          onValidity={setLengthValid}
          onChange={(hours) => onChange({ ...slot, length: Math.round(hours * HOUR) })}
        />
      )}
      {local.length > 0 && <span className={styles.aside}>Your time: {local.join(", ")}</span>}
    </fieldset>
  );
}
