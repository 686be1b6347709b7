import { expect, test } from "vitest";
import { figureOf, ticksTo, waveColumns } from "./columns";

const oneByOne = (nodes: number) =>
  Array.from({ length: nodes }, (_, at) => ({ old: nodes - at - 1, new: at, unavailable: 1 }));

test("every wave is drawn once, in few columns", () => {
  for (let count = 1; count <= 200; count++) {
    const columns = waveColumns(oneByOne(count));
    expect(columns.length).toBeLessThanOrEqual(6);
    expect(columns.flatMap(({ waves }) => waves)).toEqual(oneByOne(count));
  }
});

test("a shared column tells its first and last wave", () => {
  const told = waveColumns(oneByOne(7)).map((it) => [
    it.title,
    figureOf(it, "old"),
    figureOf(it, "unavailable"),
  ]);
  expect(told).toEqual([
    ["Waves 1–2", "6→5", "1"],
    ["Waves 3–4", "4→3", "1"],
    ["Waves 5–6", "2→1", "1"],
    ["Wave 7", "0", "1"],
  ]);
});

test("the axis counts whole nodes", () => {
  expect(ticksTo(1)).toEqual([0, 1]);
  expect(ticksTo(14)).toEqual([0, 4, 8, 12]);
  expect(ticksTo(200)).toEqual([0, 50, 100, 150, 200]);
});
