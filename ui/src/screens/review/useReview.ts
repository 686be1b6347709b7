// A review is read on entry and when the user asks, and at no other time: the plan that is applied
// is the one that was on screen.

import { useCallback, useEffect, useRef, useState } from "react";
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
import { inTurn } from "../form/draft";

type State = {
  review: Review | null;
  busy: "reading" | "applying" | null;
  /** Why the latest reading or applying failed. The review on screen can no longer be applied. */
  failure: Failure | null;
};

function failureOf(error: unknown): Failure {
  const code = error instanceof Object && "code" in error ? (error as Failure).code : "failed";
  return { code, message: messageOf(error) };
}

export function useReview(group: Ref, act?: Act) {
  const [state, setState] = useState<State>({ review: null, busy: "reading", failure: null });
  const readings = useRef(0);
  const applied = useRef<string>(null);

  const read = useCallback(
    async (first?: FormAction) => {
      const reading = ++readings.current;
      setState((state) => ({ ...state, busy: "reading" }));
      const outcome = await inTurn(() => first && commands.edit(group, first))
        .then(() => (act ? commands.reviewAct([group], act) : commands.review(group)))
        .then(
          (review) => ({ review, failure: null }),
          (error) => ({ failure: failureOf(error) }),
        );
      if (reading === readings.current) setState((state) => ({ ...state, ...outcome, busy: null }));
    },
    [group, act],
  );

  useEffect(() => {
    read();
  }, [read]);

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

  return { ...state, read, apply };
}
