//! Review, the only way to a write: a plan is made from a fresh reading and kept here, and only a
//! kept plan can become a run.

use crate::{Code, Engine, Error, Result, form, provider};
use chrono::Utc;
use futures::{StreamExt, TryStreamExt, stream};
use nodeyard_model::{
    Context, Draft, Proposal, Ref, Rules, Scale, Value,
    field::id,
    plan::{Input, Plan, Subject},
    run::RunId,
};
use parking_lot::Mutex;
use serde::Serialize;
use specta::Type;
use std::{collections::VecDeque, sync::Arc};

const READS_AT_ONCE: usize = 8;
const REVIEWS_KEPT: usize = 16;

#[derive(Clone, Debug, Serialize, Type)]
pub struct Review {
    /// What [`Engine::apply`] takes. It works once.
    pub id: String,
    pub plan: Plan,
    /// Why the plan cannot run.
    pub refusal: Option<Error>,
}

/// An edit as a command line gives it.
#[derive(Clone, Debug)]
pub enum Wish {
    Size(u32),
    Bounds {
        min: Option<u32>,
        max: Option<u32>,
    },
    /// In the syntax of [`nodeyard_model::typed`].
    Field {
        id: String,
        text: String,
    },
}

#[derive(Default)]
pub(crate) struct Reviews(Mutex<VecDeque<(Review, Vec<Draft>)>>);

/// A resource as fresh as it could be had.
struct Fetched {
    context: Context,
    /// Why it comes from the cache.
    failure: Option<Error>,
}

impl Engine {
    /// Reviews the group's saved draft.
    pub async fn review(self: &Arc<Self>, reference: &Ref) -> Result<Review> {
        let fetched = self.fetch(reference).await?;
        let draft = self.draft_on(&fetched.context)?;
        self.keep_review(&[(fetched, draft.clone())], vec![draft])
    }

    /// Reviews the same edits to each of the groups, leaving their saved drafts alone.
    pub async fn review_wishes(
        self: &Arc<Self>,
        groups: &[Ref],
        wishes: &[Wish],
    ) -> Result<Review> {
        let mut unique = std::collections::HashSet::new();
        let groups: Vec<_> = groups.iter().filter(|group| unique.insert(*group)).cloned().collect();
        let draft = async |group: Ref| {
            let fetched = self.fetch(&group).await?;
            let (rules, context) = (provider(group.provider())?, &fetched.context);
            let mut draft = Draft::on(&context.resource);
            for wish in wishes {
                let named =
                    |error: Error| Error::invalid(format!("{}: {error}", context.resource.title()));
                wish.enter(rules, context, &mut draft).map_err(named)?;
            }
            Ok::<_, Error>((fetched, draft))
        };
        let drafts: Vec<_> =
            stream::iter(groups).map(draft).buffered(READS_AT_ONCE).try_collect().await?;
        self.keep_review(&drafts, vec![])
    }

    /// Starts the reviewed plan. With nothing to change it starts nothing, and returns none.
    pub fn apply(
        self: &Arc<Self>,
        review: &str,
        typed: Option<&str>,
        reason: Option<&str>,
    ) -> Result<Option<RunId>> {
        let mut kept = self.reviews.0.lock();
        let outdated =
            |why| Error::new(Code::Conflict, format!("{why} Nothing was sent. Review it again."));
        let position = kept.iter().position(|(it, _)| it.id == review);
        let position =
            position.ok_or_else(|| outdated("This review was already used or has expired."))?;
        let (Review { plan, refusal, .. }, drafts) = &kept[position];

        if let Some(refusal) = refusal {
            return Err(refusal.clone());
        }
        if plan.made_at < self.clock.awake_since() {
            return Err(outdated("The machine slept after this review was made."));
        }
        if let Some(wanted) = &plan.confirmation
            && !typed.is_some_and(|typed| wanted.accepts(typed))
        {
            let (why, phrase) = (wanted.reasons.join(" "), &wanted.phrases[0]);
            let message = format!("{why} Nothing was sent. Confirm by typing \"{phrase}\".");
            return Err(Error::new(Code::NeedsConfirmation, message));
        }

        let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
        let run = plan.steps().next().map(|_| self.start_run(plan, reason)).transpose()?;
        let drafts = drafts.clone();
        kept.remove(position);
        drafts.iter().try_for_each(|draft| self.store.retire_draft(draft))?;
        Ok(run)
    }

    async fn fetch(&self, reference: &Ref) -> Result<Fetched> {
        match self.read_context(reference).await {
            Ok(context) => Ok(Fetched { context, failure: None }),
            Err(error) => match self.store.context(reference)? {
                Some(context) => Ok(Fetched { context, failure: Some(error) }),
                None => Err(error),
            },
        }
    }

    fn keep_review(
        self: &Arc<Self>,
        edited: &[(Fetched, Draft)],
        saved: Vec<Draft>,
    ) -> Result<Review> {
        self.watch_for_sleep();
        let mut inputs = vec![];
        for (Fetched { context, failure }, draft) in edited {
            inputs.push(Input {
                rules: provider(draft.subject.provider())?,
                context,
                draft,
                stale: failure.as_ref().map(|error| error.message.clone()),
                read_only: self.store.account(draft.subject.account())?.settings.read_only,
            });
        }
        let plan = Plan::edit(&inputs, Utc::now());
        let mut subjects = plan.subjects.iter().zip(&inputs).zip(edited);
        let refusal = subjects.find_map(|((subject, input), (fetched, _))| {
            refusal(subject, input.read_only, fetched.failure.as_ref())
        });
        let review = Review { id: uuid::Uuid::new_v4().to_string(), plan, refusal };
        let mut kept = self.reviews.0.lock();
        kept.truncate(REVIEWS_KEPT - 1);
        kept.push_front((review.clone(), saved));
        Ok(review)
    }
}

fn refusal(subject: &Subject, read_only: bool, failure: Option<&Error>) -> Option<Error> {
    let blockers: Vec<_> =
        subject.blockers().map(|it| format!("{}: {}", it.title, it.detail)).collect();
    let code = match failure {
        _ if !subject.assessment.errors.is_empty() => Code::Invalid,
        Some(failure) => failure.code,
        None if read_only => Code::Invalid,
        None => Code::Conflict,
    };
    let message =
        format!("{} cannot be changed. {} Nothing was sent.", subject.name, blockers.join(" "));
    (!blockers.is_empty()).then(|| Error::new(code, message))
}

impl Wish {
    fn enter(&self, rules: &dyn Rules, context: &Context, draft: &mut Draft) -> Result<()> {
        let seen = Proposal::new(rules, context, &draft.edits).after(id::SCALE).cloned();
        let scale = match (self, seen.as_ref().and_then(Value::as_scale)) {
            (Wish::Field { id, text }, _) => return form::enter(rules, context, draft, id, text),
            (_, None) => return Err(Error::invalid("Its scale is not known.")),
            (Wish::Size(size), Some(Scale::Fixed { .. })) => Scale::Fixed { size: *size },
            (Wish::Size(size), Some(Scale::Auto { .. })) => {
                return Err(Error::invalid(format!(
                    "The autoscaler owns its size. Change its minimum and maximum, or turn the autoscaler off by setting scale={size}."
                )));
            }
            (Wish::Bounds { min, max }, Some(Scale::Auto { min: old_min, max: old_max })) => {
                Scale::Auto { min: min.unwrap_or(old_min), max: max.unwrap_or(old_max) }
            }
            (&Wish::Bounds { min: Some(min), max: Some(max) }, Some(_)) => Scale::Auto { min, max },
            (Wish::Bounds { .. }, Some(_)) => {
                return Err(Error::invalid(
                    "Its size is fixed. Autoscaling needs both a minimum and a maximum.",
                ));
            }
        };
        draft.change(id::SCALE, seen.as_ref(), Some(&Value::Scale(scale)));
        Ok(())
    }
}
