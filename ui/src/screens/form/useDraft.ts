import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { messageOf } from "../../backend/client";
import { commands, events, type Ref } from "../../bindings";
import { go } from "../../navigation";
import { createDraft, reviewBlocker } from "./draft";

export type Editing = ReturnType<typeof useDraft>;

/** Opens a group's draft and keeps it current. The caller must be keyed by the group. */
export function useDraft(group: Ref) {
  const [draft] = useState(() => createDraft(group));
  const [staleBecause, setStaleBecause] = useState<string | null>(null);
  const state = useStore(draft.store);

  useEffect(() => {
    draft.read();
    commands.refreshForm(group).then(draft.read, (error) => setStaleBecause(messageOf(error)));
    const listening = events.changed.listen(({ payload }) => {
      if (payload.some((topic) => topic !== "runs")) draft.read();
    });
    return () => {
      draft.settle();
      listening.then((stop) => stop());
    };
  }, [draft, group]);

  async function review() {
    const taken = await draft.settle();
    if (taken && !reviewBlocker(draft.store.getState())) go({ screen: "review", group });
  }

  return { ...state, draft, staleBecause, review, blocker: reviewBlocker(state) };
}
