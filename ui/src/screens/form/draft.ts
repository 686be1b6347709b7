// One group's draft while it is on screen. Every edit and every reading takes its turn in one
// queue, so an older form never replaces a newer one. What the user has set or typed is laid over
// the engine's form until the engine has caught up with it.

import { replaceEqualDeep } from "@tanstack/react-query";
import { createStore } from "zustand";
import { messageOf, toastFailure } from "../../backend/client";
import {
  commands,
  type FormAction,
  type FormField,
  type FormView,
  type Ref,
  type Value,
} from "../../bindings";

let queue: Promise<unknown> = Promise.resolve();

/** Runs a job once all earlier edits, made on any screen, have been answered. */
export function inTurn<T>(job: () => T | Promise<T>): Promise<T> {
  const result = queue.then(job);
  queue = result.catch(() => {});
  return result;
}

/** What one field's control holds that the engine's form does not. */
export type Local = {
  /** Shown in place of the engine's value. */
  ahead?: { value: Value | null };
  /** Text that has not been entered yet. */
  typed?: string;
  /** Why the engine refused `typed`. */
  rejection?: string;
  /** Why a control's text is no value yet, by the control's id. */
  unfinished: Record<string, string>;
  /** The controls that hold text of their own until the user saves it. */
  unsaved: string[];
  unanswered: number;
  /** Goes up when the control must forget what was typed in it. */
  resets: number;
};

const UNTOUCHED: Local = { unfinished: {}, unsaved: [], unanswered: 0, resets: 0 };

const isHeld = (local: Local) => Object.keys(local.unfinished).length > 0;

/** As much of a form as its controls need. */
export type Sheet = Pick<FormView, "row" | "creates" | "preset"> & {
  sections: { fields: FormField[] }[];
};

/** Where a form comes from, and where its edits go. */
type Source<Form> = {
  /** The edits go to the engine's saved draft of the form's resource. */
  isSaved: boolean;
  read: () => Promise<Form>;
  edit: (action: FormAction) => Promise<Form>;
};

export type DraftState<Form = FormView> = {
  form: Form | null;
  /** Why the form could not be read. */
  failure: string | null;
  locals: Record<string, Local>;
  /** Review was asked for, so what is still blank is now an error. */
  tried: boolean;
  /** How many edits have been sent. */
  edits: number;
};

export type Draft = Omit<ReturnType<typeof createDraftOn>, "store">;

/** All that a field's control needs. */
export type Drafting<Form = FormView> = DraftState<Form> & { draft: Draft };

/** The draft that the engine saves for a resource. */
export function createDraft(group: Ref) {
  return createDraftOn({
    isSaved: true,
    read: () => commands.form(group),
    edit: (action) => commands.edit(group, action),
  });
}

export function createDraftOn<Form extends Sheet>(source: Source<Form>) {
  const store = createStore<DraftState<Form>>(() => ({
    form: null,
    failure: null,
    locals: {},
    tried: false,
    edits: 0,
  }));
  const localOf = (field: string) => store.getState().locals[field] ?? UNTOUCHED;
  let readQueued = false;
  let lostEdits = 0;

  /** The parts that have not changed stay the same objects, so that they are not drawn again. */
  function show(next: Form) {
    const { form, failure } = store.getState();
    const shared = replaceEqualDeep(form, next);
    if (shared !== form || failure) store.setState({ form: shared, failure: null });
  }

  function patch(field: string, change: Partial<Local>) {
    const local = { ...localOf(field), ...change };
    if (local.unanswered === 0 && !isHeld(local)) delete local.ahead;
    store.setState(({ locals }) => ({ locals: { ...locals, [field]: local } }));
  }

  function shown(field: string) {
    const fields = fieldsOf(store.getState().form);
    return (localOf(field).ahead ?? fields.find((it) => it.field.id === field))?.value ?? null;
  }

  function send(fields: string[], action: FormAction, onFailure = toastFailure) {
    const count = (change: number) => {
      for (const id of fields) patch(id, { unanswered: localOf(id).unanswered + change });
    };
    count(1);
    store.setState(({ edits }) => ({ edits: edits + 1 }));
    return inTurn(async () => {
      try {
        show(await source.edit(action));
        return true;
      } catch (error) {
        lostEdits += 1;
        onFailure(error);
        return false;
      } finally {
        count(-1);
      }
    });
  }

  function reset(field: string) {
    const { unanswered, resets } = localOf(field);
    const local = { ...UNTOUCHED, unanswered, resets: resets + 1 };
    store.setState(({ locals }) => ({ locals: { ...locals, [field]: local } }));
  }

  /** Has the engine read the text. If it is refused, it goes into the field's entry box. */
  function submit(field: string, text: string) {
    send([field], { type: "enter", field, text }, (error) => {
      const since = localOf(field).typed;
      patch(field, { typed: since ? `${text}\n${since}` : text, rejection: messageOf(error) });
    });
  }

  function enter(field: string) {
    const { typed: text, rejection } = localOf(field);
    // A held control would not show the new entries, and could then overwrite them.
    if (text === undefined || rejection || isHeld(localOf(field))) return;
    submit(field, text);
    patch(field, { typed: undefined });
  }

  return {
    store,
    isSaved: source.isSaved,
    enter,
    submit,

    /** The text goes straight to the engine, and is kept nowhere here. */
    setSecret: (field: string, key: string, text: string | null) =>
      send([field], { type: "setSecret", field, key, text }),

    /** Notes that a control holds text of its own, until the returned function is called. */
    markUnsaved(field: string, control: string) {
      patch(field, { unsaved: [...localOf(field).unsaved, control] });
      return () => patch(field, { unsaved: localOf(field).unsaved.filter((it) => it !== control) });
    },

    read() {
      if (readQueued) return;
      readQueued = true;
      inTurn(async () => {
        readQueued = false;
        show(await source.read());
      }).catch((error) => store.setState({ failure: messageOf(error) }));
    },

    set(field: string, value: Value | null) {
      send([field], { type: "set", field, seen: shown(field), value });
      patch(field, { ahead: { value } });
    },

    type(field: string, typed: string | undefined) {
      patch(field, { typed, rejection: undefined });
    },

    /** Keeps the field's value still, and Review shut, until the returned function is called. */
    hold(field: string, control: string, why: string) {
      const unfinished = { ...localOf(field).unfinished, [control]: why };
      patch(field, { unfinished, ahead: { value: shown(field) } });
      return () => {
        const { [control]: _, ...others } = localOf(field).unfinished;
        patch(field, { unfinished: others });
      };
    },

    undo(field: string, key: string | null) {
      if (key === null || isHeld(localOf(field))) reset(field);
      return send([field], { type: "undo", field, key });
    },

    /** Settles a conflict. */
    resolve(action: FormAction & { field: string }) {
      if (isHeld(localOf(action.field))) reset(action.field);
      return send([action.field], action);
    },

    discard() {
      const fields = Object.keys(store.getState().locals);
      fields.forEach(reset);
      return send(fields, { type: "discard" });
    },

    /** Enters all typed text and waits for every answer. False if an edit was not taken. */
    async settle() {
      const lostBefore = lostEdits;
      Object.keys(store.getState().locals).forEach(enter);
      return inTurn(() => lostEdits === lostBefore);
    },
  };
}

/** What is wrong with a control's text, which the engine has therefore not saved. */
function problemsOf({ rejection, unfinished }: Local) {
  return [...new Set([...(rejection ? [rejection] : []), ...Object.values(unfinished)])];
}

/** Whether the engine's form is about to change. */
export function isAhead({ locals }: DraftState<Sheet>) {
  return Object.values(locals).some((it) => it.unanswered > 0 || it.typed !== undefined);
}

export function fieldsOf(form: Sheet | null) {
  return form?.sections.flatMap((section) => section.fields) ?? [];
}

export function localIn({ locals }: DraftState<Sheet>, { field }: FormField) {
  return locals[field.id] ?? UNTOUCHED;
}

/** Whether a control holds text that the draft does not. */
export function isLoose(local: Local) {
  return local.typed !== undefined || local.unsaved.length > 0 || isHeld(local);
}

/** Whether a field, or a cell of its table, has yet to be filled in. */
export function isAwaited({ field: { kind }, errors, value, original }: FormField) {
  const columns = kind.type === "table" ? kind.columns.filter(({ required }) => required) : [];
  const rows = value?.kind === "rows" ? value.value : [];
  const blank = value === null || rows.some((row) => columns.some(({ id }) => !(id in row)));
  return errors.length > 0 && blank && original === null;
}

/** The errors to show. Blanks in something new are none until Review has been tried. */
export function errorsOf(state: DraftState<Sheet>, view: FormField) {
  const problems = problemsOf(localIn(state, view));
  if (problems.length > 0) return problems;
  return state.form?.creates && !state.tried && isAwaited(view) ? [] : [...new Set(view.errors)];
}

type Blocker = { why: string; field?: string };

function firstField(form: Sheet | null, verb: string, test: (view: FormField) => boolean) {
  const field = fieldsOf(form).find(test)?.field;
  return field && { why: `${verb} ${field.label} first.`, field: field.id };
}

/** The first control whose text could not be taken, or waits to be saved. */
export function looseBlocker(state: DraftState<Sheet>): Blocker | undefined {
  const { form } = state;
  return (
    firstField(form, "Correct", (view) => problemsOf(localIn(state, view)).length > 0) ??
    firstField(form, "Save or cancel your text in", (it) => localIn(state, it).unsaved.length > 0)
  );
}

/** Why the draft cannot be reviewed. Errors may be about to go while edits are on their way. */
export function reviewBlocker(state: DraftState): Blocker | null {
  const { form } = state;
  if (!form) return { why: "The form has not been read yet." };
  const loose = looseBlocker(state);
  if (loose) return loose;
  if (isAhead(state)) return null;
  const blank = firstField(form, "Fill in", isAwaited);
  if (blank) return blank;
  const [error] = form.assessment.errors;
  if (error) return { why: `Correct ${error.label} first.`, field: error.field };
  if (form.conflicts.length > 0) return { why: "Resolve the conflicts first." };
  const idle = !form.creates && form.assessment.changes.length === 0;
  return idle ? { why: "Nothing has been changed yet." } : null;
}
