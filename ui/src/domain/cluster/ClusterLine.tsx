import { useState } from "react";
import { toastFailure } from "../../backend/client";
import { type ClusterView, commands, type Row } from "../../bindings";
import { Banner, Button } from "../../parts";
import styles from "./Access.module.css";
import { AccessDialog } from "./AccessDialog";
import { refreshClusters } from "./queries";
import { SelectorDialog } from "./SelectorDialog";

/** Says how the group's nodes are seen in their cluster, or what it would take to see them. */
export function ClusterLine({ row, view }: { row: Row; view: ClusterView }) {
  const [dialog, setDialog] = useState<"access" | "selector" | null>(null);
  const onClose = () => setDialog(null);
  const { standing } = view;
  const opening = (which: typeof dialog, label: string) => (
    <Button size="small" onClick={() => setDialog(which)}>
      {label}
    </Button>
  );
  const forget = () =>
    commands.forgetSelector(row.ref).then(refreshClusters, toastFailure).then(onClose);
  return (
    <>
      {standing.type === "off" && (
        <Banner flush action={opening("access", "Set up access…")}>
          Readiness, cordons and pods are not checked without access to {view.cluster}.
        </Banner>
      )}
      {standing.type === "unreachable" && (
        <Banner
          flush
          tone="attention"
          title={`${view.cluster} could not be read`}
          action={opening("access", "Access…")}
        >
          {standing.why}
        </Banner>
      )}
      {standing.type === "uncertain" && (
        <Banner
          flush
          tone="attention"
          title="The match is uncertain"
          action={opening("access", "Confirm nodes…")}
        >
          {standing.why}
        </Banner>
      )}
      {standing.type === "matched" && (
        <div className={styles.basis}>
          <small>
            Matched in {view.cluster} by {standing.basis}
          </small>
          {view.selector !== null && opening("selector", "Selector…")}
          {opening("access", "Access…")}
        </div>
      )}
      {dialog === "access" && row.clusterRef && (
        <AccessDialog cluster={row.clusterRef} group={row.ref} onClose={onClose} />
      )}
      {dialog === "selector" && (
        <SelectorDialog
          group={row.ref}
          view={view}
          aside={<Button onClick={forget}>Forget it</Button>}
          onClose={onClose}
        />
      )}
    </>
  );
}
