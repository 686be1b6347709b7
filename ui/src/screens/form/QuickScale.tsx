import type { Ref } from "../../bindings";

export function QuickScale({ group }: { group: Ref }) {
  return <p>{group}</p>;
}
