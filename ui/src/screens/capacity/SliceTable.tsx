import { ArrowDown } from "lucide-react";
import { Fragment } from "react";
import type { Amount, CapacityReport, Slice, Totals } from "../../bindings";
import { AccountDot } from "../../domain/AccountMarks";
import { cx } from "../../lib/cx";
import { countOf, formatCount } from "../../lib/numbers";
import { showFleet } from "../fleet/state";
import styles from "./Capacity.module.css";
import { type Column, figure, useCapacity } from "./state";

type Props = { report: CapacityReport; columns: Column[]; chosen: Column; by: string };

export function SliceTable({ report, columns, chosen, by }: Props) {
  const open = (query: string) => showFleet(`${query} ${useCapacity.getState().query}`.trim());
  const maxOf = (column: Column) => cx(styles.max, column !== chosen && styles.minor);
  const cells = (totals: Totals) => (
    <>
      <td>{formatCount(totals.groups)}</td>
      {columns.map((column) => (
        <Pair key={column.label} amount={column.amount(totals)} maxStyle={maxOf(column)} />
      ))}
    </>
  );
  return (
    <table className={styles.table} aria-label="Capacity">
      <thead>
        <tr>
          <th scope="col" rowSpan={2}>
            {by}
          </th>
          <th scope="col" rowSpan={2}>
            Groups
          </th>
          {columns.map((column) => (
            <th
              key={column.label}
              scope="colgroup"
              colSpan={2}
              aria-sort={column === chosen ? "descending" : undefined}
            >
              <button
                type="button"
                onClick={() => useCapacity.setState({ measure: column.measure })}
              >
                {column === chosen && <ArrowDown />}
                {column.label}
              </button>
            </th>
          ))}
        </tr>
        <tr>
          {columns.map((column) => (
            <Fragment key={column.label}>
              <th scope="col">Now</th>
              <th scope="col" className={maxOf(column)}>
                Max
              </th>
            </Fragment>
          ))}
        </tr>
      </thead>
      <tbody>
        {report.slices.map(({ query, ...slice }) => (
          <tr key={`${slice.name} ${query}`}>
            <th scope="row">
              {query === null ? (
                <SliceName slice={slice} />
              ) : (
                <button
                  type="button"
                  title={`Show the groups of ${slice.name}`}
                  onClick={() => open(query)}
                >
                  <SliceName slice={slice} />
                </button>
              )}
            </th>
            {cells(slice.totals)}
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">Total</th>
          {cells(report.total)}
        </tr>
      </tfoot>
    </table>
  );
}

function Pair({ amount: { now, max }, maxStyle }: { amount: Amount; maxStyle: string }) {
  const hint = (groups: number) =>
    groups > 0 ? `Unknown for ${countOf(groups, "group")}` : undefined;
  return (
    <>
      <td title={hint(now.unknown)}>{figure(now)}</td>
      <td title={hint(max.unknown)} className={maxStyle}>
        {figure(max)}
      </td>
    </>
  );
}

export function SliceName({ slice: { name, account, rest } }: { slice: Omit<Slice, "query"> }) {
  return (
    <span className={cx(styles.name, rest && styles.rest)}>
      {account && <AccountDot account={account} />}
      <span>
        {name} <small>{account}</small>
      </span>
    </span>
  );
}
