// Finds things in a plan.

import type { Errand, Plan, Ref, Step, Subject } from "../../bindings";
import { NOUNS } from "../../domain/rows";
import { groupBy } from "../../lib/groupBy";
import { countOf } from "../../lib/numbers";
import { outcomeOf } from "./changes";

/** "2 clusters and 9 groups" */
export function counted(subjects: Iterable<Subject>): string {
  const kinds = [...subjects].map(({ assessment }) => assessment.impact.kind);
  const counts = [...new Set(kinds)].sort().map((kind) => {
    return countOf(kinds.filter((it) => it === kind).length, NOUNS[kind]);
  });
  return counts.join(" and ");
}

/** One group takes over from another, or cordons are lifted: the steps are the story. */
export const isHandover = ({ purpose }: Plan) =>
  purpose?.type === "replacement" || purpose?.type === "goBack";

export const isIdle = ({ stages }: Plan) => stages.every(({ lanes }) => lanes.length === 0);

export function stepsOf({ stages, subjects }: Plan, subject?: Subject): Step[] {
  const lanes = stages.flatMap((stage) => stage.lanes);
  return lanes.flatMap((it) => (!subject || subjects[it.subject] === subject ? it.steps : []));
}

/** The deletion or action that the plan does to a subject, if it does more than edit or create. */
export function actOf(plan: Plan, subject: Subject) {
  const acts = stepsOf(plan, subject).flatMap(({ intent }) => ("act" in intent ? intent.act : []));
  return acts.find(({ type }) => type === "delete" || type === "action");
}

/** The same errand less one resource, if it was asked for by name. */
export function without(errand: Errand, resource: Ref): Errand | null {
  if (errand.type === "rest") return { ...errand, skip: [...errand.skip, resource] };
  if (errand.type === "prepared") {
    return { ...errand, drafts: errand.drafts.filter(({ subject }) => subject !== resource) };
  }
  if (!("resources" in errand) || !errand.resources.includes(resource)) return null;
  return { ...errand, resources: errand.resources.filter((other) => other !== resource) };
}

/** A stage's gates by what they wait for, so that many checks of health read as one. */
export function gatesOf(gates: Step[]): { title: string; steps: Step[] }[] {
  const kinds = groupBy(gates, ({ intent, title }) =>
    intent.type === "wait" ? intent.wait.for : title,
  );
  return [...kinds.values()].map((steps) => ({
    title:
      steps.length > 1 ? `Check that all ${steps.length} are healthy` : (steps[0]?.title ?? ""),
    steps,
  }));
}

const MOST_TOLD = 4;

/** What the subjects are being changed to, whatever each had before. */
export function commonChanges({ subjects }: Plan): string {
  const changes = subjects.flatMap((it) => (it.skipped ? [] : it.assessment.changes));
  const told = new Set(changes.map(outcomeOf));
  const rest = told.size > MOST_TOLD ? [`and ${told.size - MOST_TOLD} more`] : [];
  return [...[...told].slice(0, MOST_TOLD), ...rest].join(", ");
}
