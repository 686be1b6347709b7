import { ArrowLeft, Clock, type LucideIcon, Snowflake, Timer, TriangleAlert } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import type { Consent, Review, Span } from "../../bindings";
import { formatMoment } from "../../domain/activity";
import {
  Button,
  IconButton,
  Labelled,
  NumberInput,
  Popover,
  Segmented,
  TextInput,
} from "../../parts";
import styles from "./ApplyBar.module.css";

type Props = {
  review: Review;
  blocker: string | null;
  destructive: boolean;
  back: { label: string; onClick: () => void };
  onApply: (consent: Consent) => void;
};

const USUAL_MINUTES = 60;
const MOST_MINUTES = 99_999;

function windowLabel(opening: Span | null) {
  if (!opening) return "In the next window";
  const open = Date.parse(opening.start) <= Date.now();
  return open ? "In the window, open now" : `In the window, ${formatMoment(opening.start)}`;
}

/** No shortcut applies, so the keys that opened the review can never also confirm it. */
export function ApplyBar({ review, blocker, destructive, back, onApply }: Props) {
  const { plan, refusal, opening, noOpening, freezes } = review;
  const { confirmation, order } = plan;
  const [answers, setAnswers] = useState({ to: review.id, typed: "", freeze: "" });
  const [reason, setReason] = useState("");
  const [timeout, setMinutes] = useState(USUAL_MINUTES);
  const [start, setStart] = useState<"now" | "window">("now");

  // What was typed confirms one plan, and not the next one read.
  const current = answers.to === review.id ? answers : { to: review.id, typed: "", freeze: "" };
  const { typed, freeze } = current;
  const inWindow = start === "window";
  const [frozen] = inWindow ? [] : freezes;
  const phrase = confirmation?.phrases[0];
  const confirmed = !confirmation || confirmation.phrases.includes(typed.trim());
  const overridden = !frozen || frozen.name === freeze.trim();
  const why =
    blocker ??
    (inWindow ? noOpening : null) ??
    (overridden ? null : `Type ${frozen.name} to override the freeze.`) ??
    (confirmed ? null : `Type ${phrase} to confirm.`);
  const apply = () =>
    onApply({
      typed: typed || null,
      reason: reason || null,
      timeout: timeout === USUAL_MINUTES ? null : timeout,
      inWindow,
      freeze: frozen ? freeze : null,
    });
  const onEnter = () => !why && apply();

  return (
    <footer>
      {(inWindow || plan.manner?.window) && (
        <p className={styles.held} role="status">
          <Clock />
          <span>
            A held run starts only inside its window, after a fresh check, and only while Nodeyard
            (the tray is enough) or <code>nodeyardctl runs resume</code> is running. If it misses
            the window, it says so and does not start late.
          </span>
        </p>
      )}
      {frozen && !refusal && (
        <Typed
          icon={Snowflake}
          phrase={frozen.name}
          purpose="override"
          value={freeze}
          onChange={(freeze) => setAnswers({ ...current, freeze })}
          onEnter={onEnter}
        >
          {freezes.map(
            ({ name, span }) => `${name} freezes changes until ${formatMoment(span.end)}. `,
          )}
          An override is recorded with the run.
        </Typed>
      )}
      {phrase !== undefined && !refusal && (
        <Typed
          icon={TriangleAlert}
          phrase={phrase}
          purpose="confirm"
          value={typed}
          onChange={(typed) => setAnswers({ ...current, typed })}
          onEnter={onEnter}
        >
          {confirmation?.reasons.join(" ")}
        </Typed>
      )}
      <div className={styles.bar}>
        <Button size="large" icon={ArrowLeft} onClick={back.onClick}>
          {back.label}
        </Button>
        <TextInput
          className={styles.reason}
          aria-label="Reason"
          placeholder="Reason (optional)"
          value={reason}
          onChange={setReason}
        />
        <Timeout minutes={timeout} onChange={setMinutes} />
        <span className={styles.start}>
          <span aria-hidden>Start</span>
          <Segmented
            label="Start"
            value={start}
            onChange={setStart}
            options={[
              { value: "now", label: "Now" },
              { value: "window", label: windowLabel(opening), disabledBecause: noOpening },
            ]}
          />
        </span>
        <Button
          className={styles.order}
          size="large"
          variant={confirmation || destructive || frozen ? "destructive" : "primary"}
          disabledBecause={why}
          // The form's Review button is in this same corner, and may have been clicked twice.
          onClick={(event) => event.detail <= 1 && apply()}
        >
          <span>{inWindow ? `Hold: ${order}` : order}</span>
        </Button>
      </div>
    </footer>
  );
}

type TypedProps = {
  icon: LucideIcon;
  phrase: string;
  purpose: string;
  value: string;
  onChange: (text: string) => void;
  onEnter: () => void;
  children: ReactNode;
};

function Typed({ icon: Icon, phrase, purpose, onEnter, children, ...text }: TypedProps) {
  const box = useId();
  return (
    <div className={styles.confirm}>
      <Icon />
      <p>{children}</p>
      <label htmlFor={box}>
        Type <code>{phrase}</code> to {purpose}
      </label>
      <TextInput id={box} mono {...text} onKeyDown={({ key }) => key === "Enter" && onEnter()} />
    </div>
  );
}

function Timeout({ minutes, onChange }: { minutes: number; onChange: (minutes: number) => void }) {
  const trigger = <IconButton icon={Timer} label={`Stop waiting after ${minutes} min`} />;
  return (
    <Popover label="Time-out" trigger={trigger}>
      <div className={styles.timeout}>
        <Labelled
          label="Stop waiting after"
          help="For each step. Nodeyard then asks what to do, and the cloud carries on."
        >
          {(control) => (
            <NumberInput
              {...control}
              integer
              min={1}
              max={MOST_MINUTES}
              suffix="min"
              value={minutes}
              onChange={onChange}
            />
          )}
        </Labelled>
      </div>
    </Popover>
  );
}
