import { useEffect, useState } from "react";
import { toastFailure } from "../../backend/client";
import { commands, events, type RunView } from "../../bindings";
import { countOf } from "../../lib/numbers";
import { Button, Dialog, Status } from "../../parts";
import styles from "./Run.module.css";

/** Mounted once, at the root. Asks before the window closes on runs that are under way. */
export function Closing() {
  const [runs, setRuns] = useState<RunView[]>([]);
  useEffect(() => {
    const listening = events.closing.listen(({ payload }) => setRuns(payload));
    return () => void listening.then((stop) => stop());
  }, []);
  if (runs.length === 0) return null;

  const keepOpen = () => setRuns([]);
  return (
    <Dialog
      title={`Close Nodeyard during ${countOf(runs.length, "run")}?`}
      description="Nodeyard picks each run up when it is opened again."
      width={560}
      onClose={keepOpen}
      footer={
        <>
          <Button onClick={keepOpen}>Keep open</Button>
          <Button variant="primary" onClick={() => commands.quit().catch(toastFailure)}>
            Close Nodeyard
          </Button>
        </>
      }
    >
      {runs.map((run) => (
        <Fate key={`${run.summary.id} ${run.summary.startedAt}`} run={run} />
      ))}
    </Dialog>
  );
}

function Fate({ run: { summary, plan, lanes } }: { run: RunView }) {
  const steps = lanes.flatMap(({ subject, steps }) =>
    steps.map((step) => ({ ...step, name: plan.subjects[subject]?.name ?? "" })),
  );
  const sent = steps.filter(({ state }) => state === "running");
  const unsent = steps.filter(({ state }) => state === "waiting");
  const expiring = unsent.filter(({ destructive }) => destructive);
  const named = (some: typeof steps) => {
    if (some.length === steps.length && lanes.length === 1) return "";
    const names = some.map(({ name, title }) => (lanes.length > 1 ? name : title));
    return `: ${[...new Set(names)].join(", ")}`;
  };
  const title = `${summary.subject}: ${summary.title}`;
  return (
    <section className={styles.fate} aria-label={title}>
      <h3>{title}</h3>
      {sent.length > 0 && <Status tone="changing">Goes on in the cloud{named(sent)}.</Status>}
      {unsent.length > 0 && (
        <Status tone="idle">Will not be sent until Nodeyard is opened again{named(unsent)}.</Status>
      )}
      {expiring.length > 0 && (
        <Status tone="attention">
          Interrupts nodes, so it will need a new review{named(expiring)}.
        </Status>
      )}
    </section>
  );
}
