// An impact's figures in words, for the form and the review.

import {
  type Capacity,
  type Cost,
  type Forecast,
  type Impact,
  ROLLING_EFFECTS,
} from "../../bindings";
import { countOf, formatCount } from "../../lib/numbers";

const MEASURES: { of: keyof Capacity; label: string; unit?: string }[] = [
  { of: "nodes", label: "Nodes" },
  { of: "vcpu", label: "Group vCPU" },
  { of: "ram", label: "Group RAM", unit: " GiB" },
  { of: "gpus", label: "Group GPUs" },
  { of: "disk", label: "Group disk", unit: " GiB" },
];
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });

function countOrUnknown(count: number | null) {
  return count === null ? "unknown" : formatCount(count);
}

export function atLeast(count: number) {
  return count === 0 ? "possibly none" : `at least ${formatCount(count)}`;
}

/** Whether the disturbed nodes go down, rather than only lose pods. */
export function isRolled({ worst }: Impact) {
  return ROLLING_EFFECTS.some((effect) => effect === worst);
}

/** The group's totals as "384 → 576 GiB", or as one figure where nothing changes. */
export function capacityLines({ before, after, peak, fate, forecast }: Impact) {
  const from = fate === "created" ? after : before;
  const upTo = forecast?.exact ? "" : "up to ";
  return MEASURES.filter(({ of }) => of === "nodes" || from[of] || after[of]).map(
    ({ of, label, unit = "" }) => {
      const figures = new Set([from[of], after[of]].map(countOrUnknown));
      const extra = fate === "stays" && peak[of];
      return {
        label,
        text: [...figures].join(" → ") + (after[of] === null ? "" : unit),
        changes: figures.size > 1,
        peak: extra ? `${upTo}+${formatCount(extra)}${unit} at peak` : null,
      };
    },
  );
}

/** "4 waves". A cloud that may do less than its limits allow may take another number. */
export function wavesOf({ course, limits, exact }: Forecast) {
  const { length } = course.waves;
  return `${limits && !exact && length > 1 ? "about " : ""}${countOf(length, "wave")}`;
}

export function formatMoney(amount: number, { currency }: Cost, signed = false) {
  return new Intl.NumberFormat("en", {
    style: "currency",
    currency,
    currencyDisplay: "narrowSymbol",
    maximumFractionDigits: 0,
    signDisplay: signed ? "exceptZero" : "auto",
  })
    .format(amount)
    .replace("-", "−");
}

export function costChange(cost: Cost) {
  return formatMoney(Math.round(cost.after) - Math.round(cost.before), cost, true);
}

export function pricesOf({ dated }: Pick<Cost, "dated">) {
  return `list prices of ${DAY.format(new Date(dated))}`;
}
