import { Lock } from "lucide-react";
import { useId } from "react";
import type { FormField, Row } from "../../bindings";
import { EffectBadge } from "../../domain/EffectBadge";
import { cx } from "../../lib/cx";
import { Tooltip } from "../../parts";
import { problemsOf, UNTOUCHED } from "./draft";
import { Editor } from "./editors/Editor";
import styles from "./FieldRow.module.css";
import type { Editing } from "./useDraft";

type Props = { editing: Editing; row: Row; view: FormField };

/** A field's label, its control, and what changing it would do. */
export function FieldRow(props: Props) {
  const { field, edited, effect, locked } = props.view;
  return (
    <fieldset className={styles.row} aria-label={field.label}>
      <Tooltip content={field.help}>
        <span className={cx(styles.label, edited && styles.edited)}>{field.label}</span>
      </Tooltip>
      <FieldControl {...props} />
      <span className={styles.effect}>
        {effect && (!locked || effect.kind === "needsNewGroup") && (
          <EffectBadge effect={effect} edited={edited} />
        )}
      </span>
    </fieldset>
  );
}

/** The control, with its hint and errors under it. */
export function FieldControl({ editing: { draft, locals }, row, view }: Props) {
  const notes = useId();
  const { field } = view;
  const local = locals[field.id] ?? UNTOUCHED;
  const problems = problemsOf(local);
  const errors = problems.length > 0 ? problems : view.errors;
  const hasChips = ["map", "labels", "taints"].includes(field.kind.type);
  const locked = view.locked ?? (field.sensitive ? "Sensitive, so not edited here." : null);
  const hint = [
    view.edited && !hasChips && `Was ${view.originalText}.`,
    view.implied && "Another change requires this one.",
    locked ?? view.hint,
  ].filter(Boolean);
  // Errors take the hint's place, so that the fields below stay put while this one is typed in.
  const note = errors.length > 0 ? "" : hint.join(" ") || field.help;

  return (
    <div className={cx(styles.control, locked && styles.locked)}>
      <Editor
        key={local.resets}
        {...{ draft, row, view, local }}
        value={(local.ahead ?? view).value}
        set={(value) => draft.set(field.id, value)}
        invalid={errors.length > 0}
        aria={{ "aria-label": field.label, "aria-describedby": notes }}
      />
      <div id={notes} className={styles.notes}>
        {[...new Set(errors)].map((error) => (
          <p key={error} role="alert">
            {error}
          </p>
        ))}
        {note && (
          <p>
            {locked && <Lock />}
            {note}
          </p>
        )}
      </div>
    </div>
  );
}
