//! Whether the cluster's daily maintenance, during which no group can be scaled, is in the way.

use chrono::TimeDelta;
use nodeyard_model::{
    Context, Time,
    check::{Check, Verdict},
    field::id,
};

/// A change that starts this long before the window may still be running when it opens.
const IMMINENT: TimeDelta = TimeDelta::hours(1);

pub fn check(context: &Context) -> Check {
    let now = context.read_at;
    let next = || context.cluster()?.value(id::WINDOW)?.as_window()?.next(now);
    let clock = |time: Time| time.format("%H:%M UTC");
    let (verdict, when) = match next() {
        None => (Verdict::NotChecked, "could not be read".into()),
        Some(span) if span.start <= now => {
            (Verdict::Warning, format!("is open until {}", clock(span.end)))
        }
        Some(span) if span.start - now <= IMMINENT => {
            (Verdict::Warning, format!("opens within the hour, at {}", clock(span.start)))
        }
        Some(span) => (Verdict::Passed, format!("next opens at {}", clock(span.start))),
    };
    let mut detail = format!("The cluster's window {when}.");
    if verdict == Verdict::Warning {
        detail += " While maintenance runs, the cluster takes no changes and the run waits.";
    }
    Check::new(verdict, "Maintenance window", detail)
}
