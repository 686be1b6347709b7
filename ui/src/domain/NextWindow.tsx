import type { Row } from "../bindings";
import { formatTime, formatUtc } from "../lib/time";

export function isOpenNow({ nextWindow }: Row) {
  return nextWindow !== null && Date.parse(nextWindow.start) <= Date.now();
}

/** When maintenance may next happen, in local time. `whole` adds the end and the zone. */
export function NextWindow({ row, whole = false }: { row: Row; whole?: boolean }) {
  const { window, windowUnused, nextWindow } = row;
  if (windowUnused) return <span title="Automatic upgrades are off">Off</span>;
  if (window?.repeats === "anyTime") return "Any time";
  if (!nextWindow) return "–";
  const { start, end } = nextWindow;
  const until = formatTime(end, "clock", whole);
  const from = formatTime(start, "weekday", false);
  return (
    <time dateTime={start} title={`${formatUtc(start)} to ${formatUtc(end)}`}>
      {isOpenNow(row) ? `Now, to ${until}` : whole ? `${from}–${until}` : from}
    </time>
  );
}
