import { useState } from "react";
import { toastFailure } from "../../backend/client";
import { commands, type Decision, type Ref, type RunView } from "../../bindings";
import { countOf } from "../../lib/numbers";
import { go } from "../../navigation";
import { Button, Dialog, toast } from "../../parts";
import styles from "./Run.module.css";

/** What the user can do about a run. `group` is the one on show. */
export function Decisions({ run, group }: { run: RunView; group?: Ref }) {
  const [confirming, setConfirming] = useState(false);
  const { id } = run.summary;
  const asked = run.lanes.flatMap(({ steps }) => steps.map(({ question }) => question?.type));
  const unknown = asked.includes("outcomeUnknown");
  const resumable = unknown || asked.includes("stillRunning");

  function decide(decision: Decision) {
    setConfirming(false);
    commands.decide(id, decision).catch(toastFailure);
  }

  async function reviewAgain() {
    const groups = await commands.redraft(id);
    const next = groups.find((ref) => ref === group) ?? groups[0];
    if (groups.length > 1) toast(`${countOf(groups.length, "group")} have a draft to review.`);
    if (next) go({ screen: "review", group: next });
  }

  return (
    <div className={styles.decisions}>
      {run.canStop && (
        <Button
          tooltip="Skips every step that is not under way in the cloud."
          onClick={() => decide("stop")}
        >
          Stop
        </Button>
      )}
      {run.inFlight && <Button onClick={() => setConfirming(true)}>Stop watching</Button>}
      {run.canRedraft && (
        <Button
          variant={resumable ? "default" : "primary"}
          tooltip="Puts the edits that were not made back into a draft."
          onClick={() => reviewAgain().catch(toastFailure)}
        >
          Review again
        </Button>
      )}
      {resumable && (
        <Button variant="primary" onClick={() => decide("checkAgain")}>
          {unknown ? "Check again" : "Keep watching"}
        </Button>
      )}
      {confirming && run.inFlight && (
        <Dialog
          title="Stop watching this run?"
          description="This cancels nothing: the cloud carries on with what was sent. Nodeyard will not check how it ends, and skips any steps that remain."
          onClose={() => setConfirming(false)}
          footer={
            <>
              <Button onClick={() => setConfirming(false)}>Keep watching</Button>
              <Button variant="destructive" onClick={() => decide("stopWatching")}>
                Stop watching
              </Button>
            </>
          }
        />
      )}
    </div>
  );
}
