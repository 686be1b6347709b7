import { Undo2 } from "lucide-react";
import { useState } from "react";
import type { Change, FormView, Impact } from "../../bindings";
import { ChangeValues } from "../../domain/ChangeValues";
import { EffectBadge } from "../../domain/EffectBadge";
import { countOf } from "../../lib/numbers";
import { Button, Dialog, IconButton } from "../../parts";
import styles from "./Changes.module.css";
import { capacityLines, countOrUnknown } from "./capacity";
import type { Editing } from "./useDraft";

type Props = { editing: Editing; form: FormView };

/** The running list of changes, what they add up to, and the way on to Review. */
export function Changes({ editing, form }: Props) {
  const { changes, impact } = form.assessment;
  return (
    <aside className={styles.panel} aria-label="Changes">
      <header>
        <h2>{changes.length > 0 ? countOf(changes.length, "change") : "No changes"}</h2>
        {form.savedAt && <DiscardAll editing={editing} form={form} />}
      </header>
      <ul className={styles.list}>
        {changes.map((change) => (
          <ChangeItem key={`${change.field} ${change.key}`} {...{ editing, form, change }} />
        ))}
        {changes.length === 0 && (
          <li className={styles.note}>
            What you change is listed here, with what it does to the nodes.
          </li>
        )}
      </ul>
      <footer>
        {changes.length > 0 && <ImpactSoFar impact={impact} />}
        <ReviewButton editing={editing} form={form} />
      </footer>
    </aside>
  );
}

export function ReviewButton({ editing: { blocker, review }, form }: Props) {
  const count = form.assessment.changes.length;
  return (
    <div className={styles.review}>
      <Button
        variant="primary"
        size="large"
        keys="Mod Enter"
        disabledBecause={blocker}
        onClick={review}
      >
        Review {count > 0 ? countOf(count, "change") : "changes"}
      </Button>
      <p className={styles.note}>{blocker ?? "Nothing is sent until you confirm."}</p>
    </div>
  );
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
      {change.effect && <EffectBadge effect={change.effect} />}
      {change.effect?.note && <p className={styles.note}>{change.effect.note}</p>}
    </li>
  );
}

function ImpactSoFar({ impact }: { impact: Impact }) {
  const { disturbed, fewestUp } = impact;
  const floor = fewestUp === 0 ? "possibly none" : `at least ${fewestUp}`;
  const lines = [
    { label: "Nodes disturbed", text: disturbed === 0 ? "none" : countOrUnknown(disturbed) },
    ...(fewestUp === null ? [] : [{ label: "Stay up", text: floor }]),
    ...capacityLines(impact),
  ];
  return (
    <dl className={styles.impact}>
      <dt>
        <strong>Impact so far</strong>
      </dt>
      {lines.map(({ label, text }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}

function DiscardAll({ editing, form }: Props) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <Button variant="quiet" size="small" onClick={() => setAsking(true)}>
        Discard all
      </Button>
      {asking && (
        <Dialog
          title="Discard this draft?"
          description={`Your edits are lost. ${form.row.name} stays as it is in the cloud.`}
          width={400}
          onClose={close}
          footer={
            <>
              <Button onClick={close}>Keep editing</Button>
              <Button variant="destructive" onClick={() => editing.draft.discard().then(close)}>
                Discard draft
              </Button>
            </>
          }
        />
      )}
    </>
  );
}
