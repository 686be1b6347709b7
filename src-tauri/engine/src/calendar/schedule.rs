//! Keeping change windows and freezes, and what they mean for a run.

use crate::{Engine, Error, Result, provider, store::schedule::Named};
use chrono::Utc;
use nodeyard_model::{
    Context, Kind, Ref, Resource, Time, Value, Window,
    calendar::{Attachment, ChangeWindow, Freeze, FreezeSpan, Schedule, Zone, schedule::GOVERNS},
    field::id,
    window::Span,
    words,
};
use serde::Serialize;
use specta::Type;

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct ScheduleView {
    pub change_windows: Vec<Scheduled<ChangeWindow>>,
    pub freezes: Vec<Scheduled<Freeze>>,
    /// What they govern, and what they do not.
    pub governs: &'static str,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Scheduled<T> {
    pub value: T,
    /// "Mon–Fri 22:00–06:00 Europe/Berlin".
    pub when: String,
    /// A name for each attachment: "cluster prod-main".
    pub on: Vec<String>,
    /// The occurrence that is open, or else the next; none for a freeze that is over.
    pub next: Option<Span>,
}

impl Engine {
    pub fn schedule(&self) -> Result<Schedule> {
        self.store.schedule()
    }

    pub fn schedule_view(&self) -> Result<ScheduleView> {
        let (Schedule { change_windows, freezes }, now) = (self.schedule()?, Utc::now());
        let window = |value: ChangeWindow| {
            let ahead = Span { start: now, end: now + chrono::Days::new(15) };
            Ok(Scheduled {
                when: format!("{} {}", value.hours, value.zone),
                on: self.attachment_names(&value.on)?,
                next: value.within(ahead).map_err(Error::invalid)?.first().copied(),
                value,
            })
        };
        let freeze = |value: Freeze| {
            let span = value.span().map_err(Error::invalid)?;
            let zone = Zone::named(&value.zone).map_err(Error::invalid)?;
            let [from, until] =
                [span.start, span.end].map(|it| zone.clock(it).format("%a %-d %b %Y %R"));
            Ok(Scheduled {
                when: format!("{from} to {until} {}", value.zone),
                on: self.attachment_names(&value.on)?,
                next: Some(span).filter(|it| it.end > now),
                value,
            })
        };
        Ok(ScheduleView {
            change_windows: change_windows.into_iter().map(window).collect::<Result<_>>()?,
            freezes: freezes.into_iter().map(freeze).collect::<Result<_>>()?,
            governs: GOVERNS,
        })
    }

    /// Adds a change window, or replaces the one that `was` names.
    pub fn save_change_window(&self, window: ChangeWindow, was: Option<&str>) -> Result<()> {
        self.save_as(&window.checked().map_err(Error::invalid)?, was)
    }

    /// Adds a freeze, or replaces the one that `was` names.
    pub fn save_freeze(&self, freeze: Freeze, was: Option<&str>) -> Result<()> {
        let freeze = freeze.checked().map_err(Error::invalid)?;
        self.save_as(&freeze, was)?;
        let end = freeze.span().map_err(Error::invalid)?.end;
        was.map_or(Ok(()), |was| self.reschedule_restoration(was, &freeze.name, end))
    }

    pub fn delete_change_window(&self, name: &str) -> Result<()> {
        self.delete::<ChangeWindow>(name)
    }

    /// Its restoring plan, if it has one, is due at once.
    pub fn delete_freeze(&self, name: &str) -> Result<()> {
        self.delete::<Freeze>(name)?;
        self.reschedule_restoration(name, name, Utc::now())
    }

    fn save_as<T: Named>(&self, value: &T, was: Option<&str>) -> Result<()> {
        let name = value.name();
        if was != Some(name) && self.store.named::<T>(name)?.is_some() {
            let noun = T::NOUN;
            return Err(Error::invalid(format!(
                "There is already a {noun} named \"{name}\". Choose another name."
            )));
        }
        self.store.save_named(value, was)
    }

    pub(super) fn delete<T: Named>(&self, name: &str) -> Result<()> {
        match self.store.delete_named::<T>(name)? {
            true => Ok(()),
            false => Err(missing::<T>(name)),
        }
    }

    pub(super) fn attachment_names(&self, on: &[Attachment]) -> Result<Vec<String>> {
        self.with_index(|index| {
            let called = |it: &Ref| match index.get(it) {
                Some(entry) => format!("{} {}", it.kind().as_str(), entry.row.name),
                None => format!("{it} (not in the fleet)"),
            };
            let name = |to: &Attachment| match to {
                Attachment::Everything => "every account".into(),
                Attachment::Account { name } => format!("account {name}"),
                Attachment::Cluster { cluster: it } | Attachment::Group { group: it } => called(it),
            };
            on.iter().map(name).collect()
        })
    }

    /// The window that a run on this resource can be held for: the one open at `after`, or else
    /// the next that no freeze touches. A change window comes before the group's own cloud window.
    /// A window in which the cloud takes no write is no opening, and is cut out of the others.
    pub(crate) fn next_opening(
        &self,
        schedule: &Schedule,
        context: &Context,
        after: Time,
    ) -> Result<Option<Span>> {
        let resource = &context.resource;
        let habits = provider(resource.reference.provider())?.habits();
        let keeper = match habits.map(|it| it.keeper) {
            Some(Kind::Cluster) => context.cluster().unwrap_or(resource),
            _ => resource,
        };
        let (own, closed) = match habits.is_some_and(|it| it.closed_meanwhile) {
            true => (None, window_of(keeper)),
            false => (window_of(keeper), None),
        };
        let frozen = self.freezes_over(schedule, resource)?;
        schedule.next_opening(&over(resource), &frozen, own, closed, after).map_err(Error::invalid)
    }

    /// The freezes on this resource (which may be unborn), its cluster or its account at `at`.
    pub(crate) fn freezes_on(
        &self,
        schedule: &Schedule,
        context: &Context,
        at: Time,
    ) -> Result<Vec<FreezeSpan>> {
        let mut freezes = self.freezes_over(schedule, &context.resource)?;
        freezes.retain(|it| it.span.contains(at));
        Ok(freezes)
    }

    /// A write to a cluster reaches its groups, so their freezes hold for it too.
    fn freezes_over(&self, schedule: &Schedule, resource: &Resource) -> Result<Vec<FreezeSpan>> {
        let mut over = over(resource);
        if resource.reference.kind() == Kind::Cluster {
            let attached =
                schedule.freezes.iter().flat_map(|it| &it.on).filter_map(Attachment::resource);
            self.with_index(|index| {
                let rows = attached.filter_map(|it| Some(&index.get(it)?.row));
                let inside =
                    rows.filter(|row| row.cluster_ref.as_ref() == Some(&resource.reference));
                over.extend(inside.map(|row| Attachment::to(&row.reference)));
            })?;
        }
        schedule.freezes_over(&over).map_err(Error::invalid)
    }
}

pub(super) fn missing<T: Named>(name: &str) -> Error {
    Error::invalid(format!("There is no {} named \"{name}\".", T::NOUN))
}

/// "a, b, c and 4 more".
pub(super) fn some_of(names: impl Iterator<Item = String>) -> String {
    words::few(names, 3)
}

fn over(resource: &Resource) -> Vec<Attachment> {
    Attachment::over(&resource.reference, resource.cluster.as_ref())
}

fn window_of(resource: &Resource) -> Option<&Window> {
    resource.value(id::WINDOW).and_then(Value::as_window)
}
