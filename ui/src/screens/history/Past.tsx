import { ChevronLeft, ChevronRight, Columns2, History, SkipBack, SkipForward } from "lucide-react";
import { useState } from "react";
import { commands, type PastPage, type PastRow, type Scale } from "../../bindings";
import { AccountDot, ProviderMark } from "../../domain/AccountMarks";
import { GROUP_STATES } from "../../domain/GroupStatus";
import { cx } from "../../lib/cx";
import { countOf, formatCount } from "../../lib/numbers";
import { useKeys } from "../../lib/useKeys";
import { useLatest } from "../../lib/useLatest";
import { Button, IconButton, Status } from "../../parts";
import lists from "../lists/Lists.module.css";
import { FilterBar, Scroller } from "../lists/parts";
import { Nothing, Unread } from "../lists/States";
import { CreateAgain } from "./CreateAgain";
import styles from "./History.module.css";
import { NodeChart } from "./NodeChart";
import { Notes } from "./parts";
import { compareWithNow, showHistory, showSides } from "./place";
import { TimeField } from "./TimeField";

const PAGE = 100;

const travel = (at: string | null) => showHistory({ at });

/** The fleet as Nodeyard knew it at one time. With none, as it knew it when this opened. */
export function Past({ query, at }: { query: string; at: string | null }) {
  const [paged, setPaged] = useState({ query, offset: 0 });
  const offset = paged.query === query ? paged.offset : 0;
  const {
    answer: page,
    asked,
    current,
    error,
    refetch,
  } = useLatest(["pastPage"], { query, at, offset }, (it) =>
    commands.pastPage(it.query, it.at ?? new Date().toISOString(), it.offset, PAGE),
  );
  const { earlier, later } = (current && page) || {};
  useKeys({
    BracketLeft: () => earlier && travel(earlier),
    BracketRight: () => later && travel(later),
  });
  const none = (when: string) => (current ? `No change is ${when}.` : "Still reading.");
  const turn = (by: number) => setPaged({ query, offset: offset + by });

  return (
    <>
      <FilterBar past query={query} onChange={(query) => showHistory({ query })} />
      <NodeChart of={query} at={at} onPick={travel} />
      <div className={styles.controls}>
        <TimeField label="Time" at={at} onChange={travel} />
        <Button
          icon={SkipBack}
          keys="["
          disabledBecause={earlier ? null : none("earlier")}
          onClick={() => earlier && travel(earlier)}
        >
          Earlier
        </Button>
        <Button
          icon={SkipForward}
          keys="]"
          disabledBecause={later ? null : none("later")}
          onClick={() => later && travel(later)}
        >
          Later
        </Button>
        <Button
          icon={Columns2}
          disabledBecause={at ? null : "Go back in time first."}
          onClick={() => showSides({ group: null, at }, { group: null, at: null })}
        >
          Compare with now
        </Button>
        <p role="status">{page && totals(page)}</p>
      </div>
      {page && <Notes notes={page.notes} />}
      <Scroller>
        <Unread what="The history" query={{ data: page, error, refetch }} />
        {page?.groups === 0 && (
          <Nothing
            icon={History}
            title="No groups at that time"
            onClear={query ? () => showHistory({ query: "" }) : null}
            action={<Button onClick={() => travel(null)}>Back to now</Button>}
          >
            History holds only what Nodeyard saw while it was watching.
          </Nothing>
        )}
        {page && page.groups > 0 && <Table rows={page.rows} at={asked?.at ?? null} />}
      </Scroller>
      {page && (page.groups > PAGE || offset > 0) && (
        <nav className={lists.more} aria-label="Pages">
          <IconButton
            icon={ChevronLeft}
            label="Previous page"
            disabledBecause={offset > 0 ? null : "This is the first page."}
            onClick={() => turn(-PAGE)}
          />
          <span className={cx(styles.cell, styles.quiet)}>
            {formatCount(offset + 1)}–{formatCount(offset + page.rows.length)} of{" "}
            {formatCount(page.groups)}
          </span>
          <IconButton
            icon={ChevronRight}
            label="Next page"
            disabledBecause={offset + PAGE < page.groups ? null : "This is the last page."}
            onClick={() => turn(PAGE)}
          />
        </nav>
      )}
    </>
  );
}

function totals({ groups, nodes, uncounted }: PastPage) {
  return `${countOf(groups, "group")} · ${countOf(nodes, "node")}${uncounted > 0 ? " or more" : ""}`;
}

function scaleText(scale: Scale | null) {
  if (!scale) return "";
  return scale.mode === "fixed" ? `fixed ${scale.size}` : `${scale.min}–${scale.max}`;
}

const COLUMNS = [
  ["Name", "20%"],
  ["Cluster", "17%"],
  ["Status", "12%"],
  ["Nodes", "7%"],
  ["Scale", "8%"],
  ["Version", "11%"],
  ["Since then", "25%"],
];

function Table({ rows, at }: { rows: PastRow[]; at: string | null }) {
  return (
    <table className={cx(styles.table, styles.rows)} aria-label="The fleet at that time">
      <thead>
        <tr>
          {COLUMNS.map(([title, width]) => (
            <th key={title} style={{ width }}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ row, gone, changes }) => {
          const { word, ...look } = GROUP_STATES[row.state];
          const side = { group: row.ref, at };
          return (
            <tr key={row.ref}>
              <th scope="row">
                <div className={styles.cell}>
                  <ProviderMark provider={row.provider} />
                  <button
                    type="button"
                    title={`Show all the settings of ${row.name}`}
                    onClick={() => (gone ? showSides(side, side) : compareWithNow(side))}
                  >
                    {row.name}
                  </button>
                </div>
              </th>
              <td title={[row.account, row.cluster].filter(Boolean).join(" · ")}>
                <div className={styles.cell}>
                  <AccountDot account={row.account} />
                  <span>{row.cluster ?? row.account}</span>
                </div>
              </td>
              <td>
                <div className={styles.cell}>
                  <Status {...look} title={row.status && `The cloud said ${row.status}`}>
                    {word}
                  </Status>
                </div>
              </td>
              <td>{row.nodes ?? "Unknown"}</td>
              <td>{scaleText(row.scale)}</td>
              <td title={row.version ?? undefined}>{row.version}</td>
              <td title={changes.join("\n")}>
                {gone ? (
                  <div className={styles.cell}>
                    <span className={styles.gone}>Gone</span>
                    <span>
                      <CreateAgain source={side} name={row.name} />
                    </span>
                  </div>
                ) : (
                  changes.join(" · ")
                )}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
