//! Carrying out plans. One loop starts runs and resumes them: it only ever asks the journal where a
//! step stands and takes it one state further, so a restart is not a special case.

mod elsewhere;
mod follow;
mod markdown;
mod outlook;
mod revert;
mod view;
mod write;

pub use elsewhere::OperationView;
pub use outlook::Outlook;
pub use view::{LaneView, Phase, PhaseState, RunSummary, RunView, StepView};

use crate::{Code, Engine, Error, Result, Topic, store::Lock};
use futures::{StreamExt, TryStreamExt, stream};
use nodeyard_model::{
    Draft, Ref,
    estimate::Precedent,
    plan::{Lane, Plan, StepId},
    run::{Question, Run, RunId, StepState},
};
use parking_lot::Mutex;
use serde::Deserialize;
use specta::Type;
use std::{collections::HashMap, sync::Arc};

const LANES_AT_ONCE: usize = 8;
const RUNS_LEARNED_FROM: u32 = 100;

/// The runs that this process drives, each with what is holding up its steps.
#[derive(Default)]
pub(crate) struct Drivers(Mutex<HashMap<RunId, HashMap<StepId, Error>>>);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Decision {
    /// Skips every step that is not under way in the cloud.
    Stop,
    /// Also gives up on those that are. The cloud carries on with them.
    StopWatching,
    /// Goes back to watching a write whose outcome is unknown, or whose time-out ran out.
    CheckAgain,
}

/// Whether the user is still there: a run that was reviewed by this process, or one left behind.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Reviewed,
    Resumed,
}

impl Engine {
    pub(crate) fn start_run(
        self: &Arc<Self>,
        plan: &Plan,
        reason: Option<&str>,
        timeout: Option<u32>,
    ) -> Result<RunId> {
        let (id, ownership) = self.store.create_run(plan, reason, timeout)?;
        self.drive(id, ownership, Origin::Reviewed);
        Ok(id)
    }

    /// Takes over every run that can go on and has no owner, and returns their ids.
    pub fn resume_runs(self: &Arc<Self>) -> Result<Vec<RunId>> {
        let mut resumed = vec![];
        for run in self.store.unfinished_runs()?.into_iter().rev().filter(can_go_on) {
            resumed.extend(self.resume(run.id)?.then_some(run.id));
        }
        Ok(resumed)
    }

    /// Whether the run had no owner.
    fn resume(self: &Arc<Self>, id: RunId) -> Result<bool> {
        self.watch_for_sleep();
        Ok(self.store.try_own(id)?.map(|lock| self.drive(id, lock, Origin::Resumed)).is_some())
    }

    pub fn decide(self: &Arc<Self>, id: RunId, decision: Decision) -> Result<()> {
        let run = self.store.run(id)?;
        let skipped = |why: String| Some(StepState::Skipped { why });
        let next = |step, state: &StepState| match (decision, state) {
            (Decision::CheckAgain, StepState::NeedsDecision { question })
                if question.concerns_a_sent_write() =>
            {
                last_in_flight(&run, step).cloned()
            }
            (Decision::CheckAgain, _) => None,
            (_, StepState::NeedsDecision { question }) => skipped(question.explain()),
            (_, StepState::Pending { .. }) => skipped("Stopped before it was sent.".into()),
            (Decision::StopWatching, _) => {
                skipped("Nodeyard stopped watching. The cloud may still carry it out.".into())
            }
            (Decision::Stop, _) => None,
        };
        if self.store.advance_each(id, run.plan.steps().map(|step| step.id), next)? == 0 {
            let message = format!("Run {id} has no step that this applies to. Nothing changed.");
            return Err(Error::new(Code::Conflict, message));
        }
        if decision == Decision::CheckAgain {
            self.resume(id)?;
        }
        Ok(())
    }

    /// Puts a waiting run ahead of the others that wait for the same group or cluster.
    pub fn move_up(&self, id: RunId) -> Result<()> {
        if !self.store.can_move_up(id)? {
            return Err(Error::new(
                Code::Conflict,
                format!("No other run waits ahead of run {id}."),
            ));
        }
        self.store.move_up(id)
    }

    /// Skips what the run has not sent, and asks the cloud to cancel what it has. The cloud may
    /// finish all the same, so the run goes on watching.
    pub async fn cancel(self: &Arc<Self>, id: RunId) -> Result<()> {
        let run = self.store.run(id)?;
        let operations = cancellable(&run);
        if operations.is_empty() {
            return Err(Error::invalid(format!(
                "Run {id} has nothing under way that its cloud can cancel."
            )));
        }
        // A step that has timed out goes back to watching, or stopping would skip it.
        let watch_again = |step, state: &StepState| timed_out(&run, step, state).cloned();
        let revived =
            self.store.advance_each(id, run.plan.steps().map(|step| step.id), watch_again)?;
        self.decide(id, Decision::Stop).ok();
        if revived > 0 {
            self.resume(id)?;
        }
        for (target, operation) in operations {
            let account = target.account();
            if self.store.account(account)?.settings.read_only {
                return Err(Error::invalid(format!(
                    "{account} is set to read-only. Nothing was sent."
                )));
            }
            self.connection(account)
                .await?
                .session(target.provider())
                .cancel(target, operation)
                .await?;
        }
        self.store.note_cancel_asked(id)
    }

    /// The latest writes that were watched to a successful end, newest first.
    pub(crate) fn precedents(&self) -> Result<Vec<Precedent>> {
        let mut precedents = vec![];
        for run in self.store.recent_runs(RUNS_LEARNED_FROM)? {
            for lane in run.plan.lanes() {
                let subject = &run.plan.subjects[lane.subject as usize].reference;
                let watched = !self.store.timeline_has_gaps(run.id, subject)?;
                let precedent = |step: &nodeyard_model::plan::Step| {
                    let end = run.journal.iter().rfind(|it| it.step == step.id)?;
                    matches!(end.state, StepState::Done { .. }).then_some(())?;
                    Some(Precedent {
                        subject: subject.clone(),
                        impact: step.impact.clone(),
                        took: end.at - run.accepted_at(step.id)?,
                    })
                };
                precedents.extend(lane.steps.iter().filter(|_| watched).filter_map(precedent));
            }
        }
        Ok(precedents)
    }

    /// Answers which of several new groups a run created, and goes back to watching it.
    pub fn pick_created(self: &Arc<Self>, id: RunId, created: &Ref) -> Result<()> {
        let run = self.store.run(id)?;
        let next = |step, state: &StepState| match state {
            StepState::NeedsDecision { question: Question::WhichOne { candidates } }
                if candidates.contains(created) =>
            {
                let attempt = last_in_flight(&run, step)?.attempt()?.clone();
                Some(StepState::Accepted {
                    attempt,
                    operation: None,
                    created: Some(created.clone()),
                    ended: false,
                })
            }
            _ => None,
        };
        if self.store.advance_each(id, run.plan.steps().map(|step| step.id), next)? == 0 {
            return Err(Error::invalid(format!(
                "Run {id} does not ask whether it created {created}."
            )));
        }
        self.resume(id).map(drop)
    }

    /// Stops what a run has not sent, and puts the edits that it did not make back into drafts, to
    /// be reviewed again. Returns the groups concerned.
    pub fn redraft(self: &Arc<Self>, id: RunId) -> Result<Vec<Ref>> {
        let run = self.store.run(id)?;
        let states = run.states();
        let mut groups = vec![];
        for lane in run.plan.lanes().filter(|lane| view::can_redraft(lane, &states, &run)) {
            let subject = &run.plan.subjects[lane.subject as usize];
            let unmade = lane
                .steps
                .iter()
                .filter(|it| !matches!(states[it.id as usize], StepState::Done { .. }));
            let reference = subject.reference.clone();
            let base = (!reference.is_unborn()).then(|| subject.id.clone());
            let mut draft =
                Draft { subject: reference.clone(), base, edits: vec![], notes: vec![] };
            // What the user has drafted since then comes last, and so wins.
            let since = self.store.draft(&reference)?.map(|it| it.value.edits).unwrap_or_default();
            draft.extend(unmade.flat_map(|step| step.write().1).chain(&since).cloned());
            self.store.save_draft(&draft)?;
            groups.push(reference);
        }
        match self.decide(id, Decision::Stop) {
            Err(error) if error.code != Code::Conflict => Err(error),
            _ => Ok(groups),
        }
    }

    fn drive(self: &Arc<Self>, id: RunId, ownership: Lock, origin: Origin) {
        self.drivers.0.lock().insert(id, HashMap::new());
        let engine = self.clone();
        self.spawn(async move {
            if let Err(error) = engine.drive_stages(id, origin).await {
                tracing::error!(run = id, %error, "the run is on hold");
            }
            engine.drivers.0.lock().remove(&id);
            drop(ownership);
            engine.store.announce(Topic::Runs);
        });
    }

    async fn drive_stages(&self, id: RunId, origin: Origin) -> Result<()> {
        let run = self.store.run(id)?;
        for stage in &run.plan.stages {
            let lanes: Vec<_> =
                stage.lanes.iter().map(|lane| self.drive_lane(&run, lane, origin)).collect();
            let done: Vec<bool> =
                stream::iter(lanes).buffer_unordered(LANES_AT_ONCE).try_collect().await?;
            if done.contains(&false) {
                break;
            }
        }
        Ok(())
    }

    /// Whether every step of the lane is done.
    async fn drive_lane(&self, run: &Run, lane: &Lane, origin: Origin) -> Result<bool> {
        for step in &lane.steps {
            match write::carry_out(self, run, step, origin).await? {
                StepState::Done { .. } => continue,
                StepState::NeedsDecision { .. } => {}
                // The first failure halts everything that has not started.
                _ => {
                    let why = "Not sent, because another step did not succeed.";
                    let halt = |_, state: &StepState| {
                        matches!(state, StepState::Pending { .. })
                            .then(|| StepState::Skipped { why: why.into() })
                    };
                    self.store.advance_each(run.id, run.plan.steps().map(|it| it.id), halt)?;
                }
            }
            return Ok(false);
        }
        Ok(true)
    }
}

/// The operations under way whose cloud can be asked to cancel them, each with its resource.
fn cancellable(run: &Run) -> Vec<(&Ref, &str)> {
    let mut found = vec![];
    for (step, state) in run.plan.steps().zip(run.states()) {
        let state = timed_out(run, step.id, state).unwrap_or(state);
        if let StepState::Accepted { operation: Some(operation), created, ended: false, .. } = state
            && let Some((target, _)) = run.resolve(&step.target)
            && crate::provider(target.provider()).is_ok_and(|it| it.cancels())
        {
            found.push((created.as_ref().unwrap_or(target), operation.as_str()));
        }
    }
    found
}

/// The state that a step was in when its time ran out, if that is why it asks.
fn timed_out<'a>(run: &'a Run, step: StepId, state: &StepState) -> Option<&'a StepState> {
    let asks =
        matches!(state, StepState::NeedsDecision { question: Question::StillRunning { .. } });
    last_in_flight(run, step).filter(|_| asks)
}

fn last_in_flight(run: &Run, step: StepId) -> Option<&StepState> {
    let entries = run.journal.iter().rev().filter(|entry| entry.step == step);
    entries.map(|entry| &entry.state).find(|state| state.is_in_flight())
}

/// Whether a driver would find anything to do, rather than only questions for the user.
fn can_go_on(run: &Run) -> bool {
    let states = run.states();
    let next = |lane: &Lane| {
        lane.steps.iter().map(|step| states[step.id as usize]).find(|state| !state.is_over())
    };
    let current =
        run.plan.stages.iter().find(|stage| stage.lanes.iter().any(|it| next(it).is_some()));
    let mut waiting = current.into_iter().flat_map(|stage| &stage.lanes).filter_map(next);
    waiting.any(|state| !matches!(state, StepState::NeedsDecision { .. }))
}

impl Drivers {
    fn set_trouble(&self, run: RunId, step: StepId, trouble: Option<Error>) -> bool {
        let mut drivers = self.0.lock();
        let Some(troubles) = drivers.get_mut(&run) else { return false };
        let before = match trouble.clone() {
            Some(error) => troubles.insert(step, error),
            None => troubles.remove(&step),
        };
        before != trouble
    }

    /// None unless this process drives the run.
    fn troubles(&self, run: RunId) -> Option<HashMap<StepId, Error>> {
        self.0.lock().get(&run).cloned()
    }
}
