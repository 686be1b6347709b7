// A review is read on entry, when the user asks and after they change a limit, and at no other
// time: the plan that is applied is the one that was on screen.

import { useCallback, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import { messageOf } from "../../backend/client";
import {
  type Act,
  type Consent,
  commands,
  type Failure,
  type FormAction,
  type Ref,
  type Review,
} from "../../bindings";
import { go } from "../../navigation";
import { createDraft, inTurn } from "../form/draft";

/** Typing a limit asks the cloud once, and not at every key. */
const PAUSE_MS = 400;

type State = {
  review: Review | null;
  /** How many of the edits made on this screen the review includes. */
  edits: number;
  busy: "reading" | "applying" | null;
  /** Why the latest reading or applying failed. The review on screen can no longer be applied. */
  failure: Failure | null;
};

function failureOf(error: unknown): Failure {
  const code = error instanceof Object && "code" in error ? (error as Failure).code : "failed";
  return { code, message: messageOf(error) };
}

export function useReview(group: Ref, act?: Act) {
  const [state, setState] = useState<State>({
    review: null,
    edits: 0,
    busy: "reading",
    failure: null,
  });
  const [draft] = useState(() => createDraft(group));
  const drafted = useStore(draft.store);
  const readings = useRef(0);
  const applied = useRef<string>(null);

  const read = useCallback(
    async (first?: FormAction) => {
      const reading = ++readings.current;
      setState((state) => ({ ...state, busy: "reading" }));
      const { edits } = draft.store.getState();
      const outcome = await inTurn(() => first && commands.edit(group, first))
        .then(() => (act ? commands.reviewAct([group], act) : commands.review(group)))
        .then(
          (review) => {
            // The limits' controls must rest on the same reading as the plan.
            if (!act) draft.read();
            return inTurn(() => ({ review, edits, failure: null }));
          },
          (error) => ({ failure: failureOf(error) }),
        );
      if (reading === readings.current) setState((state) => ({ ...state, ...outcome, busy: null }));
    },
    [group, act, draft],
  );

  useEffect(() => {
    read();
  }, [read]);

  useEffect(() => {
    if (drafted.edits === 0) return;
    const timer = setTimeout(read, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [read, drafted.edits]);

  async function apply({ id }: Review, consent: Consent) {
    if (applied.current === id) return;
    applied.current = id;
    setState((state) => ({ ...state, busy: "applying" }));
    try {
      const run = await commands.apply(id, consent);
      go(run === null ? { screen: "fleet" } : { screen: "activity", run });
    } catch (error) {
      setState((state) => ({ ...state, busy: null, failure: failureOf(error) }));
    }
  }

  const outdated = state.edits !== drafted.edits;
  return { ...state, outdated, editing: { ...drafted, draft }, read, apply };
}
