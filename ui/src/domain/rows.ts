import type { Kind, Row, Taint } from "../bindings";

/** The fixed size, or what the autoscaler has chosen. */
export function wantedNodes({ scale, nodes }: Row) {
  return scale?.mode === "fixed" ? scale.size : nodes;
}

export function taintText({ key, value, effect }: Taint) {
  return `${key}${value && `=${value}`}:${effect}`;
}

export const NOUNS: Record<Kind, string> = {
  group: "group",
  cluster: "cluster",
  template: "node template",
};

export function readOnlyNote(account: string) {
  return `${account} is read-only. Change that in Accounts.`;
}
