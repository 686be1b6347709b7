import { Check, CircleX, CloudOff } from "lucide-react";
import type { FormView, Ref, Section } from "../../bindings";
import { Time } from "../../lib/Moment";
import { useKeys } from "../../lib/useKeys";
import { go } from "../../navigation";
import { Banner, Button, EmptyState, Tooltip } from "../../parts";
import { Changes } from "./Changes";
import { backToFleet, DraftConflicts, DraftHeader } from "./DraftParts";
import styles from "./FormScreen.module.css";
import { FormSections } from "./FormSections";
import { type Editing, useDraft } from "./useDraft";

type Props = { group: Ref; section?: Section };

export function FormScreen(props: Props) {
  return <Form key={props.group} {...props} />;
}

function Form({ group, section }: Props) {
  const editing = useDraft(group);
  const { form, failure, draft } = editing;
  useKeys({ "Mod+Enter": editing.review, Escape: backToFleet }, { whileTyping: true });

  return (
    <div className={styles.screen}>
      <DraftHeader group={group} title="Edit" status={<Freshness {...editing} />} />
      {form && failure && (
        <Banner flush tone="failed">
          {failure}
        </Banner>
      )}
      {form?.readOnly && <ReadOnly form={form} flush />}
      {form && (
        <div className={styles.body}>
          <div className={styles.main}>
            <DraftConflicts conflicts={form.conflicts} onResolve={draft.resolve} />
            <FormSections editing={editing} form={form} start={section} />
          </div>
          <Changes editing={editing} form={form} />
        </div>
      )}
      {!form && failure && (
        <EmptyState
          icon={CircleX}
          title="This group cannot be edited"
          action={<Button onClick={backToFleet}>Back to the fleet</Button>}
        >
          {failure}
        </EmptyState>
      )}
    </div>
  );
}

function Freshness({ form, staleBecause }: Editing) {
  return (
    <>
      {form && staleBecause && (
        <Tooltip content={staleBecause}>
          <span>
            <CloudOff /> Not refreshed: as read at <Time at={form.row.syncedAt} format="clock" />
          </span>
        </Tooltip>
      )}
      {form?.savedAt && (
        <span>
          <Check /> Draft saved <Time at={form.savedAt} format="clock" />
        </span>
      )}
    </>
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
