//! One resource on its way into a review: read afresh, edited, and checked against all that is
//! known about it.

use super::Wish;
use crate::{Engine, Error, Result, provider, secrets};
use nodeyard_clouds::ErrorKind;
use nodeyard_model::{
    Act, Context, Draft, Edit, Field, Gate, Kind, Proposal, Reach, Ref, change,
    check::{Check, Verdict},
    estimate::Precedent,
    field,
    plan::{Input, Share},
    quota,
};

const LISTING_LIFE: std::time::Duration = std::time::Duration::from_secs(150);
pub(super) const DRY_RUN: &str = "Dry run";

pub(crate) struct Item {
    pub context: Context,
    /// Why the context comes from the cache.
    pub failure: Option<Error>,
    pub draft: Draft,
    pub act: Act,
    /// Edits to make on the way to those of the draft.
    pub via: Vec<Edit>,
    /// Why the errand cannot be done to it, so that it is left out.
    pub unfit: Option<String>,
    /// The fields that were asked for, and that it does not have.
    pub lacks: Vec<String>,
    /// The context is that of a listing made just now.
    pub is_listed: bool,
}

impl Item {
    fn of(context: Context, failure: Option<Error>) -> Item {
        let act = if context.resource.reference.is_unborn() { Act::Create } else { Act::Update };
        Item {
            draft: Draft::on(&context.resource),
            context,
            failure,
            act,
            via: vec![],
            unfit: None,
            lacks: vec![],
            is_listed: false,
        }
    }

    /// Whether its listing tells all that its edits touch, and they leave every node and quota alone.
    pub fn needs_no_reading(&self) -> Result<bool> {
        let rules = provider(self.draft.subject.provider())?;
        let proposal = Proposal::complete(rules, &self.context, &self.draft.edits);
        let impact = change::assess(rules, &proposal).impact;
        let untold = |field: &Field| {
            self.context.resource.unknown.contains(field.id)
                && field.is_input()
                && !field.write_only
        };
        // That nothing needs doing is never taken from a listing, as no write would check it.
        let is_settled = self.unfit.is_some() || !proposal.does_nothing();
        Ok(is_settled
            && !impact.is_destructive()
            && !quota::is_at_stake(&proposal, &impact)
            && !proposal.fields.iter().any(untold))
    }

    pub fn unfit(self, why: impl Into<String>) -> Item {
        Item {
            unfit: Some(why.into()),
            draft: Draft::on(&self.context.resource),
            via: vec![],
            ..self
        }
    }
}

impl Engine {
    /// A resource as fresh as it can be had, with no edits yet.
    pub(crate) async fn item(&self, reference: &Ref) -> Result<Item> {
        if reference.preset_name().is_some() {
            return Err(Error::invalid("A preset is not sent anywhere. Create a group from it."));
        }
        let (context, failure) = match self.read_context(reference).await {
            Ok(context) => (context, None),
            Err(error) => (self.cached_context(reference).map_err(|_| error.clone())?, Some(error)),
        };
        Ok(Item::of(context, failure))
    }

    /// The resource as the cache has it, if its listing has only just confirmed that.
    pub(crate) fn listed_item(&self, reference: &Ref) -> Result<Option<Item>> {
        // No harmless edit of a group depends on its neighbours, and each would hold a copy of them.
        let cached = match reference.kind() {
            Kind::Group => self.cached(reference, Reach::Nothing).and_then(|it| self.nicknamed(it)),
            _ => self.cached_context(reference),
        };
        let Ok(context) = cached else { return Ok(None) };
        let is_fresh = !self.clock.has_passed(LISTING_LIFE, context.read_at)
            && !self.store.has_failed(&reference.scope())?;
        Ok(is_fresh.then(|| Item { is_listed: true, ..Item::of(context, None) }))
    }

    pub(crate) async fn wish(&self, item: &mut Item, wishes: &[Wish]) -> Result<()> {
        let rules = provider(item.draft.subject.provider())?;
        // An edit that the lookups bear on without filling its picker moves nodes, and so is read afresh.
        let fields = rules.fields(item.draft.subject.kind());
        let has_picker =
            |id: &str| field::find(fields, id).is_some_and(|it| !it.kind.lookups().is_empty());
        let needs_lookups = |wish: &Wish| {
            wish.needs_lookups() && (!item.is_listed || wish.field().is_some_and(has_picker))
        };
        if item.failure.is_none() && wishes.iter().any(needs_lookups) {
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
        self.ready(item).await
    }

    /// Makes the item's sensitive values comparable, and reads the quotas if it needs any.
    pub(crate) async fn ready(&self, item: &mut Item) -> Result<()> {
        let Item { context, failure, draft, act, is_listed, .. } = item;
        self.check_secrets(&draft.edits).await?;
        if failure.is_some() {
            secrets::assume_originals(context, &draft.edits);
        } else {
            self.pin_originals(context, draft).await?;
            let rules = provider(draft.subject.provider())?;
            self.recognise(rules, context, &draft.edits).await;
            let proposal =
                Proposal { act: act.clone(), ..Proposal::complete(rules, context, &draft.edits) };
            // A listed one that needs any is read afresh, and comes here again.
            if !*is_listed
                && quota::is_at_stake(&proposal, &change::assess(rules, &proposal).impact)
            {
                context.quotas = self.read_quotas(context).await;
            }
        }
        Ok(())
    }

    /// The resource with a draft that was made earlier.
    pub(crate) async fn drafted(&self, draft: Draft) -> Result<Item> {
        let fresh = self.item(&draft.subject).await?;
        let mut item = Item { draft, ..fresh };
        self.ready(&mut item).await?;
        Ok(item)
    }

    pub(crate) fn input<'a>(
        &self,
        item: &'a Item,
        precedents: &'a [Precedent],
    ) -> Result<Input<'a>> {
        let Item { context, failure, draft, act, via, .. } = item;
        Ok(Input {
            rules: provider(draft.subject.provider())?,
            act: act.clone(),
            stale: failure.as_ref().map(|error| error.message.clone()),
            read_only: self.store.account(draft.subject.account())?.settings.read_only,
            context,
            draft,
            via,
            precedents,
        })
    }

    /// The item's share, with every check that needs more than the item itself.
    pub(super) async fn share(
        &self,
        item: &Item,
        drain: bool,
        precedents: &[Precedent],
    ) -> Result<Share> {
        let input = self.input(item, precedents)?;
        let mut share = Share::of(&input);
        if let Some(why) = &item.unfit {
            share.subject.add_checks([Check::new(Verdict::Blocked, "Not possible", why)]);
            share.subject.skipped = Some(why.clone());
        }
        let lacking = |id| {
            Check::new(Verdict::Warning, "Not applied", format!("It has no setting \"{id}\"."))
        };
        share.subject.add_checks(item.lacks.iter().map(lacking));
        if share.steps.is_empty() {
            return Ok(share);
        }
        self.note_manager(&mut share, &input.proposal(), None)?;
        if item.failure.is_some() {
            return Ok(share);
        }
        if !item.is_listed {
            self.dry_run(&input, &mut share).await?;
        }

        let removes = share.subject.assessment.impact.removed != Some(0);
        let drain = drain && removes && item.context.resource.cluster.is_some();
        let rehearsal =
            self.rehearse_drain(&input.proposal(), &share.subject.assessment, drain, None).await;
        let obstacle = match share.drainable() {
            _ if !drain => None,
            None => Some("The cloud picks the nodes that go, so none can be drained first.".into()),
            Some(nodes) => match self.members(&item.context).await {
                Ok(Some(members)) => members.shortfall(&item.context, nodes, 0),
                Ok(None) => Some("Nodeyard has no access to the cluster.".into()),
                Err(error) => Some(error.message),
            },
        };
        share.note_workloads(rehearsal, obstacle);
        if drain {
            share.drain_first();
        }
        Ok(share)
    }

    pub(crate) fn note_manager(
        &self,
        share: &mut Share,
        proposal: &Proposal,
        replaces: Option<&Context>,
    ) -> Result<()> {
        if let Some((check, snippets)) = self.managed(proposal, replaces)? {
            share.subject.add_checks([check]);
            share.subject.snippets = snippets;
        }
        Ok(())
    }

    /// Adds the cloud's own opinion of the first request, where it gives one. A busy resource
    /// would refuse even a valid one, and is not asked.
    pub(crate) async fn dry_run(&self, input: &Input<'_>, share: &mut Share) -> Result<()> {
        let Share { subject, steps, .. } = share;
        let open = input.rules.gate(input.context, &input.act) == Gate::Open;
        let request = steps.first().and_then(|step| step.preview.as_ref());
        let Some(request) = request.filter(|_| open && subject.blockers().next().is_none()) else {
            return Ok(());
        };
        let connection = self.connection(&subject.account).await?;
        let session = connection.session(&subject.provider);
        let Some(rehearsal) = session.rehearse(&subject.reference, request).await else {
            return Ok(());
        };
        if let Some(operation) = &rehearsal.operation {
            self.store.note_rehearsal(operation)?;
        }
        let (verdict, detail) = match rehearsal.outcome {
            Ok(()) => {
                (Verdict::Passed, "The cloud validated the request without carrying it out.".into())
            }
            Err(error) if error.kind == ErrorKind::Invalid => (Verdict::Blocked, error.to_string()),
            Err(error) => (Verdict::NotChecked, error.to_string()),
        };
        subject.add_checks([Check::new(verdict, DRY_RUN, detail)]);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Observation;
    use nodeyard_clouds::Listing;
    use nodeyard_model::{Resource, ScopeRef};

    #[tokio::test]
    async fn a_listed_group_holds_no_copy_of_the_others_in_its_cluster() {
        let dir = tempfile::tempdir().unwrap();
        let engine = Engine::open(dir.path()).unwrap();
        let scope = ScopeRef::new("prod", "yandex", "folder");
        let cluster = scope.resource(Kind::Cluster, "main");
        let groups = ["a", "b", "c"].map(|id| scope.resource(Kind::Group, id));
        let reading = |reference: &Ref| {
            let cluster = Some(cluster.clone()).filter(|it| it != reference);
            Resource { cluster, ..Resource::unborn(reference.clone()) }.into()
        };
        let found = groups.iter().chain([&cluster]).map(reading).collect();
        engine.store.set_listings("prod", "folder", std::slice::from_ref(&scope)).unwrap();
        let listing = Observation::Listing(scope, Listing { found, gaps: vec![] });
        engine.store.observe(chrono::Utc::now(), listing).unwrap();

        let held = |it| engine.listed_item(it).unwrap().unwrap().context.neighbours.len();
        assert_eq!(engine.cached_context(&groups[0]).unwrap().neighbours.len(), 2);
        assert_eq!((held(&groups[0]), held(&cluster)), (0, 3));
    }
}
