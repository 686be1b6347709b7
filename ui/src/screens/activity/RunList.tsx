import { ArrowUp } from "lucide-react";
import { type PointerEvent, useState } from "react";
import { type Entry, styleOf } from "../../domain/activity";
import { lookOf } from "../../domain/RunStatus";
import { cx } from "../../lib/cx";
import { Time } from "../../lib/Moment";
import { formatCount } from "../../lib/numbers";
import { useKeys } from "../../lib/useKeys";
import { showActivity } from "../../navigation";
import { Button, StatusIcon } from "../../parts";
import lists from "../lists/Lists.module.css";
import styles from "./Activity.module.css";
import { Advance } from "./Advance";
import { entriesOf, isLive, keepPlaces, type Shelf } from "./shelves";

type Props = { shelves: Shelf[]; current: string };

/** The list as the pointer found it. Its rows stay up to date, but keep their place and height. */
type Held = { shelves: Shelf[]; heights: number[] };

/** Keeps the open run in view, and the focus on it if the list had it. */
function follow(button: HTMLElement | null) {
  button?.scrollIntoView({ block: "nearest" });
  if (button?.closest("nav")?.contains(document.activeElement)) button.focus();
}

export function RunList({ shelves: latest, current }: Props) {
  const [held, setHeld] = useState<Held | null>(null);
  const shelves = held ? keepPlaces(held.shelves, latest) : latest;
  const listed = entriesOf(shelves);
  const newer = entriesOf(latest).length - listed.length;

  function hold({ currentTarget }: PointerEvent) {
    const rows = [...currentTarget.querySelectorAll<HTMLElement>("[aria-current]")];
    setHeld({ shelves, heights: rows.map((row) => row.offsetHeight) });
  }

  const move = (by: number) => () => {
    const next = listed[listed.findIndex(({ key }) => key === current) + by];
    if (next) showActivity(next.opens);
  };
  useKeys({ KeyJ: move(1), KeyK: move(-1), ArrowDown: move(1), ArrowUp: move(-1) });

  return (
    <nav
      className={styles.list}
      aria-label="Runs"
      onPointerEnter={hold}
      onPointerLeave={() => setHeld(null)}
    >
      {newer > 0 && (
        <div className={lists.newer}>
          <Button size="small" variant="primary" icon={ArrowUp} onClick={() => setHeld(null)}>
            {formatCount(newer)} more
          </Button>
        </div>
      )}
      {shelves.map(([title, entries]) => (
        <section key={title} aria-label={title}>
          <h2 className={styles.shelf}>{title}</h2>
          {entries.map((entry) => (
            <Row
              key={entry.key}
              entry={entry}
              open={entry.key === current}
              height={held?.heights[listed.indexOf(entry)]}
            />
          ))}
        </section>
      ))}
    </nav>
  );
}

function Row({ entry, open, height }: { entry: Entry; open: boolean; height?: number }) {
  const { opens, title, subject, author, state, note, startedAt, held, advance } = entry;
  const { word, ...look } = lookOf(entry);
  return (
    <button
      type="button"
      ref={open ? follow : undefined}
      className={cx(styles.run, held && styles.held)}
      style={{ height }}
      aria-current={open}
      onClick={() => showActivity(opens)}
    >
      <StatusIcon {...look} />
      <strong title={title}>{title}</strong>
      <Time
        at={held?.start ?? startedAt}
        format={held ? styleOf(held.start) : "clock"}
        zone={false}
      />
      <span className={styles.subject} title={`${subject} · ${author}`}>
        {subject} <span>· {author}</span>
      </span>
      <span className={styles.word} data-tone={look.tone}>
        {word}
      </span>
      {advance && isLive(state) && !held && <Advance {...advance} />}
      {note && !held && <span className={styles.note}>{note}</span>}
    </button>
  );
}
