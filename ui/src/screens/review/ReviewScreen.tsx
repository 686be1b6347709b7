import type { Ref } from "../../bindings";

export function ReviewScreen({ group }: { group: Ref }) {
  return <p>{group}</p>;
}
