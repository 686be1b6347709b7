import { expect, test } from "vitest";
import { countOf, parseNumber } from "./numbers";

test("counts are grouped and agree with their noun", () => {
  expect([0, 1, 1148].map((count) => countOf(count, "node"))).toEqual([
    "0 nodes",
    "1 node",
    "1,148 nodes",
  ]);
});

test.each(["1,5", "1.5", " 1,50 "])("%j is one and a half", (text) => {
  expect(parseNumber(text)).toBe(1.5);
});

test.each(["", " ", "-", ",", "1e3", "0x10", "1,2,3", "4 GiB", "9".repeat(20)])(
  "%j is no number",
  (text) => {
    expect(parseNumber(text)).toBeNull();
  },
);

test("a thousands separator never shrinks a whole number", () => {
  expect(parseNumber("1,000", { integer: true })).toBeNull();
});

test("limits include their ends", () => {
  expect(["0", "1", "5", "6"].map((text) => parseNumber(text, { min: 1, max: 5 }))).toEqual([
    null,
    1,
    5,
    null,
  ]);
});
