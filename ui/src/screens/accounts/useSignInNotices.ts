import { useEffect } from "react";
import { toastFailure } from "../../backend/client";
import { type AccountStatus, commands, type Overview } from "../../bindings";
import { syncNow } from "../../domain/AccountSync";
import { prompt } from "../../navigation";
import { toast } from "../../parts";

/** Being offline or still loading says nothing about the credential. */
const SIGNED_IN: AccountStatus[] = ["synced", "partial", "denied"];

/** For each fleet, the accounts that have asked, with what withdraws each one's notice. */
const own = new Map<string, () => void>();
const simulated = new Map<string, () => void>();

/** Asks once when an account turns signed out, and not again until it has been signed in. */
export function useSignInNotices(overview: Overview | undefined) {
  useUnlockNotice(overview?.accounts.some((view) => view.locked) ?? false);
  useEffect(() => {
    if (!overview) return;
    const locked = lockedOut(overview);
    const [asked, hidden] = overview.inSandbox ? [simulated, own] : [own, simulated];
    const statuses = new Map(overview.accounts.map((view) => [view.account.name, view.status]));
    for (const withdraw of hidden.values()) withdraw();
    for (const [account, withdraw] of asked) {
      const status = statuses.get(account);
      const isSettled = !status || SIGNED_IN.includes(status);
      // There is no signing in to a cloud that is out of reach.
      if (isSettled || status === "offline") withdraw();
      if (isSettled) asked.delete(account);
    }
    for (const [account, status] of statuses) {
      if (status !== "signedOut" || asked.has(account) || locked.includes(account)) continue;
      const action = { label: "Sign in", run: () => prompt({ type: "signIn", account }) };
      const text = `${account} is signed out. Its drafts and runs are kept.`;
      asked.set(account, toast(text, { tone: "attention", stays: true, action }));
    }
  }, [overview]);
}

/** One notice for all the accounts that wait for the keyring. */
function useUnlockNotice(locked: boolean) {
  useEffect(() => {
    if (!locked) return;
    const run = () =>
      commands.overview().then((now) => lockedOut(now).forEach(syncNow), toastFailure);
    const text = "The OS keyring is locked or out of reach. You can browse and draft without it.";
    return toast(text, { tone: "attention", stays: true, action: { label: "Unlock", run } });
  }, [locked]);
}

function lockedOut({ accounts }: Overview) {
  return accounts.filter((view) => view.locked).map((view) => view.account.name);
}
