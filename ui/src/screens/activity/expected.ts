// Puts what the engine expects of a lane into words.

import type { Basis, Forecast, LaneView, Outlook, Plan } from "../../bindings";
import { countOf } from "../../lib/numbers";
import { formatTime } from "../../lib/time";
import { plannedStep } from "./standing";

export type Expected = Outlook & { basis: Basis; forecast: Forecast | null };

const MINUTE = 60_000;

/** For the step that the cloud accepted last. */
export function expectedOf({ outlook, steps }: LaneView, plan: Plan): Expected | undefined {
  const accepted = steps.filter((step) => step.accepted).pop();
  const step = accepted && plannedStep(plan, accepted.id);
  if (!outlook || !step) return undefined;
  return { ...outlook, basis: step.estimate.basis, forecast: step.impact.forecast };
}

function roughly(ms: number) {
  const minutes = Math.max(1, Math.round(ms / MINUTE));
  return minutes < 120 ? `${minutes} min` : `${Math.round(minutes / 30) / 2} h`;
}

function source(basis: Basis) {
  if (basis.from === "guess") return "A guess: no earlier run to learn from";
  const where = basis.from === "group" ? "of this group" : "in this cloud";
  return `From ${countOf(basis.runs, "earlier run")} ${where}`;
}

export function timeLeft({ expectedEnd, forecastEnd, basis }: Expected, now: number) {
  const [soonest, latest] = [Date.parse(forecastEnd.start), Date.parse(forecastEnd.end)];
  const end = expectedEnd ? Date.parse(expectedEnd) : 0;
  if (end > now) {
    const late = end - latest >= MINUTE && `${roughly(end - latest)} behind forecast`;
    return {
      left: end - now < MINUTE ? "Under 1 min left" : `About ${roughly(end - now)} left`,
      basis: `Ends near ${formatTime(end, "clock", false)}, ${late || "at the pace so far"}`,
    };
  }
  if (latest <= now) return { left: "Longer than forecast", basis: source(basis) };
  const [least, most] = [roughly(soonest - now), roughly(latest - now)];
  const from = most.endsWith("min") ? least.replace(" min", "") : least;
  const isRange = soonest - now >= MINUTE && least !== most;
  return {
    left: isRange ? `${from}–${most} left` : `Up to ${most} left`,
    basis: source(basis),
  };
}
