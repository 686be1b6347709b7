// An account's status in words, and the one next action for each kind of trouble.

import { CloudOff, KeyRound } from "lucide-react";
import { toastFailure } from "../backend/client";
import { type AccountStatus, commands } from "../bindings";
import { go, prompt } from "../navigation";
import { type Look, Status } from "../parts";

type Action = { label: string; run: (account: string) => void };

export const ACCOUNT_STATES: Record<AccountStatus, Look> = {
  loading: { word: "Syncing", tone: "changing" },
  synced: { word: "Synced", tone: "ready" },
  partial: { word: "Partly synced", tone: "attention" },
  denied: { word: "No permission", tone: "failed" },
  offline: { word: "Offline", tone: "attention", icon: CloudOff },
  signedOut: { word: "Signed out", tone: "attention", icon: KeyRound },
};

/** Of one account, or of them all. */
export function syncNow(account: string | null) {
  commands.syncNow(account).catch(toastFailure);
}

const SEE_WHY: Action = { label: "See why", run: (account) => go({ screen: "accounts", account }) };

export const NEXT_ACTIONS: Partial<Record<AccountStatus, Action>> = {
  partial: SEE_WHY,
  denied: SEE_WHY,
  offline: { label: "Retry", run: syncNow },
  signedOut: { label: "Sign in", run: (account) => prompt({ type: "signIn", account }) },
};

export function AccountState({ status }: { status: AccountStatus }) {
  const { word, ...look } = ACCOUNT_STATES[status];
  return <Status {...look}>{word}</Status>;
}
