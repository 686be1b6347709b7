//! Taking over from a run that has halted: carrying on with what it has left, or going back.
//!
//! Either is a new plan from a fresh reading, so the old run's journal stays as it was written.

use crate::{
    Code, Engine, Error, Result,
    review::{Grounds, Item, Planned, Predecessor},
    store::Outgoing,
};
use chrono::Utc;
use nodeyard_model::{
    Act, Draft, Ref,
    plan::{Intent, Lane, Manner, Oversight, Plan, Purpose, Share, Step, Target, Wait},
    run::{Run, RunId, RunState, StepState},
};
use std::collections::BTreeSet;

impl Engine {
    pub(super) async fn plan_rest(
        &self,
        id: RunId,
        skip: &[Ref],
        manner: Manner,
    ) -> Result<Planned> {
        let run = self.store.run(id)?;
        if !can_carry_on(&run) {
            return Err(refusal(&run, "has nothing that could be carried on now"));
        }
        let concerns = |group: &Ref| {
            run.plan.subjects.iter().any(|it| it.reference == *group)
                || run.plan.steps().any(|it| it.is_on(group))
        };
        if let Some(stranger) = skip.iter().find(|it| !concerns(it)) {
            return Err(Error::invalid(format!("{stranger} is no part of run {id}.")));
        }
        let lanes = || run.plan.lanes().filter(|lane| !left(&run, lane).is_empty());
        let planned = match run.plan.purpose.clone() {
            Purpose::GoBack { .. } => return self.plan_going_back(id, manner).await,
            Purpose::Replacement { .. } => {
                let successor = match (run.successor(), lanes().next()) {
                    (Some(made), _) => unless_gone(self.item(made).await)?.ok_or_else(|| {
                        Error::new(
                            Code::Conflict,
                            format!("The group that run {id} created is gone. Go back on the run."),
                        )
                    })?,
                    (None, lane) => {
                        self.what_is_left(&run, lane.ok_or_else(|| refusal(&run, "is over"))?)
                            .await?
                    }
                };
                let old = &run.plan.subjects[1];
                let outgoing =
                    Outgoing { old: old.reference.clone(), id: old.id.clone(), size: None };
                self.plan_succession(successor, &outgoing, manner).await?
            }
            purpose => {
                let lanes =
                    lanes().filter(|lane| !skip.contains(&run.plan.subject(lane).reference));
                let (untouched, begun): (Vec<_>, Vec<_>) = lanes.cloned().partition(|lane| {
                    purpose == Purpose::Restore
                        && !lane.steps.iter().any(|it| run.is_done(it) && it.act().is_some())
                });
                let rest = async |lane: Lane| self.what_is_left(&run, &lane).await;
                let mut items = self.each(begun, rest).await?;
                if !untouched.is_empty() {
                    let groups =
                        untouched.iter().map(|lane| run.plan.subject(lane).reference.clone());
                    items.extend(self.restored(groups.collect()).await?);
                }
                if purpose == Purpose::Upgrade {
                    self.look_past_clusters(&mut items)?;
                }
                self.staged(items, purpose, manner).await?
            }
        };
        Ok(following(&run, planned, gates_left(&run, skip)))
    }

    pub(super) async fn plan_going_back(&self, id: RunId, manner: Manner) -> Result<Planned> {
        let run = self.store.run(id)?;
        if !can_go_back(&run) {
            return Err(refusal(&run, "has nothing that it could go back on now"));
        }
        let stay =
            self.each(cordoned(&run), async |it: Ref| unless_gone(self.item(&it).await)).await?;
        let stay: Vec<_> = stay.into_iter().flatten().collect();
        let Some(first) = stay.first() else {
            return Err(refusal(&run, "has no group left to go back to"));
        };
        let precedents = &self.precedents()?;
        let inputs: Vec<_> =
            stay.iter().map(|it| self.input(it, precedents)).collect::<Result<_>>()?;
        let shares = inputs.iter().map(Share::of).collect();
        let schedule = &self.schedule()?;
        let mut settings: Vec<_> =
            stay.iter().map(|it| self.setting(schedule, it)).collect::<Result<_>>()?;

        let going = match run.successor() {
            Some(made) => unless_gone(self.acting(made.clone(), &Act::Delete).await)?,
            None => None,
        };
        let plan = match going {
            None => {
                let has_access = !matches!(self.members(&first.context).await, Ok(None));
                let oversight =
                    if has_access { Oversight::Cluster { strays: 0 } } else { Oversight::None };
                Plan::going_back(None, shares, oversight, manner, Utc::now())
            }
            Some(going) => {
                let input = self.input(&going, precedents)?;
                let (share, oversight) = self.retirement(&input, &inputs[0].proposal(), true).await;
                settings.insert(0, self.setting(schedule, &going)?);
                Plan::going_back(Some((&input, share)), shares, oversight, manner, Utc::now())
            }
        };
        Ok(following(&run, (plan, Grounds { settings, ..Grounds::default() }), vec![]))
    }

    async fn what_is_left(&self, run: &Run, lane: &Lane) -> Result<Item> {
        let (subject, steps) = (run.plan.subject(lane), left(run, lane));
        let gone = || {
            Error::new(
                Code::Conflict,
                format!("{} is gone. Skip it to carry on with the others.", subject.name),
            )
        };
        let fresh = unless_gone(self.item(&subject.reference).await)?.ok_or_else(gone)?;
        let mut draft = Draft::of(&subject.reference, &subject.id);
        draft.extend(steps.iter().flat_map(|step| step.edits()).cloned());
        let act = match steps.first().and_then(|step| step.act()) {
            Some(Act::Action { id, .. }) => {
                let nodes = steps.iter().filter_map(|step| step.act()).flat_map(Act::nodes);
                Act::Action { id: id.clone(), nodes: nodes.cloned().collect() }
            }
            act => act.cloned().unwrap_or(Act::Update),
        };
        let mut item = Item { draft, act, ..fresh };
        if item.failure.is_none() {
            self.look_up(&mut item.context).await?;
        }
        self.ready(&mut item).await?;
        Ok(item)
    }
}

/// The lane's writes that are still to be made. A creation that left a group behind is not.
fn left<'a>(run: &Run, lane: &'a Lane) -> Vec<&'a Step> {
    let skipped = |step: &Step| *run.journal.state(step.id) == StepState::LeftOut;
    let writes = lane.steps.iter().filter(|step| step.act().is_some());
    writes
        .filter(|step| !run.is_done(step) && !skipped(step) && run.created_by(step.id).is_none())
        .collect()
}

fn unless_gone(read: Result<Item>) -> Result<Option<Item>> {
    match read {
        Err(error) if error.code == Code::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// The checks on the health of groups that the run has changed, where it had yet to make them.
fn gates_left(run: &Run, skip: &[Ref]) -> Vec<Step> {
    let unchanged = run.plan.lanes().filter(|lane| !lane.steps.iter().all(|it| run.is_done(it)));
    let exempt: Vec<_> =
        unchanged.map(|lane| &run.plan.subject(lane).reference).chain(skip).collect();
    let gates = run.plan.stages.iter().flat_map(|stage| &stage.gates);
    let unpassed = gates
        .filter(|gate| !run.is_done(gate) && *run.journal.state(gate.id) != StepState::LeftOut);
    let due = unpassed
        .filter(|gate| gate.target != Target::Nothing && !exempt.iter().any(|it| gate.is_on(it)));
    due.cloned().collect()
}

/// The groups that going back returns to service.
fn cordoned(run: &Run) -> Vec<Ref> {
    if let Some(old) = run.plan.predecessor() {
        return vec![old.reference.clone()];
    }
    let mut groups = BTreeSet::from_iter(run.plan.cordoned.iter().cloned());
    for lane in run.plan.lanes() {
        let group = &run.plan.subject(lane).reference;
        if lane.steps.iter().all(|step| run.is_done(step)) {
            groups.remove(group);
        } else if run.has_cordoned(lane) {
            groups.insert(group.clone());
        }
    }
    groups.into_iter().collect()
}

/// No other run has taken over, and no write is being watched. One that the user has given up on
/// is read afresh like any other, unless it is a creation, which could then be made twice.
fn is_open(run: &Run) -> bool {
    let given_up = |step: &Step| {
        run.journal.state(step.id).is_over()
            && (step.act() != Some(&Act::Create) || run.created_by(step.id).is_some())
    };
    run.continued_by.is_none()
        && run.plan.steps().all(|step| !run.is_unsettled(step) || given_up(step))
}

pub(crate) fn can_carry_on(run: &Run) -> bool {
    let halted =
        matches!(run.state(), RunState::NeedsDecision | RunState::Failed | RunState::Stopped);
    halted && is_open(run) && run.plan.lanes().any(|lane| !left(run, lane).is_empty())
}

pub(crate) fn can_go_back(run: &Run) -> bool {
    let undeleted =
        || run.plan.steps().all(|it| it.act() != Some(&Act::Delete) || !run.is_done(it));
    let has_way_back = match run.plan.successor() {
        Some(_) => run.successor().is_some() && undeleted(),
        None => !cordoned(run).is_empty(),
    };
    has_way_back && is_open(run)
}

/// The run's own manner, less what is behind it. A new review stands for the approval asked for.
pub(super) fn manner_left(run: &Run) -> Manner {
    let manner = run.plan.manner;
    if run.plan.successor().is_none() {
        let changed = run.plan.steps().any(|it| it.act().is_some() && run.is_done(it));
        let failed = run.states().iter().any(|it| matches!(it, StepState::Failed { .. }));
        return Manner { canary: manner.canary && (failed || !changed), ..manner };
    }
    let soaked = |step: &Step| {
        matches!(step.intent, Intent::Wait { wait: Wait::Soak { .. } }) && run.is_done(step)
    };
    let asked = |step: &Step| run.journal.of(step.id).any(|it| it.state.asks_for_approval());
    Manner {
        soak: if run.plan.steps().any(soaked) { 0 } else { manner.soak },
        approval: manner.approval && !run.plan.steps().any(asked),
        ..manner
    }
}

fn following(run: &Run, (plan, grounds): Planned, gates: Vec<Step>) -> Planned {
    let next = run.plan.lanes().find(|lane| !left(run, lane).is_empty());
    let in_windows = next.is_some_and(|lane| lane.steps[0].awaits_window());
    let follows = Predecessor {
        run: run.id,
        sent: run.writes_sent(),
        cordoned: cordoned(run),
        gates,
        in_windows,
    };
    (plan, Grounds { follows: Some(follows), ..grounds })
}

fn refusal(run: &Run, what: &str) -> Error {
    let why = match run.continued_by {
        Some(next) => format!("Run {next} has taken over from it."),
        None if !is_open(run) => {
            "One of its writes is under way, or its outcome is unknown. Wait for it, or stop watching it.".into()
        }
        None => String::new(),
    };
    Error::new(Code::Conflict, format!("Run {} {what}. {why}", run.id).trim_end())
}
