import { useEffect, useState } from "react";
import {
  formatAge,
  formatTime,
  formatUtc,
  type Instant,
  type TimeStyle,
  untilAgeChanges,
} from "./time";

type TimeProps = { at: Instant; format?: TimeStyle; zone?: boolean };

/** Local time, with UTC on hover. */
export function Time({ at, format, zone }: TimeProps) {
  return (
    <time dateTime={new Date(at).toISOString()} title={formatUtc(at)}>
      {formatTime(at, format, zone)}
    </time>
  );
}

/** How long ago something was. It wakes only when its text is due to change. */
export function Age({ since }: { since: Instant }) {
  const [, setWoke] = useState(0);
  const start = new Date(since);
  const age = Date.now() - start.getTime();
  useEffect(() => {
    const timer = setTimeout(() => setWoke((times) => times + 1), untilAgeChanges(age));
    return () => clearTimeout(timer);
  });
  return (
    <time dateTime={start.toISOString()} title={formatUtc(start)}>
      {formatAge(age)}
    </time>
  );
}
