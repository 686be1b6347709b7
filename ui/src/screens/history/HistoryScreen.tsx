import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { live } from "../../backend/queries";
import { commands } from "../../bindings";
import { formatTime, zoneName } from "../../lib/time";
import { go } from "../../navigation";
import { Button, EmptyState, ScreenHeader, Tabs } from "../../parts";
import { Unsynced } from "../lists/States";
import { Changes } from "./Changes";
import { Compare } from "./Compare";
import { Deleted } from "./Deleted";
import styles from "./History.module.css";
import { Past } from "./Past";
import { type HistoryPlace, type HistoryTab, type Pick, showHistory } from "./place";

const TABS: { value: HistoryTab; label: string }[] = [
  { value: "changes", label: "Changes" },
  { value: "past", label: "Time travel" },
  { value: "compare", label: "Compare" },
  { value: "deleted", label: "Deleted" },
];

export function HistoryScreen({ place }: { place: HistoryPlace }) {
  const { query = "", at = null, compare, tab = compare ? "compare" : "changes" } = place;
  const { data: span } = useQuery({
    queryKey: ["historySpan"],
    queryFn: commands.historySpan,
    ...live("fleet"),
  });
  const sides: [Pick, Pick] = place.sides ?? [
    { group: compare?.[0] ?? null, at: compare ? null : at },
    { group: compare?.[1] ?? null, at: null },
  ];
  return (
    <>
      <ScreenHeader title="History" />
      {span?.begins === null ? (
        <EmptyState
          icon={History}
          title="No history yet"
          action={<Button onClick={() => go({ screen: "accounts" })}>See accounts</Button>}
        >
          It begins with the first sync. From then on every change is kept, whoever makes it.
        </EmptyState>
      ) : (
        <Tabs
          label="Views of history"
          className={styles.tabs}
          value={tab}
          onChange={(tab) => showHistory({ tab })}
          tabs={TABS}
        >
          {tab === "changes" && <Changes query={query} />}
          {tab === "past" && <Past query={query} at={at} />}
          {tab === "compare" && <Compare query={query} sides={sides} />}
          {tab === "deleted" && <Deleted query={query} />}
        </Tabs>
      )}
      <Unsynced />
      {span?.begins && (
        <footer className={styles.footer}>
          Since {formatTime(span.begins, "full", false)} · settings are kept for good, states and
          node counts for {span.retentionDays} days · times in {zoneName()}
        </footer>
      )}
    </>
  );
}
