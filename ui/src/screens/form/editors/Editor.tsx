import { Switch, TextInput } from "../../../parts";
import { ChoiceEditor } from "./ChoiceEditor";
import styles from "./editors.module.css";
import { Lines } from "./Lines";
import { MapEditor } from "./MapEditor";
import { Count, NumberEditor } from "./NumberEditor";
import { contentOf, type EditorProps } from "./props";
import { ScaleEditor } from "./ScaleEditor";
import { TaintsEditor } from "./TaintsEditor";

/** The control for a field, chosen by its kind alone. */
export function Editor(props: EditorProps) {
  const { field, locked, text } = props.view;
  const asText = <p className={styles.shown}>{text}</p>;
  if (locked || field.sensitive) return asText;
  switch (field.kind.type) {
    case "text":
      return <TextEditor {...props} />;
    case "flag":
      return <FlagEditor {...props} />;
    case "list":
      return <ListEditor {...props} />;
    case "number":
      return <NumberEditor {...props} unit={field.kind.unit} />;
    case "choice":
      return <ChoiceEditor {...props} />;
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
      return asText;
  }
}

function TextEditor({ view, value, set, invalid, aria }: EditorProps) {
  const original = contentOf(view.original, "text");
  const control = {
    ...aria,
    value: contentOf(value, "text") ?? "",
    placeholder: "Not set",
    onChange: (text: string) => set(text || original === "" ? { kind: "text", value: text } : null),
  };
  // A one-line input would drop the line breaks.
  return original?.includes("\n") ? (
    <Lines {...control} className={styles.box} aria-invalid={invalid} />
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

function ListEditor({ draft, view: { field }, local, value, invalid, aria }: EditorProps) {
  return (
    <TextInput
      {...aria}
      mono
      invalid={invalid}
      placeholder="Separate items with commas"
      value={local.typed ?? contentOf(value, "list")?.join(", ") ?? ""}
      onChange={(text) => draft.type(field.id, text)}
      onBlur={() => draft.enter(field.id)}
      onKeyDown={(event) => event.key === "Enter" && draft.enter(field.id)}
    />
  );
}

function RolloutEditor(props: EditorProps) {
  const limits = contentOf(props.value, "rollout") ?? { extra: 0, unavailable: 0 };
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
