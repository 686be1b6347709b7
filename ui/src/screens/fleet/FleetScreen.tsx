import { Plus, RefreshCw } from "lucide-react";
import { useCallback, useEffect, useRef, useState } from "react";
import { useAccounts } from "../../backend/queries";
import { syncNow } from "../../domain/AccountSync";
import { ReadFailure } from "../../domain/ReadFailure";
import { later } from "../../lib/later";
import { useKeys } from "../../lib/useKeys";
import { create, go, showGroup, useNavigation } from "../../navigation";
import { Button, ScreenHeader } from "../../parts";
import { requestOf, useRequests } from "../../requests";
import { Waiting } from "../shell/Waiting";
import { ExportMenu } from "./Export";
import { FilterBar } from "./FilterBar";
import styles from "./Fleet.module.css";
import { Footer } from "./Footer";
import { AccountBanners, FilteredOut, NoGroups } from "./States";
import { SummaryStrip } from "./SummaryStrip";
import { clearQuery, select, useFleet } from "./state";
import { Table } from "./Table";
import { usePage } from "./usePage";

const GroupPanel = later("GroupPanel", () => import("../group/GroupPanel"));

const newGroup = () => create({ kind: "group" });

export function FleetScreen() {
  const openGroup = useNavigation((navigation) => navigation.openGroup);
  const accounts = useAccounts();
  const { page, error, refetch, pointer, outdated } = usePage();
  const grid = useRef<HTMLDivElement>(null);
  const focusTable = useCallback(() => grid.current?.focus({ preventScroll: true }), []);

  // Waits for the rows of what was typed, which may still be on their way.
  const [wantsFirst, setWantsFirst] = useState(false);
  useEffect(() => {
    if (!wantsFirst || outdated || !page) return;
    setWantsFirst(false);
    const at = page.items.findIndex(({ line }) => line.type === "group");
    const first = page.items[at];
    if (first) useFleet.setState({ cursor: { line: page.offset + at, id: first.id } });
    focusTable();
  });

  const leaveFilter = useCallback(
    (toFirstGroup: boolean) => (toFirstGroup ? setWantsFirst(true) : focusTable()),
    [focusTable],
  );

  function close() {
    showGroup(null);
    focusTable();
  }

  useRequests({ "focus table": page && !outdated ? focusTable : undefined });
  useKeys({
    KeyN: newGroup,
    KeyE: openGroup ? () => go({ screen: "form", group: openGroup }) : undefined,
    KeyS: openGroup ? () => requestOf(openGroup, "scale") : undefined,
    Escape: () => {
      if (openGroup) close();
      else if (useFleet.getState().selected.size > 0) select([]);
      else clearQuery();
    },
  });

  return (
    <div className={styles.screen}>
      <div className={styles.fleet}>
        <ScreenHeader title="Fleet">
          <Button variant="quiet" icon={RefreshCw} onClick={() => syncNow(null)}>
            Sync now
          </Button>
          {page && <ExportMenu page={page} />}
          <Button variant="primary" icon={Plus} onClick={newGroup}>
            New group
          </Button>
        </ScreenHeader>
        <ReadFailure what="The fleet" error={error} onRetry={refetch} />
        {!page && !error && <Waiting title="Loading the fleet" />}
        {page?.summary.fleet === 0 && <NoGroups accounts={accounts} />}
        {page && page.summary.fleet > 0 && (
          <>
            <SummaryStrip summary={page.summary} />
            <FilterBar onLeave={leaveFilter} />
            {page.lineCount > 0 ? (
              <Table page={page} pointer={pointer} grid={grid} />
            ) : (
              <FilteredOut fleet={page.summary.fleet} />
            )}
            {/* Below the table, so that a banner's arrival moves no row. */}
            <AccountBanners accounts={accounts} />
            <Footer summary={page.summary} />
          </>
        )}
      </div>
      {openGroup && <GroupPanel group={openGroup} onClose={close} />}
    </div>
  );
}
