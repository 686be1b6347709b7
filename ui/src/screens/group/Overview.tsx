import { useState } from "react";
import { toastFailure } from "../../backend/client";
import { useRuns } from "../../backend/queries";
import { commands, type Detail, type GroupView, type Ref, type Row } from "../../bindings";
import { NextWindow } from "../../domain/NextWindow";
import { taintText } from "../../domain/rows";
import { Badge, Button, Chip, Fold } from "../../parts";
import styles from "./Group.module.css";
import { NodesByZone } from "./Nodes";
import { RunList } from "./Runs";

const RECENT_RUNS = 5;

const isShownAbove = ({ field }: Detail) => field.id === "name" || field.kind.type === "scale";

export function Overview({ view, onAllRuns }: { view: GroupView; onAllRuns: () => void }) {
  const { row, sections } = view;
  const runs = useRuns(row.ref).data ?? [];
  const rare = sections.flatMap(({ details }) => details.filter(({ field }) => field.rare));
  return (
    <>
      <NodesByZone view={view} />
      {sections.map(({ section, label, details }) => {
        const common = details.filter((detail) => !detail.field.rare && !isShownAbove(detail));
        return (
          common.length > 0 && (
            <section key={section} className={styles.section} aria-label={label}>
              <h3>{label}</h3>
              <Details row={row} details={common} />
            </section>
          )
        );
      })}
      {rare.length > 0 && (
        <Fold title="More settings" summary={rare.length}>
          <div className={styles.rare}>
            <Details row={row} details={rare} />
          </div>
        </Fold>
      )}
      {runs.length > 0 && (
        <section className={styles.section} aria-label="Recent activity">
          <header>
            <h3>Recent activity</h3>
            <Button variant="link" size="small" onClick={onAllRuns}>
              Show all
            </Button>
          </header>
          <RunList runs={runs.slice(0, RECENT_RUNS)} />
        </section>
      )}
    </>
  );
}

function Details({ row, details }: { row: Row; details: Detail[] }) {
  return (
    <dl className={styles.details}>
      {details.map((detail) => (
        <div key={detail.field.id}>
          <dt title={detail.field.help}>{detail.field.label}</dt>
          <dd>
            <DetailValue row={row} detail={detail} />
            {detail.ofCluster && <Badge title="Holds for all the cluster's groups">Cluster</Badge>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function DetailValue({ row, detail: { field, value, text } }: { row: Row; detail: Detail }) {
  const chips = (texts: string[]) =>
    texts.length > 0 ? texts.map((chip) => <Chip key={chip}>{chip}</Chip>) : text;
  if (field.sensitive) return <Secret group={row.ref} field={field.id} label={field.label} />;
  switch (value.kind) {
    case "map":
      return chips(Object.entries(value.value).map((entry) => entry.join("=")));
    case "list":
      return <span className={styles.lines}>{value.value.join("\n") || text}</span>;
    case "taints":
      return chips(value.value.map(taintText));
    case "window":
      if (!row.nextWindow || value.value.repeats === "anyTime") return text;
      return (
        <span>
          <NextWindow row={row} whole />
          <br />
          <small>{text}</small>
        </span>
      );
    default:
      return <span>{text}</span>;
  }
}

/** The value lives in this component alone, and goes with it. */
function Secret({ group, field, label }: { group: Ref; field: string; label: string }) {
  const [secret, setSecret] = useState<string | null>(null);
  const [asking, setAsking] = useState(false);
  const verb = secret === null ? "Reveal" : "Hide";

  function toggle() {
    if (secret !== null) return setSecret(null);
    setAsking(true);
    commands
      .reveal(group, field, "", false)
      .then(setSecret, toastFailure)
      .finally(() => setAsking(false));
  }

  return (
    <>
      {secret === null && <span>Hidden</span>}
      <Button
        variant="link"
        aria-label={`${verb} ${label}`}
        disabledBecause={asking ? "Asking the cloud" : null}
        onClick={toggle}
      >
        {verb}
      </Button>
      {secret !== null && <pre className={styles.code}>{secret}</pre>}
    </>
  );
}
