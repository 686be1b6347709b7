import type { Level } from "../../bindings";
import { type Axis, percentWithin } from "./axis";
import styles from "./Curve.module.css";
import type { Expected } from "./expected";

type Props = { levels: Level[]; expected?: Expected; axis: Axis; cursor: number | null };

/** How many nodes served, as a stepped line that breaks wherever the count is unknown. */
export function Curve({ levels, expected, axis, cursor }: Props) {
  const ghost = expected?.ghost ?? [];
  const floor = expected?.forecast?.course.fewestUp;
  const seen = levels.map(({ count }) => count);
  const [fewest, most] = [Math.min(...seen), Math.max(...seen)];
  const counts = [fewest, most, floor ?? fewest, ...ghost.map(({ count }) => count)];
  const [lowest, highest] = [Math.min(...counts), Math.max(...counts)];
  const [bottom, top] = [Math.max(0, lowest - 1), highest + 1];
  const y = (count: number) => ((top - count) / (top - bottom)) * 100;
  const x = (at: string) => percentWithin(axis, at);

  const shown = levels.filter(
    ({ from, to }) => Date.parse(to) >= axis.start && Date.parse(from) <= axis.end,
  );
  const line = shown.map(({ from, to, count }, index) => {
    const move = shown[index - 1]?.to === from ? "L" : "M";
    return `${move}${x(from)} ${y(count)}H${x(to)}`;
  });
  const area = ghost.map(({ from, to, count }) => `M${x(from)} 100V${y(count)}H${x(to)}V100Z`);
  const marks = top - bottom <= 4 ? [bottom, ...counts, top] : [lowest, highest];
  const range = fewest === most ? `${most} at every look` : `between ${fewest} and ${most}`;
  const then = (at: number) =>
    levels.filter(({ from, to }) => Date.parse(from) <= at && at <= Date.parse(to)).pop();

  return (
    <div className={styles.curve}>
      <ul aria-label="Ready nodes">
        <li>
          <strong>Ready nodes</strong>
        </li>
        <li>
          <i data-key="actual" />
          Actual: {cursor === null ? range : (then(cursor)?.count ?? "not seen")}
        </li>
        {ghost.length > 0 && (
          <li>
            <i data-key="forecast" />
            Forecast
          </li>
        )}
        {floor !== undefined && (
          <li>
            <i data-key="floor" />
            Forecast floor of {floor}
          </li>
        )}
      </ul>
      <div className={styles.plot} aria-hidden>
        {[...new Set(marks)].map((count) => (
          <span key={count} className={styles.level} style={{ top: `${y(count)}%` }}>
            <span>{count}</span>
          </span>
        ))}
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <path className={styles.ghost} d={area.join("")} />
          {floor !== undefined && <path className={styles.floor} d={`M0 ${y(floor)}H100`} />}
          <path className={styles.line} d={line.join("")} />
        </svg>
      </div>
    </div>
  );
}
