// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be virtualised
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus for its rows
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys

import { Check, ChevronDown, ChevronRight } from "lucide-react";
import { type MouseEvent, memo } from "react";
import type { Line } from "../../bindings";
import { AccountDot, ProviderMark } from "../../domain/AccountMarks";
import { cx } from "../../lib/cx";
import { countOf } from "../../lib/numbers";
import toggle from "../../parts/Toggle.module.css";
import type { Column } from "./columns";
import styles from "./Table.module.css";
import { type Item, looksAlike } from "./usePage";

export const LINE_HEIGHT = 32;

export type Press = "open" | "toggle" | "extend";

type Props = {
  at: number;
  /** None while it is being read. */
  item: Item | undefined;
  columns: Column[];
  selected: boolean;
  open: boolean;
  current: boolean;
  onPress: (at: number, press: Press) => void;
};

export function lineId(at: number) {
  return `fleet-line-${at}`;
}

function TableLine({ at, item, columns, selected, open, current, onPress }: Props) {
  const line = item?.line;
  const press = (event: MouseEvent, plain: Press) => {
    event.stopPropagation();
    onPress(at, event.shiftKey ? "extend" : event.ctrlKey || event.metaKey ? "toggle" : plain);
  };
  return (
    <div
      role="row"
      id={lineId(at)}
      aria-rowindex={at + 2}
      aria-selected={line?.type === "group" ? selected : undefined}
      aria-current={open || undefined}
      aria-busy={!line || undefined}
      className={cx(
        styles.line,
        line?.type === "group" ? styles.row : styles.band,
        line?.type === "heading" && styles.heading,
        line?.type === "group" && line.row.stale && styles.stale,
        current && styles.current,
      )}
      style={{ top: (at + 1) * LINE_HEIGHT }}
      onClick={(event) => press(event, "open")}
    >
      {line?.type === "group" && (
        <>
          <div role="gridcell" className={styles.tick} onClick={(event) => press(event, "toggle")}>
            {/* Only its looks: the cell takes the click, and rows are made by the dozen. */}
            <span
              role="checkbox"
              aria-label={`Select ${line.row.name}`}
              aria-checked={selected}
              className={toggle.checkbox}
            >
              {selected && <Check strokeWidth={3} />}
            </span>
          </div>
          {columns.map(({ id, Cell }) => (
            <div key={id} role="gridcell" className={cx(styles.cell, id === "name" && styles.name)}>
              <Cell row={line.row} drafted={line.drafted} node={line.node} columns={columns} />
            </div>
          ))}
        </>
      )}
      {line?.type === "heading" && <Heading line={line} />}
      {line?.type === "gone" && (
        <div role="gridcell" className={styles.gone}>
          This group was deleted.
        </div>
      )}
      {!line && <div role="gridcell" className={styles.unread} />}
    </div>
  );
}

function Heading({ line }: { line: Line & { type: "heading" } }) {
  const { title, account, provider, groups, collapsed } = line;
  return (
    <div role="gridcell" aria-expanded={!collapsed} className={styles.title}>
      {collapsed ? <ChevronRight /> : <ChevronDown />}
      {provider && <ProviderMark provider={provider} />}
      <strong>{title}</strong>
      {account && <AccountDot account={account} />}
      {account !== title && <small>{account}</small>}
      <small className={styles.total}>{countOf(groups, "group")}</small>
    </div>
  );
}

const PLAIN = ["at", "columns", "selected", "open", "current", "onPress"] as const;

export const MemoLine = memo(
  TableLine,
  (a, b) => PLAIN.every((prop) => a[prop] === b[prop]) && looksAlike(a.item, b.item),
);
