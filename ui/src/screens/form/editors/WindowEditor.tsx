import { useState } from "react";
import type { DaySlot, FieldKind, Slot, Window } from "../../../bindings";
import { clockOf, DAYS, parseClock } from "../../../domain/week/clock";
import { DayPicker } from "../../../domain/week/DayPicker";
import { DraftWeek } from "../../../domain/week/DraftWeek";
import { Checkbox, NumberInput, Segmented, Select, TextInput, toast } from "../../../parts";
import { inTurn } from "../draft";
import { Clear } from "./Clear";
import styles from "./editors.module.css";
import { contentOf, type EditorProps, useUnfinished } from "./props";
import own from "./WindowEditor.module.css";

type Props = EditorProps & { kind: Extract<FieldKind, { type: "window" }> };

// The clouds keep a slot in UTC, in seconds.
const HOUR = 3600;
const FIRST_SLOT: Slot = { start: 3 * HOUR, length: 4 * HOUR };
const SATURDAY = 5;

function slotOf(window: Window | null) {
  if (window?.repeats === "weekly") return window.days[0]?.slot;
  return window?.repeats === "daily" ? window.slot : undefined;
}

function describe(window: Window) {
  if (window.repeats === "anyTime") return "Any time";
  const hours = ({ start, length }: Slot) =>
    `${clockOf(start / 60)}–${clockOf((start + length) / 60)}`;
  if (window.repeats === "daily") return `Daily ${hours(window.slot)} UTC`;
  return `${window.days.map(({ day, slot }) => `${DAYS[day]} ${hours(slot)}`).join(", ")} UTC`;
}

/** The window as its cloud keeps it, to type; and under it on the user's clock, to drag. */
export function WindowEditor(editor: Props) {
  return (
    <>
      {editor.view.options.length > 0 ? (
        <OfferedWindows {...editor} />
      ) : (
        <TypedWindow {...editor} />
      )}
      {/* The grid shows and edits one resource's saved draft, which a selection does not have. */}
      {editor.draft.isSaved && (
        <DraftWeek
          resource={editor.row.ref}
          window={contentOf(editor.view.value, "window")}
          edit={(job) => inTurn(job).finally(editor.draft.read)}
        />
      )}
    </>
  );
}

function TypedWindow(editor: Props) {
  const { view, kind } = editor;
  const window = contentOf(editor.value, "window");
  const original = contentOf(view.original, "window");
  const set = (value: Window) => editor.set({ kind: "window", value });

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
    return window ? { choice, value: describe(window), label: describe(window) } : [];
  });
  return (
    <div className={styles.line}>
      <Select
        {...aria}
        className={styles.grows}
        invalid={invalid}
        placeholder="Not set"
        value={current && describe(current)}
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
    else toast("A weekly window needs a day. Choose another first.");
  }

  return (
    <>
      <DayPicker label="Days, in UTC" days={days.map(({ day }) => day)} onToggle={toggle} />
      {together ? (
        <SlotRow editor={editor} slot={first} lead="From" onChange={setAll} />
      ) : (
        days.map((one, at) => (
          <SlotRow
            // biome-ignore lint/suspicious/noArrayIndexKey: a day may have several slots
            key={`${one.day} ${at}`}
            editor={editor}
            slot={one.slot}
            lead={DAYS[one.day]}
            named
            onChange={(slot) => {
              // Half a time may equal the other days', and must not merge the rows under the caret.
              setSplit(true);
              onChange(days.map((it) => (it === one ? { ...one, slot } : it)));
            }}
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
  lead?: string;
  /** It is one of several, which its lead tells apart. */
  named?: boolean;
  onChange: (slot: Slot) => void;
};

function SlotRow({ editor, slot, lead = "Daily from", named, onChange }: SlotProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const [lengthValid, setLengthValid] = useState(true);
  const startValid = typed === null || parseClock(typed) !== null;
  useUnfinished(editor, startValid ? null : "Enter the start as HH:MM, such as 03:30.");
  useUnfinished(editor, lengthValid ? null : "Enter the length in hours, such as 4 or 2.5.");

  const hours = Number((slot.length / HOUR).toFixed(2));
  return (
    <fieldset className={own.slot} aria-label={named ? lead : undefined}>
      <span className={own.lead}>{lead}</span>
      <TextInput
        className={own.start}
        aria-label="Start"
        suffix="UTC"
        invalid={!startValid}
        value={typed ?? clockOf(slot.start / 60)}
        onBlur={() => startValid && setTyped(null)}
        onChange={(text) => {
          setTyped(text);
          const start = parseClock(text);
          if (start !== null) onChange({ ...slot, start: start * 60 });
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
    </fieldset>
  );
}
