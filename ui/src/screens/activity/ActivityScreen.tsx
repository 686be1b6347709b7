import { Activity, CircleX } from "lucide-react";
import { useEffect, useState } from "react";
import { useOverview } from "../../backend/queries";
import { keyOf, useEntries } from "../../domain/activity";
import { useKeys } from "../../lib/useKeys";
import { go, type Opened, showActivity } from "../../navigation";
import { Button, EmptyState, ScreenHeader, Segmented } from "../../parts";
import styles from "./Activity.module.css";
import { OperationPage } from "./OperationPage";
import { RunList } from "./RunList";
import { RunPage } from "./RunPage";
import { FILTERS, type Filter, shelve } from "./shelves";

export function ActivityScreen({ opened }: { opened: Opened }) {
  const [filter, setFilter] = useState<Filter>("all");
  // An unfinished run may be older than every recent one.
  const { entries, error } = useEntries(null, useOverview().data?.unfinishedRuns);
  const shelves = shelve(entries ?? [], filter);
  const listed = shelves.flatMap(([, entries]) => entries);
  const { run, operation } = opened;
  const current = keyOf(opened);

  // The first entry is pinned, so that the page stays on it when the list reorders.
  useEffect(() => {
    if (run === undefined && !operation && listed[0]) showActivity(listed[0].opens);
  });

  const move = (by: number) => () => {
    const next = listed[listed.findIndex(({ key }) => key === current) + by];
    if (next) showActivity(next.opens);
  };
  useKeys({ KeyJ: move(1), KeyK: move(-1) });

  if (error || !entries?.length) {
    return (
      <div className={styles.page}>
        <ScreenHeader title="Activity" />
        {error && (
          <EmptyState icon={CircleX} title="The runs could not be read">
            {error.message}
          </EmptyState>
        )}
        {!error && entries && (
          <EmptyState
            icon={Activity}
            title="No runs yet"
            action={<Button onClick={() => go({ screen: "fleet" })}>Go to the fleet</Button>}
          >
            Every change that you apply shows up node by node, as do operations that others start.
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
        {listed.length > 0 ? (
          <RunList shelves={shelves} current={current} />
        ) : (
          <EmptyState
            icon={Activity}
            title={filter === "mine" ? "You have started no runs" : "Nothing has failed"}
            action={<Button onClick={() => setFilter("all")}>Show all</Button>}
          />
        )}
      </div>
      {run !== undefined && <RunPage key={current} id={run} />}
      {operation && <OperationPage key={current} {...operation} />}
    </div>
  );
}
