import type { ReactNode } from "react";
import type { Forecast, Impact } from "../../bindings";
import { countOf, formatCount } from "../../lib/numbers";
import { Banner } from "../../parts";
import { atLeast, capacityLines, wavesOf } from "../form/capacity";
import { Chips } from "../form/Settings";
import styles from "./Review.module.css";
import { WavesChart } from "./WavesChart";

type Props = { impact: Impact; duration: ReactNode; limits: ReactNode };

/** What becomes of the nodes, wave by wave, and the group's totals. */
export function Nodes({ impact, duration, limits }: Props) {
  const created = impact.fate === "created";
  const forecast = created ? null : impact.forecast;
  return (
    <section className={styles.part} aria-label="Nodes">
      <header className={styles.heading}>
        <h2>{created ? "Capacity" : forecast ? "Nodes in each wave" : "Nodes"}</h2>
        {duration}
      </header>
      {limits}
      {!created && (
        <p className={styles.told}>{forecast ? courseOf(impact, forecast) : noCourse(impact)}</p>
      )}
      {forecast?.worst && (
        <Banner tone="attention">
          <strong>The limits are not known to govern this change.</strong> At worst,{" "}
          {countOf(mostUnavailable(forecast.worst.waves), "node")} may be unavailable at once
          {impact.fewestUp !== null && `, and ${floorOf(impact.fewestUp, false)}`}.
        </Banner>
      )}
      {forecast && <WavesChart impact={impact} forecast={forecast} />}
      {impact.leaving.length > 0 && (
        <section className={styles.leaving} aria-label="Leaving the group">
          <h3>Leaving the group</h3>
          <Chips texts={impact.leaving} tone="removed" />
        </section>
      )}
      <dl className={styles.totals}>
        {capacityLines(impact).map(({ label, text, peak }) => (
          <div key={label}>
            <dt className={styles.small}>{label}</dt>
            <dd>{text}</dd>
            {peak && <dd className={styles.small}>{peak}</dd>}
          </div>
        ))}
      </dl>
    </section>
  );
}

function mostUnavailable(waves: Forecast["course"]["waves"]) {
  return Math.max(...waves.map(({ unavailable }) => unavailable));
}

function floorOf(fewest: number, exact: boolean) {
  const count = exact ? formatCount(fewest) : atLeast(fewest);
  return `${count} ${fewest === 1 ? "stays" : "stay"} ready`;
}

function courseOf({ fewestUp }: Impact, forecast: Forecast) {
  const { course, worst, limits, exact } = forecast;
  const upTo = exact ? "" : "up to ";
  const facts = [
    `${upTo}${countOf(mostUnavailable(course.waves), "node")} unavailable at a time`,
    fewestUp !== null && floorOf(course.fewestUp, exact),
    course.extraNodes > 0 && `${upTo}${formatCount(course.peakNodes)} exist at the peak`,
  ];
  const drawnUp = Math.min(...course.waves.map((wave) => wave.old + wave.new));
  return [
    `${worst ? "If the limits hold, it" : "It"} takes ${wavesOf(forecast)}:`,
    `${facts.filter(Boolean).join("; ")}.`,
    limits && fewestUp === null && "The nodes' health is unknown, so no minimum is promised.",
    course.fewestUp < drawnUp && "Nodes that are not ready now are drawn as old.",
  ]
    .filter(Boolean)
    .join(" ");
}

function noCourse({ added, removed, disturbed }: Impact) {
  if ([added, removed, disturbed].includes(null)) {
    return "The number of nodes is unknown, so no waves can be forecast.";
  }
  const evicted = disturbed ? ` Pods may be evicted from ${countOf(disturbed, "node")}.` : "";
  return `No node is added, removed or restarted.${evicted}`;
}
