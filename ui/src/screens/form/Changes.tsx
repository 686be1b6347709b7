import { Undo2 } from "lucide-react";
import type { Change, FormView, Impact } from "../../bindings";
import { ChangeValues } from "../../domain/ChangeValues";
import { EffectBadge } from "../../domain/EffectBadge";
import { countOf } from "../../lib/numbers";
import { IconButton } from "../../parts";
import styles from "./Changes.module.css";
import { atLeast, capacityLines, isRolled, wavesOf } from "./capacity";
import { ReplaceButton } from "./Replace";
import { byField, MOST_APART } from "./Settings";
import { Discard, ReviewButton, Totals } from "./SideParts";
import type { Editing } from "./useDraft";

type Props = { editing: Editing; form: FormView };

/** The running list of changes, what they add up to, and the way on to Review. */
export function Changes({ editing, form }: Props) {
  const { changes, impact } = form.assessment;
  const hasNodes = impact.kind === "group";
  return (
    <aside className={styles.panel} aria-label="Changes">
      <header>
        <h2>{changes.length > 0 ? countOf(changes.length, "change") : "No changes"}</h2>
        {form.savedAt && <Discard editing={editing} form={form} />}
      </header>
      <ul className={styles.list}>
        {byField(changes)
          .flatMap(condensed)
          .map((change) => (
            <ChangeItem key={`${change.field} ${change.key}`} {...{ editing, form, change }} />
          ))}
        {changes.length === 0 && (
          <li className={styles.note}>
            What you change is listed here{hasNodes && ", with what it does to the nodes"}.
          </li>
        )}
      </ul>
      <footer>
        {changes.length > 0 && hasNodes && <ImpactSoFar impact={impact} />}
        {hasNodes && changes.some(({ effect }) => effect?.kind === "needsNewGroup") && (
          <ReplaceButton draft={editing.draft} group={form.row.ref} />
        )}
        <ReviewButton editing={editing} form={form} />
      </footer>
    </aside>
  );
}

/** Many entries of one field as a single change that counts them. */
function condensed(entries: [Change, ...Change[]]): Change[] {
  if (entries.length <= MOST_APART) return entries;
  const added = entries.filter(({ before }) => before === null).length;
  const removed = entries.filter(({ after }) => after === null).length;
  const counts = Object.entries({ added, removed, changed: entries.length - added - removed });
  const after = counts.flatMap(([verb, count]) => (count > 0 ? `${count} ${verb}` : [])).join(", ");
  const worst = entries.find(({ effect }) => effect?.kind !== "live") ?? entries[0];
  return [{ ...worst, key: null, before: null, after }];
}

function ChangeItem({ editing, form, change }: Props & { change: Change }) {
  const section = form.sections.find((it) => it.section === change.section);
  const implied = section?.fields.find((it) => it.field.id === change.field)?.implied;
  return (
    <li>
      <div className={styles.title}>
        <strong>{change.label}</strong>
        <span className={styles.note}>{section?.label !== change.label && section?.label}</span>
        <IconButton
          size="small"
          icon={Undo2}
          label={`Undo ${change.label} ${change.key ?? ""}`.trim()}
          disabledBecause={implied ? "Another change requires this one." : null}
          onClick={() => editing.draft.undo(change.field, change.key)}
        />
      </div>
      <ChangeValues change={change} />
      {change.effect && form.row.kind === "group" && <EffectBadge effect={change.effect} />}
      {change.effect?.note && <p className={styles.note}>{change.effect.note}</p>}
    </li>
  );
}

function ImpactSoFar({ impact }: { impact: Impact }) {
  const { disturbed, fewestUp, forecast } = impact;
  const waves =
    forecast && isRolled(impact) && (forecast.worst ? "maybe at once" : `in ${wavesOf(forecast)}`);
  const count = disturbed === null ? "unknown" : countOf(disturbed, "node");
  const lines = [
    { label: "Disturbed", text: disturbed === 0 ? "none" : count },
    ...(waves && disturbed !== 0 ? [{ label: "Rolled out", text: waves }] : []),
    ...(fewestUp === null ? [] : [{ label: "Stay up", text: atLeast(fewestUp) }]),
    ...capacityLines(impact).filter(({ changes }) => changes),
  ];
  return <Totals title="Impact so far" lines={lines} impact={impact} />;
}
