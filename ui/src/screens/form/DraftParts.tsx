// What the form and the review share.

import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Conflict, FormAction, FormView, Row } from "../../bindings";
import { AccountMarks, ProviderMark } from "../../domain/AccountMarks";
import { Conflicts } from "../../domain/Conflicts";
import { go, useNavigation } from "../../navigation";
import { Banner, Button, crumbsOf, IconButton, ScreenHeader } from "../../parts";
import styles from "./FormScreen.module.css";

/** Returns to the list that led here. The fleet keeps the group that was open beside it. */
export function closeForm(form?: FormView | null) {
  if (form?.preset) go({ screen: "presets", open: form.row.ref });
  else go({ screen: useNavigation.getState().home });
}

type HeaderProps = {
  /** None until it has been read. */
  place?: Pick<Row, "account" | "provider" | "cluster">;
  /** The last crumb. */
  subject?: { label: string; onClick?: () => void };
  title: string;
  status?: ReactNode;
  close: { label: string; onClick: () => void };
  children?: ReactNode;
};

export function DraftHeader({ place, subject, title, status, close, children }: HeaderProps) {
  const path = crumbsOf(place?.account, place?.cluster);
  const marks = place?.account ? <AccountMarks {...place} /> : place && <ProviderMark {...place} />;
  return (
    <ScreenHeader marks={marks} crumbs={subject ? [...path, subject] : path} title={title}>
      <span className={styles.status}>{status}</span>
      {children}
      <IconButton icon={X} {...close} />
    </ScreenHeader>
  );
}

/** What a copy could not take from its source, or what a revert cannot restore. */
export function DraftNotes({ form: { notes, creates } }: { form: FormView }) {
  if (notes.length === 0) return null;
  const title = creates ? "Not everything carried over" : "Cannot come back";
  return (
    <Banner flush tone="attention" title={title}>
      <ul className={styles.carried}>
        {[...new Set(notes)].map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </Banner>
  );
}

type ConflictProps = {
  conflicts: Conflict[];
  /** Only the conflicts of a saved draft can be settled. */
  onResolve?: (action: FormAction & { field: string }) => void;
};

export function DraftConflicts({ conflicts, onResolve }: ConflictProps) {
  if (conflicts.length === 0) return null;
  return (
    <section className={styles.conflicts}>
      <h2>Someone else changed what you edited</h2>
      <Conflicts
        conflicts={conflicts}
        actions={
          onResolve &&
          (({ field, key }) => (
            <>
              <Button size="small" onClick={() => onResolve({ type: "keepMine", field, key })}>
                Keep mine
              </Button>
              <Button size="small" onClick={() => onResolve({ type: "undo", field, key })}>
                Take theirs
              </Button>
            </>
          ))
        }
      />
    </section>
  );
}

export function ReadOnly({ form: { row }, flush }: { form: FormView; flush?: boolean }) {
  const { account } = row;
  return (
    <Banner
      flush={flush}
      tone="attention"
      action={
        <Button size="small" onClick={() => go({ screen: "accounts", account })}>
          Open account
        </Button>
      }
    >
      {account} is read-only. You can draft and review changes, but not apply them.
    </Banner>
  );
}
