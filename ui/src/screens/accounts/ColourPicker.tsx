import { RadioGroup } from "radix-ui";
import type { Colour } from "../../bindings";
import { COLOURS } from "../../domain/AccountMarks";
import styles from "./dialogs.module.css";

export const PALETTE = Object.keys(COLOURS) as Colour[];

type Props = { value: Colour; onChange: (colour: Colour) => void };

export function ColourPicker({ value, onChange }: Props) {
  return (
    <RadioGroup.Root
      className={styles.colours}
      aria-label="Colour"
      orientation="horizontal"
      value={value}
      onValueChange={(colour) => onChange(colour as Colour)}
    >
      {PALETTE.map((colour) => (
        <RadioGroup.Item key={colour} value={colour} aria-label={colour} title={colour}>
          <span style={{ backgroundColor: COLOURS[colour] }} />
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
