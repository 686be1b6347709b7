import { ArrowLeft, TriangleAlert } from "lucide-react";
import { useId, useState } from "react";
import type { Consent, Review } from "../../bindings";
import { Button, NumberInput, TextInput } from "../../parts";
import styles from "./Review.module.css";

type Props = {
  review: Review;
  blocker: string | null;
  destructive: boolean;
  back: { label: string; onClick: () => void };
  onApply: (consent: Consent) => void;
};

const USUAL_MINUTES = 60;
const MOST_MINUTES = 99_999;

/** No shortcut applies, so the keys that opened the review can never also confirm it. */
export function ApplyBar({ review, blocker, destructive, back, onApply }: Props) {
  const { confirmation, order } = review.plan;
  const [answer, setAnswer] = useState({ to: review.id, text: "" });
  const [reason, setReason] = useState("");
  const [timeout, setMinutes] = useState(USUAL_MINUTES);
  const [timeoutValid, setTimeoutValid] = useState(true);
  const box = useId();
  const minutes = useId();

  // What was typed confirms one plan, and not the next one read.
  const typed = answer.to === review.id ? answer.text : "";
  const phrase = confirmation?.phrases[0];
  const confirmed = !confirmation || confirmation.phrases.includes(typed.trim());
  const why =
    blocker ??
    (timeoutValid ? null : "Give the time to wait in whole minutes, from 1.") ??
    (confirmed ? null : `Type ${phrase} to confirm.`);
  const apply = () =>
    onApply({
      typed: typed || null,
      reason: reason || null,
      timeout: timeout === USUAL_MINUTES ? null : timeout,
    });

  return (
    <footer>
      {confirmation && !review.refusal && (
        <div className={styles.confirm}>
          <TriangleAlert />
          <p>{confirmation.reasons.join(" ")}</p>
          <label htmlFor={box}>
            Type <code>{phrase}</code> to confirm
          </label>
          <TextInput
            id={box}
            mono
            value={typed}
            onChange={(text) => setAnswer({ to: review.id, text })}
            onKeyDown={(event) => event.key === "Enter" && !why && apply()}
          />
        </div>
      )}
      <div className={styles.bar}>
        <Button size="large" icon={ArrowLeft} onClick={back.onClick}>
          {back.label}
        </Button>
        <label htmlFor={minutes} className={styles.timeout}>
          Stop waiting after <span className={styles.small}>The cloud carries on</span>
        </label>
        <NumberInput
          id={minutes}
          integer
          min={1}
          max={MOST_MINUTES}
          suffix="min"
          className={styles.minutes}
          value={timeout}
          onChange={setMinutes}
          onValidity={setTimeoutValid}
        />
        <TextInput
          className={styles.reason}
          aria-label="Reason"
          placeholder="Reason (optional)"
          value={reason}
          onChange={setReason}
        />
        <Button
          size="large"
          variant={confirmation || destructive ? "destructive" : "primary"}
          disabledBecause={why}
          // The form's Review button is in this same corner, and may have been clicked twice.
          onClick={(event) => event.detail <= 1 && apply()}
        >
          {order}
        </Button>
      </div>
    </footer>
  );
}
