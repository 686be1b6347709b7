// What the user has set up in the fleet's table. It outlives the screen, and the choice of columns
// and grouping outlives the app.

import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Arrangement, GroupBy, Ref, SortBy } from "../../bindings";
import { showGroup } from "../../navigation";

/** The keyboard's place. It follows its row, known by `id`, when the order changes. */
type Cursor = { line: number; id: string | null };

type Visit = {
  query: string;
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

export const GROUPINGS: [GroupBy | null, string][] = [
  ["cluster", "By cluster"],
  ["account", "By account"],
  ["state", "By status"],
  ["version", "By version"],
  [null, "No grouping"],
];

export const EXPORTS = [
  ["csv", "CSV"],
  ["json", "JSON"],
  ["code", "Terraform or Pulumi"],
] as const;

export const useFleet = create<Visit>(() => ({
  query: "",
  sort: "name",
  descending: false,
  collapsed: [],
  selected: new Set(),
  cursor: null,
  scrollTop: 0,
  order: "",
  offset: 0,
  limit: 60,
  revealed: null,
}));

export const usePreferences = create(
  persist<Preferences>(() => ({ groupBy: "cluster", hidden: [] }), { name: "fleet-table" }),
);

export function forgetFleet() {
  useFleet.setState(useFleet.getInitialState());
}

/** Other lines' ids begin with their kind. */
export function groupAtCursor(): Ref | null {
  const id = useFleet.getState().cursor?.id;
  return id && !/^(heading|gone) /.test(id) ? id : null;
}

export function toggled<T>(items: Iterable<T>, item: T): T[] {
  const set = new Set(items);
  if (!set.delete(item)) set.add(item);
  return [...set];
}

export function setQuery(query: string) {
  useFleet.setState({ query });
}

export const clearQuery = () => setQuery("");

/** For the summary's terms, which hold no spaces. */
export function hasTerm(query: string, term: string) {
  return query.split(" ").includes(term);
}

export function setTerm(term: string, wanted: boolean) {
  const others = useFleet
    .getState()
    .query.split(" ")
    .filter((it) => it !== term && it !== `-${term}`);
  setQuery([...(wanted ? [term] : []), ...others].join(" ").trim());
}

export function arrange({ sort, descending, groupBy, hidden }: Arrangement) {
  useFleet.setState({ sort, descending });
  usePreferences.setState({ groupBy, hidden });
}

export function showFleet(query: string) {
  setQuery(query);
  showGroup(null);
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
