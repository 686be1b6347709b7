import { Fragment } from "react";
import type { CapacityReport } from "../../bindings";
import { countOf } from "../../lib/numbers";
import styles from "./Capacity.module.css";
import { SliceName } from "./SliceTable";
import { type Column, figure, isUnknown } from "./state";

const MOST_BARS = 10;

type Props = { report: CapacityReport; column: Column; by: string };

/** One bar for each of the largest slices. The table below it has the same figures as text. */
export function Chart({ report, column, by }: Props) {
  const bars = report.slices
    .slice(0, MOST_BARS)
    .map((slice) => ({ slice, ...column.amount(slice.totals) }));
  const all = report.slices.length + report.more;
  const longest = Math.max(1, ...bars.map(({ now, max }) => Math.max(now.known, max.known)));
  // The figures follow the longest bar, and are longer where they count unknowns.
  const figures = bars.some(({ now }) => now.unknown > 0) ? 300 : 180;
  const width = (amount: number) => ({
    width: `calc((100% - ${figures}px) * ${amount / longest})`,
  });
  const title = `${column.label} by ${by.toLowerCase()}`;
  return (
    <figure className={styles.chart}>
      <figcaption>
        <h2>{title}</h2>
        {all > bars.length && (
          <small>
            The largest {bars.length} of {all}
          </small>
        )}
        <small className={styles.legend}>
          <i className={styles.now} /> Now
          <i className={styles.headroom} /> At the autoscalers' maximum
          <i className={styles.unknown} /> Unknown
        </small>
      </figcaption>
      <div className={styles.bars} role="img" aria-label={title}>
        {bars.map(({ slice, now, max }) => (
          <Fragment key={`${slice.name} ${slice.query}`}>
            <SliceName slice={slice} />
            <div className={styles.track}>
              {now.known > 0 && <i className={styles.now} style={width(now.known)} />}
              {max.known > now.known && (
                <i className={styles.headroom} style={width(max.known - now.known)} />
              )}
              {now.unknown > 0 && <i className={styles.unknown} />}
              <span>
                {!isUnknown(now) && <b>{figure(now)}</b>}
                {figure(max) !== figure(now) && ` to ${figure(max)}`}
                {now.unknown > 0 &&
                  `${isUnknown(now) ? "" : " · "}${countOf(now.unknown, "group")} unknown`}
              </span>
            </div>
          </Fragment>
        ))}
      </div>
    </figure>
  );
}
