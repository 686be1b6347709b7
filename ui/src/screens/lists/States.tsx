// What a screen shows in place of its list, or says of how far the list can be trusted.

import { type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { isFailure } from "../../backend/client";
import { useAccounts } from "../../backend/queries";
import { ReadFailure } from "../../domain/ReadFailure";
import { Button, EmptyState } from "../../parts";
import { AccountBanners, NoGroups } from "../fleet/States";
import { Waiting } from "../shell/Waiting";

/** The accounts that are offline, signed out or denied. Below a list, so that it moves no row. */
export function Unsynced() {
  return <AccountBanners accounts={useAccounts()} />;
}

/** For a screen that is worked out from the groups, when it has none. */
export function NoGroupInView({ onClear }: Pick<NothingProps, "onClear">) {
  const accounts = useAccounts();
  return onClear ? <FilteredOut onClear={onClear} /> : <NoGroups accounts={accounts} />;
}

type NothingProps = {
  icon: LucideIcon;
  title: string;
  /** Given while a filter is what leaves nothing. */
  onClear?: (() => void) | null;
  action?: ReactNode;
  children: ReactNode;
};

export function Nothing({ onClear, ...empty }: NothingProps) {
  return onClear ? <FilteredOut onClear={onClear} /> : <EmptyState {...empty} />;
}

function FilteredOut({ onClear }: { onClear: () => void }) {
  return (
    <EmptyState
      icon={SearchX}
      title="Nothing matches"
      action={<Button onClick={onClear}>Clear the filter</Button>}
    />
  );
}

type UnreadProps = {
  /** "The history" */
  what: string;
  query: { data?: unknown; error?: unknown; refetch: () => unknown };
};

/** Why a query has no answer to show, or only an old one. */
export function Unread({ what, query: { data, error, refetch } }: UnreadProps) {
  if (isFailure(error, "invalid")) {
    return (
      <EmptyState icon={SearchX} title="That cannot be asked here">
        {error.message}
      </EmptyState>
    );
  }
  if (error) return <ReadFailure what={what} error={error} onRetry={refetch} alone={!data} />;
  return !data && <Waiting title={`Reading ${what.toLowerCase()}`} />;
}
