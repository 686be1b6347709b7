//! Runs as the fronts show them.

use super::{Outlook, cancellable, outlook, revert};
use crate::{Engine, Error, Result};
use nodeyard_model::{
    Act, Ref, Request, Time,
    plan::{Lane, Plan, Step, StepId, Target},
    run::{Entry, Question, Run, RunId, RunState, StepState},
    timeline::Timeline,
    words,
};
use serde::Serialize;
use specta::Type;

const RUNS_LISTED: u32 = 200;

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct RunSummary {
    pub id: RunId,
    pub title: String,
    /// The group's name, or how many groups there are.
    pub subject: String,
    pub state: RunState,
    /// Why it waits, failed, stopped or needs a decision.
    pub note: Option<String>,
    /// When its wait should be over, if that is known.
    pub until: Option<Time>,
    /// Why a running one does not move.
    pub stall: Option<String>,
    pub reason: Option<String>,
    pub started_at: Time,
    pub ended_at: Option<Time>,
    /// Whether any of its requests has, or may have, reached the cloud.
    pub sent: bool,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct RunView {
    pub summary: RunSummary,
    pub plan: Plan,
    pub lanes: Vec<LaneView>,
    /// Whether this process is carrying the run on.
    pub driven: bool,
    /// Some step is not under way in the cloud, and can be skipped.
    pub can_stop: bool,
    /// Some step is under way in the cloud.
    pub in_flight: bool,
    /// Some edits were not made, and can go back into a draft.
    pub can_redraft: bool,
    /// Another run waits ahead of it.
    pub can_move_up: bool,
    /// Its cloud can be asked to cancel what is under way.
    pub can_cancel: bool,
    pub cancel_asked: bool,
    /// It is over, and changed something that a new plan could change back.
    pub can_revert: bool,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct LaneView {
    /// Index into the plan's subjects.
    pub subject: u32,
    /// Where the nodes stand: "5 of 6 nodes ready; 4 wait for their turn."
    pub progress: Option<String>,
    /// Why a running lane does not move.
    pub stall: Option<String>,
    /// None until the cloud has accepted a step.
    pub outlook: Option<Outlook>,
    /// What a finished change of scale came to.
    pub result: Option<String>,
    pub steps: Vec<StepView>,
    pub timeline: Timeline,
    /// The resource to open: none before it is created and after it is deleted.
    pub resource: Option<Ref>,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct StepView {
    pub id: StepId,
    pub title: String,
    pub state: RunState,
    pub note: Option<String>,
    /// What keeps Nodeyard from going on just now, such as being offline. It keeps trying.
    pub trouble: Option<Error>,
    pub question: Option<Question>,
    pub phases: Vec<Phase>,
    /// As it was sent.
    pub request: Option<Request>,
    /// The cloud has said that it will carry the request out.
    pub accepted: bool,
    /// It interrupts nodes, so if unsent it needs a new review after a restart or a sleep.
    pub destructive: bool,
    pub operation: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Phase {
    pub label: &'static str,
    pub state: PhaseState,
    pub started_at: Option<Time>,
    pub ended_at: Option<Time>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum PhaseState {
    Ahead,
    Current,
    Done,
    /// The step failed, stopped or needs a decision here.
    Halted,
}

impl Engine {
    /// Newest first: of one group, or of the whole fleet.
    pub fn runs(&self, group: Option<&Ref>) -> Result<Vec<RunSummary>> {
        let runs = match group {
            Some(group) => self.store.runs_of(group, RUNS_LISTED)?,
            None => self.store.recent_runs(RUNS_LISTED)?,
        };
        runs.iter().map(|run| self.summary(run)).collect()
    }

    pub fn unfinished_runs(&self) -> Result<Vec<RunSummary>> {
        self.store.unfinished_runs()?.iter().map(|run| self.summary(run)).collect()
    }

    fn summary(&self, run: &Run) -> Result<RunSummary> {
        let mut summary = RunSummary::of(run);
        for lane in run.plan.lanes().filter(|_| summary.state == RunState::Running) {
            let timeline =
                self.store.timeline(run.id, &run.plan.subjects[lane.subject as usize].reference)?;
            summary.stall = summary.stall.or(foresee(run, lane, &timeline).1);
        }
        Ok(summary)
    }

    pub fn run(&self, id: RunId) -> Result<RunView> {
        // Asked first: a run that is not driven by now has its last entry in the journal.
        let troubles = self.drivers.troubles(id);
        let run = self.store.run(id)?;
        let states = run.states();
        let mut lanes = vec![];
        for lane in run.plan.lanes() {
            let subject = &run.plan.subjects[lane.subject as usize];
            let timeline = self.store.timeline(id, &subject.reference)?;
            let step = |step: &Step| {
                let trouble = troubles.as_ref().and_then(|it| it.get(&step.id)).cloned();
                StepView::of(&run, step, states[step.id as usize], trouble)
            };
            let impact = &subject.assessment.impact;
            let (outlook, stall) = foresee(&run, lane, &timeline);
            let done =
                lane.steps.iter().all(|it| states[it.id as usize].run_state() == RunState::Done);
            lanes.push(LaneView {
                subject: lane.subject,
                progress: outlook::progress(&timeline, Some(impact)),
                stall,
                outlook,
                result: outlook::scale_result(&lane.steps, impact, &timeline).filter(|_| done),
                steps: lane.steps.iter().map(step).collect(),
                timeline,
                resource: resource(lane, &subject.reference, &states),
            });
        }
        Ok(RunView {
            summary: self.summary(&run)?,
            can_move_up: self.store.can_move_up(id)?,
            can_cancel: !cancellable(&run).is_empty(),
            cancel_asked: run.cancel_asked,
            can_revert: run.state().is_over()
                && run.plan.lanes().any(|it| revert::made(&run, it).next().is_some()),
            lanes,
            driven: troubles.is_some(),
            can_stop: states.iter().any(|state| !state.is_over() && !state.is_in_flight()),
            in_flight: states.iter().any(|state| state.is_in_flight()),
            can_redraft: run.plan.lanes().any(|lane| can_redraft(lane, &states, &run)),
            plan: run.plan.clone(),
        })
    }
}

/// The outlook for the lane's latest accepted step, and why it stalls if it does.
fn foresee(run: &Run, lane: &Lane, timeline: &Timeline) -> (Option<Outlook>, Option<String>) {
    let latest = lane.steps.iter().rev().find_map(|step| Some((step, run.accepted_at(step.id)?)));
    let Some((step, accepted_at)) = latest else { return (None, None) };
    let running = run.states()[step.id as usize].is_in_flight();
    let outlook = Outlook::of(step, accepted_at, running, timeline);
    // Once it is overdue, a node that was broken from the start may be the cause too.
    let overdue =
        || outlook.overdue(accepted_at).map(|late| timeline.stall(Time::MIN_UTC).unwrap_or(late));
    let stall = timeline.stall(accepted_at).or_else(overdue).filter(|_| running);
    (Some(outlook), stall)
}

pub(super) fn can_redraft(lane: &Lane, states: &[&StepState], run: &Run) -> bool {
    let halted = [RunState::NeedsDecision, RunState::Failed, RunState::Stopped];
    lane.steps.iter().any(|step| {
        let state = states[step.id as usize];
        // Drafting a creation again while the first may exist is how two come about.
        let may_exist = || {
            let entries = last_try(run, step);
            let created =
                |it: &&Entry| matches!(it.state, StepState::Accepted { created: Some(_), .. });
            let sent = entries.iter().any(|it| it.state.is_in_flight());
            entries.iter().any(created) || sent && state.run_state() != RunState::Failed
        };
        let (act, edits) = step.write();
        let still_running =
            matches!(state, StepState::NeedsDecision { question: Question::StillRunning { .. } });
        let may_yet_happen = still_running || *act == Act::Create && may_exist();
        halted.contains(&state.run_state()) && !edits.is_empty() && !may_yet_happen
    })
}

fn resource(lane: &Lane, subject: &Ref, states: &[&StepState]) -> Option<Ref> {
    match lane.steps.last().map(|step| states[step.id as usize]) {
        Some(StepState::Done { result: None, .. }) => None,
        Some(StepState::Done { result: Some(Target::Existing { reference, .. }), .. })
        | Some(StepState::Accepted { created: Some(reference), .. }) => Some(reference.clone()),
        _ => Some(subject.clone()).filter(|it| !it.is_unborn()),
    }
}

impl RunSummary {
    fn of(run: &Run) -> RunSummary {
        let lanes: Vec<_> = run.plan.lanes().collect();
        let states = run.states();
        let notable = states.iter().filter(|state| state.run_state() == run.state());
        RunSummary {
            id: run.id,
            title: run.plan.title.clone(),
            subject: match lanes.as_slice() {
                [only] => run.plan.subjects[only.subject as usize].name.clone(),
                several => words::count(several.len(), "group"),
            },
            state: run.state(),
            note: notable.clone().find_map(|state| state.note()),
            until: notable.clone().find_map(|it| {
                if let StepState::Pending { until, .. } = it { *until } else { None }
            }),
            stall: None,
            reason: run.reason.clone(),
            started_at: run.started_at,
            ended_at: run.ended_at(),
            sent: run
                .plan
                .steps()
                .any(|step| last_try(run, step).iter().any(|it| it.state.is_in_flight())),
        }
    }
}

/// The step's entries since it was last pending: an earlier try certainly changed nothing.
fn last_try<'a>(run: &'a Run, step: &Step) -> Vec<&'a Entry> {
    let entries = run.journal.iter().rev().filter(|entry| entry.step == step.id);
    let mut entries: Vec<_> =
        entries.take_while(|it| !matches!(it.state, StepState::Pending { .. })).collect();
    entries.reverse();
    entries
}

impl StepView {
    fn of(run: &Run, step: &Step, state: &StepState, trouble: Option<Error>) -> StepView {
        let entries = last_try(run, step);
        let attempt = entries.iter().find_map(|entry| entry.state.attempt());
        let needless = attempt.is_none() && state.run_state() == RunState::Done;
        StepView {
            id: step.id,
            title: step.title.clone(),
            state: state.run_state(),
            note: state
                .note()
                .or(needless.then(|| "It already read as asked, so nothing was sent.".into())),
            trouble: trouble.filter(|_| !state.is_over()),
            question: match state {
                StepState::NeedsDecision { question } => Some(question.clone()),
                _ => None,
            },
            phases: phases(run, state, &entries),
            request: attempt.map(|attempt| attempt.request.clone()),
            destructive: step.impact.is_destructive(),
            accepted: entries.iter().any(|it| matches!(it.state, StepState::Accepted { .. })),
            operation: entries.iter().find_map(|entry| match &entry.state {
                StepState::Accepted { operation, .. } => operation.clone(),
                _ => None,
            }),
        }
    }
}

fn phases(run: &Run, state: &StepState, entries: &[&Entry]) -> Vec<Phase> {
    let first =
        |is: fn(&StepState) -> bool| entries.iter().find(|it| is(&it.state)).map(|it| it.at);
    let starts = [
        ("Read again", Some(run.started_at)),
        ("Send the request", first(|it| matches!(it, StepState::Sending { .. }))),
        ("Wait for the cloud", first(|it| matches!(it, StepState::Accepted { .. }))),
        (
            "Read back and compare",
            first(|it| matches!(it, StepState::Accepted { ended: true, .. })),
        ),
    ];
    let last = match state.run_state() {
        RunState::Running | RunState::Waiting => PhaseState::Current,
        RunState::Done => PhaseState::Done,
        _ => PhaseState::Halted,
    };
    let stopped_at = entries.last().filter(|_| last != PhaseState::Current).map(|entry| entry.at);
    let phase = |(index, (label, started_at)): (usize, (&'static str, Option<Time>))| {
        let (state, ended_at) =
            match (started_at, starts.get(index + 1).and_then(|(_, next)| *next)) {
                (None, _) => (PhaseState::Ahead, None),
                (Some(_), None) => (last, stopped_at),
                (Some(_), next) => (PhaseState::Done, next),
            };
        Phase { label, state, started_at, ended_at }
    };
    starts.into_iter().enumerate().map(phase).collect()
}
