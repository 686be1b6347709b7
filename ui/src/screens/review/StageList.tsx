import { useVirtualizer } from "@tanstack/react-virtual";
import { CircleSlash, Milestone } from "lucide-react";
import { useEffect, useRef } from "react";
import type { Subject } from "../../bindings";
import { AccountMarks } from "../../domain/AccountMarks";
import { EffectBadge } from "../../domain/EffectBadge";
import { useRowKeys } from "../../lib/useRowKeys";
import { StatusIcon } from "../../parts";
import { VERDICTS } from "./Checks";
import { inBrief } from "./changes";
import styles from "./Many.module.css";
import type { Line } from "./stages";

const HEIGHT = { stage: 29, subject: 49 };

type Props = { lines: Line[]; outdated: boolean; onOpen: (subject: Subject) => void };

/** Only the lines in view are drawn. */
export function StageList({ lines, outdated, onOpen }: Props) {
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: lines.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => lines[index]?.key ?? index,
    estimateSize: (index) => ("subject" in (lines[index] ?? {}) ? HEIGHT.subject : HEIGHT.stage),
    overscan: 10,
  });
  const onFocus = useRowKeys(scroller);
  // Effects run again when the list is shown again, which takes the keyboard back to where it was.
  const opened = useRef<Element>(null);
  useEffect(() => {
    if (opened.current instanceof HTMLElement) opened.current.focus({ focusVisible: true });
  }, []);
  function open(subject: Subject) {
    opened.current = document.activeElement;
    onOpen(subject);
  }
  return (
    <section
      ref={scroller}
      onFocus={onFocus}
      className={styles.scroller}
      aria-label="Stages"
      aria-busy={outdated}
    >
      <ol style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, start, size }) => {
          const line = lines[index];
          if (!line) return null;
          return (
            <li key={line.key} style={{ top: start, height: size }}>
              {"subject" in line ? (
                <Member subject={line.subject} onOpen={open} />
              ) : (
                <div className={styles.stage}>
                  <h3>{line.title}</h3> {line.count}
                  {line.gates.length > 0 && (
                    <span title={line.gates.join("\n")}>
                      <Milestone aria-label="First" /> {line.gates.join(" · ")}
                    </span>
                  )}
                </div>
              )}
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function Member({ subject, onOpen }: { subject: Subject; onOpen: Props["onOpen"] }) {
  const { name, account, cluster, skipped, headline, checks, assessment } = subject;
  const { word, tone } = VERDICTS[checks[0]?.verdict ?? "passed"];
  const effects = assessment.changes.flatMap(({ effect }) => effect ?? []);
  const worst = effects.find(({ kind }) => kind === assessment.impact.worst);
  const changes = assessment.changes.map(inBrief).join(", ");
  const place = [account, cluster].filter(Boolean).join(" / ");
  return (
    <button type="button" className={styles.member} onClick={() => onOpen(subject)}>
      <span role="img" aria-label={skipped ? "Skipped" : word}>
        {skipped ? <StatusIcon tone="idle" icon={CircleSlash} /> : <StatusIcon tone={tone} />}
      </span>
      <strong title={name}>{name}</strong>
      {skipped ? (
        <span className={styles.why} title={skipped}>
          {skipped}
        </span>
      ) : (
        <>
          <span className={styles.changes} title={changes}>
            {changes}
          </span>
          <span className={styles.effect}>{worst && <EffectBadge effect={worst} />}</span>
          <span className={styles.impact} title={headline}>
            {headline}
          </span>
        </>
      )}
      <span className={styles.place} title={place}>
        <AccountMarks {...subject} /> <span>{cluster ?? account}</span>
      </span>
    </button>
  );
}
