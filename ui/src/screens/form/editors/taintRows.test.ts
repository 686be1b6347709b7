import { expect, test } from "vitest";
import { blankRow, follow, problemOf, save, type TaintRow } from "./taintRows";

const taint = (key: string, value = "") => ({ key, value, effect: "NoSchedule" });
const saved = (rows: TaintRow[]) => rows.flatMap((row) => row.saved ?? []);

function typeKey(rows: TaintRow[], index: number, key: string) {
  const typed = rows.map((row, at) =>
    at === index ? { ...row, typed: { ...row.typed, key } } : row,
  );
  const next = save(typed);
  return follow(next, saved(next).reverse());
}

test("a key typed through another taint's key leaves that taint alone", () => {
  let rows = [...follow([], [taint("gpu", "a100")]), blankRow("NoSchedule")];
  rows = typeKey(typeKey(rows, 1, "gp"), 1, "gpu");
  expect(saved(rows)).toEqual([taint("gpu", "a100")]);
  expect(rows.map((row) => problemOf(row) !== null)).toEqual([false, true]);

  rows = typeKey(rows, 1, "gpu2");
  expect(saved(rows)).toEqual([taint("gpu", "a100"), taint("gpu2")]);
});

test("a taint whose row is unfinished is kept, and no other row can take it", () => {
  let rows = typeKey(follow([], [taint("a", "1"), taint("b", "2")]), 0, "");
  rows = typeKey(rows, 1, "a");
  expect(saved(rows)).toEqual([taint("a", "1"), taint("b", "2")]);

  rows = typeKey(rows, 0, "b");
  expect(saved(rows)).toEqual([taint("b", "1"), taint("a", "2")]);
  expect(rows.map(problemOf)).toEqual([null, null]);
});

test("other people's taints come and go without moving the rows", () => {
  const rows = follow([], [taint("z"), taint("gone"), taint("m")]);
  const next = follow(rows, [taint("a"), taint("m", "new"), taint("z")]);
  expect(next.map((row) => row.typed)).toEqual([taint("z"), taint("m", "new"), taint("a")]);
  expect(next[1]?.id).toBe(rows[2]?.id);
});
