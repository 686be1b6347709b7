import { useState } from "react";
import { cx } from "../../../lib/cx";
import { Chip } from "../../../parts";
import styles from "./editors.module.css";
import { Lines } from "./Lines";
import { contentOf, type EditorProps } from "./props";

/** A set of texts, as chips. What is being typed is in the draft already, so it cannot be lost. */
export function ListEditor({ value, set, invalid, aria }: EditorProps) {
  const [typing, setTyping] = useState<{ after: string[]; text: string } | null>(null);
  const items = contentOf(value, "list") ?? [];
  const chips = typing?.after ?? items;
  const save = (items: string[]) => set({ kind: "list", value: [...new Set(items)] });

  return (
    <div className={cx(styles.box, styles.chips, invalid && styles.invalid)}>
      {chips.map((item) => (
        <Chip
          key={item}
          onRemove={() => {
            setTyping(null);
            save(items.filter((other) => other !== item));
          }}
        >
          {item}
        </Chip>
      ))}
      <Lines
        {...aria}
        placeholder="Add"
        value={typing?.text ?? ""}
        onChange={(text) => {
          setTyping({ after: chips, text });
          save([...chips, ...text.split(/[,\n]/).flatMap((item) => item.trim() || [])]);
        }}
        onBlur={() => setTyping(null)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          setTyping(null);
        }}
      />
    </div>
  );
}
