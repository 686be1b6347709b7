import { QueryClient } from "@tanstack/react-query";
import { events, type Failure } from "../bindings";
import { toast } from "../parts";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: Failure;
  }
}

/** Answers never age by themselves: the engine says when a topic has changed. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Reads again every query whose `meta.topics` names a topic that changed. */
export function followChanges() {
  return events.changed.listen(({ payload }) =>
    queryClient.invalidateQueries({
      predicate: ({ meta }) =>
        payload.some((topic) => Array.isArray(meta?.topics) && meta.topics.includes(topic)),
    }),
  );
}

/** Commands reject with a Failure, but Tauri itself rejects with plain text. */
export function messageOf(error: unknown) {
  return error instanceof Object && "message" in error ? String(error.message) : String(error);
}

export function toastFailure(error: unknown) {
  toast(messageOf(error), { tone: "failed" });
}
