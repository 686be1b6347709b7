//! Following runs: telling each thing that happens once, and judging how a run was left.

use crate::{
    output::{self, Output, in_words, moment},
    signals::Interrupt,
    table,
};
use nodeyard_engine::{
    Code, Engine, Error, Result,
    runs::{LaneView, RunSummary, RunView, StepView},
};
use nodeyard_model::{
    Time,
    plan::Plan,
    run::{Question, RunId, RunState},
    words,
};
use serde::Serialize;
use std::{collections::HashSet, sync::Arc, time::Duration};

/// Another process does not announce its progress, so the journal is read on a beat.
const BEAT: Duration = Duration::from_millis(50);
const RESUME: &str = "`nodeyardctl runs resume`";

/// A run's line of `runs list`, with its steps.
#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(flatten)]
    summary: &'a RunSummary,
    lanes: &'a [LaneView],
    plan: &'a Plan,
}

impl<'a> From<&'a RunView> for Report<'a> {
    fn from(run: &'a RunView) -> Self {
        Report { summary: &run.summary, lanes: &run.lanes, plan: &run.plan }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    /// The cloud has the first request of every lane.
    Accepted,
    /// This process has taken the run as far as it can go.
    Ended,
    /// The same, whichever process owns the run. It is taken over if that one goes.
    EndedAnywhere,
}

/// Follows the runs, closes the engine, and returns them as they were left.
pub async fn follow(
    engine: &Arc<Engine>,
    out: &Output,
    mut interrupt: Interrupt,
    runs: &[RunId],
    until: Until,
) -> Result<Vec<Left>> {
    let mut watches: Vec<_> = runs.iter().map(|&id| Watch::new(id)).collect();
    let spinner = output::spinner("Following. Ctrl-C leaves the cloud to carry on alone.");
    while watches.iter().any(|watch| watch.parting.is_none()) {
        if until == Until::EndedAnywhere {
            engine.resume_runs()?;
        }
        for watch in watches.iter_mut().filter(|watch| watch.parting.is_none()) {
            let news = watch.look(&engine.run(watch.id)?, until);
            if !news.is_empty() {
                spinner.suspend(|| out.tell(news));
            }
        }
        tokio::select! {
            () = interrupt.arrives() => break,
            () = tokio::time::sleep(BEAT) => {}
        }
    }
    spinner.finish_and_clear();
    engine.close().await;
    let left = |Watch { id, parting, .. }| {
        Ok(Left { run: engine.run(id)?, parting: parting.unwrap_or(Parting::Interrupted) })
    };
    watches.into_iter().map(left).collect()
}

/// Why a run is no longer followed.
#[derive(PartialEq)]
pub enum Parting {
    Ended,
    Accepted,
    SignedOut(Error),
    Interrupted,
}

struct Watch {
    id: RunId,
    told: HashSet<String>,
    was_driven: bool,
    parting: Option<Parting>,
}

impl Watch {
    fn new(id: RunId) -> Self {
        Watch { id, told: HashSet::new(), was_driven: false, parting: None }
    }

    /// Returns the lines that the last look did not have.
    fn look(&mut self, run: &RunView, until: Until) -> Vec<String> {
        self.was_driven |= run.driven;
        let can_go_on = matches!(run.summary.state, RunState::Running | RunState::Waiting);
        let elsewhere = until == Until::EndedAnywhere && can_go_on && !self.was_driven;
        let mut troubles = steps(run).filter_map(|step| step.trouble.as_ref());
        let accepted = run.lanes.iter().filter_map(|lane| lane.steps.first()).all(is_settled);
        self.parting = match troubles.find(|trouble| trouble.code == Code::SignedOut) {
            Some(trouble) => Some(Parting::SignedOut(trouble.clone())),
            None if !run.driven && !elsewhere => Some(Parting::Ended),
            None => (until == Until::Accepted && accepted).then_some(Parting::Accepted),
        };

        let mut lines = vec![format!("Run {}: {}", self.id, run.summary.title)];
        lines.extend(
            elsewhere.then(|| format!("  Another process is carrying run {} on.", self.id)),
        );
        lines.extend(standing(run));
        let told = std::mem::replace(&mut self.told, lines.iter().cloned().collect());
        lines.retain(|line| !told.contains(line));
        lines
    }
}

/// Whether the cloud has accepted the step's request, or never will without the user.
fn is_settled(step: &StepView) -> bool {
    step.accepted || !matches!(step.state, RunState::Running | RunState::Waiting)
}

fn steps(run: &RunView) -> impl Iterator<Item = &StepView> {
    run.lanes.iter().flat_map(|lane| &lane.steps)
}

/// Where each step and each group's nodes stand.
pub fn standing(run: &RunView) -> Vec<String> {
    let of_lane = |lane: &LaneView| {
        let name = &run.plan.subjects[lane.subject as usize].name;
        let stall = lane.stall.iter().map(|cause| format!("stalled. {cause}"));
        let nodes = stall.chain(lane.result.clone().or(lane.progress.clone()));
        let titled = run.lanes.len() > 1 || lane.steps.len() > 1;
        let of_step = |step: &StepView| {
            let until = run.summary.until.filter(|_| step.note == run.summary.note);
            step_lines(step, titled, until)
        };
        let lines = nodes.chain(lane.steps.iter().flat_map(of_step));
        lines.map(|line| format!("  {name}: {line}")).collect::<Vec<_>>()
    };
    let cancel = (run.cancel_asked && run.in_flight)
        .then(|| "  The cloud was asked to cancel, and may finish all the same.".into());
    cancel.into_iter().chain(run.lanes.iter().flat_map(of_lane)).collect()
}

/// The only step of a run needs no title, as the run has the same.
fn step_lines(step: &StepView, titled: bool, until: Option<Time>) -> Vec<String> {
    let phase = step.phases.iter().rfind(|phase| phase.started_at.is_some());
    let state = match phase {
        Some(phase) if step.state == RunState::Running => phase.label.to_lowercase(),
        _ if is_timed_out(step) => "timed out".into(),
        _ => in_words(step.state),
    };
    let until = until.map(|end| format!(" until about {}", moment(end))).unwrap_or_default();
    let note = step.note.as_ref().map(|note| format!(" {note}")).unwrap_or_default();
    let title = if titled { format!("{}: ", step.title) } else { String::new() };
    let mut lines = vec![format!("{title}{state}{until}.{note}")];
    lines.extend(step.trouble.iter().map(|trouble| format!("held up. {trouble}")));
    lines
}

fn is_timed_out(step: &StepView) -> bool {
    matches!(step.question, Some(Question::StillRunning { .. }))
}

pub fn has_timed_out(run: &RunView) -> bool {
    steps(run).any(is_timed_out)
}

/// What the user needs to see in order to decide.
pub fn questions(run: &RunView) -> Vec<String> {
    let lines = |question| match question {
        Question::Conflict { conflicts } => table::titled(
            ["SETTING", "ORIGINAL", "THEIRS", "YOURS"],
            conflicts.into_iter().map(|it| [it.label, it.original, it.theirs, it.yours]),
        ),
        Question::WhichOne { candidates } => {
            table::titled(["CANDIDATE"], candidates.iter().map(|it| [it.to_string()]))
        }
        _ => vec![],
    };
    steps(run).filter_map(|step| step.question.clone()).flat_map(lines).collect()
}

pub struct Left {
    pub run: RunView,
    pub parting: Parting,
}

impl Left {
    pub fn needs_decision_unsent(&self) -> bool {
        self.run.summary.state == RunState::NeedsDecision && !self.run.summary.sent
    }

    /// Says how the run was left, or returns that as an error.
    pub fn conclude(&self, out: &Output) -> Result<()> {
        out.tell([self.verdict()?]);
        if self.is_only_slow() {
            out.note_still_running();
        }
        Ok(())
    }

    /// A time-out ran out, and nothing went wrong.
    fn is_only_slow(&self) -> bool {
        let fine = |step: &StepView| {
            step.state != RunState::Failed && (step.question.is_none() || is_timed_out(step))
        };
        self.parting == Parting::Ended && has_timed_out(&self.run) && steps(&self.run).all(fine)
    }

    fn verdict(&self) -> Result<String> {
        let (summary, id) = (&self.run.summary, self.run.summary.id);
        let note = summary.note.as_deref().unwrap_or_default();
        let failed = |message| Err(Error::new(Code::Failed, message));
        let halted = steps(&self.run).any(|step| step.state == RunState::Failed);
        match (summary.state, &self.parting) {
            (RunState::Done, _) => Ok(format!("Run {id} is done. {note}").trim_end().into()),
            (RunState::Failed, _) => failed(format!("Run {id} failed. {note}")),
            (RunState::Stopped, _) => failed(format!("Run {id} was stopped. {note}")),
            _ if self.is_only_slow() => Ok(format!(
                "Run {id} is still running in the cloud. {RESUME} goes back to watching it."
            )),
            (RunState::NeedsDecision, _) => Err(self.decision(note)),
            (_, Parting::Accepted)
                if !halted && steps(&self.run).all(|it| it.question.is_none()) =>
            {
                Ok(format!("Run {id} was accepted. {} {RESUME} carries it on.", self.remainder()))
            }
            (_, Parting::SignedOut(trouble)) => Err(Error::new(
                Code::SignedOut,
                format!(
                    "Run {id} is on hold. {trouble} {} Use `nodeyardctl account sign-in`, then {RESUME}.",
                    self.remainder()
                ),
            )),
            (_, parting) => {
                let what = match parting {
                    Parting::Interrupted => "is no longer followed",
                    Parting::Accepted => "was accepted only in part",
                    _ => "is on hold",
                };
                failed(format!("Run {id} {what}. {} {RESUME} carries it on.", self.remainder()))
            }
        }
    }

    fn decision(&self, note: &str) -> Error {
        let id = self.run.summary.id;
        let asked = || steps(&self.run).filter_map(|step| step.question.as_ref());
        let advice = if asked().any(|it| matches!(it, Question::WhichOne { .. })) {
            format!("Name it with `nodeyardctl runs pick {id} REF`.")
        } else if asked().any(Question::concerns_a_sent_write) {
            format!(
                "Look again with `nodeyardctl runs check {id}`, or end it with `nodeyardctl runs stop {id}`."
            )
        } else {
            format!("End it with `nodeyardctl runs stop {id}`, then apply the change again.")
        };
        let (code, lead) = match self.needs_decision_unsent() {
            true => (Code::Conflict, "needs a decision."),
            false => {
                (Code::Failed, "has reached the cloud, and one of its steps needs a decision:")
            }
        };
        Error::new(code, format!("Run {id} {lead} {note} {advice}"))
    }

    fn remainder(&self) -> String {
        let titles = |state| {
            let found = steps(&self.run).filter(|step| step.state == state);
            let titles: Vec<_> = found.map(|step| step.title.clone()).collect();
            (!titles.is_empty()).then(|| words::list(&titles, "and"))
        };
        let going = match titles(RunState::Running) {
            Some(titles) => format!("Sent, and goes on in the cloud without Nodeyard: {titles}."),
            None => "Nothing of it is under way in the cloud.".into(),
        };
        let unsent = titles(RunState::Waiting).map(|titles| format!(" Not sent yet: {titles}."));
        going + &unsent.unwrap_or_default()
    }
}
