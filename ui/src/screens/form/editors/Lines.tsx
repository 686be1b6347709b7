import type { ComponentProps } from "react";
import { cx } from "../../../lib/cx";
import styles from "./editors.module.css";
import type { EditorProps } from "./props";

type Props = Omit<ComponentProps<"textarea">, "value" | "onChange"> & {
  value: string;
  onChange: (text: string) => void;
};

const MOST_ROWS = 8;

/** A text box that keeps line breaks, and grows with them. */
export function Lines({ onChange, className, ...rest }: Props) {
  return (
    <textarea
      className={cx(styles.lines, className)}
      rows={Math.min(MOST_ROWS, rest.value.split("\n").length)}
      wrap="off"
      autoCapitalize="off"
      autoCorrect="off"
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

type EntryProps = { editor: EditorProps; label: string; placeholder: string; className?: string };

/** Takes typed or pasted entries, which the engine reads. Refused text stays here. */
export function EntryBox({ editor: { draft, view, local, aria }, label, ...rest }: EntryProps) {
  const field = view.field.id;
  return (
    <Lines
      {...rest}
      {...aria}
      aria-label={label}
      aria-invalid={Boolean(local.rejection)}
      value={local.typed ?? ""}
      onChange={(text) => draft.type(field, text || undefined)}
      onBlur={() => draft.enter(field)}
      onPaste={(event) => {
        const pasted = event.clipboardData.getData("text");
        if (local.typed || !pasted.includes("=")) return;
        event.preventDefault();
        draft.type(field, pasted.trim());
        draft.enter(field);
      }}
      onKeyDown={(event) => {
        const modified = event.shiftKey || event.ctrlKey || event.metaKey;
        if (event.key !== "Enter" || modified || event.nativeEvent.isComposing) return;
        event.preventDefault();
        draft.enter(field);
      }}
    />
  );
}
