import { ChevronDown } from "lucide-react";
import { useState } from "react";
import { Menu, MenuCheck, NumberInput, Segmented, Slider, Stepper } from "../../../parts";
import { Clear } from "./Clear";
import styles from "./editors.module.css";
import { contentOf, type EditorProps, useUnfinished } from "./props";

const MOST_SEGMENTS = 4;
const MOST_LISTED = 7;
const OTHER = "other";

/** Offers the valid values in the way that suits how many there are. Any number can be typed. */
export function NumberEditor({ unit, ...editor }: EditorProps & { unit: string }) {
  const { view, invalid, aria } = editor;
  const [valid, setValid] = useState(true);
  const [typing, setTyping] = useState(false);
  useUnfinished(editor, valid ? null : "Enter a number.");

  const { label } = view.field;
  const number = contentOf(editor.value, "number");
  const stops = view.options.flatMap(({ value }) => contentOf(value, "number") ?? []);
  const set = (value: number) => editor.set({ kind: "number", value });
  const show = (stop: number) => (unit === "%" ? `${stop}%` : `${stop} ${unit}`.trim());

  const sliding = stops.length > MOST_LISTED;
  const listed = !sliding && stops.length > MOST_SEGMENTS;
  const segmented = stops.length > 0 && stops.length <= MOST_SEGMENTS;
  const other = typing || number === null || !stops.includes(number);

  const list = listed && (
    <Menu
      align="end"
      trigger={
        <button type="button" className={styles.chevron} aria-label={`Choose ${label}`}>
          <ChevronDown />
        </button>
      }
    >
      {stops.map((stop) => (
        <MenuCheck key={stop} closes checked={stop === number} onChange={() => set(stop)}>
          {show(stop)}
        </MenuCheck>
      ))}
    </Menu>
  );

  return (
    <div className={styles.line}>
      {segmented && (
        <Segmented
          label={label}
          value={other ? OTHER : String(number)}
          options={[
            ...stops.map((stop) => ({ value: String(stop), label: show(stop) })),
            { value: OTHER, label: "Other" },
          ]}
          onChange={(chosen) => {
            setTyping(chosen === OTHER);
            if (chosen !== OTHER) set(Number(chosen));
          }}
        />
      )}
      {(!segmented || other) && (
        <NumberInput
          {...aria}
          className={styles.number}
          value={number}
          placeholder={view.field.required ? "" : "Not set"}
          invalid={invalid}
          onChange={set}
          onClear={
            !view.field.required || view.original === null ? () => editor.set(null) : undefined
          }
          onValidity={setValid}
          onFocus={() => setTyping(true)}
          suffix={
            <>
              {unit}
              {list}
            </>
          }
        />
      )}
      {segmented && !other && <Clear editor={editor} />}
      {sliding && (
        <Slider
          label={label}
          values={stops}
          value={number ?? 0}
          mark={contentOf(view.original, "number")}
          unit={unit}
          onChange={set}
        />
      )}
    </div>
  );
}

type CountProps = {
  editor: EditorProps;
  label: string;
  value: number;
  onChange: (count: number) => void;
};

/** A number of nodes. */
export function Count({ editor, label, ...rest }: CountProps) {
  const [valid, setValid] = useState(true);
  useUnfinished(editor, valid ? null : `${label} takes a whole number of up to six digits.`);
  return (
    <Stepper
      {...rest}
      {...editor.aria}
      aria-label={label}
      max={999_999}
      invalid={editor.view.errors.length > 0}
      onValidity={setValid}
    />
  );
}
