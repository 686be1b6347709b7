import { act, render, screen, within } from "@testing-library/react";
import user from "@testing-library/user-event";
import { expect, test } from "vitest";
import { useStore } from "zustand";
import type { Value } from "../../../bindings";
import { createDraftOn, fieldsOf, type Sheet } from "../draft";
import { FieldControl } from "../FieldRow";

const HOUR = 3600;

function weekly(...hours: number[]): Value {
  const days = hours.map((hour, day) => ({ day, slot: { start: hour * HOUR, length: HOUR } }));
  return { kind: "window", value: { repeats: "weekly", days } };
}

function sheetWith(value: Value | null) {
  const field = { id: "window", label: "Window", kind: { type: "window", weekly: true } };
  const view = { field, value, original: null, options: [], errors: [] };
  return { row: { ref: "sample" }, sections: [{ fields: [view] }] } as unknown as Sheet;
}

function Control({ draft }: { draft: ReturnType<typeof createDraftOn<Sheet>> }) {
  const state = useStore(draft.store);
  const [view] = fieldsOf(state.form);
  const editing = { ...state, draft };
  return state.form && view && <FieldControl editing={editing} form={state.form} view={view} />;
}

/** The control of a selection's window, whose edits are saved nowhere. */
async function renderWindow(value: Value) {
  const draft = createDraftOn({
    isSaved: false,
    read: async () => sheetWith(value),
    edit: async (action) => sheetWith(action.type === "set" ? action.value : value),
  });
  render(<Control draft={draft} />);
  await act(() => {
    draft.read();
    return draft.settle();
  });
  return () => fieldsOf(draft.store.getState().form)[0]?.value;
}

test("a selection's window has no grid, which would edit one group's draft", async () => {
  await renderWindow(weekly(3));
  expect(screen.getByLabelText<HTMLInputElement>("Start").value).toBe("03:00");
  expect(screen.queryByRole("region", { name: "Week" })).toBeNull();
});

test("one day's start can be typed through the start of the others", async () => {
  const saved = await renderWindow(weekly(3, 5));
  const start = within(screen.getByRole("group", { name: "Tue" })).getByLabelText("Start");
  await user.clear(start);
  await user.keyboard("03:30");
  expect(saved()).toEqual(weekly(3, 3.5));
});
