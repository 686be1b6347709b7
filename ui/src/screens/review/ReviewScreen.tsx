import { Check, CircleCheck, CircleX, CloudDownload, CloudOff, RefreshCw } from "lucide-react";
import { useGroup } from "../../backend/queries";
import type { Failure, Ref, Subject } from "../../bindings";
import { Time } from "../../lib/Moment";
import { useKeys } from "../../lib/useKeys";
import { go, prompt } from "../../navigation";
import { Banner, Button, EmptyState, IconButton } from "../../parts";
import { DraftConflicts, DraftHeader } from "../form/DraftParts";
import frame from "../form/FormScreen.module.css";
import { ApplyBar } from "./ApplyBar";
import { Checks } from "./Checks";
import { Diff } from "./Diff";
import { NodesPicture } from "./NodesPicture";
import styles from "./Review.module.css";
import { Steps } from "./Steps";
import { useReview } from "./useReview";

/** Refusals that mean the cloud was not read, so the plan comes from the cache. */
const UNREAD: Partial<Record<Failure["code"], string>> = {
  offline: "The cloud cannot be reached",
  signedOut: "The account is signed out",
  denied: "The account may not read this group",
  notFound: "The group was not found",
  failed: "The cloud could not be read",
};

export function ReviewScreen({ group }: { group: Ref }) {
  return <Review key={group} group={group} />;
}

function Review({ group }: { group: Ref }) {
  const { review, busy, failure, read, apply } = useReview(group);
  const account = useGroup(group).data?.row.account;
  const back = () => go({ screen: "form", group });
  useKeys({ Escape: back }, { whileTyping: true });

  const subject = review?.plan.subjects[0];
  const unread = review?.refusal && UNREAD[review.refusal.code];
  const waiting = busy && (busy === "reading" ? "Reading from the cloud…" : "Starting…");
  const backButton = <Button onClick={back}>Back to edit</Button>;
  const remedy = (
    <span className={styles.actions}>
      {account && (failure ?? review?.refusal)?.code === "signedOut" && (
        <Button size="small" onClick={() => prompt({ type: "signIn", account })}>
          Sign in
        </Button>
      )}
      <Button size="small" disabledBecause={waiting} onClick={() => read()}>
        Review again
      </Button>
    </span>
  );

  function body() {
    if (!review || !subject) {
      return failure && !busy ? (
        <EmptyState icon={CircleX} title="The draft could not be reviewed" action={remedy}>
          {failure.message}
        </EmptyState>
      ) : (
        <EmptyState icon={CloudDownload} title="Reading from the cloud…" action={backButton}>
          The plan is made from the group as it is right now. Nothing is being sent.
        </EmptyState>
      );
    }
    const { plan, refusal } = review;
    const { changes, impact } = subject.assessment;
    if (changes.length === 0 && subject.conflicts.length === 0) {
      return (
        <EmptyState icon={CircleCheck} title={plan.title} action={backButton}>
          {plan.headline}
        </EmptyState>
      );
    }
    return (
      <>
        <Headline sentence={plan.headline} subject={subject} />
        <div className={frame.body}>
          <div className={styles.plan}>
            <DraftConflicts conflicts={subject.conflicts} onResolve={read} />
            <Diff changes={changes} />
            <NodesPicture impact={impact} />
            <Steps plan={plan} />
          </div>
          <Checks checks={subject.checks} />
        </div>
        <ApplyBar
          review={review}
          blocker={waiting ?? (failure ?? refusal)?.message ?? null}
          onBack={back}
          onApply={(typed, reason) => apply(review, typed, reason)}
        />
      </>
    );
  }

  const status = subject && (
    <span>
      {unread ? <CloudOff /> : <Check />} {unread ? "Last read" : "Read from the cloud"} at{" "}
      <Time at={subject.readAt} format="clock" />
    </span>
  );

  return (
    <div className={frame.screen}>
      <DraftHeader group={group} title="Review" status={(subject && waiting) ?? status}>
        <IconButton
          icon={RefreshCw}
          label="Read again"
          disabledBecause={waiting}
          onClick={() => read()}
        />
      </DraftHeader>
      {review && failure ? (
        <Banner flush tone="failed" action={remedy}>
          {failure.message}
        </Banner>
      ) : (
        unread && (
          <Banner flush tone="attention" title={unread} action={remedy}>
            This plan comes from the last reading, so it cannot be applied. Your draft is kept.
          </Banner>
        )
      )}
      {body()}
    </div>
  );
}

function Headline({ sentence, subject }: { sentence: string; subject: Subject }) {
  const notes = new Set(subject.assessment.changes.flatMap(({ effect }) => effect?.note ?? []));
  return (
    <div className={styles.headline}>
      <h2>{sentence}</h2>
      {[...notes].map((note) => (
        <p key={note}>{note}</p>
      ))}
    </div>
  );
}
