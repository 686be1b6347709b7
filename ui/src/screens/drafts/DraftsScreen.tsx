import { CloudOff, PencilLine, Trash2 } from "lucide-react";
import { useState } from "react";
import { commands, type DraftStanding, type SavedDraft } from "../../bindings";
import { ConfirmDialog } from "../../domain/ConfirmDialog";
import { NOUNS } from "../../domain/rows";
import { Age } from "../../lib/Moment";
import { countOf } from "../../lib/numbers";
import { go, review } from "../../navigation";
import { Button, EmptyState, IconButton, type Look, ScreenHeader, Status } from "../../parts";
import lists from "../lists/Lists.module.css";
import { ChangeList, Scroller, Subject } from "../lists/parts";
import { Unread, Unsynced } from "../lists/States";
import styles from "./Drafts.module.css";
import { useDrafts } from "./useDrafts";

const CHANGES_SHOWN = 4;
const STANDINGS: Record<DraftStanding, Look> = {
  ready: { word: "Ready for review", tone: "ready" },
  waiting: { word: "Waiting for the cloud", tone: "idle", icon: CloudOff },
  conflict: { word: "In conflict", tone: "attention" },
  invalid: { word: "Needs corrections", tone: "attention" },
  made: { word: "Already made", tone: "idle" },
  gone: { word: "Gone", tone: "failed" },
};

const reviewAll = (drafts: SavedDraft[]) =>
  review({ type: "drafts", resources: drafts.map(({ ref }) => ref) });

export function DraftsScreen() {
  const { data: drafts, error, refetch } = useDrafts();
  const [discarding, setDiscarding] = useState<SavedDraft | null>(null);
  const edits = drafts?.filter(({ standing, creates }) => standing === "ready" && !creates) ?? [];
  return (
    <>
      <ScreenHeader title="Drafts">
        {edits.length > 1 && (
          <Button variant="primary" onClick={() => reviewAll(edits)}>
            Review {edits.length} edits together
          </Button>
        )}
      </ScreenHeader>
      <Scroller className={styles.drafts}>
        <Unread what="The drafts" query={{ data: drafts, error, refetch }} />
        {drafts?.length === 0 && (
          <EmptyState
            icon={PencilLine}
            title="No drafts"
            action={<Button onClick={() => go({ screen: "fleet" })}>Open the fleet</Button>}
          >
            Edits save themselves, with or without a network, and wait here until you review them.
          </EmptyState>
        )}
        <ul aria-label="Drafts">
          {drafts?.map((draft) => (
            <Line key={draft.ref} draft={draft} onDiscard={() => setDiscarding(draft)} />
          ))}
        </ul>
        {drafts?.[0] && (
          <p className={styles.footer}>
            Nothing is sent until you review it. A review plans again, from the cloud as it is then.
          </p>
        )}
      </Scroller>
      <Unsynced />
      {discarding && <Discard draft={discarding} onClose={() => setDiscarding(null)} />}
    </>
  );
}

function Line({ draft, onDiscard }: { draft: SavedDraft; onDiscard: () => void }) {
  const { ref, kind, name, creates, replaces, changes, savedAt, standing, note, editable } = draft;
  const { word, ...look } = STANDINGS[standing];
  const shown = creates ? [] : changes.slice(0, CHANGES_SHOWN);
  const rest = changes.length - shown.length;
  return (
    <li className={lists.row}>
      <Subject of={draft} />
      <div>
        {creates ? (
          <p>{replaces ? `Replaces ${replaces}, which is then deleted` : `A new ${NOUNS[kind]}`}</p>
        ) : (
          <ChangeList changes={shown} />
        )}
        <small>
          {rest > 0 && `${countOf(rest, creates ? "setting" : "more change")} · `}
          Saved <Age since={savedAt} /> ago
        </small>
      </div>
      <div className={styles.standing}>
        <Status {...look}>{word}</Status>
        <p>{note}</p>
      </div>
      <div className={lists.actions}>
        <Button
          size="small"
          disabledBecause={editable ? null : note}
          onClick={() => go({ screen: "form", group: ref })}
        >
          Edit
        </Button>
        <Button
          size="small"
          disabledBecause={editable ? null : note}
          onClick={() => reviewAll([draft])}
        >
          Review
        </Button>
        <IconButton
          icon={Trash2}
          size="small"
          label={`Discard the draft of ${name}`}
          onClick={onDiscard}
        />
      </div>
    </li>
  );
}

function Discard({ draft, onClose }: { draft: SavedDraft; onClose: () => void }) {
  return (
    <ConfirmDialog
      title={`Discard the draft of ${draft.name}?`}
      description={`That drops ${countOf(draft.changes.length, "change")}. Nothing in the cloud is touched.`}
      confirm="Discard"
      onConfirm={() => commands.discardDraft(draft.ref).then(onClose)}
      onClose={onClose}
    />
  );
}
