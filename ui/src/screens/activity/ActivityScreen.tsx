import { Activity, CircleX } from "lucide-react";
import { useEffect, useState } from "react";
import { useOverview, useRuns } from "../../backend/queries";
import { useKeys } from "../../lib/useKeys";
import { go } from "../../navigation";
import { Button, EmptyState, ScreenHeader, Segmented } from "../../parts";
import styles from "./Activity.module.css";
import { RunList } from "./RunList";
import { RunPage } from "./RunPage";
import { FILTERS, type Filter, shelve } from "./shelves";

const open = (run: number) => go({ screen: "activity", run });

export function ActivityScreen({ run }: { run?: number }) {
  const [filter, setFilter] = useState<Filter>("all");
  const { data: recent, error } = useRuns(null);
  // An unfinished run may be older than every recent one.
  const unfinished = useOverview().data?.unfinishedRuns ?? [];
  const runs = [...new Map([...unfinished, ...(recent ?? [])].map((it) => [it.id, it])).values()];
  const shelves = shelve(runs, filter);
  const ids = shelves.flatMap(([, runs]) => runs.map(({ id }) => id));

  // The first run is pinned, so that the page stays on it when the list reorders.
  const first = recent && ids[0];
  useEffect(() => {
    if (run === undefined && first !== undefined) open(first);
  }, [run, first]);

  const move = (by: number) => () => {
    const next = ids[ids.indexOf(run ?? -1) + by];
    if (next !== undefined) open(next);
  };
  useKeys({ KeyJ: move(1), KeyK: move(-1) });

  if (error || runs.length === 0) {
    return (
      <div className={styles.page}>
        <ScreenHeader title="Activity" />
        {error && (
          <EmptyState icon={CircleX} title="The runs could not be read">
            {error.message}
          </EmptyState>
        )}
        {!error && recent && (
          <EmptyState
            icon={Activity}
            title="No runs yet"
            action={<Button onClick={() => go({ screen: "fleet" })}>Go to the fleet</Button>}
          >
            Every change that you apply, here or from the command line, shows up node by node.
          </EmptyState>
        )}
      </div>
    );
  }
  return (
    <div className={styles.screen}>
      <div className={styles.side}>
        <ScreenHeader title="Activity">
          <Segmented label="Show" value={filter} onChange={setFilter} options={FILTERS} />
        </ScreenHeader>
        {ids.length > 0 ? (
          <RunList shelves={shelves} current={run} onOpen={open} />
        ) : (
          <EmptyState
            icon={Activity}
            title={`No ${filter} runs`}
            action={<Button onClick={() => setFilter("all")}>Show all</Button>}
          />
        )}
      </div>
      {run !== undefined && <RunPage key={run} id={run} />}
    </div>
  );
}
