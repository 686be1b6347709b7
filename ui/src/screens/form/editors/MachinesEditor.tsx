import { Pencil, Search, Undo2, X } from "lucide-react";
import { useState } from "react";
import { cx } from "../../../lib/cx";
import { countOf } from "../../../lib/numbers";
import { Chip, TextInput } from "../../../parts";
import list from "./Entries.module.css";
import styles from "./editors.module.css";
import { EntryBox } from "./Lines";
import { contentOf, type EditorProps, useUnsaved } from "./props";

const MOST_UNFILTERED = 10;
const byAddress = new Intl.Collator("en", { numeric: true }).compare;
const pairsOf = (labels: string) => labels.split(",").filter(Boolean);

/** Addresses with their labels. The engine reads whatever is typed or pasted. */
export function MachinesEditor(editor: EditorProps) {
  const { draft, view, local, creates } = editor;
  const [filter, setFilter] = useState("");
  const [relabelling, setRelabelling] = useState<string | null>(null);
  const machines = contentOf(editor.value, "map") ?? {};
  const original = contentOf(view.original, "map") ?? {};
  const all = Object.entries({ ...original, ...machines }).sort(([a], [b]) => byAddress(a, b));
  const shown = all.filter((entry) => entry.join(" ").includes(filter.trim()));
  const faulty = new Set(view.errors.flatMap((error) => error.match(/\d+(\.\d+){3}/g) ?? []));

  const count = Object.keys(machines).length;
  const added = creates ? 0 : all.length - Object.keys(original).length;
  const tally = [
    countOf(count, "machine"),
    added > 0 && `${added} added`,
    all.length > count && `${all.length - count} removed`,
  ];

  function remove(address: string) {
    const { [address]: _, ...value } = machines;
    editor.set({ kind: "map", value });
  }

  function row([address, labels]: [string, string]) {
    const removed = !(address in machines);
    const changed = !creates && machines[address] !== original[address];
    // Plain buttons, as a tooltip each would slow a list of hundreds.
    const button = (verb: string, Icon: typeof X, onClick: () => void) => (
      <button
        type="button"
        className={list.icon}
        title={verb}
        aria-label={`${verb} ${address}`}
        onClick={onClick}
      >
        <Icon />
      </button>
    );
    return (
      <li
        key={address}
        className={cx(
          removed ? list.removed : changed && list.changed,
          faulty.has(address) && list.faulty,
        )}
      >
        <code className={list.address}>{address}</code>
        {address === relabelling ? (
          <Relabel {...{ editor, address, labels }} onDone={() => setRelabelling(null)} />
        ) : (
          <span className={list.content}>
            {pairsOf(labels).map((pair) => (
              <Chip key={pair}>{pair}</Chip>
            ))}
          </span>
        )}
        <span className={list.actions}>
          {changed &&
            address in original &&
            button("Undo", Undo2, () => draft.undo(view.field.id, address))}
          {!removed && button("Relabel", Pencil, () => setRelabelling(address))}
          {!removed && button("Remove", X, () => remove(address))}
        </span>
      </li>
    );
  }

  return (
    <>
      {all.length > 0 && (
        <div className={list.frame}>
          <header>
            <span className={styles.aside}>{tally.filter(Boolean).join(" · ")}</span>
            {(all.length > MOST_UNFILTERED || filter) && (
              <TextInput
                icon={Search}
                aria-label="Filter machines"
                placeholder="Filter"
                value={filter}
                onChange={setFilter}
              />
            )}
          </header>
          <ul className={cx(list.entries, list.scrolls)}>
            {shown.map(row)}
            {shown.length === 0 && <li className={styles.aside}>No machine matches.</li>}
          </ul>
        </div>
      )}
      <EntryBox
        anyPaste
        editor={editor}
        className={cx(
          styles.box,
          (local.rejection || (editor.invalid && count === 0)) && styles.invalid,
        )}
        label={`Add to ${view.field.label}`}
        placeholder="Add 10.0.0.5-9 rack=a, or paste spreadsheet rows"
      />
    </>
  );
}

type RelabelProps = { editor: EditorProps; address: string; labels: string; onDone: () => void };

function Relabel({ editor, address, labels, onDone }: RelabelProps) {
  const before = pairsOf(labels).join(" ");
  const [text, setText] = useState(before);
  useUnsaved(editor, text !== before);

  function finish() {
    const unlabel = pairsOf(labels).map((pair) => `${pair.split("=")[0]}-`);
    if (text.trim() !== before) {
      editor.draft.submit(editor.view.field.id, [address, ...unlabel, text].join(" "));
    }
    onDone();
  }

  return (
    <TextInput
      mono
      autoFocus
      className={list.input}
      aria-label={`Labels of ${address}`}
      placeholder="key=value key=value"
      value={text}
      onChange={setText}
      onBlur={finish}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        event.preventDefault();
        event.currentTarget.closest("li")?.querySelector("button")?.focus();
      }}
    />
  );
}
