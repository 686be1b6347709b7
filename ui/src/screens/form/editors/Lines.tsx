import type { ComponentProps } from "react";
import { cx } from "../../../lib/cx";
import styles from "./editors.module.css";
import type { EditorProps } from "./props";

type Props = Omit<ComponentProps<"textarea">, "value" | "onChange"> & {
  value: string;
  onChange: (text: string) => void;
  /** The fewest rows. With more than one it is for long text, which wraps and can be resized. */
  least?: number;
};

const MOST_ROWS = 8;

/** A text box that keeps line breaks, and grows with them. */
export function Lines({ onChange, least = 1, className, ...rest }: Props) {
  return (
    <textarea
      className={cx(styles.lines, least > 1 && styles.long, className)}
      rows={Math.min(MOST_ROWS, Math.max(least, rest.value.split("\n").length))}
      wrap={least > 1 ? "soft" : "off"}
      autoCapitalize="off"
      autoCorrect="off"
      spellCheck={false}
      onChange={(event) => onChange(event.target.value)}
      {...rest}
    />
  );
}

type EntryProps = {
  editor: EditorProps;
  label: string;
  placeholder: string;
  className?: string;
  /** Enters whatever is pasted at once, and not only `k=v` text. */
  anyPaste?: boolean;
};

/** Takes typed or pasted entries, which the engine reads. Refused text stays here. */
export function EntryBox({
  editor: { draft, view, local, aria },
  label,
  anyPaste,
  ...rest
}: EntryProps) {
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
        if (local.typed || !(anyPaste || pasted.includes("="))) return;
        event.preventDefault();
        // A leading tab is a spreadsheet's empty cell.
        draft.type(field, pasted.trimEnd());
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
