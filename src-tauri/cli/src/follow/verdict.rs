//! How a run was left, and what can be done about it.

use super::{Parting, is_timed_out, steps};
use crate::output::{Output, moment};
use nodeyard_engine::{
    Code, Error, Result,
    runs::{RunView, StepView},
};
use nodeyard_model::{
    run::{Question, RunState},
    words,
};

const RESUME: &str = "`nodeyardctl runs resume`";
/// More steps than this are counted rather than named.
const MOST_NAMED: usize = 6;

/// Whether a write or a wait has outlasted the run's time-out.
pub fn has_timed_out(run: &RunView) -> bool {
    let has_waited = |step: &StepView| matches!(step.question, Some(Question::StillWaiting { .. }));
    steps(run).any(|step| is_timed_out(step) || has_waited(step))
}

pub struct Left {
    pub run: RunView,
    pub parting: Parting,
}

impl Left {
    pub fn needs_decision_unsent(&self) -> bool {
        self.run.summary.state == RunState::NeedsDecision && !self.run.summary.sent
    }

    /// It stands where the user asked it to, and nothing is wrong with it.
    pub fn awaits_the_user(&self) -> bool {
        matches!(self.run.summary.question, Some(Question::Approval { .. } | Question::Paused))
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
        self.parting == Parting::Ended
            && steps(&self.run).any(is_timed_out)
            && steps(&self.run).all(fine)
    }

    fn verdict(&self) -> Result<String> {
        let (summary, id) = (&self.run.summary, self.run.summary.id);
        let note = summary.note.as_deref().unwrap_or_default();
        let failed = |message| Err(Error::new(Code::Failed, message));
        let halted = steps(&self.run).any(|step| step.state == RunState::Failed);
        match (summary.state, &self.parting) {
            (RunState::Done, _) => Ok(format!("Run {id} is done. {note}").trim_end().into()),
            (RunState::Failed, _) => failed(format!("Run {id} failed. {note}{}", self.aftermath())),
            (RunState::Stopped, _) => {
                failed(format!("Run {id} was stopped. {note}{}", self.aftermath()))
            }
            _ if self.is_only_slow() => Ok(format!(
                "Run {id} is still running in the cloud. {RESUME} goes back to watching it."
            )),
            (RunState::NeedsDecision, _) => Err(self.decision(note)),
            (_, Parting::Accepted) if let Some(window) = summary.held => Ok(format!(
                "Run {id} is held until {}. It starts only if the app or {RESUME} is running before {}.",
                moment(window.start),
                moment(window.end)
            )),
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
        let any = |is: fn(&Question) -> bool| asked().any(is);
        let stop = format!("end it with `nodeyardctl runs stop {id}`");
        let advice = if any(|it| matches!(it, Question::WhichOne { .. })) {
            format!("Name it with `nodeyardctl runs pick {id} REF`.")
        } else if any(|it| it.concerns_a_sent_write() || matches!(it, Question::Frozen { .. })) {
            format!("Look again with `nodeyardctl runs check {id}`, or {stop}.")
        } else if any(|it| matches!(it, Question::Approval { .. })) {
            format!("Go on with `nodeyardctl runs approve {id}`, or {stop}.")
        } else if any(|it| *it == Question::Paused) {
            format!("Go on with `nodeyardctl runs resume {id}`, or {stop}.")
        } else if self.run.can_carry_on {
            format!("Review what is left with `nodeyardctl runs continue {id}`, or {stop}.")
        } else {
            format!("End it with `nodeyardctl runs stop {id}`, then apply the change again.")
        } + &self.way_back();
        let (code, lead) = match self.needs_decision_unsent() {
            true => (Code::Conflict, "needs a decision."),
            false if self.awaits_the_user() => (Code::Failed, "is not finished."),
            false => {
                (Code::Failed, "has reached the cloud, and one of its steps needs a decision:")
            }
        };
        Error::new(code, format!("Run {id} {lead} {note} {advice}"))
    }

    /// What a run of several groups, or one that has cordoned nodes, leaves behind as it ends.
    fn aftermath(&self) -> String {
        let (run, id) = (&self.run, self.run.summary.id);
        let is_untouched = |step: &StepView| step.started_at.is_none() && step.request.is_none();
        let untouched = run.lanes.iter().filter(|lane| lane.steps.iter().all(is_untouched)).count();
        let is_bulk = run.plan.successor().is_none() && run.lanes.len() > 1;
        let rest = match run.summary.advance.filter(|_| is_bulk) {
            _ if !run.can_carry_on => String::new(),
            Some(advance) => format!(
                " Of {} groups: {} done, {} untouched. `nodeyardctl runs continue {id}` reviews what is left, and its --skip leaves a group out.",
                words::figure(advance.total),
                words::figure(advance.done),
                words::figure(untouched)
            ),
            None if run.can_go_back => {
                format!(" `nodeyardctl runs continue {id}` reviews what is left.")
            }
            None => String::new(),
        };
        rest + &self.way_back()
    }

    fn way_back(&self) -> String {
        let undone = match self.run.plan.successor() {
            _ if !self.run.can_go_back => return String::new(),
            Some(_) => "keeps the old group and removes the new one",
            None => "uncordons its nodes",
        };
        format!(" `nodeyardctl runs go-back {}` {undone}.", self.run.summary.id)
    }

    fn remainder(&self) -> String {
        let titles = |state| {
            let writes = steps(&self.run).filter(|step| !step.phases.is_empty());
            let found = writes.filter(|step| step.state == state);
            let titles: Vec<_> = found.map(|step| step.title.clone()).collect();
            match titles.len() {
                0 => None,
                1..=MOST_NAMED => Some(words::list(&titles, "and")),
                count => Some(words::count(count, "step")),
            }
        };
        let going = match titles(RunState::Running) {
            Some(titles) => format!("Sent, and goes on in the cloud without Nodeyard: {titles}."),
            None => "Nothing of it is under way in the cloud.".into(),
        };
        let unsent = titles(RunState::Waiting).map(|titles| format!(" Not sent yet: {titles}."));
        going + &unsent.unwrap_or_default()
    }
}
