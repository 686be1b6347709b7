import type { ComponentProps } from "react";
import { Button } from "./Button";
import layout from "./Form.module.css";
import { TextInput } from "./TextInput";

type Props = ComponentProps<typeof TextInput> & {
  /** Opens the system's file dialog. */
  onChoose: () => void;
};

/** A path, typed or chosen. */
export function PathInput({ onChoose, ...text }: Props) {
  return (
    <div className={layout.inline}>
      <TextInput mono {...text} />
      <Button onClick={onChoose}>Choose…</Button>
    </div>
  );
}
