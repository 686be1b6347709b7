import { memo } from "react";
import type { DayHeat, Heat } from "../../bindings";
import styles from "./WeekGrid.module.css";

const LEVELS = 4;

/** The colour of a share of the peak, in a few steps so that they can be told apart. */
function shade(share: number) {
  const level = Math.ceil(share * LEVELS);
  return `color-mix(in srgb, var(--accent) ${(level / LEVELS) * 100}%, var(--fill))`;
}

export function shareOf(nodes: number, heat: Heat) {
  const percent = nodes && (nodes / heat.nodes) * 100;
  return percent > 0 && percent < 1 ? "<1%" : `${Math.round(percent)}%`;
}

type StripProps = Pick<DayHeat, "cells"> & { most: number };

/** A day from midnight to midnight, darkest where `most` nodes are in a window. */
export const HeatStrip = memo(function HeatStrip({ cells, most }: StripProps) {
  const edge = (cell: number) => `${(cell / cells.length) * 100}%`;
  const stops = cells.map(
    (nodes, at) => `${shade(nodes && nodes / most)} ${edge(at)} ${edge(at + 1)}`,
  );
  return (
    <span
      className={styles.heat}
      style={{ background: `linear-gradient(90deg, ${stops.join()})` }}
    />
  );
});

export function HeatScale() {
  return (
    <HeatStrip cells={Array.from({ length: LEVELS + 1 }, (_, level) => level)} most={LEVELS} />
  );
}
