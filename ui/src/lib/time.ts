/** An RFC 3339 string, milliseconds since 1970 or a date. */
export type Instant = string | number | Date;

const SECOND = { ms: 1000, name: "s" };
const UNITS = [
  { ms: 86_400_000, name: "d" },
  { ms: 3_600_000, name: "h" },
  { ms: 60_000, name: "min" },
  SECOND,
];

function unitOf(ms: number) {
  return UNITS.find((unit) => ms >= unit.ms) ?? SECOND;
}

/** A span in its largest whole unit: "8 s", "3 h". Clocks differ, so a negative one is "0 s". */
export function formatAge(ms: number): string {
  const unit = unitOf(ms);
  return `${Math.max(0, Math.floor(ms / unit.ms))} ${unit.name}`;
}

const BEAT_MS = 5000;

/** When to read an age again. Seconds soon move to one shared beat, as each redraw costs a frame. */
export function untilAgeChanges(ms: number): number {
  const unit = unitOf(ms);
  if (unit !== SECOND || ms < BEAT_MS) return unit.ms - (ms % unit.ms);
  return Math.min(BEAT_MS - (Date.now() % BEAT_MS), 60_000 - ms);
}

const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
const DAY = { day: "numeric", month: "short" } as const;
const FULL = { ...DAY, ...CLOCK, year: "numeric", second: "2-digit" } as const;

/** Building a formatter is slow, so each is built once, and only if it is used. */
function formatter(options: Intl.DateTimeFormatOptions) {
  let built: Intl.DateTimeFormat | undefined;
  return () => (built ??= new Intl.DateTimeFormat("en-GB", options));
}

const STYLES = {
  clock: formatter(CLOCK),
  weekday: formatter({ weekday: "short", ...CLOCK }),
  date: formatter({ ...DAY, ...CLOCK }),
  full: formatter(FULL),
};
const DISTANT = formatter({ ...DAY, ...CLOCK, year: "numeric" });
const HALF_A_YEAR_MS = 183 * 86_400_000;
const UTC = formatter({ ...FULL, timeZone: "UTC" });
const ZONE = formatter({ timeZoneName: "short" });

/** "14:08", "Tue 14:08", "12 Jan, 14:08" or "12 Jan 2027, 14:08:00". */
export type TimeStyle = keyof typeof STYLES;

/** The local zone's name at that instant: "CET", or "UTC+3" where it has no short one. */
export function zoneName(at: Instant = Date.now()): string {
  const zone = ZONE()
    .formatToParts(new Date(at))
    .find((part) => part.type === "timeZoneName");
  return zone?.value.replace("GMT", "UTC") ?? "";
}

/**
 * Local time. A date names its year once that is in doubt.
 * Leave the zone out only where the screen names it once for all.
 */
export function formatTime(at: Instant, style: TimeStyle = "date", zone = true): string {
  const date = new Date(at);
  const isDistant = style === "date" && Math.abs(Date.now() - date.getTime()) > HALF_A_YEAR_MS;
  const time = (isDistant ? DISTANT : STYLES[style])().format(date);
  return zone ? `${time} ${zoneName(at)}` : time;
}

export function formatUtc(at: Instant): string {
  return `${UTC().format(new Date(at))} UTC`;
}
