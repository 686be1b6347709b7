// Changes as the lines of a diff, and in a few words.

import type { Change } from "../../bindings";
import { groupBy } from "../../lib/groupBy";
import { byField, MOST_APART } from "../form/Settings";

type Line = [Change, ...Change[]];

const rank = ({ before, after }: Change) => (after === null ? 0 : before === null ? 2 : 1);

/**
 * Many entries of one field share a line with those that fare alike. Removals come first.
 * A line shows one effect, so an entry that does more than the others is set apart.
 */
export function diffLines(changes: Change[]): Line[] {
  return byField(changes).flatMap((entries) => {
    if (entries.length <= MOST_APART) return entries.map((change): Line => [change]);
    const ranked = [...entries].sort((a, b) => rank(a) - rank(b));
    return [...groupBy(ranked, (it) => `${rank(it)} ${it.effect?.kind}`).values()];
  });
}

/** "RAM 32 GiB → 48 GiB" or "+ tier=web". An action on a whole group has only its name. */
export function inBrief({ key, label, before, after }: Change) {
  if (key !== null) return after === null ? `− ${before}` : `+ ${after}`;
  return `${label} ${[before, after].filter(Boolean).join(" → ")}`.trim();
}

/** As `inBrief`, without the earlier value, which differs from group to group. */
export function outcomeOf({ key, label, after }: Change) {
  if (key !== null) return after === null ? `− ${key}` : `+ ${after}`;
  return after === null ? label : `${label} → ${after}`;
}
