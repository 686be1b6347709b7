//! Review, the only way to a write: a plan is made from a fresh reading and kept here, and only a
//! kept plan can become a run.

mod item;
mod progress;
mod start;

pub use crate::wishes::Wish;
pub(crate) use item::Item;
pub use progress::ReviewProgress;
pub use start::Consent;

use crate::{Code, Engine, Error, Result, errands::Errand};
use chrono::Utc;
use nodeyard_model::{
    Draft, Ref, Time,
    calendar::{FreezeSpan, Schedule},
    check::{Check, Verdict},
    plan::{Manner, Plan, Purpose, Share, Step, StepId, Subject},
    run::RunId,
    window::Span,
};
use parking_lot::Mutex;
use progress::Tally;
use serde::Serialize;
use specta::Type;
use std::{collections::VecDeque, sync::Arc};

const REVIEWS_KEPT: usize = 16;
const NO_WINDOW: &str =
    "has no change window, and no window of its own that Nodeyard could write in.";

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Review {
    /// What [`Engine::apply`] takes. It works once.
    pub id: String,
    pub plan: Plan,
    /// Why the plan cannot run.
    pub refusal: Option<Error>,
    /// Starting now takes the name of the first of these, typed.
    pub freezes: Vec<FreezeSpan>,
    /// The window that the run would start in, if it were held.
    pub opening: Option<Span>,
    /// Why it cannot be held.
    pub no_opening: Option<String>,
    /// It removes known nodes of a cluster, so [`Manner::drain`] applies.
    pub can_drain: bool,
}

#[derive(Default)]
pub(crate) struct Reviews {
    kept: Mutex<VecDeque<Kept>>,
    latest: Tally,
}

struct Kept {
    review: Review,
    grounds: Grounds,
}

/// What a plan was made from, as far as applying it or staging it anew needs.
#[derive(Clone, Default)]
pub(crate) struct Grounds {
    pub errand: Option<Errand>,
    /// The saved drafts that applying it uses up.
    pub saved: Vec<Draft>,
    pub follows: Option<Predecessor>,
    /// By subject.
    pub settings: Vec<Setting>,
    /// Empty unless the plan is staged.
    pub shares: Vec<Share>,
}

/// The run that a plan takes over from, and what it leaves to that plan.
#[derive(Clone)]
pub(crate) struct Predecessor {
    pub run: RunId,
    /// Its writes that had been sent.
    pub sent: Vec<StepId>,
    pub cordoned: Vec<Ref>,
    pub gates: Vec<Step>,
    /// Its next groups were to wait for their windows.
    pub in_windows: bool,
}

/// The circumstances of one subject.
#[derive(Clone)]
pub(crate) struct Setting {
    failure: Option<Error>,
    read_only: bool,
    opening: Option<Span>,
    freezes: Vec<FreezeSpan>,
}

impl Setting {
    pub fn on_calendar_of(self, other: &Setting) -> Setting {
        Setting { opening: other.opening, freezes: other.freezes.clone(), ..self }
    }
}

/// A plan that is not yet kept.
pub(crate) type Planned = (Plan, Grounds);

impl Engine {
    /// The same review in another manner. The clouds are read again only if that needs more of them.
    pub async fn replan(self: &Arc<Self>, review: &str, manner: Manner) -> Result<Review> {
        manner.check().map_err(Error::invalid)?;
        let found = |kept: &Kept| (kept.review.plan.clone(), kept.grounds.clone());
        let found = self.reviews.kept.lock().iter().find(|it| it.review.id == review).map(found);
        let (plan, grounds) = found.ok_or_else(start::expired)?;
        match &grounds.errand {
            Some(errand) if grounds.shares.is_empty() || manner.drain != plan.manner.drain => {
                self.review_errand(errand.clone(), Some(manner)).await
            }
            _ => Ok(self.keep_review(stage(grounds, plan.purpose, manner, plan.made_at))),
        }
    }

    pub(crate) async fn staged(
        &self,
        items: Vec<Item>,
        purpose: Purpose,
        manner: Manner,
    ) -> Result<Planned> {
        let (precedents, schedule) = (&self.precedents()?, &self.schedule()?);
        let has_gates = items.len() > 1;
        let share = async |item: Item| {
            let mut share = self.share(&item, manner.drain, precedents).await?;
            if has_gates && !share.steps.is_empty() {
                share
                    .tolerate(self.broken_members(&item.context).await.ok().flatten().unwrap_or(0));
            }
            Ok((share, self.setting(schedule, &item)?))
        };
        let (shares, settings) = self.each(items, share).await?.into_iter().unzip();
        Ok(stage(Grounds { shares, settings, ..Grounds::default() }, purpose, manner, Utc::now()))
    }

    pub(crate) fn setting(
        &self,
        schedule: &Schedule,
        Item { context, failure, draft, .. }: &Item,
    ) -> Result<Setting> {
        let now = Utc::now();
        Ok(Setting {
            failure: failure.clone(),
            read_only: self.store.account(draft.subject.account())?.settings.read_only,
            opening: self.next_opening(schedule, context, now)?,
            freezes: self.freezes_on(schedule, context, now)?,
        })
    }

    pub(crate) fn keep_review(self: &Arc<Self>, (mut plan, grounds): Planned) -> Review {
        self.watch_for_sleep();
        if let Some(Predecessor { run, cordoned, gates, in_windows, .. }) = &grounds.follows {
            (plan.continues, plan.cordoned) = (Some(*run), cordoned.clone());
            let in_windows = *in_windows && plan.manner.window;
            plan = plan.behind(gates, in_windows);
        }
        let going: Vec<_> = plan.lanes().map(|lane| lane.subject as usize).collect();
        let mut freezes = vec![];
        for &at in &going {
            for freeze in &grounds.settings[at].freezes {
                plan.subjects[at].add_checks([Check::new(
                    Verdict::Warning,
                    "Freeze",
                    freeze.explain(),
                )]);
                if !freezes.contains(freeze) {
                    freezes.push(freeze.clone());
                }
            }
        }

        let windowless = going.iter().find(|at| grounds.settings[**at].opening.is_none());
        let first = plan.stages.iter().take(1).flat_map(|stage| &stage.lanes);
        let opening =
            first.filter_map(|lane| grounds.settings[lane.subject as usize].opening).min();
        let no_opening =
            windowless.map(|at| format!("{} {NO_WINDOW}", plan.subjects[*at].name)).or_else(|| {
                let Some(Errand::Prepared { drafts }) = &grounds.errand else { return None };
                let each = plan.subjects.iter().zip(&grounds.settings);
                let openings =
                    each.filter_map(|(it, setting)| Some((&it.reference, setting.opening?)));
                self.too_late_to_protect(drafts, &openings.collect())
                    .unwrap_or_else(|error| Some(error.to_string()))
            });
        let counts = |subject: &Subject| subject.skipped.is_none() || going.is_empty();
        let subjects = plan.subjects.iter().zip(&grounds.settings);
        let review = Review {
            id: uuid::Uuid::new_v4().to_string(),
            refusal: subjects.filter(|(it, _)| counts(it)).find_map(refusal),
            opening: opening.filter(|_| no_opening.is_none()),
            no_opening,
            can_drain: plan.manner.drain
                || grounds.shares.iter().any(|it| it.drainable().is_some()),
            freezes,
            plan,
        };
        let mut kept = self.reviews.kept.lock();
        kept.truncate(REVIEWS_KEPT - 1);
        kept.push_front(Kept { review: review.clone(), grounds });
        review
    }
}

fn stage(grounds: Grounds, purpose: Purpose, manner: Manner, made_at: Time) -> Planned {
    let mut shares = grounds.shares.clone();
    for (share, setting) in shares.iter_mut().zip(&grounds.settings) {
        if manner.window && setting.opening.is_none() && !share.steps.is_empty() {
            share.subject.add_checks([Check::new(
                Verdict::Blocked,
                "No window",
                format!("It {NO_WINDOW}"),
            )]);
        }
    }
    (Plan::staged(shares, purpose, manner, made_at), grounds)
}

fn refusal((subject, Setting { failure, read_only, .. }): (&Subject, &Setting)) -> Option<Error> {
    let objections = subject.objections()?;
    let code = match failure {
        _ if !subject.assessment.errors.is_empty() => Code::Invalid,
        Some(failure) => failure.code,
        None if *read_only
            || subject.skipped.is_some()
            || subject.blockers().any(|it| it.title == item::DRY_RUN || it.meter.is_some()) =>
        {
            Code::Invalid
        }
        None => Code::Conflict,
    };
    Some(Error::new(code, format!("{} is blocked. {objections} Nothing was sent.", subject.name)))
}
