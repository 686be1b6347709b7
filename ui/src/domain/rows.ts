import type { Row, Taint } from "../bindings";

/** The fixed size, or what the autoscaler has chosen. */
export function wantedNodes({ scale, nodes }: Row) {
  return scale?.mode === "fixed" ? scale.size : nodes;
}

export function taintText({ key, value, effect }: Taint) {
  return `${key}${value && `=${value}`}:${effect}`;
}
