// Which fields go where, and which are in sight when the form opens.

import type { Field, FormField, FormView, Section } from "../../bindings";
import { fieldsOf, isAwaited } from "./draft";

export type Part = {
  id: Section | "essentials";
  label: string;
  summary: string;
  fields: FormField[];
};

const USUALLY_EDITED: Part["id"][] = ["template", "scale", "labels"];
/** Ids that mean the same on every provider, and that say what a new group is. */
const DEFINING = ["name", "scale", "machines", "zones"];

/** What a user wants to decide even where there is a default: what, how many and where. */
function isDecision({ id, section, kind, required, rare }: Field) {
  const sizesMachine = section === "template" && ["choice", "number"].includes(kind.type);
  return !rare && (DEFINING.includes(id) || sizesMachine || (required && section === "basics"));
}

function summaryOf(fields: FormField[], title: string) {
  return fields.map(({ field, text }) => (field.label === title ? text : field.label)).join(" · ");
}

/** The fields to ask for: the blanks, and for a copy those that the cloud never returns. */
export function askedIn(form: FormView) {
  const copied = form.notes.length > 0 && !form.preset;
  const asked = fieldsOf(form).filter((it) => isAwaited(it) || (copied && it.field.writeOnly));
  return asked.map(({ field }) => field.id);
}

/** A new resource has its decisions gathered at the top, with the `asked` fields among them. */
export function partsOf(form: FormView, asked: string[]): Part[] {
  const sections = form.sections.map((it) => ({ ...it, id: it.section }));
  if (!form.creates) return sections;

  const isEssential = ({ field, locked }: FormField) =>
    !locked && (asked.includes(field.id) || isDecision(field));
  const rest = sections.map((it) => ({
    ...it,
    fields: it.fields.filter((view) => !isEssential(view)),
  }));
  return [
    { id: "essentials" as const, label: "Essentials", fields: fieldsOf(form).filter(isEssential) },
    ...rest,
  ]
    .filter(({ fields }) => fields.length > 0)
    .map((it) => ({ ...it, summary: summaryOf(it.fields, it.label) }));
}

/** Every setting of something new counts as edited, so there only errors stand out. */
export function standsOut(view: FormField, form: FormView) {
  return view.errors.length > 0 || (view.edited && !form.creates);
}

export function startsOpen({ id, fields }: Part, form: FormView, wanted?: Section) {
  const common = form.row.kind !== "group" || USUALLY_EDITED.includes(id);
  const usual = form.creates ? id === "essentials" : common && fields.some(({ locked }) => !locked);
  return fields.some((view) => standsOut(view, form)) || (wanted ? id === wanted : usual);
}
