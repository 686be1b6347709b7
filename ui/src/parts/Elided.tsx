import styles from "./Elided.module.css";

const TAIL = 6;

/** A name that loses its middle where it does not fit, as names tend to differ at their ends. */
export function Elided({ text }: { text: string }) {
  const letters = [...text];
  return (
    <span className={styles.elided}>
      <span aria-hidden data-letters={letters.slice(0, -TAIL).join("")} className={styles.head} />
      <span aria-hidden data-letters={letters.slice(-TAIL).join("")} />
      <span className={styles.whole}>{text}</span>
    </span>
  );
}
