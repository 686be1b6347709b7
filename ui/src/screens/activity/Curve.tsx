import type { Level } from "../../bindings";
import { type Axis, percentOf } from "./axis";
import styles from "./Timeline.module.css";

/** How many nodes served, as a stepped line that breaks wherever the count is unknown. */
export function Curve({ levels, axis }: { levels: Level[]; axis: Axis }) {
  const counts = levels.map(({ count }) => count);
  const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
  const [bottom, top] = [Math.max(0, fewest - 1), most + 1];
  const y = (count: number) => ((top - count) / (top - bottom)) * 100;
  const x = (at: string) => percentOf(axis, at);
  const line = levels.map(({ from, to, count }, index) => {
    const move = levels[index - 1]?.to === from ? "L" : "M";
    return `${move}${x(from)} ${y(count)}H${x(to)}`;
  });
  const area = levels.map(({ from, to, count }) => `M${x(from)} 100V${y(count)}H${x(to)}V100Z`);
  const marks = top - bottom <= 4 ? [bottom, fewest, most, top] : [fewest, most];
  const range = fewest === most ? `${most} at every look` : `Between ${fewest} and ${most}`;

  return (
    <div className={styles.curve}>
      <p>
        <strong>Ready nodes</strong>
        {range}
      </p>
      <div className={styles.plot} aria-hidden>
        {[...new Set(marks)].map((count) => (
          <span key={count} className={styles.level} style={{ top: `${y(count)}%` }}>
            <span>{count}</span>
          </span>
        ))}
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
          <path className={styles.area} d={area.join("")} />
          <path className={styles.line} d={line.join("")} />
        </svg>
      </div>
    </div>
  );
}
