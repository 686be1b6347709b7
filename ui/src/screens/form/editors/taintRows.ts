// The engine knows a taint by its key and effect, and both change as a row is typed in. So each row
// remembers the one taint that it stands for, and never takes over that of another row.

import type { Taint } from "../../../bindings";

export type TaintRow = {
  id: number;
  typed: Taint;
  /** What the draft holds for this row. It lags while `typed` has a problem. */
  saved: Taint | null;
  /** Made with "Add taint", so it can be left out of the draft until it is whole. */
  added: boolean;
};

let nextId = 0;

export function isSame(one: Taint, other: Taint | null) {
  return one.key === other?.key && one.effect === other.effect;
}

export function blankRow(effect: string): TaintRow {
  return { id: nextId++, typed: { key: "", value: "", effect }, saved: null, added: true };
}

/** The rows once the draft holds `taints`. Those that stay keep their place. */
export function follow(rows: TaintRow[], taints: Taint[]): TaintRow[] {
  const staying = rows.flatMap((row) => {
    if (!row.saved) return row;
    const saved = taints.find((taint) => isSame(taint, row.saved));
    if (!saved) return [];
    return { ...row, saved, typed: isSame(saved, row.typed) ? saved : row.typed };
  });
  const arrived = taints.filter((taint) => !rows.some((row) => isSame(taint, row.saved)));
  return [
    ...staying,
    ...arrived.map((it) => ({ id: nextId++, typed: it, saved: it, added: false })),
  ];
}

/** Saves every row that can be saved without touching another. */
export function save(rows: TaintRow[]): TaintRow[] {
  const clashes = (row: TaintRow) =>
    !row.typed.key || rows.some((other) => other !== row && isSame(row.typed, other.typed));
  const stuck = new Set(rows.filter((row) => clashes(row) && !isSame(row.typed, row.saved)));
  // A stuck row keeps its taint, so a row that wants that one is stuck too.
  for (const { saved, added } of stuck) {
    for (const row of rows) if (!added && isSame(row.typed, saved)) stuck.add(row);
  }
  return rows.map((row) => {
    if (!stuck.has(row)) return { ...row, saved: row.typed };
    return row.added ? { ...row, saved: null } : row;
  });
}

export function problemOf({ typed, saved, added }: TaintRow): string | null {
  if (isSame(typed, saved) || (added && !typed.key && !typed.value)) return null;
  return typed.key
    ? `Another taint has the key ${typed.key} and the effect ${typed.effect}.`
    : "A taint needs a key.";
}
