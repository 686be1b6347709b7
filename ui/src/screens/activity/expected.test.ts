import { expect, test } from "vitest";
import { type Expected, timeLeft } from "./expected";

const MINUTE = 60_000;
const at = (minutes: number) => new Date(minutes * MINUTE).toISOString();
const GUESSED: Expected = {
  forecastEnd: { start: at(10), end: at(30) },
  expectedEnd: null,
  ghost: [],
  basis: { from: "guess" },
  forecast: null,
};

test("with no pace yet, the forecast's range counts down and is marked as a guess", () => {
  const told = [2, 12, 31].map((minutes) => timeLeft(GUESSED, minutes * MINUTE));
  expect(told.map(({ left }) => left)).toEqual([
    "8–28 min left",
    "Up to 18 min left",
    "Longer than forecast",
  ]);
  expect(told.every(({ basis }) => basis.startsWith("A guess"))).toBe(true);
});

test("the pace so far takes over, and says how far behind the forecast it is", () => {
  const { left, basis } = timeLeft({ ...GUESSED, expectedEnd: at(35) }, 20 * MINUTE);
  expect(left).toBe("About 15 min left");
  expect(basis).toContain("5 min behind forecast");
});
