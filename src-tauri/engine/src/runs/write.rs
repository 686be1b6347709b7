//! One write, from pending to read back.
//!
//! The request is journaled before it is sent. A step with no outcome after a restart may have
//! reached the cloud, so recovery looks for its effect before sending anything again.

use super::Origin;
use crate::{Code, Engine, Error, Result, Topic, clock::backoff, provider, store::Lock};
use chrono::{TimeDelta, Utc};
use nodeyard_clouds::{ErrorKind, Progress, Provider, Sent};
use nodeyard_model::{
    Context, Gate, Proposal, Ref, State, Time, change,
    plan::{Step, Target},
    run::{Attempt, Entry, Question, Run, StepState, UNTOUCHED},
};

/// No cloud says how long it remembers an idempotency key.
const KEY_LIFE: TimeDelta = TimeDelta::minutes(10);
/// How often an unanswered write is sent before the user is asked.
const MOST_UNANSWERED: u32 = 3;

struct Write<'a> {
    engine: &'a Engine,
    run: &'a Run,
    step: &'a Step,
    origin: Origin,
    provider: &'static dyn Provider,
    reference: Ref,
    id: String,
    lock: Option<Lock>,
    saw_busy: bool,
    unanswered: u32,
    /// When this process began to look for an unanswered write.
    searching_since: Option<Time>,
}

/// The step's next state, or none to look again in a moment.
type Next = Result<Option<StepState>>;

/// Drives a step until it is over or needs a decision.
pub async fn carry_out(
    engine: &Engine,
    run: &Run,
    step: &Step,
    origin: Origin,
) -> Result<StepState> {
    let target = match &step.target {
        Target::Existing { reference, id } => Some((reference.clone(), id.clone())),
        result => engine.store.run(run.id)?.resolve(result).map(|(it, id)| (it.clone(), id.into())),
    };
    let Some((reference, id)) = target else {
        let failed = StepState::Failed { error: "An earlier step left nothing to act on.".into() };
        engine.store.advance(run.id, step.id, failed.clone())?;
        return Ok(failed);
    };
    let provider = provider(reference.provider())?;
    let (lock, saw_busy, unanswered, searching_since) = (None, false, 0, None);
    Write {
        engine,
        run,
        step,
        origin,
        provider,
        reference,
        id,
        lock,
        saw_busy,
        unanswered,
        searching_since,
    }
    .drive()
    .await
}

impl Write<'_> {
    async fn drive(mut self) -> Result<StepState> {
        let (engine, run, step) = (self.engine, self.run.id, self.step.id);
        let mut waits = backoff();
        loop {
            let entries = engine.store.entries(run, step)?;
            let state = entries.last().map_or(&UNTOUCHED, |entry| &entry.state);
            if state.is_over() || matches!(state, StepState::NeedsDecision { .. }) {
                return Ok(state.clone());
            }
            let next = match self.next(state, entries.last()).await {
                Err(error) if error.code == Code::NotFound => {
                    Ok(Some(failed(format!("The group no longer exists. {error}"))))
                }
                Err(error) if error.code == Code::Denied && !state.is_in_flight() => {
                    Ok(Some(failed(format!("{error} Nothing was sent."))))
                }
                next => next,
            };
            if engine.drivers.set_trouble(run, step, next.as_ref().err().cloned()) {
                engine.store.announce(Topic::Runs);
            }
            let poll = self.provider.pace().poll;
            match next {
                Ok(next) => {
                    waits = backoff();
                    let waiting =
                        matches!(next, None | Some(StepState::Pending { waiting: Some(_) }));
                    next.map(|state| engine.store.advance(run, step, state)).transpose()?;
                    if waiting {
                        engine.clock.sleep(poll).await;
                    }
                }
                Err(error) if error.code == Code::SignedOut => engine.clock.sleep(poll).await,
                Err(_) => engine.clock.sleep(waits.next().unwrap_or(poll).max(poll)).await,
            }
        }
    }

    async fn next(&mut self, state: &StepState, entry: Option<&Entry>) -> Next {
        if self.lock.is_none() {
            let unit = self.provider.lock_unit(&self.reference);
            // Two accounts can reach one group, so the account is no part of the lock's name.
            let name = unit.as_str().trim_start_matches(unit.account());
            self.lock = self.engine.store.try_lock(name)?;
        }
        let since = entry.map_or(self.run.started_at, |entry| entry.at);
        match state {
            StepState::Accepted { attempt, operation, ended } => {
                self.follow(attempt, operation.as_deref(), *ended, since).await
            }
            StepState::Sending { attempt } => self.search(attempt).await,
            _ if !self.review_holds() => Ok(Some(ask(Question::ReviewExpired))),
            _ if self.lock.is_none() => {
                let unit = self.provider.lock_unit(&self.reference).kind().as_str();
                Ok(Some(waiting(format!("Another run is changing this {unit}."))))
            }
            _ => self.start().await,
        }
    }

    /// Re-reads, rebases, journals and sends.
    async fn start(&mut self) -> Next {
        let (engine, reference) = (self.engine, &self.reference);
        let mut context = engine.read_context(reference).await?;
        if let Some(state) = self.held_by_gate(&context) {
            return Ok(Some(state));
        }
        let connection = engine.connection(reference.account()).await?;
        let earlier = connection.session(reference.provider()).operations(reference).await.ok();

        // Read once more, last of all: without an etag, the shorter this gap, the safer the write.
        let latest = engine.read(reference).await?;
        context =
            Context { resource: latest.resource, nodes: latest.nodes.or(context.nodes), ..context };
        if let Some(state) = self.held_by_gate(&context) {
            return Ok(Some(state));
        }
        let proposal = match self.step.rebase(self.provider, &context, &self.id) {
            Ok(proposal) if proposal.edits.is_empty() => return Ok(Some(self.done(None))),
            Ok(proposal) => proposal,
            Err(question) => return Ok(Some(ask(question))),
        };
        if !self.may_write()? {
            let account = reference.account();
            return Ok(Some(failed(format!("{account} is set to read-only. Nothing was sent."))));
        }
        if !self.review_holds() {
            return Ok(Some(ask(Question::ReviewExpired)));
        }

        self.record_nodes(&context)?;
        let attempt = Attempt {
            request: self.provider.request(&proposal),
            at: Utc::now(),
            key: self.provider.honours_keys().then(|| uuid::Uuid::new_v4().to_string()),
            earlier,
        };
        let sending = StepState::Sending { attempt: attempt.clone() };
        if !engine.store.advance(self.run.id, self.step.id, sending)? {
            return Ok(None);
        }
        self.searching_since = None;
        match self.send(&attempt).await {
            Sent::Accepted { operation } => {
                Ok(Some(StepState::Accepted { attempt, operation, ended: false }))
            }
            Sent::Refused(error) => {
                Ok(Some(failed(format!("The cloud refused it, and changed nothing. {error}"))))
            }
            Sent::NotNow(error) => {
                engine.store.advance(self.run.id, self.step.id, waiting(error.message.clone()))?;
                Err(error.into())
            }
            Sent::Unknown(error) => Err(error.into()),
        }
    }

    /// Looks for a write that was sent and never answered.
    async fn search(&mut self, attempt: &Attempt) -> Next {
        let since = *self.searching_since.get_or_insert_with(Utc::now);
        let progress = self.check(attempt, None).await?;
        let context = self.engine.read_context(&self.reference).await?;
        self.record_nodes(&context)?;
        let accepted =
            |operation| StepState::Accepted { attempt: attempt.clone(), operation, ended: false };
        if self.reads_as_asked(&context) || matches!(progress, Progress::Failed(_)) {
            return Ok(Some(accepted(None)));
        }
        let gate = self.provider.gate(&context);
        if progress == Progress::Running || matches!(gate, Gate::Wait(_)) || self.lock.is_none() {
            self.searching_since = None;
            return Ok(None);
        }

        // Absence proves nothing, so the only write ever repeated is the very same one, and only
        // while it is still exactly what was reviewed.
        let rebased = self.step.rebase(self.provider, &context, &self.id);
        let repeatable = progress == Progress::NoTrace
            && gate == Gate::Open
            && self.unanswered < MOST_UNANSWERED
            && self.review_holds()
            && self.may_write()?
            && rebased.is_ok_and(|it| self.provider.request(&it) == attempt.request);
        let has_key = attempt.key.is_some() && (Utc::now() - attempt.at).abs() < KEY_LIFE;
        let watched = self.engine.clock.has_passed(self.provider.pace().first_delay * 2, since);
        // An update sets absolute values, so once it has had time to show, it needs no key.
        if !repeatable || !has_key && !watched {
            return Ok(
                watched.then(|| ask(Question::OutcomeUnknown { attempt: attempt.clone().into() }))
            );
        }
        self.searching_since = None;
        match self.send(attempt).await {
            Sent::Accepted { operation } => Ok(Some(accepted(operation))),
            // Whatever became of this try, the first one is still unaccounted for.
            Sent::NotNow(error) | Sent::Unknown(error) => Err(error.into()),
            Sent::Refused(error) => {
                self.unanswered = MOST_UNANSWERED;
                Err(error.into())
            }
        }
    }

    /// Waits for the cloud to finish, then for the resource to read as asked.
    async fn follow(
        &mut self,
        attempt: &Attempt,
        operation: Option<&str>,
        ended: bool,
        since: Time,
    ) -> Next {
        // The operation first, so that the reading which follows it shows its result.
        let progress = self.check(attempt, operation).await?;
        let context = self.engine.read_with_nodes(&self.reference).await?;
        self.record_nodes(&context)?;
        let resource = &context.resource;
        let busy = resource.state == State::Changing;
        self.saw_busy |= busy;
        let waited = self.engine.clock.has_passed(self.provider.pace().first_delay, since);

        match progress {
            Progress::Failed(why) => {
                return Ok(Some(failed(format!("The cloud's operation failed. {why}"))));
            }
            Progress::Running => return Ok(None),
            Progress::NoTrace if busy || !(ended || self.saw_busy || waited) => return Ok(None),
            Progress::NoTrace | Progress::Ended => {}
        }
        if !ended {
            let (attempt, operation) = (attempt.clone(), operation.map(Into::into));
            return Ok(Some(StepState::Accepted { attempt, operation, ended: true }));
        }

        let status = &resource.status;
        Ok(match (self.reads_as_asked(&context), resource.state) {
            (_, State::Failed) => Some(failed(format!("The group is now in the state {status}."))),
            // Once the write's own operation is over, a busy group is someone else's work.
            (true, State::Changing) => operation.map(|_| self.done(None)),
            (true, State::Unknown) => waited.then(|| {
                self.done(Some(format!(
                    "Not verified: the values are as asked, but the status {status} is unknown."
                )))
            }),
            (true, _) => Some(self.done(None)),
            (false, _) => (waited && !busy).then(|| failed(self.mismatch(&context))),
        })
    }

    async fn send(&mut self, attempt: &Attempt) -> Sent {
        let reference = &self.reference;
        let sent = match self.engine.connection(reference.account()).await {
            Ok(connection) => {
                connection.session(reference.provider()).send(reference, attempt).await
            }
            Err(error) => {
                Sent::NotNow(nodeyard_clouds::Error::new(ErrorKind::SignedOut, error.message))
            }
        };
        self.unanswered += u32::from(matches!(sent, Sent::Unknown(_)));
        self.saw_busy = false;
        sent
    }

    async fn check(&self, attempt: &Attempt, operation: Option<&str>) -> Result<Progress> {
        let reference = &self.reference;
        let connection = self.engine.connection(reference.account()).await?;
        match connection.session(reference.provider()).check(reference, attempt, operation).await {
            // An operation can expire or be off limits. The resource itself still tells.
            Err(error) if matches!(error.kind, ErrorKind::NotFound | ErrorKind::Denied) => {
                Ok(Progress::NoTrace)
            }
            progress => progress.map_err(Error::from),
        }
    }

    fn held_by_gate(&self, context: &Context) -> Option<StepState> {
        match self.provider.gate(context) {
            Gate::Open => None,
            Gate::Wait(why) => Some(waiting(why)),
            Gate::Closed(why) => Some(failed(format!("{why} Nothing was sent."))),
        }
    }

    /// After a sleep or a restart the user may be gone, and so may their reasons.
    fn review_holds(&self) -> bool {
        let unbroken = self.origin == Origin::Reviewed
            && self.engine.clock.awake_since() <= self.run.plan.made_at;
        unbroken || !self.step.impact.is_destructive()
    }

    fn may_write(&self) -> Result<bool> {
        Ok(!self.engine.store.account(self.reference.account())?.settings.read_only)
    }

    fn reads_as_asked(&self, context: &Context) -> bool {
        let resource = &context.resource;
        resource.id == self.id
            && self.step.edits().iter().all(|edit| edit.holds_in(&resource.values))
    }

    fn mismatch(&self, context: &Context) -> String {
        let asked = Proposal::new(self.provider, context, self.step.edits());
        let missing = change::describe(asked.fields, &context.resource.values, &asked.after);
        let missing: Vec<_> = missing.iter().map(change::Change::summary).collect();
        format!(
            "The cloud finished, but the group does not read as asked. Not made: {}.",
            missing.join("; ")
        )
    }

    fn record_nodes(&self, context: &Context) -> Result<()> {
        let Some(nodes) = &context.nodes else { return Ok(()) };
        let store = &self.engine.store;
        let mut timeline = store.timeline(self.run.id, &self.reference)?;
        timeline.record(nodes.at, &nodes.value);
        store.save_timeline(self.run.id, &self.reference, &timeline)
    }

    fn done(&self, unverified: Option<String>) -> StepState {
        let result = Target::Existing { reference: self.reference.clone(), id: self.id.clone() };
        StepState::Done { result: Some(result), unverified }
    }
}

fn waiting(why: String) -> StepState {
    StepState::Pending { waiting: Some(why) }
}

fn failed(error: String) -> StepState {
    StepState::Failed { error }
}

fn ask(question: Question) -> StepState {
    StepState::NeedsDecision { question }
}
