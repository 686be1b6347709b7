import { Plus, X } from "lucide-react";
import { type ClipboardEvent, useState } from "react";
import type { Taint } from "../../../bindings";
import { cx } from "../../../lib/cx";
import { Button, IconButton, Select, TextInput } from "../../../parts";
import styles from "./editors.module.css";
import { EntryBox } from "./Lines";
import { contentOf, type EditorProps, useUnfinished } from "./props";
import { blankRow, follow, isSame, problemOf, save, type TaintRow } from "./taintRows";

export function TaintsEditor(editor: EditorProps) {
  const { draft, view, value, local } = editor;
  const taints = contentOf(value, "taints") ?? [];
  const [rows, setRows] = useState(() => follow([], taints));
  const [followed, setFollowed] = useState(value);
  if (value !== followed) {
    setFollowed(value);
    setRows(follow(rows, taints));
  }
  useUnfinished(editor, rows.some(problemOf) ? "The marked taint is not saved." : null);

  const original = contentOf(view.original, "taints") ?? [];
  const effects = view.options.flatMap(({ value }) => contentOf(value, "text") ?? []);

  function change(wanted: TaintRow[]) {
    const next = save(wanted);
    setRows(next);
    editor.set({ kind: "taints", value: next.flatMap((row) => row.saved ?? []) });
  }

  /** Whole taints pasted into an empty row become rows of their own. */
  function paste(event: ClipboardEvent, row: TaintRow) {
    const text = event.clipboardData.getData("text").trim();
    if (!row.added || row.typed.key || !/[:=\n]/.test(text)) return;
    event.preventDefault();
    setRows(rows.filter((other) => other !== row));
    draft.type(view.field.id, local.typed ? `${local.typed}\n${text}` : text);
    draft.enter(view.field.id);
  }

  return (
    <>
      {rows.map((row, index) => {
        const { typed } = row;
        const problem = problemOf(row);
        const kept = original.some((it) => isSame(it, typed) && it.value === typed.value);
        const type = (part: Partial<Taint>) =>
          change(rows.map((it) => (it === row ? { ...it, typed: { ...typed, ...part } } : it)));
        return (
          <fieldset
            key={row.id}
            aria-label={`Taint ${index + 1}`}
            className={cx(styles.taint, !kept && styles.changed)}
          >
            <TextInput
              mono
              aria-label="Key"
              placeholder="key"
              title={typed.key}
              autoFocus={row.added}
              invalid={problem !== null}
              value={typed.key}
              onChange={(key) => type({ key })}
              onPaste={(event) => paste(event, row)}
            />
            <TextInput
              mono
              aria-label="Value"
              placeholder="value"
              value={typed.value}
              onChange={(value) => type({ value })}
            />
            <Select
              aria-label="Effect"
              value={typed.effect}
              options={effects.map((effect) => ({ value: effect, label: effect }))}
              onChange={(effect) => type({ effect })}
            />
            <IconButton
              size="small"
              icon={X}
              label="Remove taint"
              onClick={() => change(rows.filter((other) => other !== row))}
            />
            {problem && <p role="alert">{problem}</p>}
          </fieldset>
        );
      })}
      <div className={styles.line}>
        <Button
          variant="link"
          icon={Plus}
          onClick={() => setRows([...rows, blankRow(effects[0] ?? "")])}
        >
          Add taint
        </Button>
        <EntryBox
          editor={editor}
          className={cx(styles.box, styles.paste, local.rejection && styles.invalid)}
          label="Paste taints"
          placeholder="or paste k=v:NoSchedule lines"
        />
      </div>
    </>
  );
}
