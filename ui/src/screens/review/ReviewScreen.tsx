import { Check, CircleCheck, CircleX, CloudDownload, CloudOff, RefreshCw } from "lucide-react";
import type { Act, Failure, Plan, Ref, Subject } from "../../bindings";
import { cx } from "../../lib/cx";
import { Time } from "../../lib/Moment";
import { useKeys } from "../../lib/useKeys";
import { go, prompt, showGroup } from "../../navigation";
import { Banner, Button, EmptyState, IconButton } from "../../parts";
import { closeForm, DraftConflicts, DraftHeader, DraftNotes } from "../form/DraftParts";
import { isLoose } from "../form/draft";
import frame from "../form/FormScreen.module.css";
import { ApplyBar } from "./ApplyBar";
import { Checks } from "./Checks";
import { Contents } from "./Contents";
import { Limits } from "./Limits";
import { Duration } from "./Outlay";
import styles from "./Review.module.css";
import { Steps } from "./Steps";
import { useReview } from "./useReview";

/** Refusals that mean the cloud was not read, so the plan comes from the cache. */
const UNREAD: Partial<Record<Failure["code"], string>> = {
  offline: "The cloud cannot be reached",
  signedOut: "The account is signed out",
  denied: "The account may not read this",
  notFound: "It was not found in the cloud",
  failed: "The cloud could not be read",
};

/** With `act`, a deletion or an action is reviewed rather than the saved draft. */
type Props = { group: Ref; act?: Act };

export function ReviewScreen(props: Props) {
  return <Review key={JSON.stringify(props)} {...props} />;
}

function Review({ group, act }: Props) {
  const { review, busy, failure, outdated, editing, read, apply } = useReview(group, act);
  const [account] = group.split("/");
  const subject = review?.plan.subjects[0];
  const { kind, fate, removed, disturbed } = subject?.assessment.impact ?? {};
  const inFleet = kind === "group" && fate !== "created";
  const close = () => (inFleet ? showGroup(group) : closeForm());
  const back = act
    ? { label: "Back", onClick: close }
    : { label: "Back to edit", onClick: () => go({ screen: "form", group }) };
  useKeys({ Escape: back.onClick }, { whileTyping: true });

  const unread = review?.refusal && UNREAD[review.refusal.code];
  const waiting = busy && (busy === "reading" ? "Reading from the cloud…" : "Starting…");
  const backButton = <Button onClick={back.onClick}>{back.label}</Button>;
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
        <EmptyState icon={CircleX} title="This could not be reviewed" action={remedy}>
          {failure.message}
        </EmptyState>
      ) : (
        <EmptyState icon={CloudDownload} title="Reading from the cloud…" action={backButton}>
          The plan is made from what the cloud has right now. Nothing is being sent.
        </EmptyState>
      );
    }
    const { plan, refusal } = review;
    if (
      !act &&
      fate === "stays" &&
      subject.assessment.changes.length === 0 &&
      subject.conflicts.length === 0
    ) {
      return (
        <EmptyState icon={CircleCheck} title={plan.title} action={backButton}>
          {plan.headline}
        </EmptyState>
      );
    }
    const { form, locals } = editing;
    const { estimate, limitFields } = subject;
    // Until the review has caught up with a changed limit, the form knows better.
    const ahead = outdated ? form : null;
    const shown = { ...subject, assessment: ahead?.assessment ?? subject.assessment };
    const unsettled = Object.values(locals).some(isLoose)
      ? "Correct the limits first."
      : outdated && "The new limits have not been reviewed yet.";
    return (
      <>
        <Headline plan={{ ...plan, headline: ahead?.headline ?? plan.headline }} subject={shown} />
        {form && !form.creates && <DraftNotes form={form} />}
        <div className={frame.body}>
          <div className={styles.plan}>
            <DraftConflicts conflicts={subject.conflicts} onResolve={read} />
            <Contents
              subject={shown}
              act={act}
              blind={form?.row.ready === null}
              duration={estimate && !outdated && <Duration estimate={estimate} />}
              limits={limitFields.length > 0 && <Limits editing={editing} fields={limitFields} />}
            />
            <Steps plan={plan} outdated={outdated} />
          </div>
          <Checks checks={subject.checks} outdated={outdated} />
        </div>
        <ApplyBar
          review={review}
          blocker={waiting || failure?.message || unsettled || refusal?.message || null}
          back={back}
          destructive={fate === "deleted" || (Boolean(act) && (removed !== 0 || disturbed !== 0))}
          onApply={(consent) => apply(review, consent)}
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
      <DraftHeader
        place={subject}
        subject={subject && { label: subject.name, onClick: inFleet ? close : undefined }}
        close={{ label: act ? "Close" : "Close and keep the draft", onClick: close }}
        title="Review"
        status={(subject && waiting) ?? status}
      >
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
            This plan comes from the last reading, so it cannot be applied.{" "}
            {!act && "Your draft is kept."}
          </Banner>
        )
      )}
      {body()}
    </div>
  );
}

function Headline({ plan, subject }: { plan: Plan; subject: Subject }) {
  const { kind, fate } = subject.assessment.impact;
  // The headline speaks of nodes, which only a group has.
  const sentence = kind !== "group" && fate === "stays" ? plan.title : plan.headline;
  const notes = new Set(subject.assessment.changes.flatMap(({ effect }) => effect?.note ?? []));
  return (
    <div className={cx(styles.headline, fate === "deleted" && styles.grave)}>
      <h2>{sentence}</h2>
      {[...notes].map((note) => (
        <p key={note}>{note}</p>
      ))}
    </div>
  );
}
