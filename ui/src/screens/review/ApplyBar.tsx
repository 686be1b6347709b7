import { ArrowLeft, TriangleAlert } from "lucide-react";
import { useId, useState } from "react";
import type { Review } from "../../bindings";
import { Button, TextInput } from "../../parts";
import styles from "./Review.module.css";

type Props = {
  review: Review;
  blocker: string | null;
  onBack: () => void;
  onApply: (typed: string, reason: string) => void;
};

/** No shortcut applies, so the keys that opened the review can never also confirm it. */
export function ApplyBar({ review, blocker, onBack, onApply }: Props) {
  const { confirmation, order } = review.plan;
  const [answer, setAnswer] = useState({ to: review.id, text: "" });
  const [reason, setReason] = useState("");
  const box = useId();

  // What was typed confirms one plan, and not the next one read.
  const typed = answer.to === review.id ? answer.text : "";
  const phrase = confirmation?.phrases[0];
  const confirmed = !confirmation || confirmation.phrases.includes(typed.trim());
  const why = blocker ?? (confirmed ? null : `Type ${phrase} to confirm.`);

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
            onKeyDown={(event) => event.key === "Enter" && !why && onApply(typed, reason)}
          />
        </div>
      )}
      <div className={styles.bar}>
        <Button size="large" icon={ArrowLeft} onClick={onBack}>
          Back to edit
        </Button>
        <TextInput
          className={styles.reason}
          aria-label="Reason"
          placeholder="Reason, kept with the run (optional)"
          value={reason}
          onChange={setReason}
        />
        <Button
          size="large"
          variant={confirmation ? "destructive" : "primary"}
          disabledBecause={why}
          // The form's Review button is in this same corner, and may have been clicked twice.
          onClick={(event) => event.detail <= 1 && onApply(typed, reason)}
        >
          {order}
        </Button>
      </div>
    </footer>
  );
}
