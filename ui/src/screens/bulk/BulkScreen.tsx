import { CircleX, Layers } from "lucide-react";
import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { commands, type Ref, type SharedSection } from "../../bindings";
import { ProviderMark } from "../../domain/AccountMarks";
import { countOf } from "../../lib/numbers";
import { useKeys } from "../../lib/useKeys";
import { review } from "../../navigation";
import { Button, EmptyState, Fold } from "../../parts";
import { closeForm, DraftHeader } from "../form/DraftParts";
import {
  type Drafting,
  type DraftState,
  inTurn,
  isAhead,
  isLoose,
  localIn,
  looseBlocker,
} from "../form/draft";
import frame from "../form/FormScreen.module.css";
import styles from "./Bulk.module.css";
import { SharedChanges } from "./SharedChanges";
import { SharedRow } from "./SharedRow";
import { createTogether, type Together, wishesOf } from "./together";

/** What is most often changed in bulk comes first, and is open. */
const USUAL = ["labels", "scale", "rollout", "maintenance"];
/** With more scopes than this, the pickers make do with the options that are cached. */
const MOST_REFRESHED = 8;

function blockerOf(state: DraftState<Together>) {
  const idle = !state.form?.edits.size && !isAhead(state);
  return looseBlocker(state)?.why ?? (idle ? "Nothing has been changed yet." : null);
}

/** One form for a selection of groups, of any clouds. */
export function BulkScreen({ resources }: { resources: Ref[] }) {
  const [draft] = useState(() => createTogether(resources));
  const state = useStore(draft.store);
  const { form, failure } = state;

  useEffect(() => {
    draft.read();
    inTurn(() => {
      const samples = draft.store.getState().form?.shared.samples ?? [];
      if (samples.length > MOST_REFRESHED) return;
      Promise.allSettled(samples.map(({ ref }) => commands.refreshForm(ref))).then(draft.read);
    });
    // Escape leaves without a blur, which is what enters typed labels and taints.
    return () => void draft.settle();
  }, [draft]);

  async function onReview() {
    if (blockerOf(draft.store.getState()) || !(await draft.settle())) return;
    const settled = draft.store.getState();
    if (!settled.form || blockerOf(settled)) return;
    review({ type: "edit", resources, wishes: wishesOf(settled.form) });
  }

  const close = () => closeForm();
  useKeys({ "Mod+Enter": onReview, Escape: close }, { whileTyping: true });

  const rank = ({ section }: SharedSection) => [...USUAL, section].indexOf(section);
  const sections = [...(form?.shared.sections ?? [])].sort((a, b) => rank(a) - rank(b));
  const providers = new Set(form?.shared.samples.map(({ provider }) => provider));
  return (
    <div className={frame.screen}>
      <DraftHeader
        subject={{ label: countOf(form?.shared.groups ?? resources.length, "group") }}
        title="Edit together"
        status={
          <span className={styles.clouds}>
            {[...providers].map((provider) => (
              <ProviderMark key={provider} provider={provider} />
            ))}
          </span>
        }
        close={{ label: "Close", onClick: close }}
      />
      {form ? (
        <div className={frame.body}>
          <div className={frame.fields}>
            {sections.map((it) => (
              <Part key={it.section} editing={{ ...state, draft }} form={form} part={it} />
            ))}
            <p className={styles.rest}>
              Other settings are not shared by all these groups, or need a new group. Select groups
              of one cloud to see more.
            </p>
          </div>
          <SharedChanges {...{ draft, form, onReview }} blocker={blockerOf(state)} />
        </div>
      ) : (
        <EmptyState
          icon={failure ? CircleX : Layers}
          title={failure ? "These cannot be edited" : "Finding what they share…"}
          action={<Button onClick={close}>Back</Button>}
        >
          {failure}
        </EmptyState>
      )}
    </div>
  );
}

type PartProps = { editing: Drafting<Together>; form: Together; part: SharedSection };

function Part({ editing, form, part: { section, label, fields } }: PartProps) {
  const edited = fields.some(({ view }) => form.edits.has(view.field.id));
  const [open, setOpen] = useState(edited || USUAL.includes(section));
  return (
    <section aria-label={label}>
      <Fold
        title={label}
        summary={fields.map(({ view }) => view.field.label).join(" · ")}
        // Folding would take a control's text with it.
        open={open || fields.some(({ view }) => isLoose(localIn(editing, view)))}
        onOpenChange={setOpen}
      >
        <div className={frame.rows}>
          {fields.map((field) => (
            <SharedRow key={field.view.field.id} editing={editing} form={form} field={field} />
          ))}
        </div>
      </Fold>
    </section>
  );
}
