import type { Act, Subject } from "../../bindings";
import { EffectBadge } from "../../domain/EffectBadge";
import { NOUNS } from "../../domain/rows";
import { Chips, Facts, Settings } from "../form/Settings";
import { Diff } from "./Diff";
import { NodesPicture } from "./NodesPicture";
import styles from "./Review.module.css";

/** What the plan does to its subject, in the form that suits the act. */
export function Contents({ subject, act }: { subject: Subject; act?: Act }) {
  const { changes, impact } = subject.assessment;
  const { fate, kind, after } = impact;
  const nodes = kind === "group" && (fate !== "created" || Boolean(after.nodes));
  const picture = nodes && <NodesPicture impact={impact} />;

  if (fate === "created") {
    return (
      <>
        {picture}
        <section className={styles.part} aria-label="Settings">
          <h2>Settings</h2>
          <Settings changes={changes} />
        </section>
      </>
    );
  }
  return (
    <>
      {fate === "deleted" && <Deleted subject={subject} />}
      {act?.type === "action" && <Acted subject={subject} />}
      {!act && <Diff changes={changes} effects={kind === "group"} />}
      {picture}
    </>
  );
}

function Deleted({ subject: { name, id, cluster, account, assessment } }: { subject: Subject }) {
  const facts = Object.entries({ Name: name, Id: id, Cluster: cluster, Account: account });
  return (
    <section className={styles.part}>
      <h2>The {NOUNS[assessment.impact.kind]} to delete</h2>
      <Facts
        facts={facts
          .filter(([, text]) => text)
          .map(([label, content]) => ({ id: label, label, content }))}
      />
    </section>
  );
}

function Acted({ subject: { assessment } }: { subject: Subject }) {
  const [first] = assessment.changes;
  if (!first) return null;
  const nodes = assessment.changes.flatMap(({ before, after }) => before ?? after ?? []);
  return (
    <section className={styles.part}>
      <div className={styles.acted}>
        <h2>{first.label}</h2>
        {first.effect && <EffectBadge effect={first.effect} />}
      </div>
      <Chips texts={nodes} />
    </section>
  );
}
