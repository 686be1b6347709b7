import { useState } from "react";
import { messageOf } from "./client";

/** Runs one command at a time. Not a mutation, whose cache would keep the secrets given to it. */
export function useAttempt() {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);

  async function attempt(work: () => Promise<unknown>) {
    if (busy) return;
    setBusy(true);
    setFailure(null);
    try {
      await work();
    } catch (error) {
      setFailure(messageOf(error));
    } finally {
      setBusy(false);
    }
  }

  return { busy, failure, attempt, forget: () => setFailure(null) };
}
