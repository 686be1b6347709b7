import { Activity } from "lucide-react";
import { useEffect, useState } from "react";
import { queryClient } from "../../backend/client";
import { useOverview } from "../../backend/queries";
import { keyOf, useEntries } from "../../domain/activity";
import { ReadFailure } from "../../domain/ReadFailure";
import { go, type Opened, showActivity } from "../../navigation";
import { Button, EmptyState, ScreenHeader, Segmented } from "../../parts";
import { Unread, Unsynced } from "../lists/States";
import styles from "./Activity.module.css";
import { OperationPage } from "./OperationPage";
import { RunList } from "./RunList";
import { RunPage } from "./RunPage";
import { entriesOf, FILTERS, type Filter, shelve } from "./shelves";

const refetch = () => queryClient.refetchQueries({ type: "active" });

export function ActivityScreen({ opened }: { opened: Opened }) {
  const [filter, setFilter] = useState<Filter>("all");
  // An unfinished run may be older than every recent one.
  const { entries, error } = useEntries(null, useOverview().data?.unfinishedRuns);
  const shelves = shelve(entries ?? [], filter);
  const listed = entriesOf(shelves);
  const { run, operation } = opened;
  const current = keyOf(opened);

  // The first entry is pinned, so that the page stays on it when the list reorders.
  useEffect(() => {
    if (run === undefined && !operation && listed[0]) showActivity(listed[0].opens);
  });

  if (!entries?.length) {
    return (
      <div className={styles.page}>
        <ScreenHeader title="Activity" />
        <Unread what="The runs" query={{ data: entries, error, refetch }} />
        {!error && entries && (
          <EmptyState
            icon={Activity}
            title="No runs yet"
            action={<Button onClick={() => go({ screen: "fleet" })}>Open the fleet</Button>}
          >
            Every change that you apply shows up node by node, as do operations that others start.
          </EmptyState>
        )}
        <Unsynced />
      </div>
    );
  }
  return (
    <>
      <div className={styles.screen}>
        <div className={styles.side}>
          <ScreenHeader title="Activity">
            <Segmented label="Show" value={filter} onChange={setFilter} options={FILTERS} />
          </ScreenHeader>
          {listed.length > 0 ? (
            <RunList key={filter} shelves={shelves} current={current} />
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
      <ReadFailure what="The runs" error={error} onRetry={refetch} />
      <Unsynced />
    </>
  );
}
