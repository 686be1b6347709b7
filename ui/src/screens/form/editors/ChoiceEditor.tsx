import { Command } from "cmdk";
import { Check, ChevronDown } from "lucide-react";
import { useState } from "react";
import { cx } from "../../../lib/cx";
import { Popover } from "../../../parts";
import frame from "../../../parts/Field.module.css";
import floating from "../../../parts/Floating.module.css";
import styles from "./editors.module.css";
import { contentOf, type EditorProps } from "./props";

/** Picks from the cloud's options, or takes an id that is not among them. */
export function ChoiceEditor({ view, value, set, invalid, aria }: EditorProps) {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const current = contentOf(value, "text");
  const options = view.options.map(({ value, hint }) => ({
    id: contentOf(value, "text") ?? "",
    hint,
  }));
  const typed = search.trim();
  const exact = options.filter(({ id }) => id === typed);
  const near = options.filter(
    ({ id, hint }) =>
      id !== typed && `${id} ${hint ?? ""}`.toLowerCase().includes(typed.toLowerCase()),
  );
  const asTyped = typed && exact.length === 0 ? [{ id: typed, hint: "Use as typed" }] : [];

  function toggle(open: boolean) {
    setOpen(open);
    setSearch("");
  }

  const trigger = (
    <button
      {...aria}
      type="button"
      role="combobox"
      aria-expanded={open}
      className={cx(frame.frame, invalid && frame.invalid)}
    >
      <span className={frame.value}>{current ?? "Not set"}</span>
      <span className={frame.hint}>{options.find(({ id }) => id === current)?.hint}</span>
      <ChevronDown />
    </button>
  );

  return (
    <Popover flush label={view.field.label} trigger={trigger} open={open} onOpenChange={toggle}>
      <Command
        className={styles.picker}
        label="Search or type an id"
        shouldFilter={false}
        defaultValue={`=${current}`}
      >
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Search or type an id"
        />
        <Command.List>
          <Command.Empty>No options are known. Type an id.</Command.Empty>
          {[...exact, ...near, ...asTyped].map(({ id, hint }) => (
            <Command.Item
              key={id}
              value={`=${id}`}
              className={floating.item}
              onSelect={() => {
                set({ kind: "text", value: id });
                toggle(false);
              }}
            >
              <span className={floating.tick}>{id === current && <Check />}</span>
              {id}
              <span className={floating.hint}>{hint}</span>
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Popover>
  );
}
