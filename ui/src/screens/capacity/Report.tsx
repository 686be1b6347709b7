import type { CapacityReport } from "../../bindings";
import { countOf, formatCount } from "../../lib/numbers";
import { Button } from "../../parts";
import { pricesOf } from "../form/capacity";
import { Unsynced } from "../lists/States";
import styles from "./Capacity.module.css";
import { Chart } from "./Chart";
import { SliceTable } from "./SliceTable";
import { type Column, columnsOf, figure, isUnknown, NODES, useCapacity } from "./state";

const millions = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const brief = (amount: number) => (amount < 1e6 ? formatCount(amount) : millions.format(amount));

type Props = { report: CapacityReport; by: string; measure: string; onMore: () => void };

/** The totals as tiles, and their slices as a chart and a table. */
export function Report({ report, by, measure, onMore }: Props) {
  const columns = columnsOf(report.total);
  const chosen = columns.find((column) => JSON.stringify(column.measure) === measure) ?? NODES;
  const notes = [
    countOf(report.total.groups, "group"),
    "totals with a + leave out what is unknown",
    report.pricesDated && pricesOf({ dated: report.pricesDated }),
  ];
  return (
    <>
      <section className={styles.tiles} aria-label="Totals">
        {columns.map((column) => (
          <Tile key={column.label} column={column} report={report} chosen={column === chosen} />
        ))}
      </section>
      <div className={styles.body}>
        <Chart report={report} column={chosen} by={by} />
        <SliceTable report={report} columns={columns} chosen={chosen} by={by} />
        {report.more > 0 && (
          <Button className={styles.more} onClick={onMore}>
            Show more of the {formatCount(report.more)} smaller
          </Button>
        )}
      </div>
      <Unsynced />
      <footer className={styles.footer}>{notes.filter(Boolean).join(" · ")}</footer>
    </>
  );
}

function Tile({
  column,
  report,
  chosen,
}: {
  column: Column;
  report: CapacityReport;
  chosen: boolean;
}) {
  const { now, max } = column.amount(report.total);
  return (
    <button
      type="button"
      className={styles.tile}
      aria-pressed={chosen}
      onClick={() => useCapacity.setState({ measure: column.measure })}
    >
      <span className={styles.tileLabel}>{column.label}</span>
      <strong>{isUnknown(now) ? "Unknown" : figure(now, brief)}</strong>
      <span>{!isUnknown(max) && `up to ${figure(max, brief)}`}</span>
      <span>{now.unknown > 0 && `${countOf(now.unknown, "group")} unknown`}</span>
    </button>
  );
}
