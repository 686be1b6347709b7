// A plan for many resources as lines of a list, and as totals.

import type { Check, Plan, Subject } from "../../bindings";
import { formatCount } from "../../lib/numbers";
import { counted, gatesOf } from "./plans";

export type Line =
  | { key: string; title: string; count: string; gates: string[] }
  | { key: string; subject: Subject };

const MOST_NAMED = 3;

export const interrupts = ({ assessment: { impact } }: Subject) =>
  impact.removed !== 0 ||
  impact.disturbed !== 0 ||
  impact.hazards.some((it) => it !== "irreversible");

/** Each stage that has a wanted subject, and after them those that have no part in any. */
export function linesOf({ stages, subjects }: Plan, wanted: (it: Subject) => boolean): Line[] {
  const sections = stages.map(({ title, gates, lanes }) => ({
    title: title || "All at once",
    gates: [
      ...gatesOf(gates ?? []).map(({ title }) => title),
      ...(lanes[0]?.steps[0]?.intent.type === "wait" ? ["Wait for each group's window"] : []),
    ],
    members: lanes.flatMap(({ subject }) => subjects[subject] ?? []),
  }));
  const staged = new Set(sections.flatMap(({ members }) => members));
  sections.push({ title: "Skipped", gates: [], members: subjects.filter((it) => !staged.has(it)) });
  return sections.flatMap(({ title, gates, members }) => {
    const shown = members.filter(wanted).map((subject) => ({ key: subject.ref, subject }));
    return shown.length > 0
      ? [{ key: title, title, count: counted(members), gates }, ...shown]
      : [];
  });
}

/** "Nodes: 4 added, 12 removed." A count that is not known for all is a lower bound. */
export function totalsOf(subjects: Subject[]): string {
  const verbs = { added: "added", removed: "removed", disturbed: "restarted or emptied" } as const;
  const parts = Object.entries(verbs).flatMap(([of, verb]) => {
    const counts = subjects.map((it) => it.assessment.impact[of as keyof typeof verbs]);
    const sum = counts.reduce<number>((sum, count) => sum + (count ?? 0), 0);
    if (!counts.includes(null)) return sum > 0 ? `${formatCount(sum)} ${verb}` : [];
    return sum > 0 ? `at least ${formatCount(sum)} ${verb}` : `an unknown number ${verb}`;
  });
  return parts.length > 0 ? `Nodes: ${parts.join(", ")}.` : "";
}

type CommonCheck = Check & { key: string; subjects: Set<Subject> };

/** One check for each title and verdict, that says whom it concerns. */
export function commonChecks(subjects: Subject[]): CommonCheck[] {
  const found = new Map<string, CommonCheck & { details: Map<string, string> }>();
  for (const subject of subjects) {
    for (const check of subject.checks) {
      const key = `${check.verdict} ${check.title}`;
      const common = found.get(key) ?? { ...check, key, subjects: new Set(), details: new Map() };
      common.subjects.add(subject);
      common.details.set(check.detail, subject.name);
      found.set(key, common);
    }
  }
  return [...found.values()].map(({ details, ...check }) => {
    const { size } = check.subjects;
    const names = [...check.subjects].map(({ name }) => name);
    const who = size > MOST_NAMED ? counted(check.subjects) : names.join(", ");
    const each = [...details].map(([detail, name]) => `${name}: ${detail}`);
    let detail = `${who}: ${check.detail}`;
    if (details.size > 1 && check.verdict === "passed") detail = `${who}.`;
    else if (details.size > 1 && size <= MOST_NAMED && details.size === size)
      detail = each.join("\n");
    else if (details.size > 1) detail = `${who}, such as ${each[0]}`;
    return { ...check, detail, meter: size === 1 ? check.meter : null };
  });
}
