//! The maintenance policy and its window, in both directions.

use super::{fields::AUTO_REPAIR, network::is_on, wire};
use crate::wire::decode;
use chrono::Weekday;
use nodeyard_model::{
    Proposal, Value, Window,
    field::id,
    window::{DaySlot, Slot},
};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};

const DAYS: [&str; 7] =
    ["MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"];
const HOUR: u32 = 3600;

/// None for a kind of window that Nodeyard does not know.
pub fn window(window: &Json) -> Option<Window> {
    let member = |name| window.get(name).filter(|it| !it.is_null());
    if let Some(daily) = member("dailyMaintenanceWindow") {
        return Some(Window::Daily { slot: slot(&decode(daily).ok()?)? });
    }
    if let Some(weekly) = member("weeklyMaintenanceWindow") {
        let mut days = vec![];
        for period in decode::<Vec<wire::Period>>(&weekly["daysOfWeek"]).ok()? {
            for day in &period.days {
                let day = day.0.parse::<Weekday>().ok()?.num_days_from_monday() as u8;
                days.push(DaySlot { day, slot: slot(&period)? });
            }
        }
        days.sort();
        return Some(Window::Weekly { days });
    }
    let unset = window.as_object().is_none_or(|members| members.values().all(Json::is_null));
    (unset || member("anytime").is_some()).then_some(Window::AnyTime)
}

fn slot(period: &wire::Period) -> Option<Slot> {
    let wire::TimeOfDay { hours, minutes, seconds } = &period.start_time;
    let start = chrono::NaiveTime::from_hms_opt(hours.count(), minutes.count(), seconds.count())?;
    let length: f64 = period.duration.strip_suffix('s')?.parse().ok()?;
    Some(Slot { start: chrono::Timelike::num_seconds_from_midnight(&start), length: length as u32 })
}

pub fn objection(window: &Window) -> Option<&'static str> {
    let slots = match window {
        Window::AnyTime => vec![],
        Window::Daily { slot } => vec![*slot],
        Window::Weekly { days } if days.is_empty() || days.iter().any(|it| it.day > 6) => {
            return Some("Choose at least one day of the week.");
        }
        Window::Weekly { days } => {
            if BTreeSet::from_iter(days.iter().map(|it| it.day)).len() < days.len() {
                return Some("Each day can have one window.");
            }
            days.iter().map(|it| it.slot).collect()
        }
    };
    let fits = |slot: &Slot| slot.start < 24 * HOUR && (HOUR..=24 * HOUR).contains(&slot.length);
    (!slots.iter().all(fits)).then_some("A window starts within its day and lasts 1 to 24 hours.")
}

/// The policy is masked whole, so it carries an untouched window along as it came.
pub fn policy(proposal: &Proposal) -> Json {
    let listed = &proposal.context.resource.raw["maintenancePolicy"];
    let mut policy = listed.as_object().cloned().unwrap_or_default();
    policy.insert("autoUpgrade".into(), is_on(proposal.after(id::AUTO_UPGRADE)).into());
    policy.insert("autoRepair".into(), is_on(proposal.after(AUTO_REPAIR)).into());
    let window = proposal.after(id::WINDOW).filter(|_| proposal.touches(id::WINDOW));
    policy.extend(
        window.and_then(Value::as_window).map(|it| ("maintenanceWindow".into(), written(it))),
    );
    // A reply may hold a window of no kind, which a request may not.
    policy.retain(|name, value| name != "maintenanceWindow" || *value != json!({}));
    policy.into()
}

fn written(window: &Window) -> Json {
    let period = |Slot { start, length }: Slot| {
        let time =
            json!({"hours": start / HOUR, "minutes": start / 60 % 60, "seconds": start % 60});
        json!({"startTime": time, "duration": format!("{length}s")})
    };
    match window {
        Window::AnyTime => json!({"anytime": {}}),
        Window::Daily { slot } => json!({"dailyMaintenanceWindow": period(*slot)}),
        Window::Weekly { days } => {
            let mut by_slot: BTreeMap<Slot, Vec<&str>> = BTreeMap::new();
            for it in days {
                by_slot.entry(it.slot).or_default().extend(DAYS.get(usize::from(it.day)));
            }
            let periods = by_slot.into_iter().map(|(slot, days)| {
                let mut period = period(slot);
                period["days"] = days.into();
                period
            });
            json!({"weeklyMaintenanceWindow": {"daysOfWeek": periods.collect::<Json>()}})
        }
    }
}
