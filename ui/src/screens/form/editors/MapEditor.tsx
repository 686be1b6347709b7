import { useRef, useState } from "react";
import { cx } from "../../../lib/cx";
import { Chip } from "../../../parts";
import styles from "./editors.module.css";
import { EntryBox, Lines } from "./Lines";
import { contentOf, type EditorProps } from "./props";

function focusAndSelect(box: HTMLTextAreaElement | null) {
  box?.focus();
  box?.select();
}

/** Labels and other maps, as chips. A click on one edits its value. */
export function MapEditor(editor: EditorProps) {
  const [editing, setEditing] = useState<string | null>(null);
  const box = useRef<HTMLDivElement>(null);
  const entries = Object.entries(contentOf(editor.value, "map") ?? {});
  const original = contentOf(editor.view.original, "map");
  const set = (entries: [string, string][]) =>
    editor.set({ kind: "map", value: Object.fromEntries(entries) });
  const focusEntryBox = () => box.current?.querySelector<HTMLElement>(":scope > textarea")?.focus();

  return (
    <div ref={box} className={cx(styles.box, styles.chips, editor.invalid && styles.invalid)}>
      {entries.map(([key, value]) =>
        key === editing ? (
          <span key={key} className={styles.openChip}>
            {key}=
            <Lines
              ref={focusAndSelect}
              aria-label={`Value of ${key}`}
              value={value}
              onChange={(text) => set([...entries, [key, text]])}
              onBlur={() => setEditing(null)}
              onKeyDown={(event) => {
                const modified = event.shiftKey || event.ctrlKey || event.metaKey;
                if (event.key !== "Escape" && (event.key !== "Enter" || modified)) return;
                event.preventDefault();
                focusEntryBox();
              }}
            />
          </span>
        ) : (
          <Chip
            key={key}
            label={`${key}=${value}`}
            tone={original?.[key] === value ? undefined : "added"}
            onRemove={() => set(entries.filter(([other]) => other !== key))}
          >
            <button type="button" className={styles.chipText} onClick={() => setEditing(key)}>
              {key}={value}
            </button>
          </Chip>
        ),
      )}
      <EntryBox editor={editor} label={`Add to ${editor.view.field.label}`} placeholder="Add k=v" />
    </div>
  );
}
