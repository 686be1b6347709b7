// What the form and the review share.

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useGroup } from "../../backend/queries";
import type { Conflict, FormAction, Ref } from "../../bindings";
import { AccountMarks } from "../../domain/AccountMarks";
import { Conflicts } from "../../domain/Conflicts";
import { go, showGroup } from "../../navigation";
import { Button, IconButton, ScreenHeader } from "../../parts";
import styles from "./FormScreen.module.css";

export function backToFleet() {
  go({ screen: "fleet" });
}

type HeaderProps = { group: Ref; title: string; status?: ReactNode; children?: ReactNode };

export function DraftHeader({ group, title, status, children }: HeaderProps) {
  const row = useGroup(group).data?.row;
  const crumbs = row && [
    { label: row.account },
    ...(row.cluster ? [{ label: row.cluster }] : []),
    { label: row.name, onClick: () => showGroup(group) },
  ];
  return (
    <ScreenHeader
      marks={row && <AccountMarks account={row.account} provider={row.provider} />}
      crumbs={crumbs}
      title={title}
    >
      <span className={styles.status}>{status}</span>
      {children}
      <IconButton icon={X} label="Close and keep the draft" onClick={backToFleet} />
    </ScreenHeader>
  );
}

type ConflictProps = {
  conflicts: Conflict[];
  onResolve: (action: FormAction & { field: string }) => void;
};

export function DraftConflicts({ conflicts, onResolve }: ConflictProps) {
  if (conflicts.length === 0) return null;
  return (
    <section className={styles.conflicts}>
      <h2>Someone else changed what you edited</h2>
      <Conflicts
        conflicts={conflicts}
        actions={({ field, key }) => (
          <>
            <Button size="small" onClick={() => onResolve({ type: "keepMine", field, key })}>
              Keep mine
            </Button>
            <Button size="small" onClick={() => onResolve({ type: "undo", field, key })}>
              Take theirs
            </Button>
          </>
        )}
      />
    </section>
  );
}
