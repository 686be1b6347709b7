//! One minor version up: a cluster's own version first, then that of each group that has one.

use crate::{Engine, Result, provider, review::Item};
use nodeyard_model::{
    Context, Kind, Proposal, Reach, Ref, Resource, Value,
    field::{self, id},
    plan::Share,
    row::version_numbers,
};
use std::collections::{BTreeMap, BTreeSet};

impl Engine {
    pub(super) async fn upgraded(&self, resources: Vec<Ref>) -> Result<Vec<Item>> {
        let (mut clusters, mut groups) = (BTreeSet::new(), BTreeSet::new());
        for reference in resources {
            let cached = self.cached(&reference, Reach::Cluster)?;
            match (reference.kind(), cached.resource.cluster) {
                (Kind::Cluster, _) => {
                    let own = cached.neighbours.into_iter().map(|it| it.reference);
                    groups.extend(own.filter(has_own_version));
                    clusters.insert(reference);
                }
                (_, Some(cluster)) if !has_own_version(&reference) && has_own_version(&cluster) => {
                    clusters.insert(cluster);
                }
                _ => drop(groups.insert(reference)),
            }
        }

        let groups = self.each(Vec::from_iter(groups), |it| self.with_options(it)).await?;
        // A group is never above its cluster.
        for Item { context, .. } in groups.iter().filter(|it| has_own_version(&it.draft.subject)) {
            let level = context.cluster().filter(|it| minor(it) <= minor(&context.resource));
            clusters.extend(level.map(|it| it.reference.clone()));
        }
        let cluster = async |it: Ref| self.one_minor_up(self.with_options(it).await?).await;
        let mut items = self.each(Vec::from_iter(clusters), cluster).await?;

        let first_group = items.len();
        items.extend(groups);
        self.look_past_clusters(&mut items)?;
        let groups = items.split_off(first_group);
        items.extend(self.each(groups, |item| self.one_minor_up(item)).await?);
        Ok(items)
    }

    /// Shows each group its cluster as the plan will have left it by then.
    pub(super) fn look_past_clusters(&self, items: &mut [Item]) -> Result<()> {
        let mut raised = BTreeMap::new();
        for item in items.iter().filter(|it| it.draft.subject.kind() == Kind::Cluster) {
            let input = self.input(item, &[])?;
            if Share::of(&input).subject.blockers().next().is_none() {
                raised.insert(item.draft.subject.clone(), input.proposal().after);
            }
        }
        for cluster in items.iter_mut().filter_map(|item| item.context.cluster.as_mut()) {
            if let Some(values) = raised.get(&cluster.value.reference) {
                cluster.value.values.clone_from(values);
            }
        }
        Ok(())
    }

    async fn with_options(&self, reference: Ref) -> Result<Item> {
        let mut item = self.item(&reference).await?;
        if item.failure.is_none() {
            self.look_up(&mut item.context).await?;
        }
        Ok(item)
    }

    async fn one_minor_up(&self, mut item: Item) -> Result<Item> {
        match next_version(&item.context)? {
            Ok(version) => {
                item.draft.change(
                    id::VERSION,
                    item.context.resource.value(id::VERSION),
                    Some(&version),
                );
                self.ready(&mut item).await.map(|()| item)
            }
            Err(why) => Ok(item.unfit(why)),
        }
    }
}

fn has_own_version(resource: &Ref) -> bool {
    let fields = crate::fields(resource.provider(), resource.kind()).unwrap_or_default();
    field::find(fields, id::VERSION).is_some_and(|it| it.is_input())
}

fn minor_of(version: &Value) -> Option<(u32, u32)> {
    let numbers = version_numbers(version.as_text()?)?;
    Some((*numbers.first()?, *numbers.get(1)?))
}

fn minor(resource: &Resource) -> Option<(u32, u32)> {
    minor_of(resource.value(id::VERSION)?)
}

/// The version that the cloud offers next, or why there is none.
fn next_version(context: &Context) -> Result<std::result::Result<Value, String>> {
    let reference = &context.resource.reference;
    let rules = provider(reference.provider())?;
    let proposal = Proposal::new(rules, context, &[]);
    let Some(field) = field::find(proposal.fields, id::VERSION).filter(|it| it.is_input()) else {
        return Ok(Err("It has no version that Nodeyard can upgrade.".into()));
    };
    let advice = proposal.advice(rules, field);
    let next = minor(&context.resource).map(|(major, minor)| (major, minor + 1));
    let mut offered = advice.options.into_iter().map(|it| it.value);
    Ok(match (advice.locked, offered.find(|it| next.is_some() && minor_of(it) == next)) {
        (Some(why), _) => Err(why),
        (None, version) => version.ok_or_else(|| dead_end(context)),
    })
}

/// Why a resource that is not offered its next minor version stays where it is, and any way out.
fn dead_end(context: &Context) -> String {
    let Some(own @ (major, now)) = minor(&context.resource) else {
        return "Its version is not known.".into();
    };
    let missing = format!("The cloud does not offer it {major}.{}", now + 1);
    match context.cluster().and_then(minor) > Some(own) {
        true => format!(
            "{missing}, and a group goes up one minor version at a time. Replace it with a new group to reach a later one."
        ),
        false => format!("{missing}, so it stays on {major}.{now}."),
    }
}
