//! What every step shares: the loop that takes it from one journal entry to the next, and the
//! permission that it needs before it changes anything.

use super::{chore::Chore, write::Write};
use crate::{Code, Engine, Result, Topic, clock::backoff};
use chrono::Utc;
use nodeyard_model::{
    Context, Reach, Ref, Time,
    plan::{Step, Target},
    run::{Question, Run, StepState, UNTOUCHED},
    window::Span,
};
use std::time::Duration;

const USUAL_TIMEOUT_MINUTES: u32 = 60;

#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    pub engine: &'a Engine,
    pub run: &'a Run,
    pub step: &'a Step,
    /// The steps of its lane that come before it.
    pub earlier: &'a [Step],
    /// When this process took it up.
    pub began: Time,
}

/// The step's next state, or none to look again in a moment.
pub(super) type Next = Result<Option<StepState>>;

/// One kind of step, being carried out.
pub(super) trait Work {
    /// `since` is when the step took its present state.
    async fn next(&mut self, state: &StepState, since: Time) -> Next;

    /// The state to take once the time-out has run out.
    fn give_up(&self, state: &StepState, since: Time) -> Option<StepState>;

    /// How long to wait before another look, in real time.
    fn rest(&self) -> Duration;
}

impl Task<'_> {
    /// Drives the step until it is over or needs a decision.
    pub async fn carry_out(self) -> Result<StepState> {
        let Task { engine, run, step, .. } = self;
        if let Some(entry) =
            engine.store.latest_entry(run.id, step.id)?.filter(|it| it.state.is_over())
        {
            return Ok(entry.state);
        }
        let target = self.resolve(&step.target)?;
        match (step.act(), target) {
            (Some(act), Some((reference, id))) => {
                self.drive(Write::new(self, act, reference, id)?).await
            }
            (_, None) if step.target != Target::Nothing => {
                let failed = failed("An earlier step left nothing to act on.".into());
                engine.store.advance(run.id, step.id, failed.clone())?;
                Ok(failed)
            }
            (_, target) => self.drive(Chore::new(self, target)).await,
        }
    }

    fn resolve(&self, target: &Target) -> Result<Option<(Ref, String)>> {
        let owned = |(reference, id): (&Ref, &str)| (reference.clone(), id.to_owned());
        Ok(match target {
            Target::ResultOf { .. } => {
                self.engine.store.run(self.run.id)?.resolve(target).map(owned)
            }
            _ => self.run.resolve(target).map(owned),
        })
    }

    async fn drive(self, mut work: impl Work) -> Result<StepState> {
        let (engine, run, step) = (self.engine, self.run.id, self.step.id);
        let mut waits = backoff();
        loop {
            let entry = engine.store.latest_entry(run, step)?;
            let state = entry.as_ref().map_or(&UNTOUCHED, |entry| &entry.state);
            if state.is_over() || state.question().is_some() {
                engine.store.leave_line(run, step)?;
                return Ok(state.clone());
            }

            let since = entry.as_ref().map_or(self.run.started_at, |entry| entry.at);
            let next =
                match matches!(state, StepState::Pending { .. }) && engine.store.is_paused(run)? {
                    true => Ok(Some(ask(Question::Paused))),
                    false => work.next(state, since).await,
                };
            let stuck =
                next.as_ref().map_or(true, |next| next.as_ref().is_none_or(StepState::can_halt));
            let next =
                work.give_up(state, since).filter(|_| stuck).map_or(next, |state| Ok(Some(state)));
            if engine.drivers.set_trouble(run, step, next.as_ref().err().cloned()) {
                engine.store.announce(Topic::Runs);
            }

            let rest = match next {
                Ok(next) => {
                    waits = backoff();
                    let waiting = next.as_ref().is_none_or(StepState::can_halt);
                    next.map(|state| engine.store.advance(run, step, state)).transpose()?;
                    if !waiting {
                        continue;
                    }
                    work.rest()
                }
                Err(error) if error.code == Code::SignedOut => work.rest(),
                Err(_) => work.rest().max(engine.clock.scaled(waits.next().unwrap_or_default())),
            };
            tokio::time::sleep(rest).await;
        }
    }

    pub fn timeout(&self) -> u32 {
        self.run.timeout.unwrap_or(USUAL_TIMEOUT_MINUTES)
    }

    /// Only time spent watching counts.
    pub fn has_timed_out(&self, since: Time) -> bool {
        let watching_since = self.began.max(self.engine.clock.awake_since());
        self.engine
            .clock
            .has_passed(Duration::from_secs(60) * self.timeout(), since.max(watching_since))
    }

    /// Why the step may not start on what was reviewed, if it may not.
    pub fn lapse(&self) -> Result<Option<Question>> {
        Ok(match self.window()? {
            Some(window) => (Utc::now() >= window.end).then_some(Question::WindowMissed { window }),
            None => self.expiry(),
        })
    }

    /// After a sleep or a restart the user may be gone, and so may their reasons.
    pub fn expiry(&self) -> Option<Question> {
        (self.step.is_destructive() && !self.engine.review_holds(self.run.id))
            .then_some(Question::ReviewExpired)
    }

    /// A freeze that was not overridden: it may have begun, or been made, after the review.
    pub fn freeze(&self, context: &Context) -> Result<Option<Question>> {
        let schedule = self.engine.schedule()?;
        let mut freezes = self.engine.freezes_on(&schedule, context, Utc::now())?;
        // A successor has none of its own before it exists.
        if context.resource.reference.is_unborn() && self.run.plan.successor().is_some() {
            let old = self.engine.cached(&self.run.plan.subjects[1].reference, Reach::Nothing)?;
            freezes.extend(self.engine.freezes_on(&schedule, &old, Utc::now())?);
        }
        Ok(freezes
            .into_iter()
            .find(|it| !self.run.plan.overrides.contains(it))
            .map(|freeze| Question::Frozen { freeze }))
    }

    /// The window that the lane was held for. An approval since then sets its own time.
    fn window(&self) -> Result<Option<Span>> {
        let gate = self.earlier.iter().rfind(|step| step.awaits_window() || step.awaits_approval());
        let Some(gate) = gate.filter(|step| step.awaits_window()) else { return Ok(None) };
        let run = self.engine.store.run(self.run.id)?;
        Ok(run.journal.of(gate.id).rev().find_map(|entry| entry.state.window()))
    }
}

pub(super) fn failed(error: String) -> StepState {
    StepState::Failed { error }
}

pub(super) fn ask(question: Question) -> StepState {
    StepState::NeedsDecision { question }
}
