// What the user has set up in the fleet's table. It outlives the screen, and the choice of columns
// and grouping outlives the app.

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { GroupBy, Key, Ref, SortBy } from "../../bindings";

/** A chip: one term of the query. */
export type Filter = { term: string; negated: boolean; subject: string; value: string };

export const KEYS: Record<Key, string> = {
  account: "Account",
  provider: "Cloud",
  cluster: "Cluster",
  name: "Name",
  zone: "Zone",
  state: "Status",
  scale: "Scale",
  label: "Label",
  taint: "Taint",
  needs: "Need",
};

/** The keyboard's place. It follows its row, known by `id`, when the order changes. */
export type Cursor = { line: number; id: string | null };

type Visit = {
  text: string;
  filters: Filter[];
  /** The last query that found rows. They stay while the text has a mistake. */
  accepted: string;
  sort: SortBy;
  descending: boolean;
  collapsed: string[];
  selected: ReadonlySet<Ref>;
  cursor: Cursor | null;
  scrollTop: number;
  /** The filter, sort and grouping to which the cursor and the scroll position belong. */
  order: string;
  /** The lines to ask for: those in view, and a margin. */
  offset: number;
  limit: number;
  /** The open group that the table has already scrolled to. */
  revealed: Ref | null;
};

type Preferences = {
  groupBy: GroupBy | null;
  hidden: SortBy[];
};

export const useFleet = create<Visit>(() => ({
  text: "",
  filters: [],
  accepted: "",
  sort: "name",
  descending: false,
  collapsed: [],
  selected: new Set(),
  cursor: null,
  scrollTop: 0,
  order: "",
  offset: 0,
  limit: 90,
  revealed: null,
}));

export const usePreferences = create(
  persist<Preferences>(() => ({ groupBy: "cluster", hidden: [] }), { name: "fleet-table" }),
);

export function forgetFleet() {
  useFleet.setState(useFleet.getInitialState());
}

export function toggled<T>(items: Iterable<T>, item: T): T[] {
  const set = new Set(items);
  if (!set.delete(item)) set.add(item);
  return [...set];
}

export function filterOf(key: Key, value: string, negated = false): Filter {
  return { term: `${key}:"${value}"`, negated, subject: KEYS[key], value };
}

export function queryOf({ filters, text }: Pick<Visit, "filters" | "text">) {
  // The text goes last, so that a quote left open cannot swallow the chips.
  return [...filters.map((it) => (it.negated ? `-${it.term}` : it.term)), text].join(" ").trim();
}

export function removeFilter({ term }: Filter) {
  useFleet.setState(({ filters }) => ({ filters: filters.filter((it) => it.term !== term) }));
}

/** Takes the place of a chip about the same value. */
export function addFilter(added: Filter) {
  removeFilter(added);
  useFleet.setState(({ filters }) => ({ filters: [...filters, added] }));
}

export function clearFilters() {
  useFleet.setState({ text: "", filters: [] });
}

export function sortBy(column: SortBy) {
  useFleet.setState(({ sort, descending }) => ({
    sort: column,
    descending: sort === column && !descending,
  }));
}

export function toggleFold(key: string) {
  useFleet.setState(({ collapsed }) => ({ collapsed: toggled(collapsed, key) }));
}

export function select(refs: Iterable<Ref>) {
  useFleet.setState({ selected: new Set(refs) });
}

export function toggleSelected(ref: Ref) {
  select(toggled(useFleet.getState().selected, ref));
}
