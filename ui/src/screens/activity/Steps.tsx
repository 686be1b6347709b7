import { CirclePause } from "lucide-react";
import type { Phase, StepView } from "../../bindings";
import { Conflicts } from "../../domain/Conflicts";
import { lookOf } from "../../domain/RunStatus";
import { Age } from "../../lib/Moment";
import { formatAge } from "../../lib/time";
import { prompt } from "../../navigation";
import { Banner, Button, StatusIcon } from "../../parts";
import { Candidates } from "./Candidates";
import styles from "./Run.module.css";
import { leadingStep } from "./standing";

export function Duration({ from, to }: { from: string; to: string | null }) {
  if (!to) return <Age since={from} />;
  const ms = Date.parse(to) - Date.parse(from);
  return <time>{ms < 1000 ? "<1 s" : formatAge(ms)}</time>;
}

type Props = {
  run: number;
  steps: StepView[];
  account: string;
  headline: string;
  /** An earlier stage has yet to end. */
  ahead: boolean;
};

/** What the headline already says is not repeated. */
export function Steps({ steps, ...rest }: Props) {
  const leading = rest.ahead ? undefined : leadingStep(steps);
  const several = steps.length > 1 || steps[0]?.phases.length === 0;
  return (
    <div className={styles.steps}>
      {steps.map((step) => (
        <Step
          key={step.id}
          {...rest}
          step={step}
          titled={several || rest.ahead}
          leads={step === leading}
        />
      ))}
    </div>
  );
}

type StepProps = Omit<Props, "steps"> & { step: StepView; titled: boolean; leads: boolean };

function Step({ run, step, titled, leads, account, headline }: StepProps) {
  const { title, state, note, phases, trouble, question, startedAt, endedAt } = step;
  const { word, ...look } = lookOf({ state, question, held: step.window });
  return (
    <section className={styles.step} aria-label={title} aria-current={leads ? "step" : undefined}>
      {titled && (
        <h3>
          <span role="img" aria-label={word}>
            <StatusIcon {...(state === "waiting" && !leads ? { tone: "idle" } : look)} />
          </span>
          {title}
          {startedAt && (endedAt || state === "running") && (
            <Duration from={startedAt} to={endedAt} />
          )}
        </h3>
      )}
      {phases.length > 0 && (leads || !titled) && (
        <ol className={styles.phases}>
          {phases.map((phase) => (
            <PhaseItem key={phase.label} phase={phase} failed={state === "failed"} />
          ))}
        </ol>
      )}
      {note && state === "done" && <Banner tone="attention">{note}</Banner>}
      {note && leads && note !== headline && <p className={styles.context}>{note}</p>}
      {trouble && (
        <Banner
          tone="attention"
          title={
            trouble.code === "signedOut"
              ? "The run goes on once you sign in."
              : "Nodeyard keeps trying."
          }
          action={
            trouble.code === "signedOut" && (
              <Button size="small" onClick={() => prompt({ type: "signIn", account })}>
                Sign in
              </Button>
            )
          }
        >
          {trouble.message !== headline && trouble.message}
        </Banner>
      )}
      {question?.type === "conflict" && <Conflicts conflicts={question.conflicts} />}
      {question?.type === "whichOne" && <Candidates run={run} candidates={question.candidates} />}
    </section>
  );
}

const PHASES = {
  ahead: { word: "Not started", look: { tone: "idle" } },
  current: { word: "In progress", look: { tone: "changing" } },
  done: { word: "Done", look: { tone: "ready" } },
  halted: { word: "Halted", look: { tone: "attention", icon: CirclePause } },
  failed: { word: "Failed", look: { tone: "failed" } },
} as const;

function PhaseItem({ phase, failed }: { phase: Phase; failed: boolean }) {
  const { label, state, startedAt, endedAt } = phase;
  const { word, look } = PHASES[failed && state === "halted" ? "failed" : state];
  return (
    <li aria-current={state === "current" ? "step" : undefined}>
      <span role="img" aria-label={word}>
        <StatusIcon {...look} />
      </span>
      {label}
      {startedAt && (endedAt || state === "current") && <Duration from={startedAt} to={endedAt} />}
    </li>
  );
}
