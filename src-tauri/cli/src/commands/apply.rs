use super::plan;
use crate::{
    follow::{self, Left, Parting, Until},
    input,
    output::Output,
    signals::Interrupt,
};
use nodeyard_engine::{
    Code, Engine, Error, Result,
    review::Review,
    runs::{Decision, RunView},
};
use nodeyard_model::plan::Plan;
use serde::Serialize;
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl apply web --size 5
  nodeyardctl apply web --size 0 --yes --confirm web --reason 'Idle over the holidays'
  nodeyardctl apply --query cluster:staging --label team=core --yes --no-wait";

/// Show what a change would do, ask, then make it and follow it to its end
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Apply {
    /// Do not ask; this never gives typed confirmation
    #[arg(long, short)]
    yes: bool,
    /// Typed confirmation: the group's name or id, or for several groups their count
    #[arg(long, value_name = "NAME")]
    confirm: Option<String>,
    /// Why, kept with the run
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Return once the cloud has accepted each group's first request
    #[arg(long)]
    no_wait: bool,
    #[command(flatten)]
    plan: plan::Plan,
}

#[derive(Serialize)]
struct Applied<'a> {
    plan: &'a Plan,
    run: Option<super::runs::Report<'a>>,
}

impl Apply {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let Apply { yes, confirm, reason, no_wait, plan } = self;
        let review = plan.review(engine, |text| engine.find_group_to_change(text)).await?;
        out.tell(plan::lines(&review.plan));
        let conclude = |run: Option<&RunView>, error| {
            out.conclude(Applied { plan: &review.plan, run: run.map(Into::into) }, error)
        };

        let started = consent(&review, yes, confirm).and_then(|typed| {
            let interrupt = Interrupt::catch()?;
            let id = engine.apply(&review.id, typed.as_deref(), reason.as_deref())?;
            Ok(id.map(|id| (id, interrupt)))
        });
        let Ok(Some((id, interrupt))) = started else { return conclude(None, started.err()) };

        out.tell([""]);
        let until = if no_wait { Until::Accepted } else { Until::Ended };
        let left = follow::follow(engine, out, interrupt, &[id], until).await?.remove(0);
        out.tell(follow::conflicts(&left.run));
        let verdict = match abandoned(&left) {
            Some(error) => engine.decide(id, Decision::Stop).and(Err(error)),
            None => left.verdict(),
        };
        out.tell(verdict.as_ref().ok());
        conclude(Some(&engine.run(id)?), verdict.err())
    }
}

/// Gets the user's go-ahead, and returns their typed confirmation if they gave one.
fn consent(review: &Review, yes: bool, confirm: Option<String>) -> Result<Option<String>> {
    let plan = &review.plan;
    if review.refusal.is_some() || plan.steps().next().is_none() {
        return Ok(confirm);
    }
    let unconfirmed = |message: &str| Err(Error::new(Code::NeedsConfirmation, message));
    match &plan.confirmation {
        Some(wanted) if confirm.is_none() && input::is_interactive() => {
            let question = format!("{}? Type \"{}\" to confirm:", plan.order, wanted.phrases[0]);
            input::ask(&question).map(Some)
        }
        Some(wanted) if confirm.is_none() => unconfirmed(&format!(
            "{} Nothing was sent. Confirm with --yes --confirm \"{}\".",
            wanted.reasons.join(" "),
            wanted.phrases[0]
        )),
        _ if yes => Ok(confirm),
        _ if !input::is_interactive() => {
            unconfirmed("There is no terminal to ask on. Nothing was sent. Add --yes to go ahead.")
        }
        _ => match input::ask(&format!("{}? [y/N]", plan.order))?.to_lowercase().as_str() {
            "y" | "yes" => Ok(confirm),
            _ => unconfirmed("You declined. Nothing was sent."),
        },
    }
}

/// Why a run that has sent nothing must end here, rather than wait to surprise someone later.
fn abandoned(left: &Left) -> Option<Error> {
    let summary = &left.run.summary;
    let stopped =
        |code, why: &str| Some(Error::new(code, format!("Run {} was stopped. {why}", summary.id)));
    if left.needs_decision_unsent() {
        let why = summary.note.as_deref().unwrap_or_default();
        stopped(Code::Conflict, &format!("{why} Apply the change again to review it afresh."))
    } else if left.parting == Parting::Interrupted && !summary.sent && !summary.state.is_over() {
        stopped(Code::Failed, "Nothing was sent.")
    } else {
        None
    }
}
