import type { NodeState, Span, Track } from "../../bindings";

export type Level = Span & { count: number };

const SERVING: NodeState[] = ["ready", "outdated"];
const OPAQUE: NodeState[] = ["listed", "unknown"];

/** Adds up the tracks: how many nodes served, where that is known, and when none was observed. */
export function observe(tracks: Track[]): { ready: Level[]; gaps: Span[] } {
  const stretches = tracks.flatMap((track) => track.stretches);
  const edges = [...new Set(stretches.flatMap(({ from, to }) => [from, to]))];
  edges.sort((a, b) => Date.parse(a) - Date.parse(b));
  const timed = stretches.map(({ state, from, to }) => ({
    state,
    from: Date.parse(from),
    to: Date.parse(to),
  }));

  const ready: Level[] = [];
  const gaps: Span[] = [];
  edges.forEach((start, index) => {
    const end = edges[index + 1] ?? start;
    const [from, to] = [Date.parse(start), Date.parse(end)];
    // The last edge is the latest look, and stands for that instant alone.
    const last = from === to ? tracks.filter(({ gone }) => !gone).map(({ node }) => node) : null;
    const seen = last ?? timed.filter((it) => it.from <= from && to <= it.to);
    if (seen.length === 0 && !last) gaps.push({ start, end });
    else if (!seen.some(({ state }) => OPAQUE.includes(state))) {
      ready.push({ start, end, count: seen.filter(({ state }) => SERVING.includes(state)).length });
    }
  });
  return { ready, gaps };
}
