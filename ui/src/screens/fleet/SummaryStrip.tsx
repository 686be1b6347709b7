import type { Summary } from "../../bindings";
import { cx } from "../../lib/cx";
import { formatCount } from "../../lib/numbers";
import { StatusIcon, type Tone, Tooltip } from "../../parts";
import styles from "./Fleet.module.css";
import { addFilter, clearFilters, type Filter, filterOf, removeFilter, useFleet } from "./state";

const CHANGING = filterOf("state", "changing");
const ATTENTION = { ...filterOf("needs", "attention"), subject: "", value: "Needs attention" };
const HAS_NODES: Filter = { term: "nodes>0", negated: false, subject: "", value: "Has nodes" };

export function SummaryStrip({ summary }: { summary: Summary }) {
  const filters = useFleet((visit) => visit.filters);
  const { groups, fleet, changing, attention } = summary;
  const orMore = (unknown: number, otherwise = "") => (unknown > 0 ? "or more" : otherwise);

  function toggles(filter: Filter, count: number) {
    const pressed = filters.some(({ term, negated }) => term === filter.term && !negated);
    const onClick = () => (pressed ? removeFilter : addFilter)(filter);
    return { count, unit: count === 1 ? "group" : "groups", pressed, onClick };
  }

  function largest(sort: "nodes" | "machine") {
    const hint = `Show groups with nodes, ${sort === "nodes" ? "most" : "largest machines"} first`;
    const onClick = () => {
      addFilter(HAS_NODES);
      useFleet.setState({ sort, descending: true });
    };
    return { hint, onClick };
  }

  const capacity = { unit: orMore(summary.capacityUnknown), minor: true, ...largest("machine") };
  return (
    <section className={styles.summary} aria-label="Summary">
      <Tile
        label="Groups"
        count={groups}
        unit={groups < fleet ? `of ${formatCount(fleet)}` : ""}
        hint="Show all groups"
        onClick={clearFilters}
      />
      <Tile
        label="Nodes"
        count={summary.nodes}
        unit={orMore(summary.sizeUnknown, "desired")}
        {...largest("nodes")}
      />
      <Tile label="vCPU" count={summary.vcpu} {...capacity} />
      <Tile label="RAM, GiB" count={summary.ram} {...capacity} />
      <Tile label="Changing" tone="changing" {...toggles(CHANGING, changing)} />
      <Tile label="Need attention" tone="attention" {...toggles(ATTENTION, attention)} />
    </section>
  );
}

type TileProps = {
  label: string;
  count: number;
  unit: string;
  tone?: Tone;
  hint?: string;
  pressed?: boolean;
  /** Left out where there is little room. */
  minor?: boolean;
  onClick: () => void;
};

function Tile({ label, count, unit, tone, hint, pressed, minor, onClick }: TileProps) {
  return (
    <Tooltip content={hint} side="bottom">
      <button
        type="button"
        className={cx(styles.tile, minor && styles.minor)}
        aria-pressed={pressed}
        onClick={onClick}
      >
        <span className={styles.tileLabel}>
          {tone && <StatusIcon tone={tone} />}
          {label}
        </span>
        <strong>{formatCount(count)}</strong> {unit}
      </button>
    </Tooltip>
  );
}
