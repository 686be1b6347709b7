import { useState } from "react";
import { toastFailure } from "../../backend/client";
import { commands, type Decision, type Ref, type RunView } from "../../bindings";
import { countOf } from "../../lib/numbers";
import { go } from "../../navigation";
import { Button, Dialog, toast } from "../../parts";
import styles from "./Run.module.css";

/** What the user can do about a run. `group` is the one on show. */
export function Decisions({ run, group }: { run: RunView; group?: Ref }) {
  const { id, state, sent } = run.summary;
  const asked = run.lanes.flatMap(({ steps }) => steps.map(({ question }) => question?.type));
  const unknown = asked.includes("outcomeUnknown");
  const resumable = unknown || asked.includes("stillRunning");
  const decide = (decision: Decision) => commands.decide(id, decision).catch(toastFailure);

  function review(groups: Ref[]) {
    const next = groups.find((ref) => ref === group) ?? groups[0];
    if (groups.length > 1) toast(`${countOf(groups.length, "group")} have a draft to review.`);
    if (next) go({ screen: "review", group: next });
  }

  return (
    <div className={styles.decisions}>
      {run.canMoveUp && (
        <Button
          tooltip="Puts it ahead of the other runs that wait."
          onClick={() => commands.moveUp(id).catch(toastFailure)}
        >
          Move up
        </Button>
      )}
      {run.canStop && (
        <Button
          tooltip="Skips every step that is not under way in the cloud."
          onClick={() => decide("stop")}
        >
          {state === "waiting" && !sent ? "Withdraw" : "Stop"}
        </Button>
      )}
      {run.canCancel && !run.cancelAsked && (
        <Confirmed
          act="Ask the cloud to cancel"
          title="Ask the cloud to cancel?"
          instead="Let it run"
          onConfirm={() => commands.cancel(id).catch(toastFailure)}
        >
          The cloud may finish anyway, and it undoes nothing that it has done. Nodeyard skips any
          steps that remain, and watches how this one ends.
        </Confirmed>
      )}
      {run.inFlight && (
        <Confirmed
          act="Stop watching"
          title="Stop watching this run?"
          instead="Keep watching"
          onConfirm={() => decide("stopWatching")}
        >
          This cancels nothing: the cloud carries on with what was sent. Nodeyard will not check how
          it ends, and skips any steps that remain.
        </Confirmed>
      )}
      {run.canRevert && (
        <Button
          tooltip="Opens a review of going back to the earlier values. Nothing is sent yet."
          onClick={() => commands.revert(id).then(review, toastFailure)}
        >
          Revert
        </Button>
      )}
      {run.canRedraft && (
        <Button
          variant={resumable ? "default" : "primary"}
          tooltip="Puts the edits that were not made back into a draft."
          onClick={() => commands.redraft(id).then(review, toastFailure)}
        >
          Review again
        </Button>
      )}
      {resumable && (
        <Button variant="primary" onClick={() => decide("checkAgain")}>
          {unknown ? "Check again" : "Keep watching"}
        </Button>
      )}
    </div>
  );
}

type Props = {
  act: string;
  title: string;
  instead: string;
  onConfirm: () => void;
  children: string;
};

/** A button that asks first. */
function Confirmed({ act, title, instead, onConfirm, children }: Props) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  function confirm() {
    close();
    onConfirm();
  }
  const footer = (
    <>
      <Button onClick={close}>{instead}</Button>
      <Button variant="destructive" onClick={confirm}>
        {act}
      </Button>
    </>
  );
  return (
    <>
      <Button onClick={() => setAsking(true)}>{act}</Button>
      {asking && <Dialog title={title} description={children} onClose={close} footer={footer} />}
    </>
  );
}
