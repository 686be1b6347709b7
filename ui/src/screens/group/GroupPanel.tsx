import { CircleX, Trash2, X } from "lucide-react";
import { useState } from "react";
import { isFailure, messageOf } from "../../backend/client";
import { useGroup } from "../../backend/queries";
import type { GroupView, Ref } from "../../bindings";
import { AccountMarks } from "../../domain/AccountMarks";
import { GroupName, GroupStatus } from "../../domain/GroupStatus";
import { cx } from "../../lib/cx";
import { Age } from "../../lib/Moment";
import { countOf } from "../../lib/numbers";
import { useKeys } from "../../lib/useKeys";
import {
  Banner,
  Button,
  CopyText,
  crumbsOf,
  EmptyState,
  IconButton,
  ScreenHeader,
  Tabs,
} from "../../parts";
import { type PanelTab, useRequests } from "../../requests";
import { GroupFindings, useGroupFindings } from "../findings/GroupFindings";
import { CodeBadge } from "../iac/CodeBadge";
import { Actions } from "./Actions";
import { groupCommands, TABS } from "./commands";
import styles from "./Group.module.css";
import { History } from "./History";
import { Nickname } from "./Nickname";
import { Nodes } from "./Nodes";
import { Overview } from "./Overview";
import { Runs } from "./Runs";

const LONG_NAME = 32;

function useWhole(group: Ref) {
  const { data: view, error } = useGroup(group);
  // Findings stand above the tabs, which would move if they came first.
  const { isPending, isPlaceholderData } = useGroupFindings(group);
  const awaited = Boolean(view?.row.findings.length) && (isPending || isPlaceholderData);
  return { view, error, awaited };
}

/** The last group stays until the next has been read, so that the panel does not blink. */
function useShown(wanted: Ref) {
  const [shown, setShown] = useState(wanted);
  const { view, error, awaited } = useWhole(wanted);
  if (shown !== wanted && (error || (view && !awaited))) setShown(wanted);
  return shown;
}

export function GroupPanel({ group: wanted, onClose }: { group: Ref; onClose: () => void }) {
  const group = useShown(wanted);
  const { view, error, awaited } = useWhole(group);
  const [tab, setTab] = useState<PanelTab>("overview");
  const turn = (by: number) => () => {
    const next = TABS.at((TABS.findIndex(({ value }) => value === tab) + by) % TABS.length);
    if (next) setTab(next.value);
  };
  useKeys({ BracketLeft: turn(-1), BracketRight: turn(1) });
  useRequests(Object.fromEntries(TABS.map(({ value }) => [value, () => setTab(value)])), group);
  const row = view?.row;
  const deleted = isFailure(error, "notFound");
  return (
    <aside className={styles.panel} aria-label="Group">
      <ScreenHeader
        marks={row && <AccountMarks account={row.account} provider={row.provider} />}
        crumbs={crumbsOf(row?.account, row?.cluster)}
      >
        <IconButton icon={X} label="Close the group" className={styles.close} onClick={onClose} />
      </ScreenHeader>
      {error && (
        <EmptyState
          icon={deleted ? Trash2 : CircleX}
          title={`${row?.name ?? "This group"} ${deleted ? "is gone" : "could not be read"}`}
          action={<Button onClick={onClose}>Close</Button>}
        >
          {deleted
            ? "It was deleted, or Nodeyard no longer watches its account."
            : messageOf(error)}
        </EmptyState>
      )}
      {view && !error && (
        <>
          <Heading key={group} view={view} />
          {!awaited && (
            <Tabs
              label="About the group"
              value={tab}
              onChange={setTab}
              tabs={TABS.map((it) =>
                it.value === "nodes" ? { ...it, count: view.nodes?.length } : it,
              )}
            >
              {tab === "overview" && (
                <Overview key={group} view={view} onAllRuns={() => setTab("activity")} />
              )}
              {tab === "nodes" && <Nodes key={group} view={view} />}
              {tab === "activity" && <Runs group={group} />}
              {tab === "history" && <History key={group} row={view.row} />}
              {tab === "json" && <Json text={view.json} />}
            </Tabs>
          )}
          <Notices view={view} />
        </>
      )}
    </aside>
  );
}

function Heading({ view }: { view: GroupView }) {
  const { row } = view;
  return (
    <div className={styles.heading}>
      <div>
        <div className={styles.name}>
          <h2 className={cx(row.name.length > LONG_NAME && styles.long)}>
            <GroupName row={row} />
          </h2>
          {!row.named && <Nickname view={view} />}
          <GroupStatus row={row} />
        </div>
        <div className={styles.identity}>
          <CopyText text={row.id} />
          <CodeBadge managed={row.managed} />
        </div>
      </div>
      <Actions view={view} />
      <GroupFindings group={row.ref} />
    </div>
  );
}

/** At the panel's foot, so that their arrival moves no control. */
function Notices({ view }: { view: GroupView }) {
  const { row, drafted } = view;
  return (
    <div className={styles.foot}>
      {row.stale && (
        <Banner flush tone="attention">
          Last read <Age since={row.syncedAt} /> ago. It may have changed since.
        </Banner>
      )}
      {drafted > 0 && (
        <Banner
          flush
          action={
            <Button size="small" onClick={groupCommands(view).review.run}>
              Review
            </Button>
          }
        >
          A draft holds {countOf(drafted, "change")}.
        </Banner>
      )}
    </div>
  );
}

function Json({ text }: { text: string }) {
  return (
    <section className={styles.section}>
      <header>
        <small>As the cloud gives it, without sensitive values</small>
        <CopyText text={text} label="JSON">
          {null}
        </CopyText>
      </header>
      <pre className={styles.code}>{text}</pre>
    </section>
  );
}
