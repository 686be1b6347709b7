import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Field, Value } from "../../../bindings";
import { Button, Checkbox, IconButton, Tooltip } from "../../../parts";
import { contentOf, type EditorProps } from "./props";
import styles from "./TableEditor.module.css";

type Cells = Record<string, Value>;
type Props = EditorProps & { columns: Field[]; control: (cell: EditorProps) => ReactNode };

/** Each row is a card whose cells wrap, so that any number of columns fits any width. */
export function TableEditor({ columns, control, ...editor }: Props) {
  const rows = contentOf(editor.value, "rows") ?? [];
  // Rows are known only by their place, so a removal starts their controls afresh.
  const [removals, setRemovals] = useState(0);
  const flags = columns.filter(({ kind }) => kind.type === "flag");
  const save = (value: Cells[]) => editor.set({ kind: "rows", value });

  function cellOf(row: Cells, field: Field): EditorProps {
    const { [field.id]: value = null, ...others } = row;
    const options = editor.view.columns[field.id] ?? [];
    return {
      ...editor,
      view: { ...editor.view, field, value, options, original: null, errors: [] },
      value,
      invalid: editor.invalid && field.required && value === null,
      aria: { ...editor.aria, "aria-label": field.label },
      set: (cell) => {
        const changed = cell ? { ...others, [field.id]: cell } : others;
        save(rows.map((it) => (it === row ? changed : it)));
      },
    };
  }

  return (
    <>
      {rows.map((row, index) => {
        const name = `Row ${index + 1}`;
        return (
          <fieldset key={`${removals} ${name}`} className={styles.row} aria-label={name}>
            <span className={styles.number}>{index + 1}</span>
            <div className={styles.cells}>
              {columns
                .filter((column) => !flags.includes(column))
                .map((column) => (
                  <div key={column.id} className={styles.cell} data-kind={column.kind.type}>
                    <Tooltip content={column.help}>
                      <span className={styles.label}>{column.label}</span>
                    </Tooltip>
                    {control(cellOf(row, column))}
                  </div>
                ))}
              <div className={styles.flags}>
                {flags.map((column) => {
                  const { value, set } = cellOf(row, column);
                  return (
                    <Tooltip key={column.id} content={column.help}>
                      <span>
                        <Checkbox
                          checked={contentOf(value, "flag") ?? false}
                          onChange={(value) => set({ kind: "flag", value })}
                        >
                          {column.label}
                        </Checkbox>
                      </span>
                    </Tooltip>
                  );
                })}
              </div>
            </div>
            <IconButton
              size="small"
              icon={X}
              label={`Remove row ${index + 1}`}
              onClick={() => {
                setRemovals(removals + 1);
                save(rows.filter((other) => other !== row));
              }}
            />
          </fieldset>
        );
      })}
      <div className={styles.add}>
        <Button variant="link" icon={Plus} onClick={() => save([...rows, {}])}>
          Add row
        </Button>
      </div>
    </>
  );
}
