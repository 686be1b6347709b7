import { ArrowRight } from "lucide-react";
import type { Change } from "../bindings";
import { Chip } from "../parts";
import styles from "./ChangeValues.module.css";

/** A change's old and new value: as chips for a label or taint, otherwise in words. */
export function ChangeValues({ change: { key, before, after } }: { change: Change }) {
  return (
    <span className={styles.values}>
      {before !== null &&
        (key === null ? <del>{before}</del> : <Chip tone="removed">{before}</Chip>)}
      {before !== null && after !== null && <ArrowRight aria-label="becomes" />}
      {after !== null && (key === null ? <ins>{after}</ins> : <Chip tone="added">{after}</Chip>)}
    </span>
  );
}
