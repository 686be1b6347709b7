// What a change takes in money and in time.

import type { Basis, Estimate, Impact } from "../../bindings";
import { countOf } from "../../lib/numbers";
import { costChange, formatMoney, pricesOf } from "../form/capacity";
import styles from "./Review.module.css";

export function MonthlyCost({ impact: { cost, fate } }: { impact: Impact }) {
  if (!cost) return null;
  const figures = new Set(
    [fate === "created" ? cost.after : cost.before, cost.after].map((it) => formatMoney(it, cost)),
  );
  return (
    <p className={styles.small}>
      Cost a month: {[...figures].join(" → ")}{" "}
      {figures.size > 1 && <strong>({costChange(cost)}) </strong>}
      at {pricesOf(cost)}
    </p>
  );
}

const UNITS = [
  { name: "s", seconds: 1, below: 120 },
  { name: "min", seconds: 60, below: 4 * 3600 },
];
const HOURS = { name: "h", seconds: 3600 };

function basisOf(basis: Basis) {
  if (basis.from === "guess") return "a guess, with no earlier run to go by";
  const whose = basis.from === "group" ? "of this group" : "on this cloud";
  return `from ${countOf(basis.runs, "earlier run")} ${whose}`;
}

export function Duration({ estimate: { shortest, longest, basis } }: { estimate: Estimate }) {
  const { name, seconds } = UNITS.find(({ below }) => longest < below) ?? HOURS;
  const [least, most] = [Math.floor(shortest / seconds), Math.ceil(longest / seconds)];
  return (
    <p className={styles.small}>
      Takes{" "}
      <strong>
        {least === 0 ? `up to ${most}` : `${least}–${most}`} {name}
      </strong>{" "}
      ({basisOf(basis)})
    </p>
  );
}
