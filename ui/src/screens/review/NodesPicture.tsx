import type { EffectKind, Impact } from "../../bindings";
import { formatCount } from "../../lib/numbers";
import { capacityLines } from "../form/capacity";
import { type Fate, NodeStrip, type Runs, Swatch } from "../form/NodeStrip";
import styles from "./Review.module.css";

const DISTURBANCES: Partial<Record<EffectKind, string>> = {
  evictsPods: "with pods evicted",
  restarts: "restarted",
  restartsOrRecreates: "restarted or replaced",
};

/** The group's totals before and after, and what becomes of each node. */
export function NodesPicture({ impact }: { impact: Impact }) {
  return (
    <section className={styles.part} aria-label="Nodes">
      <h2>{impact.fate === "created" ? "Capacity" : "What happens to the nodes"}</h2>
      <dl className={styles.totals}>
        {capacityLines(impact).map(({ label, text }) => (
          <div key={label}>
            <dt className={styles.small}>{label}</dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
      {impact.fate !== "created" && <Strips impact={impact} />}
    </section>
  );
}

function Strips({ impact }: { impact: Impact }) {
  const { added, removed, disturbed, fewestUp } = impact;
  const before = impact.before.nodes;
  if (before === null || added === null || removed === null || disturbed === null) {
    return <p className={styles.absent}>The number of nodes is unknown, so they are not drawn.</p>;
  }
  const scale = Math.max(before + added, 8);
  const kept = before - removed - disturbed;
  const down = fewestUp === null ? 0 : before - removed - fewestUp;
  const legend: [Fate, number, string][] = [
    ["kept", kept, "untouched"],
    ["disturbed", disturbed, DISTURBANCES[impact.worst] ?? "recreated"],
    ["down", down, "may be down at once"],
    ["added", added, "added"],
    ["removed", removed, "removed"],
  ];
  const strip = (title: string, nodes: string, runs: Runs, floor?: number) => (
    <div className={styles.strip}>
      <span>{title}</span>
      <span className={styles.track}>
        <NodeStrip label={`${title}: ${nodes}`} runs={runs} scale={scale} />
        {floor !== undefined && (
          <span className={styles.floor} style={{ left: `${(100 * floor) / scale}%` }} />
        )}
      </span>
      <span>{nodes}</span>
    </div>
  );
  const floorWords = `at least ${fewestUp} ${fewestUp === 1 ? "stays" : "stay"} up`;

  return (
    <figure className={styles.picture}>
      {strip("Now", formatCount(before), { kept: before - removed, removed })}
      {fewestUp !== null &&
        strip("At worst", fewestUp ? floorWords : "none stay up", { up: fewestUp, down }, fewestUp)}
      {impact.fate === "stays" &&
        strip("After", formatCount(before - removed + added), { kept, disturbed, added })}
      <figcaption className={styles.small}>
        {legend
          .filter(([, count]) => count > 0)
          .map(([fate, count, words]) => (
            <span key={fate}>
              <Swatch fate={fate} /> {formatCount(count)} {words}
            </span>
          ))}
      </figcaption>
    </figure>
  );
}
