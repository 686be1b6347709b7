//! The steps that write to no cloud: waits, cordons and drains.
//!
//! Each turn looks at things afresh and does what is left, so any of them can be taken up again
//! after a crash. None of them ever forces anything.

use super::task::{Next, Task, Work, ask, failed};
use crate::{Code, Error, Result, provider};
use chrono::Utc;
use nodeyard_model::{
    Context, Kind, NodeState, Ref, State, Time, node,
    plan::{Intent, Target, Wait},
    run::{Question, StepState},
    window::Span,
    words,
};
use std::{collections::HashSet, time::Duration};

const POLL: Duration = Duration::from_secs(3);
/// Windows go by the real clock, however fast a sandbox runs.
const WINDOW_POLL: Duration = Duration::from_millis(500);

pub(super) struct Chore<'a> {
    pub task: Task<'a>,
    /// The resource and its id.
    target: Option<(Ref, String)>,
    /// The nodes that this drain has seen empty.
    pub emptied: HashSet<String>,
}

/// Where a chore stands after one turn.
pub(super) enum Standing {
    Done,
    Going(String),
    /// It waits on something that may need a person.
    Stalled(String),
    Failed(String),
    Asks(Question),
}

impl Work for Chore<'_> {
    async fn next(&mut self, state: &StepState, since: Time) -> Next {
        let Task { engine, run, step, .. } = self.task;
        let begun = matches!(state, StepState::Working { .. });
        if let Intent::Wait { wait: Wait::Window { span } } = &step.intent {
            return self.await_window(state.window().or(*span), state).map(Some);
        }
        if !begun && !matches!(step.intent, Intent::Wait { .. }) {
            // On record before the cluster is touched, so that going back knows of it.
            let begin = StepState::Working { note: "Listing the nodes.".into(), stalled: false };
            match self.task.lapse()? {
                Some(question) => return Ok(Some(ask(question))),
                None if !engine.store.advance(run.id, step.id, begin)? => return Ok(None),
                None => {}
            }
        } else if let Some(question) = self.task.lapse()?.and(self.task.expiry()) {
            // What has begun may run past its window, but not past a restart as well.
            return Ok(Some(ask(question)));
        }

        Ok(Some(match self.turn(&step.intent, begun.then_some(since)).await? {
            Standing::Done => StepState::Done { result: None, unverified: None },
            Standing::Going(note) => StepState::Working { note, stalled: false },
            Standing::Stalled(note) => StepState::Working { note, stalled: true },
            Standing::Failed(why) => failed(why),
            Standing::Asks(question) => ask(question),
        }))
    }

    fn give_up(&self, state: &StepState, since: Time) -> Option<StepState> {
        let is_bounded = match &self.task.step.intent {
            Intent::Wait { wait: Wait::Soak { .. } | Wait::Window { .. } } => false,
            // Moving VMs can take days.
            Intent::Wait { wait: Wait::Vacant } => self.task.run.timeout.is_some(),
            _ => true,
        };
        let (minutes, why) = (self.task.timeout(), state.note().unwrap_or_default());
        (is_bounded && self.task.has_timed_out(since))
            .then(|| ask(Question::StillWaiting { minutes, why }))
    }

    fn rest(&self) -> Duration {
        if self.task.step.awaits_window() {
            WINDOW_POLL
        } else {
            self.task.engine.clock.scaled(POLL)
        }
    }
}

impl<'a> Chore<'a> {
    pub fn new(task: Task<'a>, target: Option<(Ref, String)>) -> Self {
        Chore { task, target, emptied: HashSet::new() }
    }

    /// `begun` is when the chore came to stand where it does.
    pub async fn turn(&mut self, intent: &Intent, begun: Option<Time>) -> Result<Standing> {
        match self.attempt(intent, begun).await {
            Err(error) if error.code == Code::Conflict => Ok(Standing::Stalled(error.message)),
            Err(error) if matches!(error.code, Code::NotFound | Code::Denied | Code::Invalid) => {
                Ok(Standing::Failed(error.message))
            }
            standing => standing,
        }
    }

    async fn attempt(&mut self, intent: &Intent, begun: Option<Time>) -> Result<Standing> {
        match intent {
            Intent::Wait { wait: Wait::Approval { prompt } } => {
                return Ok(Standing::Asks(Question::Approval { prompt: prompt.clone() }));
            }
            Intent::Wait { wait: Wait::Soak { minutes } } => {
                let length = Duration::from_secs(60) * *minutes;
                let over =
                    begun.is_some_and(|since| self.task.engine.clock.has_passed(length, since));
                return Ok(if over {
                    Standing::Done
                } else {
                    Standing::Going("Giving a fault time to show.".into())
                });
            }
            _ => {}
        }
        let Some(group) = self.read().await? else { return Ok(Standing::Asks(Question::Replaced)) };
        match intent {
            Intent::Wait { wait: Wait::Ready { nodes } } => self.readiness(&group, *nodes).await,
            Intent::Wait { wait: Wait::Healthy { state, broken } } => {
                Ok(match self.task.engine.broken_members(&group).await {
                    Ok(seen) => health(&group, *state, *broken, seen),
                    Err(error) => Standing::Stalled(format!(
                        "The health of {} is not known. {error}",
                        group.resource.title()
                    )),
                })
            }
            Intent::Wait { .. } => {
                Ok(match provider(group.resource.reference.provider())?.occupancy(&group) {
                    None if group.nodes().is_none() => {
                        Standing::Stalled("Its nodes could not be read.".into())
                    }
                    None => Standing::Done,
                    Some(occupants) => Standing::Going(occupants),
                })
            }
            _ => self.work_on_nodes(intent, &group).await,
        }
    }

    /// None if its name has passed to another resource.
    async fn read(&self) -> Result<Option<Context>> {
        let Task { engine, run, step, .. } = self.task;
        let (reference, id) =
            self.target.as_ref().ok_or_else(|| Error::invalid("The step names no group."))?;
        let context = engine.read_context(reference).await?;
        if context.resource.id != *id {
            return Ok(None);
        }
        let created =
            run.plan.successor().filter(|_| matches!(step.target, Target::ResultOf { .. }));
        let subject = created.map_or(reference, |it| &it.reference);
        engine.record_nodes(run.id, subject, &context).await?;
        Ok(Some(context))
    }

    async fn readiness(&self, group: &Context, wanted: u32) -> Result<Standing> {
        if group.resource.state == State::Failed {
            return Ok(health(group, State::Ready, 0, None));
        }
        let ready = match self.task.engine.members(group).await? {
            Some(members) => {
                Some(members.nodes.iter().filter(|it| it.ready && !it.cordoned).count() as u32)
            }
            None => group.nodes().and_then(node::ready),
        };
        Ok(match ready {
            Some(ready) if ready >= wanted => Standing::Done,
            Some(ready) => {
                Standing::Going(format!("{ready} of {} ready.", words::count(wanted, "node")))
            }
            None => Standing::Stalled("The health of its nodes is not known.".into()),
        })
    }

    fn await_window(&self, window: Option<Span>, state: &StepState) -> Result<StepState> {
        let (engine, now) = (self.task.engine, Utc::now());
        let window = match (window, &self.target) {
            (None, Some((reference, _))) => {
                engine.next_opening(&engine.schedule()?, &engine.cached_context(reference)?, now)?
            }
            _ => window,
        };
        Ok(match window {
            None => failed("It no longer has a window. Nothing was sent.".into()),
            Some(window) if now >= window.end => ask(Question::WindowMissed { window }),
            // The later steps find the window in the journal.
            Some(window) if now < window.start || state.window().is_none() => {
                StepState::Held { window }
            }
            Some(_) => {
                engine.drivers.vouch(self.task.run.id, now);
                StepState::Done { result: None, unverified: None }
            }
        })
    }
}

/// Unknown health passes no gate. `seen` is how many nodes the cluster has as broken.
fn health(group: &Context, before: State, tolerated: u32, seen: Option<u32>) -> Standing {
    let (resource, nodes) = (&group.resource, group.nodes().unwrap_or_default());
    let (name, status) = (resource.title(), &resource.status);
    let count =
        |states: &[NodeState]| nodes.iter().filter(|it| states.contains(&it.state)).count() as u32;
    let unread =
        resource.reference.kind() == Kind::Group && resource.lists_nodes && group.nodes().is_none();
    let broken = count(&[NodeState::NotReady]).max(seen.unwrap_or(0));
    match resource.state {
        State::Failed if before != State::Failed => Standing::Failed(
            format!("{name} is in the state {status}. {}", resource.attention.join(" "))
                .trim_end()
                .into(),
        ),
        State::Changing => Standing::Going(format!("{name} is still changing.")),
        State::Unknown => {
            Standing::Stalled(format!("The health of {name} is not known: its status is {status}."))
        }
        _ if unread || count(&[NodeState::Unknown]) > 0 => {
            Standing::Stalled(format!("The health of the nodes of {name} is not known."))
        }
        _ if broken > tolerated => {
            Standing::Stalled(format!("{name} has {} not ready.", words::count(broken, "node")))
        }
        State::Ready if count(&[NodeState::Starting]) > 0 => {
            Standing::Going(format!("Nodes of {name} are still starting."))
        }
        state if state == State::Ready || state == before => Standing::Done,
        _ => Standing::Stalled(format!("{name} is in the state {status}.")),
    }
}
