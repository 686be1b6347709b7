//! Review, the only way to a write: a plan is made from a fresh reading and kept here, and only a
//! kept plan can become a run.

pub use crate::wishes::Wish;

use crate::{
    Code, Engine, Error, Result,
    creating::{Place, Seed},
    provider, secrets,
};
use chrono::Utc;
use futures::{StreamExt, TryStreamExt, stream};
use nodeyard_clouds::ErrorKind;
use nodeyard_model::{
    Act, Context, Draft, Gate, Kind, Proposal, Ref, change,
    check::{Check, Verdict},
    plan::{Input, Plan, Subject},
    quota,
    run::RunId,
};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::{
    collections::{HashSet, VecDeque},
    sync::Arc,
};

const READS_AT_ONCE: usize = 8;
const REVIEWS_KEPT: usize = 16;
const DRY_RUN: &str = "Dry run";

#[derive(Clone, Debug, Serialize, Type)]
pub struct Review {
    /// What [`Engine::apply`] takes. It works once.
    pub id: String,
    pub plan: Plan,
    /// Why the plan cannot run.
    pub refusal: Option<Error>,
}

/// What the user adds to a plan in starting it.
#[derive(Clone, Debug, Default, Deserialize, Type)]
pub struct Consent {
    /// The typed confirmation.
    pub typed: Option<String>,
    pub reason: Option<String>,
    /// How many minutes to watch each write. With none, an hour.
    pub timeout: Option<u32>,
}

/// Each review, with the saved drafts that applying it uses up.
#[derive(Default)]
pub(crate) struct Reviews(Mutex<VecDeque<(Review, Vec<Draft>)>>);

/// One resource's share of a review.
struct Item {
    context: Context,
    /// Why the context comes from the cache.
    failure: Option<Error>,
    draft: Draft,
    act: Act,
}

impl Engine {
    /// Reviews the saved draft of a resource, which may be a new one.
    pub async fn review(self: &Arc<Self>, reference: &Ref) -> Result<Review> {
        let mut item = self.item(reference).await?;
        item.draft = self.draft_on(&item.context)?;
        if reference.is_unborn() && self.store.draft(reference)?.is_none() {
            return Err(Error::new(
                Code::NotFound,
                "This draft was discarded, or has become a run.",
            ));
        }
        let unpinned = item.draft.clone();
        self.ready(&mut item).await?;
        if item.draft != unpinned {
            self.store.save_draft(&item.draft)?;
        }
        let saved = vec![item.draft.clone()];
        self.keep_review(&[item], saved).await
    }

    /// Reviews the same edits to each of the resources, leaving their saved drafts alone.
    pub async fn review_wishes(
        self: &Arc<Self>,
        resources: &[Ref],
        wishes: &[Wish],
    ) -> Result<Review> {
        let edit = async |reference: Ref| self.wished(self.item(&reference).await?, wishes).await;
        let items: Vec<_> =
            stream::iter(unique(resources)).map(edit).buffered(READS_AT_ONCE).try_collect().await?;
        self.keep_review(&items, vec![]).await
    }

    /// Reviews a creation that is saved nowhere.
    pub async fn review_creation(
        self: &Arc<Self>,
        kind: Kind,
        place: &Place,
        seed: &Seed,
        wishes: &[Wish],
    ) -> Result<Review> {
        let draft = self.seeded(kind, place, seed).await?;
        let item = self.item(&draft.subject).await?;
        self.keep_review(&[self.wished(Item { draft, ..item }, wishes).await?], vec![]).await
    }

    /// Reviews going back on a run, leaving its groups' saved drafts alone.
    pub async fn review_revert(self: &Arc<Self>, run: RunId) -> Result<Review> {
        let mut items = vec![];
        for draft in self.reversal(run)? {
            let fresh = self.item(&draft.subject).await?;
            let mut item = Item { draft, ..fresh };
            self.ready(&mut item).await?;
            items.push(item);
        }
        self.keep_review(&items, vec![]).await
    }

    /// Reviews deleting the resources, or doing one of their actions.
    pub async fn review_act(self: &Arc<Self>, resources: Vec<Ref>, act: Act) -> Result<Review> {
        let deletable =
            |it: &Ref| provider(it.provider()).is_ok_and(|rules| rules.home(it.kind()).is_some());
        let possible = |it: &Ref| !it.is_unborn() && (act != Act::Delete || deletable(it));
        if matches!(act, Act::Create | Act::Update) || !resources.iter().all(possible) {
            return Err(Error::invalid("Nodeyard cannot do that to this resource."));
        }
        let item = async |reference: Ref| {
            let item = self.item(&reference).await?;
            let act = with_node_ids(&act, &item.context);
            let mut item = Item { act, ..item };
            self.ready(&mut item).await.map(|()| item)
        };
        let items: Vec<_> = stream::iter(unique(&resources))
            .map(item)
            .buffered(READS_AT_ONCE)
            .try_collect()
            .await?;
        self.keep_review(&items, vec![]).await
    }

    /// Starts the reviewed plan. With nothing to change it starts nothing, and returns none.
    pub fn apply(self: &Arc<Self>, review: &str, consent: &Consent) -> Result<Option<RunId>> {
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
        if consent.timeout == Some(0) {
            return Err(Error::invalid("A time-out is at least 1 minute."));
        }
        if let Some(wanted) = &plan.confirmation
            && !consent.typed.as_ref().is_some_and(|typed| wanted.accepts(typed))
        {
            let (why, phrase) = (wanted.reasons.join(" "), &wanted.phrases[0]);
            let message = format!("{why} Nothing was sent. Confirm by typing \"{phrase}\".");
            return Err(Error::new(Code::NeedsConfirmation, message));
        }

        let reason = consent.reason.as_deref().map(str::trim).filter(|reason| !reason.is_empty());
        let run = plan
            .steps()
            .next()
            .map(|_| self.start_run(plan, reason, consent.timeout))
            .transpose()?;
        let drafts = drafts.clone();
        // Another review of the same draft would create the same thing twice.
        kept.retain(|(it, own)| {
            it.id != review
                && !own.iter().any(|draft| drafts.iter().any(|used| used.subject == draft.subject))
        });
        drafts.iter().try_for_each(|draft| self.store.retire_draft(draft))?;
        Ok(run)
    }

    /// A resource as fresh as it can be had, with no edits yet.
    async fn item(&self, reference: &Ref) -> Result<Item> {
        if reference.preset_name().is_some() {
            return Err(Error::invalid("A preset is not sent anywhere. Create a group from it."));
        }
        let (context, failure) = match self.read_context(reference).await {
            Ok(context) => (context, None),
            Err(error) => (self.cached_context(reference).map_err(|_| error.clone())?, Some(error)),
        };
        let act = if reference.is_unborn() { Act::Create } else { Act::Update };
        Ok(Item { draft: Draft::on(&context.resource), context, failure, act })
    }

    async fn wished(&self, mut item: Item, wishes: &[Wish]) -> Result<Item> {
        let rules = provider(item.draft.subject.provider())?;
        if item.failure.is_none() && wishes.iter().any(Wish::needs_lookups) {
            self.look_up(&mut item.context).await?;
        }
        for wish in wishes {
            let granted = self.grant(wish, rules, &item.context, &mut item.draft).await;
            let named = |error: Error| Error {
                message: format!("{}: {error}", item.context.resource.title()),
                ..error
            };
            granted.map_err(named)?;
        }
        // A creation leaves out the fields that do not apply, which must not include one asked for.
        let (asked, sent) = (
            Proposal::new(rules, &item.context, &item.draft.edits),
            Proposal::complete(rules, &item.context, &item.draft.edits),
        );
        if let Some(id) =
            wishes.iter().filter_map(Wish::field).find(|id| asked.touches(id) && !sent.touches(id))
        {
            return Err(Error::invalid(format!(
                "{id} does not apply with these other settings. Nothing was sent."
            )));
        }
        self.ready(&mut item).await?;
        Ok(item)
    }

    /// Makes the item's sensitive values comparable, and reads the quotas if it needs any.
    async fn ready(&self, item: &mut Item) -> Result<()> {
        let Item { context, failure, draft, act } = item;
        self.check_secrets(&draft.edits).await?;
        if failure.is_some() {
            secrets::assume_originals(context, &draft.edits);
        } else {
            self.pin_originals(context, draft).await?;
            let rules = provider(draft.subject.provider())?;
            self.recognise(rules, context, &draft.edits).await;
            let proposal =
                Proposal { act: act.clone(), ..Proposal::complete(rules, context, &draft.edits) };
            if quota::is_at_stake(&proposal, &change::assess(rules, &proposal).impact) {
                context.quotas = self.read_quotas(context).await;
            }
        }
        Ok(())
    }

    async fn keep_review(self: &Arc<Self>, items: &[Item], saved: Vec<Draft>) -> Result<Review> {
        self.watch_for_sleep();
        let (mut inputs, precedents) = (vec![], &self.precedents()?);
        for Item { context, failure, draft, act } in items {
            inputs.push(Input {
                rules: provider(draft.subject.provider())?,
                context,
                draft,
                act: act.clone(),
                precedents,
                stale: failure.as_ref().map(|error| error.message.clone()),
                read_only: self.store.account(draft.subject.account())?.settings.read_only,
            });
        }
        let mut plan = Plan::side_by_side(&inputs, Utc::now());
        let is_open = |input: &Input| input.rules.gate(input.context, &input.act) == Gate::Open;
        self.rehearse(&mut plan, inputs.iter().map(is_open).collect()).await?;

        let mut subjects = plan.subjects.iter().zip(&inputs).zip(items);
        let refusal = subjects.find_map(|((subject, input), item)| {
            refusal(subject, input.read_only, item.failure.as_ref())
        });
        let review = Review { id: uuid::Uuid::new_v4().to_string(), plan, refusal };
        let mut kept = self.reviews.0.lock();
        kept.truncate(REVIEWS_KEPT - 1);
        kept.push_front((review.clone(), saved));
        Ok(review)
    }

    /// Adds the cloud's own opinion of each lane's first request, where it gives one.
    /// A busy resource would refuse even a valid one, so only those that are `open` are asked about.
    async fn rehearse(&self, plan: &mut Plan, open: Vec<bool>) -> Result<()> {
        let firsts = plan
            .lanes()
            .filter_map(|lane| Some((lane.subject as usize, lane.steps.first()?.preview.clone()?)));
        for (index, request) in firsts.collect::<Vec<_>>() {
            let subject = &mut plan.subjects[index];
            if !open[index] || subject.blockers().next().is_some() {
                continue;
            }
            let connection = self.connection(&subject.account).await?;
            let session = connection.session(&subject.provider);
            let Some(rehearsal) = session.rehearse(&subject.reference, &request).await else {
                continue;
            };
            if let Some(operation) = &rehearsal.operation {
                self.store.note_rehearsal(operation)?;
            }
            let (verdict, detail) = match rehearsal.outcome {
                Ok(()) => (
                    Verdict::Passed,
                    "The cloud validated the request without carrying it out.".into(),
                ),
                Err(error) if error.kind == ErrorKind::Invalid => {
                    (Verdict::Blocked, error.to_string())
                }
                Err(error) => (Verdict::NotChecked, error.to_string()),
            };
            subject.checks.push(Check::new(verdict, DRY_RUN, detail));
            subject.checks.sort_by_key(|check| check.verdict);
        }
        Ok(())
    }
}

fn unique(resources: &[Ref]) -> Vec<Ref> {
    let mut seen = HashSet::new();
    resources.iter().filter(|it| seen.insert(*it)).cloned().collect()
}

/// Nodes may be given by name.
fn with_node_ids(act: &Act, context: &Context) -> Act {
    let Act::Action { id, nodes } = act else { return act.clone() };
    let known = context.nodes().unwrap_or_default();
    let by_name = |name: &String| {
        known.iter().find(|it| it.title() == name).map_or(name, |it| &it.id).clone()
    };
    let mut seen = HashSet::new();
    Act::Action {
        id: id.clone(),
        nodes: nodes.iter().map(by_name).filter(|it| seen.insert(it.clone())).collect(),
    }
}

fn refusal(subject: &Subject, read_only: bool, failure: Option<&Error>) -> Option<Error> {
    let blockers: Vec<_> =
        subject.blockers().map(|it| format!("{}: {}", it.title, it.detail)).collect();
    let code = match failure {
        _ if !subject.assessment.errors.is_empty() => Code::Invalid,
        Some(failure) => failure.code,
        None if read_only
            || subject.blockers().any(|it| it.title == DRY_RUN || it.meter.is_some()) =>
        {
            Code::Invalid
        }
        None => Code::Conflict,
    };
    let message = format!("{} is blocked. {} Nothing was sent.", subject.name, blockers.join(" "));
    (!blockers.is_empty()).then(|| Error::new(code, message))
}
