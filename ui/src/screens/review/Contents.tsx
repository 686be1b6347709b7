import type { ReactNode } from "react";
import type { Act, Subject } from "../../bindings";
import { EffectBadge } from "../../domain/EffectBadge";
import { NOUNS } from "../../domain/rows";
import { Chips, Facts, Settings } from "../form/Settings";
import { Diff } from "./Diff";
import { Nodes, type NodesProps } from "./Nodes";
import { MonthlyCost } from "./Outlay";
import styles from "./Review.module.css";

type Props = { subject: Subject; act?: Act } & Omit<NodesProps, "impact">;

/** What the plan does to its subject, in the form that suits the act. */
export function Contents({ subject, act, ...rest }: Props) {
  const { changes, impact } = subject.assessment;
  const { fate, kind, after } = impact;
  const nodes = kind === "group" && (fate !== "created" || Boolean(after.nodes));
  const picture = nodes && <Nodes impact={impact} {...rest} />;
  const aside = nodes ? <MonthlyCost impact={impact} /> : rest.duration;

  if (fate === "created") {
    return (
      <>
        {picture}
        <section className={styles.part} aria-label="Settings">
          <header className={styles.heading}>
            <h2>Settings</h2>
            {aside}
          </header>
          <Settings changes={changes} />
        </section>
      </>
    );
  }
  return (
    <>
      {fate === "deleted" && <Deleted subject={subject} aside={aside} />}
      {act?.type === "action" && <Acted subject={subject} aside={aside} />}
      {!act && <Diff changes={changes} effects={kind === "group"} aside={aside} />}
      {picture}
    </>
  );
}

type PartProps = { subject: Subject; aside: ReactNode };

function Deleted({ subject: { name, id, cluster, account, assessment }, aside }: PartProps) {
  const facts = Object.entries({ Name: name, Id: id, Cluster: cluster, Account: account });
  return (
    <section className={styles.part}>
      <header className={styles.heading}>
        <h2>The {NOUNS[assessment.impact.kind]} to delete</h2>
        {aside}
      </header>
      <Facts
        facts={facts
          .filter(([, text]) => text)
          .map(([label, content]) => ({ id: label, label, content }))}
      />
    </section>
  );
}

function Acted({ subject: { assessment }, aside }: PartProps) {
  const [first] = assessment.changes;
  if (!first) return null;
  const nodes = assessment.changes.flatMap(({ before, after }) => before ?? after ?? []);
  return (
    <section className={styles.part}>
      <header className={styles.heading}>
        <h2>{first.label}</h2>
        {first.effect && <EffectBadge effect={first.effect} />}
        {aside}
      </header>
      <Chips texts={nodes} />
    </section>
  );
}
