// What a run changes and sends, folded away under its steps.

import type { Plan, StepView, Subject } from "../../bindings";
import { ChangeValues } from "../../domain/ChangeValues";
import { EffectBadge } from "../../domain/EffectBadge";
import { countOf } from "../../lib/numbers";
import { CopyText, Fold } from "../../parts";
import styles from "./Run.module.css";
import { plannedStep } from "./standing";

export function Changes({ subject, unfolded }: { subject: Subject; unfolded: boolean }) {
  const { changes, impact } = subject.assessment;
  if (changes.length === 0) return <p className={styles.outcome}>{subject.headline}</p>;
  return (
    <Fold
      className={styles.fold}
      title={countOf(changes.length, impact.fate === "stays" ? "change" : "setting")}
      summary={subject.headline}
      defaultOpen={unfolded}
    >
      <ul className={styles.changes}>
        {changes.map((change) => (
          <li key={`${change.field} ${change.key}`}>
            <span>{change.label}</span>
            <ChangeValues change={change} />
            <span>{change.effect && <EffectBadge effect={change.effect} />}</span>
          </li>
        ))}
      </ul>
    </Fold>
  );
}

/** Each step's request as it was sent, or else as it was reviewed. */
export function Requests({ steps, plan }: { steps: StepView[]; plan: Plan }) {
  const shown = steps.flatMap((step) => {
    const request = step.request ?? plannedStep(plan, step.id)?.preview;
    return request ? [{ step, line: `${request.method} ${request.path}`, body: request.body }] : [];
  });
  if (shown.length === 0) return null;
  return (
    <Fold
      className={styles.fold}
      title={shown.length > 1 ? "Exact requests" : "Exact request"}
      summary={<code>{shown[0]?.line}</code>}
    >
      {shown.map(({ step, line, body }) => {
        const text = [line, body].filter(Boolean).join("\n\n");
        return (
          <figure key={step.id} className={styles.request}>
            <figcaption>
              {step.request ? "As sent" : "As reviewed"}
              <CopyText text={text} label="request">
                {null}
              </CopyText>
              {step.operation && (
                <span>
                  Operation <CopyText text={step.operation} />
                </span>
              )}
            </figcaption>
            <pre>{text}</pre>
          </figure>
        );
      })}
    </Fold>
  );
}
