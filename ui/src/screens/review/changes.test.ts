import { expect, test } from "vitest";
import type { Change, EffectKind } from "../../bindings";
import { diffLines, inBrief, outcomeOf } from "./changes";

const BLANK = { key: null, before: null, after: null };

const added = (taint: string, kind: EffectKind) =>
  ({ ...BLANK, field: "taints", key: taint, after: taint, effect: { kind } }) as Change;

test("a taint that evicts pods does not share a line with many that do not", () => {
  const mild = [..."abcdef"].map((key) => added(`${key}:NoSchedule`, "live"));
  const removed = { ...added("z:NoSchedule", "live"), before: "z:NoSchedule", after: null };
  const harsh = added("g:NoExecute", "evictsPods");
  expect(diffLines([...mild, harsh, removed])).toEqual([[removed], mild, [harsh]]);
});

test("an action on a whole group is told by its name alone", () => {
  const action = { ...BLANK, label: "Maintain now" } as Change;
  expect([inBrief(action), outcomeOf(action)]).toEqual(["Maintain now", "Maintain now"]);
});

test("a setting is told with its values", () => {
  const ram = { ...BLANK, label: "RAM", before: "32 GiB", after: "48 GiB" } as Change;
  expect([inBrief(ram), outcomeOf(ram)]).toEqual(["RAM 32 GiB → 48 GiB", "RAM → 48 GiB"]);
});
