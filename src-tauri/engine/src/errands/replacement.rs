//! Guided replacement: the draft of a group's successor, and the plan that hands over to it.

use crate::{
    Code, Engine, Error, Result,
    creating::Seed,
    provider,
    review::{Grounds, Item, Planned, Wish},
    store::Outgoing,
};
use chrono::Utc;
use nodeyard_model::{
    Act, Context, Draft, Edit, Kind, Proposal, Ref, Rules, Value,
    calendar::{Attachment, Schedule},
    check::{Check, Verdict},
    edit::part,
    field::{self, id},
    plan::{Input, Manner, Oversight, Plan, Share},
    seed, words, workloads,
};

pub(super) const USUAL_SOAK: u32 = 10;

impl Engine {
    /// Saves the draft of a copy that is to replace the group, with the group's own saved edits and
    /// then these. Returns the reference that its form opens with.
    pub async fn begin_successor(&self, group: &Ref, edits: Vec<Edit>) -> Result<Ref> {
        let saved = self.store.draft(group)?.map(|it| it.value.edits).unwrap_or_default();
        let (draft, outgoing) = self.successor_of(group, [saved, edits].concat()).await?;
        self.store.save_successor(&draft, &outgoing)?;
        Ok(draft.subject)
    }

    pub(super) fn successor_among(&self, resources: &[Ref]) -> Result<Option<Outgoing>> {
        for unborn in resources.iter().filter(|it| it.is_unborn()) {
            match self.store.succession(unborn)? {
                Some(_) if resources.len() > 1 => {
                    return Err(Error::invalid("A replacement is reviewed by itself."));
                }
                None => {}
                found => return Ok(found),
            }
        }
        Ok(None)
    }

    pub(super) async fn plan_replacement(
        &self,
        group: &Ref,
        wishes: &[Wish],
        manner: Manner,
    ) -> Result<Planned> {
        let (draft, outgoing) = self.successor_of(group, vec![]).await?;
        let fresh = self.item(&draft.subject).await?;
        let mut successor = Item { draft, ..fresh };
        self.wish(&mut successor, wishes).await?;
        // The size that it was seeded with may lie outside new bounds.
        if wishes.iter().all(|wish| wish.field() != Some(id::INITIAL_SIZE)) {
            successor.draft.undo(id::INITIAL_SIZE, None);
        }
        self.plan_succession(successor, &outgoing, manner).await
    }

    /// `successor` is a creation, or the group that an earlier run created.
    pub(super) async fn plan_succession(
        &self,
        mut successor: Item,
        outgoing: &Outgoing,
        manner: Manner,
    ) -> Result<Planned> {
        let mut old = self.acting(outgoing.old.clone(), &Act::Delete).await?;
        old.draft.base = Some(outgoing.id.clone());
        let rules = provider(outgoing.old.provider())?;

        // Unless the user chose another size, it follows the old group's.
        if let Some((then, now)) = outgoing.size.zip(old.context.node_count()) {
            let (context, draft) = (&successor.context, &mut successor.draft);
            let mut seeded = draft.clone();
            seed::begin_at(then, rules, context, &mut seeded);
            if draft.edits.iter().all(|edit| seeded.edits.contains(edit)) {
                seed::begin_at(now, rules, context, draft);
            }
        }

        let precedents = &self.precedents()?;
        let (new, going) = (self.input(&successor, precedents)?, self.input(&old, precedents)?);
        let mut creation = Share::of(&new);
        self.dry_run(&new, &mut creation).await?;
        self.note_manager(&mut creation, &new.proposal(), Some(&old.context))?;
        let (mut deletion, oversight) = self.retirement(&going, &new.proposal(), false).await;
        if new.act == Act::Create {
            deletion.subject.add_checks(self.rival_replacement(&outgoing.old)?);
        }

        // The successor has no window or freeze of its own yet, so the old group's govern both.
        let schedule = &self.schedule()?;
        let setting = self.setting(schedule, &old)?;
        let settings = vec![self.setting(schedule, &successor)?.on_calendar_of(&setting), setting];
        let plan =
            Plan::replacement((&new, creation), (&going, deletion), oversight, manner, Utc::now());
        Ok((plan, Grounds { settings, ..Grounds::default() }))
    }

    /// The deletion of a group whose work moves to `heir` first. The nodes of one that `is_new` may
    /// never have joined the cluster.
    pub(super) async fn retirement(
        &self,
        going: &Input<'_>,
        heir: &Proposal<'_>,
        is_new: bool,
    ) -> (Share, Oversight) {
        let (mut share, context) = (Share::of(going), going.context);
        if context.resource.cluster.is_none() {
            let occupancy = going.rules.occupancy(context);
            for check in
                share.subject.checks.iter_mut().filter(|it| Some(&it.detail) == occupancy.as_ref())
            {
                *check = Check::new(
                    Verdict::Warning,
                    "In use",
                    format!("{} The run waits for that.", check.detail),
                );
            }
            return (share, Oversight::Cloud);
        }
        let (oversight, is_matched, obstacle) = match self.members(context).await {
            Ok(None) => (Oversight::None, true, None),
            Ok(Some(members)) => {
                let strays = workloads::strays(context, &[], &members.nodes);
                let obstacle = members.shortfall(context, &[], u32::MAX);
                (
                    Oversight::Cluster { strays: strays.unwrap_or(0) },
                    !members.nodes.is_empty(),
                    obstacle,
                )
            }
            Err(error) => (Oversight::Cluster { strays: 0 }, true, Some(error.message)),
        };
        let (deletion, assessment) = (going.proposal(), &share.subject.assessment);
        let mut checks =
            self.rehearse_drain(&deletion, assessment, is_matched || !is_new, Some(heir)).await;
        if let Oversight::Cluster { strays: strays @ 1.. } = oversight {
            let detail = format!(
                "The cluster does not list {}, which cannot be drained. The run asks before it deletes.",
                words::count(strays, "node")
            );
            checks.push(Check::new(Verdict::Warning, "Not in the cluster", detail));
        }
        share.note_workloads(checks, obstacle);
        (share, oversight)
    }

    /// What is kept about a group passes to its successor: its change windows, its freezes and its
    /// place in a linked state.
    pub(crate) fn bequeath(&self, old: &Ref, new: &Ref) -> Result<()> {
        let (from, to) = (Attachment::to(old), Attachment::to(new));
        let inherits = |on: &Vec<Attachment>| on.contains(&from) && !on.contains(&to);
        let Schedule { change_windows, freezes } = self.schedule()?;
        for mut window in change_windows.into_iter().filter(|it| inherits(&it.on)) {
            window.on.push(to.clone());
            self.store.save_named(&window, None)?;
        }
        for mut freeze in freezes.into_iter().filter(|it| inherits(&it.on)) {
            freeze.on.push(to.clone());
            self.store.save_named(&freeze, None)?;
        }
        self.note_successor(old, new)
    }

    fn rival_replacement(&self, old: &Ref) -> Result<Option<Check>> {
        let replaces = |plan: &Plan| {
            plan.successor().is_some() && plan.subjects.iter().any(|it| it.reference == *old)
        };
        let acted =
            |run: &nodeyard_model::run::Run| run.plan.steps().any(|step| run.has_acted(step));
        let mut runs = self.store.unfinished_runs()?.into_iter();
        let rival = runs.find(|run| {
            replaces(&run.plan) && (acted(run) || run.leading().is_some_and(|it| it.can_halt()))
        });
        Ok(rival.map(|run| {
            let detail =
                format!("Run {} is replacing it. Finish that run, or go back on it.", run.id);
            Check::new(Verdict::Blocked, "Already being replaced", detail)
        }))
    }

    async fn successor_of(&self, group: &Ref, edits: Vec<Edit>) -> Result<(Draft, Outgoing)> {
        if group.kind() != Kind::Group || group.is_unborn() {
            return Err(Error::new(Code::Invalid, "Only a group can be replaced."));
        }
        let like = Seed::Like { resource: group.clone() };
        let mut draft = self.seeded(Kind::Group, &self.place_of(group)?, &like).await?;
        let (old, unborn) = (self.cached_context(group)?, self.cached_context(&draft.subject)?);
        let rules = provider(group.provider())?;
        if let Some(name) = old.resource.value(id::NAME).and_then(Value::as_text) {
            self.name_after(name, rules, &unborn, &mut draft)?;
        }

        let size = old.node_count();
        let sizes = edits.iter().any(|it| it.is_at(id::SCALE, part::SIZE) && it.to.is_some());
        let shown = Proposal::new(rules, &unborn, &draft.edits).after;
        draft.extend(edits.into_iter().map(|edit| Edit { from: edit.current(&shown), ..edit }));
        if let Some(live) = size.filter(|_| !sizes) {
            seed::begin_at(live, rules, &unborn, &mut draft);
        }
        Ok((draft, Outgoing { old: group.clone(), id: old.resource.id, size }))
    }

    fn name_after(
        &self,
        name: &str,
        rules: &dyn Rules,
        unborn: &Context,
        draft: &mut Draft,
    ) -> Result<()> {
        let scope = unborn.resource.reference.scope();
        let taken: Vec<_> = self
            .resources(Kind::Group)?
            .into_iter()
            .filter(|it| it.reference.scope() == scope)
            .map(|it| it.name)
            .collect();
        let named = |name: &str| {
            let (mut named, shown) = (draft.clone(), Proposal::new(rules, unborn, &draft.edits));
            named.change(id::NAME, shown.after(id::NAME), Some(&Value::text(name)));
            named
        };
        let fits = |name: &str| {
            let proposal = Proposal::new(rules, unborn, &named(name).edits);
            field::find(proposal.fields, id::NAME)
                .is_some_and(|it| proposal.advice(rules, it).errors.is_empty())
        };
        *draft = named(&seed::next_name(name, |name| taken.iter().any(|it| it == name), fits));
        Ok(())
    }
}
