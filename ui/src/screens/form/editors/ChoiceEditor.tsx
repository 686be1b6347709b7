import { Command } from "cmdk";
import { Check, ChevronDown } from "lucide-react";
import { type ComponentProps, type ReactElement, useState } from "react";
import { cx } from "../../../lib/cx";
import { Chip, Popover } from "../../../parts";
import frame from "../../../parts/Field.module.css";
import floating from "../../../parts/Floating.module.css";
import styles from "./editors.module.css";
import { contentOf, type EditorProps } from "./props";

type Option = { id: string; name: string; hint?: string | null };

/** Too long to stand beside a name. */
const isLong = (hint?: string | null) => (hint?.length ?? 0) > 32;

function optionsOf({ view }: EditorProps): Option[] {
  return view.options.map(({ value, label, hint }) => {
    const id = contentOf(value, "text") ?? "";
    return { id, name: label ?? id, hint };
  });
}

function optionFor(editor: EditorProps, id: string): Option {
  return optionsOf(editor).find((it) => it.id === id) ?? { id, name: id };
}

export function ChoiceEditor(editor: EditorProps) {
  const { view, value, set, invalid } = editor;
  const id = contentOf(value, "text");
  const current = id === null ? null : optionFor(editor, id);
  const long = isLong(current?.hint);
  const aside = (!long && current?.hint) || (current?.name !== current?.id && current?.id);
  return (
    <>
      <Picker
        editor={editor}
        chosen={id ? [id] : []}
        onPick={(value) => set({ kind: "text", value })}
      >
        {(trigger) => (
          <button
            {...trigger}
            type="button"
            title={current?.id}
            data-placeholder={current ? undefined : ""}
            className={cx(frame.frame, styles.choice, invalid && frame.invalid)}
          >
            <span className={frame.value}>
              {current?.name ?? (view.field.required ? "Choose…" : "Not set")}
            </span>
            <span className={frame.hint}>{aside}</span>
            <ChevronDown />
          </button>
        )}
      </Picker>
      {long && <p className={styles.meaning}>{current?.hint}</p>}
    </>
  );
}

export function ChoicesEditor(editor: EditorProps) {
  const { view, value, set, invalid } = editor;
  const chosen = contentOf(value, "list") ?? [];
  const toggle = (id: string) =>
    set({
      kind: "list",
      value: chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id],
    });
  return (
    <div className={cx(styles.box, styles.chips, invalid && styles.invalid)}>
      {chosen.map((id) => {
        const { name } = optionFor(editor, id);
        return (
          <Chip key={id} label={name === id ? id : `${name} (${id})`} onRemove={() => toggle(id)}>
            {name}
          </Chip>
        );
      })}
      <Picker several editor={editor} chosen={chosen} onPick={toggle}>
        {(trigger) => (
          <button {...trigger} type="button" className={styles.more}>
            <span>{chosen.length === 0 && (view.field.required ? "Choose…" : "None")}</span>
            <ChevronDown />
          </button>
        )}
      </Picker>
    </div>
  );
}

type PickerProps = {
  editor: EditorProps;
  chosen: string[];
  /** Stays open after a pick. */
  several?: boolean;
  onPick: (id: string) => void;
  children: (trigger: ComponentProps<"button">) => ReactElement;
};

/** Picks from the cloud's options, or takes an id that is not among them. */
function Picker({ editor, chosen, several, onPick, children }: PickerProps) {
  const [open, setOpen] = useState(false);
  const [search, setSearch] = useState("");
  const { label, required } = editor.view.field;

  const offered = optionsOf(editor);
  const unlisted = chosen.filter((id) => !offered.some((it) => it.id === id));
  const options: Option[] = [...offered, ...unlisted.map((id) => ({ id, name: id }))];
  const typed = search.trim();
  const exact = options.filter(({ id, name }) => id === typed || name === typed);
  const near = options.filter(
    (it) =>
      !exact.includes(it) &&
      `${it.name} ${it.id} ${it.hint ?? ""}`.toLowerCase().includes(typed.toLowerCase()),
  );
  const asTyped =
    typed && exact.length === 0 ? [{ id: typed, name: typed, hint: "Use as typed" }] : [];

  const trigger = children({ ...editor.aria, role: "combobox", "aria-expanded": open });

  function show(open: boolean) {
    setOpen(open);
    setSearch("");
  }

  return (
    <Popover
      flush
      align={several ? "end" : "start"}
      label={label}
      trigger={trigger}
      open={open}
      onOpenChange={show}
    >
      <Command
        className={styles.picker}
        label="Search or type an id"
        shouldFilter={false}
        defaultValue={chosen[0] && `=${chosen[0]}`}
      >
        <Command.Input
          value={search}
          onValueChange={setSearch}
          placeholder="Search or type an id"
        />
        <Command.List>
          <Command.Empty>No options are known. Type an id.</Command.Empty>
          {[...exact, ...near, ...asTyped].map(({ id, name, hint }) => (
            <Command.Item
              key={id}
              value={`=${id}`}
              className={floating.item}
              onSelect={() => {
                onPick(id);
                show(Boolean(several));
              }}
            >
              <span className={floating.tick}>{chosen.includes(id) && <Check />}</span>
              <span className={styles.option}>
                <span>{name}</span>
                <span className={floating.hint}>
                  {name === id ? !isLong(hint) && hint : <code>{id}</code>}
                </span>
                {(name !== id || isLong(hint)) && hint && <small>{hint}</small>}
              </span>
            </Command.Item>
          ))}
          {!required && !typed && chosen.length > 0 && (
            <Command.Item
              className={cx(floating.item, styles.clear)}
              onSelect={() => {
                editor.set(null);
                show(false);
              }}
            >
              <span className={floating.tick} />
              Clear
            </Command.Item>
          )}
        </Command.List>
      </Command>
    </Popover>
  );
}
