import type { Ref, Section } from "../../bindings";

export function FormScreen({ group }: { group: Ref; section?: Section }) {
  return <p>{group}</p>;
}
