import { RUN_STATES } from "../../domain/RunStatus";
import { Time } from "../../lib/Moment";
import { StatusIcon } from "../../parts";
import styles from "./Activity.module.css";
import type { Shelf } from "./shelves";

type Props = { shelves: Shelf[]; current?: number; onOpen: (run: number) => void };

/** Keeps the open run in view, and the focus on it if the list had it. */
function follow(button: HTMLElement | null) {
  button?.scrollIntoView({ block: "nearest" });
  if (button?.closest("nav")?.contains(document.activeElement)) button.focus();
}

export function RunList({ shelves, current, onOpen }: Props) {
  return (
    <nav className={styles.list} aria-label="Runs">
      {shelves.map(([title, runs]) => (
        <section key={title} aria-label={title}>
          <h2 className={styles.shelf}>{title}</h2>
          {runs.map(({ id, title, subject, state, note, startedAt }) => {
            const { word, ...look } = RUN_STATES[state];
            return (
              <button
                key={id}
                type="button"
                ref={id === current ? follow : undefined}
                className={styles.run}
                aria-current={id === current}
                onClick={() => onOpen(id)}
              >
                <StatusIcon {...look} />
                <strong>{title}</strong>
                <Time at={startedAt} format="clock" zone={false} />
                <span className={styles.subject}>{subject}</span>
                <span className={styles.word} data-tone={look.tone}>
                  {word}
                </span>
                {note && <span className={styles.note}>{note}</span>}
              </button>
            );
          })}
        </section>
      ))}
    </nav>
  );
}
