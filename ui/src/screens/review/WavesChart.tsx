import type { CSSProperties } from "react";
import type { Capacity, Forecast, Impact, Wave } from "../../bindings";
import { cx } from "../../lib/cx";
import { formatCount } from "../../lib/numbers";
import { atLeast } from "../form/capacity";
import { type Column, columnsOf, figureOf, ticksTo } from "./columns";
import styles from "./WavesChart.module.css";

/** From the top of a bar to its foot. */
const PARTS = ["unavailable", "old", "new"] as const;
/** More nodes than this cannot be counted by eye, so bars are drawn whole. */
const MOST_CELLS = 32;
const MOST_GAPS = 10;
const HEIGHT = { most: 196, least: 72, cell: 32 };

const totalOf = (wave: Wave) => wave.old + wave.new + wave.unavailable;

type Props = { impact: Impact; forecast: Forecast; floor: number | null };

/** A table of the nodes in each wave. The bars above its columns only repeat its figures. */
export function WavesChart({ impact, forecast, floor }: Props) {
  const { course, worst, exact } = forecast;
  const columns = columnsOf(impact, forecast);
  const peak = Math.max(course.peakNodes, worst?.peakNodes ?? 0);
  const top = Math.max(1, peak, ...columns.flatMap(({ waves }) => waves.map(totalOf)));
  const height = Math.min(HEIGHT.most, Math.max(HEIGHT.least, top * HEIGHT.cell));
  const at = (nodes: number) => ({ bottom: (height * nodes) / top });
  const [old, changed] = [impact.before, impact.after].map(ramOfEach);
  const differs = old && changed && old !== changed;
  const labels = {
    unavailable: exact ? "Unavailable" : "Unavailable, up to",
    old: differs ? `Old, ${old}` : "Old",
    new: differs ? `New, ${changed}` : "New",
  };
  const shade = (column: Column) => cx(column.worst && styles.worst);

  return (
    <table
      className={styles.chart}
      aria-label="Nodes in each wave"
      style={{ "--cell": `${height / top}px`, "--height": `${height}px` } as CSSProperties}
    >
      <colgroup>
        <col className={styles.legend} />
        {columns.map(({ title, room }) => (
          <col key={title} className={cx(room > 1 && styles.shared)} />
        ))}
        <col className={styles.margin} />
      </colgroup>
      <thead>
        <tr className={styles.plot} aria-hidden>
          <td>
            {ticksTo(top).map((tick) => (
              <span key={tick} className={styles.tick} style={at(tick)}>
                {formatCount(tick)}
              </span>
            ))}
          </td>
          {columns.map((column) => {
            const least = column.worst ? impact.fewestUp : floor;
            return (
              <td key={column.title} className={shade(column)}>
                {[...ticksTo(top), peak].map((tick, line) => (
                  <span key={String(line)} className={styles.grid} style={at(tick)} />
                ))}
                <Bars column={column} cells={top <= MOST_CELLS} />
                {typeof least === "number" && <span className={styles.floor} style={at(least)} />}
              </td>
            );
          })}
          <td>
            <div className={styles.marks}>
              <span style={{ marginTop: ((top - peak) * height) / top }}>
                {!exact && "up to "}
                {formatCount(peak)}
                {exact && " at peak"}
              </span>
              {floor !== null && (
                <>
                  <i style={{ height: `calc(${peak - floor} * var(--cell) - 1lh)` }} />
                  <strong>
                    {exact ? formatCount(floor) : atLeast(floor)} ready
                    {worst && <small>if limits hold</small>}
                  </strong>
                </>
              )}
            </div>
          </td>
        </tr>
        <tr>
          <td />
          {columns.map((column) => (
            <th
              key={column.title}
              scope="col"
              className={cx(shade(column), column.waves.length > 1 && styles.range)}
            >
              {column.waves.length > 1 ? column.title.replace(" ", "\n") : column.title}
            </th>
          ))}
          <td aria-hidden />
        </tr>
      </thead>
      <tbody>
        {PARTS.map((part) => (
          <tr key={part}>
            <th scope="row">
              <span className={cx(styles.swatch, styles[part])} />
              {labels[part]}
            </th>
            {columns.map((column) => {
              const figure = figureOf(column, part);
              return (
                <td key={column.title} className={cx(shade(column), figure === "0" && styles.none)}>
                  {figure}
                </td>
              );
            })}
            <td aria-hidden />
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function ramOfEach({ ram, nodes }: Capacity) {
  return ram && nodes ? `${formatCount(ram / nodes)} GiB` : null;
}

function Bars({ column: { waves, room }, cells }: { column: Column; cells: boolean }) {
  return (
    <div
      className={cx(
        styles.bars,
        room === 1 && styles.single,
        room <= MOST_GAPS && styles.apart,
        cells && styles.cells,
      )}
    >
      {waves.map((wave, place) => (
        <div key={String(place)} style={{ width: `${100 / room}%` }}>
          {PARTS.filter((part) => wave[part] > 0).map((part) => (
            <span
              key={part}
              className={styles[part]}
              style={{ height: `calc(${wave[part]} * var(--cell))` }}
            />
          ))}
        </div>
      ))}
    </div>
  );
}
