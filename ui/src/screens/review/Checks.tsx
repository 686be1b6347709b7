import type { Check, Verdict } from "../../bindings";
import { cx } from "../../lib/cx";
import { countOf } from "../../lib/numbers";
import { StatusIcon, type Tone } from "../../parts";
import styles from "./Review.module.css";

const VERDICTS: Record<Verdict, { word: string; many?: string; tone: Tone }> = {
  blocked: { word: "Blocked", tone: "failed" },
  warning: { word: "Warning", many: "Warnings", tone: "attention" },
  notChecked: { word: "Not checked", tone: "idle" },
  passed: { word: "Passed", tone: "ready" },
};

export function Checks({ checks }: { checks: Check[] }) {
  const tally = Object.entries(VERDICTS).flatMap(([verdict, { word, many = word }]) => {
    const count = checks.filter((check) => check.verdict === verdict).length;
    return count > 0 ? countOf(count, word, many).toLowerCase() : [];
  });
  return (
    <aside className={styles.checks} aria-label="Checks">
      <header>
        <h2>Checks</h2>
        <span className={styles.small}>{tally.join(" · ")}</span>
      </header>
      <ul>
        {checks.map(({ title, verdict, detail }) => (
          <li key={`${title} ${detail}`}>
            <StatusIcon tone={VERDICTS[verdict].tone} />
            <h3>{title}</h3>
            <span className={cx(styles.small, styles[verdict])}>{VERDICTS[verdict].word}</span>
            <p>{detail}</p>
          </li>
        ))}
      </ul>
    </aside>
  );
}
