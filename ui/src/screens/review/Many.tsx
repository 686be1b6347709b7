import { Activity, useMemo, useState } from "react";
import type { Subject } from "../../bindings";
import { cx } from "../../lib/cx";
import { countOf, formatCount } from "../../lib/numbers";
import { Button, Chip, Segmented } from "../../parts";
import frame from "../form/FormScreen.module.css";
import { AccessOffer } from "./AccessOffer";
import { Checks } from "./Checks";
import { Headline } from "./Headline";
import { type BodyProps, StagingChoices } from "./Manner";
import styles from "./Many.module.css";
import { counted } from "./plans";
import review from "./Review.module.css";
import { StageList } from "./StageList";
import { commonChecks, interrupts, linesOf, totalsOf } from "./stages";

const VIEWS = {
  all: { label: "All", has: () => true },
  harsh: { label: "Interrupted", has: (it: Subject) => !it.skipped && interrupts(it) },
  skipped: { label: "Skipped", has: (it: Subject) => Boolean(it.skipped) },
};
type View = keyof typeof VIEWS;

type Props = BodyProps & {
  /** One of the subjects is on show instead. The list keeps its filter meanwhile. */
  hidden: boolean;
  onOpen: (subject: Subject) => void;
};

/** A plan for many resources: its stages and gates, each one's impact, and who is skipped. */
export function Many({ reviewing, review: { plan, canDrain }, choices, hidden, onOpen }: Props) {
  const { outdated, read } = reviewing;
  const [view, setView] = useState<View>("all");
  /** The key of the check whose groups alone are listed. */
  const [failing, setFailing] = useState<string | null>(null);

  const going = useMemo(() => plan.subjects.filter(({ skipped }) => !skipped), [plan]);
  const checks = useMemo(() => commonChecks(going), [going]);
  const check = checks.find(({ key }) => key === failing);
  const lines = useMemo(
    () => linesOf(plan, check ? (it) => check.subjects.has(it) : VIEWS[view].has),
    [plan, view, check],
  );
  const stages = plan.stages.filter((it) => it.lanes.length > 0).length;
  const options = (Object.keys(VIEWS) as View[]).map((value) => {
    const count = plan.subjects.filter(VIEWS[value].has).length;
    const label = `${VIEWS[value].label} ${formatCount(count)}`;
    return { value, label, disabledBecause: count === 0 ? "There are none." : null };
  });
  const show = ({ key, verdict, subjects }: (typeof checks)[number]) =>
    verdict !== "passed" && (
      <Button size="small" onClick={() => setFailing(key)}>
        Show {counted(subjects)}
      </Button>
    );

  return (
    <Activity mode={hidden ? "hidden" : "visible"}>
      <Headline plan={plan} grave={going.some((it) => it.assessment.impact.fate === "deleted")}>
        {going.length > 0 && (
          <p>{totalsOf(going)} The first failure halts whatever has not started.</p>
        )}
      </Headline>
      <div className={frame.body}>
        <div className={cx(review.plan, styles.many)}>
          <div className={review.part}>
            {going.length > 0 && <StagingChoices {...choices} canDrain={canDrain} />}
            <header className={styles.filter}>
              <h2>{stages > 0 ? countOf(stages, "stage") : "Why not"}</h2>
              {check ? (
                <Chip mono={false} onRemove={() => setFailing(null)}>
                  {check.title}
                </Chip>
              ) : (
                <Segmented label="Show" value={view} onChange={setView} options={options} />
              )}
            </header>
          </div>
          <StageList lines={lines} outdated={outdated} onOpen={onOpen} />
        </div>
        {going.length > 0 && (
          <Checks
            checks={checks.map((it) => ({ ...it, action: show(it) }))}
            outdated={outdated}
            offer={<AccessOffer subjects={going} onDone={() => read()} />}
          />
        )}
      </div>
    </Activity>
  );
}
