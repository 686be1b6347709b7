import { CircleDashed, EyeOff, Server } from "lucide-react";
import type { GroupView, Row, SeenNode } from "../../bindings";
import { syncNow } from "../../domain/AccountSync";
import { ClusterLine } from "../../domain/cluster/ClusterLine";
import { useClusterView } from "../../domain/cluster/queries";
import { NODE_STATES } from "../../domain/nodeStates";
import { wantedNodes } from "../../domain/rows";
import { groupBy } from "../../lib/groupBy";
import { Age } from "../../lib/Moment";
import { countOf } from "../../lib/numbers";
import { Banner, Button, EmptyState } from "../../parts";
import styles from "./Group.module.css";
import { NodeList } from "./NodeList";

function headlineOf(row: Row) {
  if (row.nodes === null) return row.listsNodes ? "Nodes not known yet" : "Size not reported";
  const wanted = wantedNodes(row) ?? row.nodes;
  if (row.ready === null || row.nodes + wanted === 0) return countOf(row.nodes, "node");
  return `${row.ready} of ${countOf(wanted, "node")} ready`;
}

export function NodesByZone({ view: { row, nodes } }: { view: GroupView }) {
  const zones = groupBy(nodes ?? [], ({ zone }) => zone ?? "");
  return (
    <section className={styles.section} aria-label="Nodes by zone">
      <header>
        <h3>{headlineOf(row)}</h3>
        <small>
          {row.scale?.mode === "fixed" && "Fixed size"}
          {row.scale?.mode === "auto" && `Autoscales ${row.scale.min}–${row.scale.max}`}
        </small>
      </header>
      {!row.listsNodes && <small>The cloud does not list the nodes or report their health.</small>}
      <ul className={styles.zones}>
        {[...zones]
          .sort(([a], [b]) => a.localeCompare(b))
          .map(([zone, members]) => (
            <li key={zone}>
              <div className={styles.marks}>
                {members.map(({ id, name, state }) => (
                  <i
                    key={id}
                    data-tone={row.stale ? "idle" : NODE_STATES[state].tone}
                    title={`${name ?? id}: ${NODE_STATES[state].word}`}
                  />
                ))}
              </div>
              {zone && (
                <>
                  <span>{zone}</span> <span>{members.length}</span>
                </>
              )}
            </li>
          ))}
      </ul>
    </section>
  );
}

function summaryOf(nodes: SeenNode[]) {
  const seen = nodes.flatMap(({ kubernetes }) => kubernetes ?? []);
  const ready = seen.filter((node) => node.ready).length;
  const cordoned = seen.filter((node) => node.cordoned).length;
  const headline = `${ready} of ${countOf(nodes.length, "node")} ready`;
  return cordoned > 0 ? `${headline}, ${cordoned} cordoned` : headline;
}

export function Nodes({ view }: { view: GroupView }) {
  const { row, nodesProblem } = view;
  const cluster = useClusterView(row);
  const matched = cluster?.standing.type === "matched" ? cluster.nodes : null;
  const nodes = matched ?? view.nodes?.map((node) => ({ node, kubernetes: null }));
  const readAt = matched ? cluster?.at : row.nodesAt;
  return (
    <div className={styles.nodes}>
      {!nodes && !row.listsNodes && cluster && (
        <EmptyState icon={EyeOff} title="This cloud does not list a group's nodes">
          {row.nodes !== null && `It reports a size of ${countOf(row.nodes, "node")}. `}
          Only the cluster itself can tell each node and its health.
        </EmptyState>
      )}
      {!nodes && (row.listsNodes ? !nodesProblem : !cluster) && (
        <EmptyState icon={CircleDashed} title="Nodes not known yet">
          They show as soon as the {row.listsNodes ? "cloud" : "cluster"} answers.
        </EmptyState>
      )}
      {nodes?.length === 0 && <EmptyState icon={Server} title="This group has no nodes" />}
      {nodes && nodes.length > 0 && (
        <NodeList view={view} entries={nodes} matched={matched !== null}>
          <h3>{matched ? summaryOf(matched) : headlineOf(row)}</h3>
          {readAt && (
            <small>
              Read <Age since={readAt} /> ago
            </small>
          )}
        </NodeList>
      )}
      {/* The cluster answers late, so what it says goes below and moves nothing. */}
      <div className={styles.foot}>
        {cluster && <ClusterLine row={row} view={cluster} />}
        {nodesProblem && (
          <Banner
            flush
            tone="attention"
            title="The nodes could not be read"
            action={
              <Button size="small" onClick={() => syncNow(row.account)}>
                Retry
              </Button>
            }
          >
            {nodesProblem}
          </Banner>
        )}
      </div>
    </div>
  );
}
