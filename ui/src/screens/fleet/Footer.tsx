import { Copy } from "lucide-react";
import { toastFailure } from "../../backend/client";
import type { Summary } from "../../bindings";
import { cx } from "../../lib/cx";
import { countOf, formatCount } from "../../lib/numbers";
import { zoneName } from "../../lib/time";
import { Button, Kbd, toast } from "../../parts";
import styles from "./Fleet.module.css";
import { select, useFleet } from "./state";

export function Footer({ summary: { groups, fleet, capacityUnknown } }: { summary: Summary }) {
  const selected = useFleet((visit) => visit.selected);
  if (selected.size > 0) {
    const copy = () =>
      navigator.clipboard
        .writeText([...selected].join("\n"))
        .then(() => toast(`Copied ${countOf(selected.size, "ref")}.`), toastFailure);
    return (
      <section className={cx(styles.footer, styles.selection)} aria-label="Selection">
        <strong role="status">{formatCount(selected.size)} selected</strong>
        <Button size="small" icon={Copy} tooltip="One on each line, for nodeyardctl" onClick={copy}>
          Copy refs
        </Button>
        <Button size="small" variant="quiet" onClick={() => select([])}>
          Clear
        </Button>
      </section>
    );
  }

  const facts = [
    `${groups < fleet ? `${formatCount(groups)} of ` : ""}${countOf(fleet, "group")}`,
    capacityUnknown > 0 && `capacity of ${countOf(capacityUnknown, "group")} unknown`,
    `times in ${zoneName()}`,
  ];
  return (
    <footer className={styles.footer}>
      <p>{facts.filter(Boolean).join(" · ")}</p>
      <span className={cx(styles.keys, styles.minor)}>
        <Kbd keys="J" /> <Kbd keys="K" /> Move
      </span>
      <span className={cx(styles.keys, styles.minor)}>
        <Kbd keys="Enter" /> Open
      </span>
    </footer>
  );
}
