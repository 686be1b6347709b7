import { Plug } from "lucide-react";
import { useState } from "react";
import type { Ref, Subject } from "../../bindings";
import { AccessDialog } from "../../domain/cluster/AccessDialog";
import { Button } from "../../parts";
import styles from "./Checks.module.css";

const MOST_CLUSTERS = 6;

type Props = { subjects: Subject[]; onDone: () => void };

/** Among the checks: the way to those that only access to a cluster can settle. */
export function AccessOffer({ subjects, onDone }: Props) {
  const [asking, setAsking] = useState<{ cluster: Ref; group?: Ref } | null>(null);
  const clusters = [
    ...new Map(subjects.flatMap((it) => (it.needsAccess ? [[it.needsAccess, it]] : []))),
  ];
  if (clusters.length === 0) return null;

  function close() {
    setAsking(null);
    onDone();
  }
  return (
    <li>
      <Plug />
      <h3>Cluster access</h3>
      <p>
        With it, Nodeyard rehearses the drain and names the workloads at risk.
        {clusters.length > MOST_CLUSTERS && ` ${clusters.length} clusters lack it.`}
      </p>
      <div className={styles.remedy}>
        {clusters.slice(0, MOST_CLUSTERS).map(([cluster, { ref, name, ...subject }]) => (
          <Button
            key={cluster}
            size="small"
            onClick={() => setAsking({ cluster, group: ref === cluster ? undefined : ref })}
          >
            Set up {subject.cluster ?? name}…
          </Button>
        ))}
      </div>
      {asking && <AccessDialog {...asking} onClose={close} />}
    </li>
  );
}
