// The edits that are to be made to every group of a selection. They are saved nowhere, and last
// only until they are applied or another selection is edited.

import {
  commands,
  type FormAction,
  type Ref,
  type SharedEdit,
  type SharedField,
  type SharedForm,
  type Wish,
} from "../../bindings";
import { taintText } from "../../domain/rows";
import { createDraftOn, type Sheet } from "../form/draft";

export type Together = Sheet & { shared: SharedForm; edits: ReadonlyMap<string, SharedEdit> };

export const sharedFields = ({ sections }: SharedForm) => sections.flatMap((it) => it.fields);

/** Its entries are added to those that each group has, where other values replace. */
export const hasEntries = ({ view }: SharedField) =>
  ["labels", "map", "taints"].includes(view.field.kind.type);

let kept = { selection: "", edits: new Map<string, SharedEdit>() };

export const forgetEdits = () => kept.edits.clear();

export function createTogether(resources: Ref[]) {
  const selection = [...resources].sort().join("\n");
  if (selection !== kept.selection) kept = { selection, edits: new Map() };
  const { edits } = kept;
  let shared: SharedForm;

  function sheet(): Together {
    const [row] = shared.samples;
    if (!row) throw new Error("No group is selected.");
    const fields = sharedFields(shared).map(({ view }) => {
      const edit = edits.get(view.field.id);
      return { ...view, value: edit?.value ?? null, edited: edit !== undefined };
    });
    // As for a new group, there is no one earlier value for the controls to compare with.
    const blank = { row, creates: true, preset: null };
    return { ...blank, sections: [{ fields }], shared, edits: new Map(edits) };
  }

  async function apply(action: FormAction) {
    if (action.type === "discard") return edits.clear();
    const id = action.field;
    const field = sharedFields(shared).find(({ view }) => view.field.id === id);
    if (!field) return;
    const { value = null, removals = [] } = edits.get(id) ?? {};
    if (action.type === "undo" && action.key === null) return void edits.delete(id);

    const next = await commands.sharedEdit(
      field.provider,
      id,
      action.type === "set" ? action.value : value,
      action.type === "enter" ? action.text : null,
    );
    const undone = action.type === "undo" ? action.key : null;
    next.removals = [...new Set([...removals, ...next.removals])].filter((it) => it !== undone);
    if (hasEntries(field) && entriesOf(next).length + next.removals.length === 0) edits.delete(id);
    else edits.set(id, next);
  }

  return createDraftOn({
    isSaved: false,
    async read() {
      shared = await commands.sharedForm(resources);
      return sheet();
    },
    edit: (action) => apply(action).then(sheet),
  });
}

/** The labels or taints that an edit sets, as text. */
export function entriesOf({ value }: SharedEdit): string[] {
  if (value?.kind === "map") return Object.entries(value.value).map((pair) => pair.join("="));
  return value?.kind === "taints" ? value.value.map(taintText) : [];
}

export function wishesOf({ shared, edits }: Together): Wish[] {
  return sharedFields(shared).flatMap((field): Wish[] => {
    const { id } = field.view.field;
    const edit = edits.get(id);
    if (!edit) return [];
    const { value, removals } = edit;
    // As a size, it skips autoscaled groups where a whole value would turn their autoscaler off.
    if (value?.kind === "scale") {
      const scale = value.value;
      if (scale.mode === "fixed") return [{ size: scale.size }];
      return [{ bounds: { min: scale.min, max: scale.max } }];
    }
    const sets = !hasEntries(field) || entriesOf(edit).length > 0;
    return [
      ...removals.map((text) => ({ field: { id, text } })),
      ...(sets ? [{ value: { id, value } }] : []),
    ];
  });
}
