import { clearMocks, mockIPC } from "@tauri-apps/api/mocks";
import { afterEach, expect, test, vi } from "vitest";
import type { Value } from "../../bindings";
import { createDraft } from "./draft";

const number = (value: number): Value => ({ kind: "number", value });
const formWith = (ram: number) => ({
  sections: [{ fields: [{ field: { id: "ram" }, value: number(ram) }] }],
});

/** An engine that answers each call only when the test says so. */
function slowEngine() {
  const calls: { args: unknown; answer: (form: unknown) => void }[] = [];
  mockIPC((_, args) => new Promise((answer) => calls.push({ args, answer })));
  return { calls, call: (index: number) => vi.waitUntil(() => calls[index]) };
}

afterEach(clearMocks);

test("slow answers never show an older value, and each edit starts from the one before", async () => {
  const { calls, call } = slowEngine();
  const draft = createDraft("group");
  const ahead = () => draft.store.getState().locals.ram?.ahead?.value;
  draft.read();
  (await call(0)).answer(formWith(32));
  await draft.settle();

  draft.read();
  draft.set("ram", number(4));
  draft.set("ram", number(48));
  (await call(1)).answer(formWith(64));
  const first = await call(2);
  expect(first.args).toMatchObject({ action: { seen: number(32), value: number(4) } });
  expect(calls).toHaveLength(3);

  first.answer(formWith(4));
  const second = await call(3);
  expect(second.args).toMatchObject({ action: { seen: number(4), value: number(48) } });
  expect(ahead()).toEqual(number(48));

  second.answer(formWith(48));
  expect(await draft.settle()).toBe(true);
  expect(ahead()).toBeUndefined();
});
