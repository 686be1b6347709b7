import type { ReactNode } from "react";
import type { Course, Forecast, Impact } from "../../bindings";
import { countOf, formatCount } from "../../lib/numbers";
import { Banner } from "../../parts";
import { atLeast, capacityLines, isRolled, wavesOf } from "../form/capacity";
import { Chips } from "../form/Settings";
import styles from "./Review.module.css";
import { WavesChart } from "./WavesChart";

export type NodesProps = {
  impact: Impact;
  /** The cloud does not tell which nodes are ready. */
  blind: boolean;
  duration: ReactNode;
  limits: ReactNode;
};

/** What becomes of the nodes, wave by wave, and the group's totals. */
export function Nodes({ impact, blind, duration, limits }: NodesProps) {
  const created = impact.fate === "created";
  const forecast = created ? null : impact.forecast;
  const floor = forecast && !blind && impact.fewestUp !== null ? forecast.course.fewestUp : null;
  return (
    <section className={styles.part} aria-label="Nodes">
      <header className={styles.heading}>
        <h2>{created ? "Capacity" : forecast ? "Nodes in each wave" : "Nodes"}</h2>
        {duration}
      </header>
      {limits}
      {!created && (
        <p className={styles.told}>
          {forecast ? courseOf(impact, forecast, floor) : noCourse(impact)}
        </p>
      )}
      {forecast?.worst && <Worst impact={impact} worst={forecast.worst} />}
      {forecast && <WavesChart impact={impact} forecast={forecast} floor={floor} />}
      {impact.leaving.length > 0 && (
        <section className={styles.leaving} aria-label="Leaving the group">
          <h3>Leaving the group</h3>
          <Chips texts={impact.leaving} />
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

function Worst({ impact, worst }: { impact: Impact; worst: Course }) {
  return isRolled(impact) ? (
    <Banner tone="attention">
      <strong>The limits are not known to govern this change.</strong> At worst,{" "}
      {countOf(mostUnavailable(worst.waves), "node")} may be unavailable at once
      {impact.fewestUp !== null && `, and ${floorOf(impact.fewestUp, false)}`}.
    </Banner>
  ) : (
    <Banner tone="attention">
      <strong>The cloud may replace the nodes that it removes.</strong> At worst, the group has{" "}
      {countOf(worst.peakNodes, "node")} for a while.
    </Banner>
  );
}

function mostUnavailable(waves: Course["waves"]) {
  return Math.max(...waves.map(({ unavailable }) => unavailable));
}

function floorOf(fewest: number, exact: boolean) {
  const count = exact ? formatCount(fewest) : atLeast(fewest);
  return `${count} ${fewest === 1 ? "stays" : "stay"} ready`;
}

function courseOf(impact: Impact, forecast: Forecast, floor: number | null) {
  const { course, worst, limits, exact } = forecast;
  if (!isRolled(impact)) {
    const moves = [
      impact.added && `${countOf(impact.added, "node")} to start`,
      impact.removed && `${countOf(impact.removed, "node")} to leave`,
    ];
    return `It takes ${wavesOf(forecast)}, with ${moves.filter(Boolean).join(" and ")}. No other node goes down.`;
  }
  const upTo = exact ? "" : "up to ";
  const facts = [
    `${upTo}${countOf(mostUnavailable(course.waves), "node")} unavailable at a time`,
    floor !== null && floorOf(floor, exact),
    course.extraNodes > 0 && `${upTo}${formatCount(course.peakNodes)} exist at the peak`,
  ];
  const drawnUp = Math.min(...course.waves.map((wave) => wave.old + wave.new));
  return [
    `${worst ? "If the limits hold, it" : "It"} takes ${wavesOf(forecast)}:`,
    `${facts.filter(Boolean).join("; ")}.`,
    limits && floor === null && "The nodes' health is unknown, so no minimum is promised.",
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
