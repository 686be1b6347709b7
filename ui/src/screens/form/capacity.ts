import type { Impact } from "../../bindings";
import { formatCount } from "../../lib/numbers";

export function countOrUnknown(count: number | null) {
  return count === null ? "unknown" : formatCount(count);
}

/** The group's totals as "384 → 576 GiB", or as one figure where nothing changes. */
export function capacityLines({ before, after, fate }: Impact) {
  const line = (label: string, of: keyof typeof before, unit = "") => {
    const figures = new Set(
      [(fate === "created" ? after : before)[of], after[of]].map(countOrUnknown),
    );
    return { label, text: [...figures].join(" → ") + (after[of] === null ? "" : unit) };
  };
  const known = (of: keyof typeof before) =>
    after[of] !== null || (fate !== "created" && before[of] !== null);
  return [
    line("Nodes", "nodes"),
    ...(known("vcpu") ? [line("Group vCPU", "vcpu")] : []),
    ...(known("ram") ? [line("Group RAM", "ram", " GiB")] : []),
  ];
}
