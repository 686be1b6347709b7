import { Plus } from "lucide-react";
import type { ReactElement } from "react";
import { cx } from "../../../lib/cx";
import { Button, Switch, TextInput } from "../../../parts";
import { ChoiceEditor, ChoicesEditor } from "./ChoiceEditor";
import styles from "./editors.module.css";
import { Lines } from "./Lines";
import { ListEditor } from "./ListEditor";
import { MachinesEditor } from "./MachinesEditor";
import { MapEditor } from "./MapEditor";
import { Count, NumberEditor } from "./NumberEditor";
import { contentOf, type EditorProps } from "./props";
import { ScaleEditor } from "./ScaleEditor";
import { SecretEditor } from "./SecretEditor";
import { TableEditor } from "./TableEditor";
import { TaintsEditor } from "./TaintsEditor";
import { WindowEditor } from "./WindowEditor";

/** The control for a field, chosen by its kind alone. */
export function Editor(props: EditorProps): ReactElement {
  const { field, locked, text } = props.view;
  if (field.sensitive) return <SecretEditor {...props} keyed={field.kind.type === "map"} />;
  if (locked) return <p className={styles.shown}>{text}</p>;
  switch (field.kind.type) {
    case "text":
    case "longText":
      return <TextEditor {...props} />;
    case "flag":
      return <FlagEditor {...props} />;
    case "list":
      return <ListEditor {...props} />;
    case "number":
      return <NumberEditor {...props} unit={field.kind.unit} />;
    case "choice":
      return <ChoiceEditor {...props} />;
    case "choices":
      return <ChoicesEditor {...props} />;
    case "table":
      return (
        <TableEditor
          {...props}
          columns={field.kind.columns}
          control={(cell) => <Editor {...cell} />}
        />
      );
    case "machines":
      return <MachinesEditor {...props} />;
    case "scale":
      return <ScaleEditor {...props} switchable={field.kind.switchable} />;
    case "rollout":
      return <RolloutEditor {...props} />;
    case "map":
    case "labels":
      return <MapEditor {...props} />;
    case "taints":
      return <TaintsEditor {...props} />;
    case "window":
      return <WindowEditor {...props} kind={field.kind} />;
  }
}

function TextEditor({ view, value, set, invalid, aria }: EditorProps) {
  const original = contentOf(view.original, "text");
  const control = {
    ...aria,
    value: contentOf(value, "text") ?? "",
    placeholder: view.field.required ? "" : "Not set",
    onChange: (text: string) => set(text || original === "" ? { kind: "text", value: text } : null),
  };
  // A one-line input would drop the line breaks.
  return view.field.kind.type === "longText" || original?.includes("\n") ? (
    <Lines
      {...control}
      least={3}
      className={cx(styles.box, invalid && styles.invalid)}
      aria-invalid={invalid}
    />
  ) : (
    <TextInput {...control} invalid={invalid} />
  );
}

function FlagEditor({ value, set, aria }: EditorProps) {
  const on = contentOf(value, "flag") ?? false;
  return (
    <div className={styles.line}>
      <Switch {...aria} checked={on} onChange={(value) => set({ kind: "flag", value })}>
        {on ? "On" : "Off"}
      </Switch>
    </div>
  );
}

function RolloutEditor(props: EditorProps) {
  const limits = contentOf(props.value, "rollout");
  if (!limits) {
    const value = { extra: 1, unavailable: 0 };
    return (
      <div className={styles.line}>
        <Button variant="link" icon={Plus} onClick={() => props.set({ kind: "rollout", value })}>
          Set limits
        </Button>
      </div>
    );
  }
  const limit = (part: keyof typeof limits, label: string) => (
    <div className={styles.line}>
      <Count
        editor={props}
        label={label}
        value={limits[part]}
        onChange={(count) => props.set({ kind: "rollout", value: { ...limits, [part]: count } })}
      />
      <span className={styles.aside}>{label}</span>
    </div>
  );
  return (
    <>
      {limit("extra", "Extra nodes at a time")}
      {limit("unavailable", "Unavailable nodes at a time")}
    </>
  );
}
