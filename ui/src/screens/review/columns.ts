// Lays a forecast out as the columns of the chart and its table.

import type { Forecast, Impact, Wave } from "../../bindings";
import { formatCount } from "../../lib/numbers";
import { isRolled } from "../form/capacity";

const MOST_APART = 6;
const MOST_SHARED = 4;

export type Column = {
  title: string;
  waves: Wave[];
  /** How many bars it has room for, so that a short last column keeps the others' bar width. */
  room: number;
  worst?: boolean;
};

/** A column for each wave, or a few shared columns when there are many. None is left out. */
export function waveColumns(waves: Wave[]): Column[] {
  const room = waves.length <= MOST_APART ? 1 : Math.ceil(waves.length / MOST_SHARED);
  return Array.from({ length: Math.ceil(waves.length / room) }, (_, at) => {
    const from = at * room;
    const own = waves.slice(from, from + room);
    const title = own.length > 1 ? `Waves ${from + 1}–${from + own.length}` : `Wave ${from + 1}`;
    return { title, waves: own, room };
  });
}

export function columnsOf(impact: Impact, { course, worst }: Forecast): Column[] {
  const steady = (title: string, all: number | null, changed: number): Column[] =>
    all === null
      ? []
      : [{ title, room: 1, waves: [{ old: all - changed, new: changed, unavailable: 0 }] }];
  const changed = (impact.added ?? 0) + (isRolled(impact) ? (impact.disturbed ?? 0) : 0);
  return [
    ...steady("Now", impact.before.nodes, 0),
    ...waveColumns(course.waves),
    ...steady("Done", impact.after.nodes, changed),
    ...(worst ? [{ title: "Worst case", ...worst, room: worst.waves.length, worst: true }] : []),
  ];
}

/** "3", or from a column's first wave to its last: "199→150". */
export function figureOf({ waves }: Column, part: keyof Wave) {
  const ends = [waves[0], waves.at(-1)].flatMap((wave) => (wave ? formatCount(wave[part]) : []));
  return [...new Set(ends)].join("→");
}

/** Round counts from 0 up to `top`, at most five. */
export function ticksTo(top: number) {
  const decade = 10 ** Math.max(0, Math.floor(Math.log10(top / 4)));
  const step = decade * ([1, 2, 4, 5].find((times) => times * decade * 4 >= top) ?? 10);
  return Array.from({ length: Math.floor(top / step) + 1 }, (_, at) => at * step);
}
