//! The one way from a review to a finished run, shared by every command that changes something.

mod staging;

pub use staging::{Draining, Staging};

use crate::{
    follow::{self, Approver, Left, Parting, Until},
    input,
    output::{self, Output},
    plans,
    signals::Interrupt,
};
use nodeyard_engine::{
    Code, Engine, Error, Result,
    errands::Errand,
    review::{Consent, Review},
    runs::{Decision, RunView},
};
use nodeyard_model::{
    Act, Kind, Ref,
    plan::{Manner, Plan},
    run::{Question, RunId},
};
use serde::Serialize;
use std::sync::Arc;

#[derive(clap::Args, Default)]
pub struct Applying {
    /// Do not ask; this never gives typed confirmation
    #[arg(long, short)]
    yes: bool,
    /// Typed confirmation: the name or id, or for several groups their count
    #[arg(long, value_name = "NAME")]
    confirm: Option<String>,
    /// Why, kept with the run
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Return once the cloud has accepted each group's first request
    #[arg(long)]
    no_wait: bool,
    /// Stop after the plan
    #[arg(long)]
    dry_run: bool,
    /// How long to wait for each write, in place of 60; the cloud carries on regardless
    #[arg(long, value_name = "MINUTES", value_parser = clap::value_parser!(u32).range(1..))]
    timeout: Option<u32>,
    /// Hold the run for its next window; with --no-wait, leave it to `runs resume` or the app
    #[arg(long)]
    in_window: bool,
    /// Go ahead during the freeze of this name; the run records that you did
    #[arg(long, value_name = "NAME", conflicts_with = "in_window")]
    override_freeze: Option<String>,
    /// A question that the user has answered already, should the run ask it.
    #[arg(skip)]
    approved: Option<Question>,
    /// The freeze that the command itself names, and carries out.
    #[arg(skip)]
    own_freeze: Option<String>,
}

#[derive(Serialize)]
struct Applied<'a> {
    plan: &'a Plan,
    run: Option<follow::Report<'a>>,
    /// What the run created, once that is known.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    created: Option<&'a Ref>,
}

/// Shows a spinner while the review is made.
pub async fn planning(review: impl Future<Output = Result<Review>>) -> Result<Review> {
    let _spinner = output::spinner("Planning");
    review.await
}

impl Applying {
    pub fn dry_run() -> Self {
        Applying { dry_run: true, ..Applying::default() }
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    pub fn waits(&self) -> bool {
        !self.no_wait
    }

    /// Whether a person is there, and wants to be asked.
    pub fn is_watched(&self) -> bool {
        !self.yes && input::is_interactive()
    }

    pub fn having_approved(self, approved: Option<Question>) -> Self {
        Applying { approved, ..self }
    }

    pub fn on_behalf_of(self, freeze: &str) -> Self {
        Applying { own_freeze: Some(freeze.into()), ..self }
    }

    fn approver(&self) -> Approver {
        Approver { asks: self.is_watched(), approved: self.approved.clone() }
    }

    /// The resource that the user named. Only a write insists that no namesake can be hiding.
    pub fn find(&self, engine: &Engine, kind: Kind, text: &str) -> Result<Ref> {
        match self.dry_run {
            true => Ok(engine.find(kind, text)?.reference),
            false => engine.find_to_change(kind, text),
        }
    }

    /// Deletes the named resource, or does one of its actions, in the usual manner.
    pub async fn act(
        self,
        engine: &Arc<Engine>,
        out: &Output,
        kind: Kind,
        text: &str,
        act: Act,
    ) -> Result<()> {
        let resources = vec![self.find(engine, kind, text)?];
        self.run(engine, out, Errand::Act { resources, act }, None).await
    }

    /// Reviews an errand and carries it out. With no manner, the errand's usual one.
    pub async fn run(
        self,
        engine: &Arc<Engine>,
        out: &Output,
        errand: Errand,
        manner: Option<Manner>,
    ) -> Result<()> {
        let review = planning(engine.review_errand(errand, manner)).await?;
        self.carry_out(engine, out, review).await
    }

    /// Shows the plan, asks, starts the run and follows it.
    pub async fn carry_out(self, engine: &Arc<Engine>, out: &Output, review: Review) -> Result<()> {
        let plan = &review.plan;
        out.tell(plans::lines(&review));
        out.tell(plans::hold(&review).filter(|_| self.in_window).unwrap_or_default());
        let unstarted = |error| out.conclude(Applied { plan, run: None, created: None }, error);
        let unheld = review.no_opening.as_ref().filter(|_| self.in_window);
        let unheld = unheld.map(|why| Error::invalid(format!("{why} Nothing was sent.")));
        let refusal = review.refusal.clone().or(unheld);
        if self.dry_run || refusal.is_some() {
            return unstarted(refusal);
        }

        let started = self.consent(&review).and_then(|consent| {
            let interrupt = Interrupt::catch()?;
            Ok(engine.apply(&review.id, &consent)?.map(|id| (id, interrupt)))
        });
        let Ok(Some((id, interrupt))) = started else { return unstarted(started.err()) };

        out.tell([""]);
        self.follow(engine, out, interrupt, id, plan).await
    }

    /// Lets a run go on past its approval, and follows it.
    pub async fn approve(self, engine: &Arc<Engine>, out: &Output, id: RunId) -> Result<()> {
        let (plan, interrupt) = (&engine.run(id)?.plan, Interrupt::catch()?);
        if self.dry_run {
            out.tell([format!("Run {id} would go on as it was reviewed.")]);
            return out.conclude(Applied { plan, run: None, created: None }, None);
        }
        engine.decide(id, Decision::Approve)?;
        self.follow(engine, out, interrupt, id, plan).await
    }

    async fn follow(
        self,
        engine: &Arc<Engine>,
        out: &Output,
        interrupt: Interrupt,
        id: RunId,
        plan: &Plan,
    ) -> Result<()> {
        let until = if self.no_wait { Until::Accepted } else { Until::Ended };
        let left =
            follow::follow(engine, out, interrupt, &[id], until, self.approver()).await?.remove(0);
        out.tell(follow::questions(&left.run));
        let verdict = match abandoned(&left) {
            Some(error) => engine.decide(id, Decision::Stop).and(Err(error)),
            None => left.conclude(out),
        };
        let run = engine.run(id)?;
        let created = created(&run);
        out.tell(created.map(|created| format!("Its ref is {created}")));
        out.conclude(Applied { plan, run: Some((&run).into()), created }, verdict.err())
    }

    fn consent(&self, review: &Review) -> Result<Consent> {
        let (typed, freeze) = match review.plan.steps().next() {
            Some(_) => {
                let freeze = self.freeze_override(review)?;
                (self.go_ahead(&review.plan)?, freeze)
            }
            None => (self.confirm.clone(), None),
        };
        let Applying { timeout, in_window, .. } = *self;
        Ok(Consent { typed, freeze, timeout, in_window, reason: self.reason.clone() })
    }

    /// The name of the freeze that the user overrides, if one is in the way.
    fn freeze_override(&self, review: &Review) -> Result<Option<String>> {
        let is_unanswered = !self.in_window && self.override_freeze.is_none();
        let Some(freeze) = review.freezes.first().filter(|_| is_unanswered) else {
            return Ok(self.override_freeze.clone());
        };
        let name = &freeze.name;
        // One name overrides them all, so any other freeze still needs the user's word.
        if review.freezes.iter().all(|it| Some(&it.name) == self.own_freeze.as_ref()) {
            output::note([format!(
                "\"{name}\" has begun, so the run is recorded as overriding it."
            )]);
            return Ok(Some(name.clone()));
        }
        let why = review.freezes.iter().map(|it| it.explain()).collect::<Vec<_>>().join(" ");
        let advice = match review.no_opening {
            Some(_) => "Go ahead",
            None => "Wait for it with --in-window, or go ahead",
        };
        match input::is_interactive() {
            true => input::ask(&format!("{why} Type \"{name}\" to override it:")).map(Some),
            false => unconfirmed(&format!(
                "{why} Nothing was sent. {advice} with --override-freeze \"{name}\"."
            )),
        }
    }

    /// Gets the user's go-ahead, and returns their typed confirmation if they gave one.
    fn go_ahead(&self, plan: &Plan) -> Result<Option<String>> {
        let confirm = self.confirm.clone();
        match &plan.confirmation {
            Some(wanted) if confirm.is_none() && input::is_interactive() => {
                let question =
                    format!("{}? Type \"{}\" to confirm:", plan.order, wanted.phrases[0]);
                input::ask(&question).map(Some)
            }
            Some(wanted) if confirm.is_none() => unconfirmed(&format!(
                "{} Nothing was sent. Confirm with --yes --confirm \"{}\".",
                wanted.reasons.join(" "),
                wanted.phrases[0]
            )),
            _ if self.yes => Ok(confirm),
            _ if !input::is_interactive() => unconfirmed(
                "There is no terminal to ask on. Nothing was sent. Add --yes to go ahead.",
            ),
            _ if input::agrees(&format!("{}?", plan.order))? => Ok(confirm),
            _ => unconfirmed("You declined. Nothing was sent."),
        }
    }
}

fn created(run: &RunView) -> Option<&Ref> {
    let creates = |subject: u32| run.plan.subjects[subject as usize].reference.is_unborn();
    run.lanes.iter().find(|lane| creates(lane.subject))?.resource.as_ref()
}

fn unconfirmed<T>(message: &str) -> Result<T> {
    Err(Error::new(Code::NeedsConfirmation, message))
}

/// Why a run that has sent nothing must end here, rather than wait to surprise someone later.
fn abandoned(left: &Left) -> Option<Error> {
    let summary = &left.run.summary;
    let stopped =
        |code, why: &str| Some(Error::new(code, format!("Run {} was stopped. {why}", summary.id)));
    if left.needs_decision_unsent() && !left.awaits_the_user() {
        let why = summary.note.as_deref().unwrap_or_default();
        stopped(Code::Conflict, &format!("{why} Apply the change again to review it afresh."))
    } else if left.parting == Parting::Interrupted && !summary.sent && !summary.state.is_over() {
        stopped(Code::Failed, "Nothing was sent.")
    } else {
        None
    }
}
