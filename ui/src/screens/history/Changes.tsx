import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ArrowUp, History, Rewind } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { toastFailure } from "../../backend/client";
import { live } from "../../backend/queries";
import { type ChangeOrigin, commands, type HistoryEntry } from "../../bindings";
import { cx } from "../../lib/cx";
import { groupBy } from "../../lib/groupBy";
import { Time } from "../../lib/Moment";
import { countOf, formatCount } from "../../lib/numbers";
import { watchFleet } from "../../navigation";
import { Button, IconButton, Segmented } from "../../parts";
import lists from "../lists/Lists.module.css";
import { FilterBar, More, Scroller, Subject } from "../lists/parts";
import { Nothing, Unread } from "../lists/States";
import styles from "./History.module.css";
import { NodeChart } from "./NodeChart";
import { Maker, What } from "./parts";
import { justBefore, showHistory } from "./place";

const PAGE = 100;
const ORIGINS: { value: ChangeOrigin | "anyone"; label: string }[] = [
  { value: "anyone", label: "All" },
  { value: "here", label: "Here" },
  { value: "autoscaler", label: "Autoscaler" },
  { value: "elsewhere", label: "Elsewhere" },
];
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "full" });

const travel = (at: string) => showHistory({ tab: "past", at });

/** The fleet's changes, newest first. Leaving the unfiltered list counts as having looked. */
export function Changes({ query }: { query: string }) {
  const [by, setBy] = useState<ChangeOrigin | "anyone">("anyone");
  const [limit, setLimit] = useState(PAGE);
  // While the pointer is on the list, what is newer than this waits, so that no row moves.
  const [held, setHeld] = useState<number | null>(null);
  const origin = by === "anyone" ? null : by;
  const {
    data: feed,
    error,
    refetch,
  } = useQuery({
    queryKey: ["historyFeed", query, origin, limit],
    queryFn: () => commands.historyFeed({ query, origin, unseen: false, from: null }, null, limit),
    placeholderData: keepPreviousData,
    gcTime: 0,
    ...live("fleet", "runs"),
  });
  const entries = feed?.entries.filter(({ id }) => held === null || id <= held) ?? [];
  const waiting = (feed?.entries.length ?? 0) - entries.length;
  const filtered = query !== "" || origin !== null;
  const markSeen = () => entries[0] && commands.markSeen(entries[0].id).catch(toastFailure);
  const onLeave = useEffectEvent(() => filtered || markSeen());
  useEffect(() => {
    // In the other fleet, these ids are those of changes that nobody has looked at.
    const isSameFleet = watchFleet();
    return () => void (isSameFleet() && onLeave());
  }, []);

  const isUnseen = ({ id }: HistoryEntry) => id > (feed?.seenUntil ?? 0);
  const unseen = entries.filter(isUnseen);
  const days = groupBy(entries.slice(unseen.length), ({ at }) => DAY.format(new Date(at)));

  function clear() {
    setBy("anyone");
    showHistory({ query: "" });
  }

  return (
    <>
      <FilterBar query={query} onChange={(query) => showHistory({ query })}>
        <Segmented label="Made by" value={by} onChange={setBy} options={ORIGINS} />
      </FilterBar>
      <NodeChart of={query} onPick={travel} />
      <Scroller
        className={styles.feed}
        onPointerEnter={() => setHeld(feed?.entries[0]?.id ?? null)}
        onPointerLeave={() => setHeld(null)}
      >
        {waiting > 0 && (
          <div className={lists.newer}>
            <Button size="small" variant="primary" icon={ArrowUp} onClick={() => setHeld(null)}>
              {countOf(waiting, "newer change")}
            </Button>
          </div>
        )}
        <Unread what="The history" query={{ data: feed, error, refetch }} />
        {feed?.entries.length === 0 && (
          <Nothing icon={History} title="No changes yet" onClear={filtered ? clear : null}>
            Whatever changes from now on is listed here, with who changed it.
          </Nothing>
        )}
        {unseen.length > 0 && (
          <section aria-label="Since you last looked">
            <header className={lists.band}>
              <h2>Since you last looked</h2>
              <p>
                {feed?.more && days.size === 0 && "More than "}
                {countOf(unseen.length, "change")},{" "}
                {formatCount(unseen.filter((it) => it.origin === "elsewhere").length)} made
                elsewhere
              </p>
              <div className={lists.actions}>
                <Button
                  size="small"
                  disabledBecause={filtered ? "Clear the filter first." : null}
                  onClick={markSeen}
                >
                  Mark as seen
                </Button>
              </div>
            </header>
            <Entries entries={unseen} unseen />
          </section>
        )}
        {[...days].map(([day, entries]) => (
          <section key={day} aria-label={day}>
            <header className={lists.band}>
              <h2>{day}</h2>
            </header>
            <Entries entries={entries} />
          </section>
        ))}
        {feed?.more && <More onClick={() => setLimit(limit + PAGE)}>Show earlier changes</More>}
      </Scroller>
    </>
  );
}

function Entries({ entries, unseen }: { entries: HistoryEntry[]; unseen?: boolean }) {
  const today = new Date().toDateString();
  return (
    <ol>
      {entries.map((entry) => (
        <li key={entry.id} className={cx(lists.row, unseen && styles.unseen)}>
          <Time
            at={entry.at}
            zone={false}
            format={unseen && new Date(entry.at).toDateString() !== today ? "date" : "clock"}
          />
          <Subject of={entry} />
          <What {...entry} isNew={entry.origin !== null} />
          <Maker entry={entry} />
          <IconButton
            icon={Rewind}
            size="small"
            label="Show the fleet just before this"
            onClick={() => travel(justBefore(entry.at))}
          />
        </li>
      ))}
    </ol>
  );
}
