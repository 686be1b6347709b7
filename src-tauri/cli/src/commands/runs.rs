use crate::{
    applying::{Applying, planning},
    follow::{self, Approver, Report, Until},
    output::{self, Output, in_words, moment},
    plans,
    signals::Interrupt,
    table,
};
use nodeyard_engine::{
    Code, Engine, Error, Result,
    errands::Errand,
    runs::{Decision, RunSummary, RunView},
};
use nodeyard_model::{
    Kind, Ref,
    plan::Subject,
    run::{Question, RunId},
};
use serde::Serialize;
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl runs
  nodeyardctl runs show 12 --markdown
  nodeyardctl runs revert 12 --dry-run
  nodeyardctl runs continue 12 --skip web
  nodeyardctl runs resume";

/// List, inspect, steer and revert runs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Runs {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List recent runs, newest first (the default)
    List,
    /// Show a run's steps and the requests that it sent
    Show {
        id: RunId,
        /// As Markdown, for a ticket
        #[arg(long)]
        markdown: bool,
    },
    /// Carry every unfinished run on to its end, including those that are held or timed out
    Resume {
        /// Only this run, even if it is paused
        id: Option<RunId>,
    },
    /// Let the steps under way end, and start no other
    Pause { id: RunId },
    /// Let a run that waits for approval go on; what interrupts nodes is reviewed afresh first
    Approve {
        id: RunId,
        #[command(flatten)]
        applying: Applying,
    },
    /// Leave one group of a staged run as it is, and carry on with the others
    Skip {
        id: RunId,
        /// The ref, id or name of one of the run's groups
        group: String,
    },
    /// Plan what a halted run has left to do, ask, then apply it as a new run
    Continue {
        id: RunId,
        /// Leave this group out; repeat it for more
        #[arg(long, value_name = "GROUP")]
        skip: Vec<String>,
        #[command(flatten)]
        applying: Applying,
    },
    /// Uncordon what a run cordoned, and drain and delete the group that it made as a replacement
    GoBack {
        id: RunId,
        #[command(flatten)]
        applying: Applying,
    },
    /// Skip the steps of a run that are not under way in the cloud
    Stop {
        id: RunId,
        /// Also give up on those that are; the cloud carries on with them
        #[arg(long)]
        watching: bool,
    },
    /// Put a waiting run ahead of the others that wait for its group or cluster
    Up { id: RunId },
    /// Ask the cloud to cancel what is under way, where it can, and skip the rest
    Cancel { id: RunId },
    /// Plan the way back to the values from before a run, ask, then apply it as a new run
    Revert {
        id: RunId,
        #[command(flatten)]
        applying: Applying,
    },
    /// Look again for a write whose outcome is unknown, or that outlasted its time-out
    Check { id: RunId },
    /// Say which of several new groups a run created, and follow it to its end
    Pick {
        id: RunId,
        /// One of the refs that the run lists, or its id
        group: String,
    },
}

impl Runs {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        match self.action.unwrap_or(Action::List) {
            Action::List => {
                let runs = engine.runs(None)?;
                let titles = ["ID", "STARTED", "STATE", "GROUP", "CHANGE"];
                out.answer(&runs, || table::titled(titles, runs.iter().map(cells)));
                Ok(())
            }
            Action::Show { id, markdown: false } => show(engine, out, id),
            Action::Show { id, markdown: true } => {
                let markdown = engine.run_as_markdown(id)?;
                let value = serde_json::json!({ "markdown": markdown });
                out.answer(&value, || markdown.lines().map(String::from).collect());
                Ok(())
            }
            Action::Up { id } => {
                engine.move_up(id)?;
                out.tell([format!("Run {id} is now the first of those that wait.")]);
                out.answer(&Report::from(&engine.run(id)?), Vec::new);
                Ok(())
            }
            Action::Cancel { id } => {
                engine.cancel(id).await?;
                out.tell([format!(
                    "The cloud was asked to cancel run {id}, and may finish it all the same. `nodeyardctl runs resume` shows how it ends."
                )]);
                out.answer(&Report::from(&engine.run(id)?), Vec::new);
                Ok(())
            }
            Action::Revert { id, applying } => {
                let review = planning(engine.review_revert(id)).await?;
                applying.carry_out(engine, out, review).await
            }
            Action::Stop { id, watching } => {
                engine
                    .decide(id, if watching { Decision::StopWatching } else { Decision::Stop })?;
                show(engine, out, id)
            }
            Action::Resume { id } => {
                let ids = match id {
                    Some(id) => vec![id],
                    None => engine.unfinished_runs()?.iter().rev().map(|it| it.id).collect(),
                };
                for run in ids.iter().map(|&id| engine.run(id)) {
                    let run = run?;
                    if run.summary.paused && id.is_some() {
                        engine.decide(run.summary.id, Decision::Resume)?;
                    }
                    if follow::has_timed_out(&run) {
                        engine.decide(run.summary.id, Decision::CheckAgain)?;
                    }
                }
                carry_on(engine, out, &ids, Until::EndedAnywhere).await
            }
            Action::Pause { id } => {
                engine.decide(id, Decision::Pause)?;
                out.tell([format!(
                    "Run {id} starts no further step until `nodeyardctl runs resume {id}`."
                )]);
                out.answer(&Report::from(&engine.run(id)?), Vec::new);
                Ok(())
            }
            Action::Approve { id, applying } => {
                approve(engine, out, engine.run(id)?, applying).await
            }
            Action::Skip { id, group } => {
                engine.skip(id, &member(&engine.run(id)?, &group)?)?;
                carry_on(engine, out, &[id], Until::EndedAnywhere).await
            }
            Action::Continue { id, skip, applying } => {
                let run = engine.run(id)?;
                let skip = skip.iter().map(|it| member(&run, it)).collect::<Result<_>>()?;
                applying.run(engine, out, Errand::Rest { run: id, skip }, None).await
            }
            Action::GoBack { id, applying } => {
                applying.run(engine, out, Errand::GoBack { run: id }, None).await
            }
            Action::Check { id } => {
                engine.decide(id, Decision::CheckAgain)?;
                carry_on(engine, out, &[id], Until::Ended).await
            }
            Action::Pick { id, group } => {
                let cached = engine.find(Kind::Group, &group).map(|found| found.reference);
                engine.pick_created(id, &cached.unwrap_or_else(|_| group.into()))?;
                carry_on(engine, out, &[id], Until::Ended).await
            }
        }
    }
}

async fn approve(
    engine: &Arc<Engine>,
    out: &Output,
    run: RunView,
    applying: Applying,
) -> Result<()> {
    let id = run.summary.id;
    let Some(question @ Question::Approval { .. }) = run.summary.question else {
        let message = format!("Run {id} does not wait for approval. Nothing changed.");
        return Err(Error::new(Code::Conflict, message));
    };
    if run.can_approve {
        return applying.approve(engine, out, id).await;
    }
    // A hand-over that Nodeyard cannot drain asks again, and in other words if the nodes changed.
    let applying = applying.having_approved(run.plan.successor().map(|_| question));
    applying.run(engine, out, Errand::Rest { run: id, skip: vec![] }, None).await
}

/// The one of a run's groups that the user means.
fn member(run: &RunView, text: &str) -> Result<Ref> {
    let is_meant = |it: &&Subject| [it.reference.as_str(), &it.id, &it.name].contains(&text);
    let id = run.summary.id;
    match Vec::from_iter(run.plan.subjects.iter().filter(is_meant)).as_slice() {
        [only] => Ok(only.reference.clone()),
        [] => Err(Error::invalid(format!("Run {id} has no group \"{text}\". Nothing changed."))),
        _ => Err(Error::invalid(format!(
            "Run {id} has several groups named \"{text}\". Give its id or ref. Nothing changed."
        ))),
    }
}

fn cells(run: &RunSummary) -> [String; 5] {
    let RunSummary { id, started_at, subject, title, .. } = run.clone();
    [id.to_string(), moment(started_at), state(run), subject, title]
}

fn state(run: &RunSummary) -> String {
    match run.state {
        _ if run.paused => "paused".into(),
        _ if run.held.is_some() => "held".into(),
        state => in_words(state),
    }
}

fn show(engine: &Engine, out: &Output, id: RunId) -> Result<()> {
    let run = engine.run(id)?;
    out.answer(&Report::from(&run), || {
        let RunSummary { title, started_at, ended_at, reason, .. } = &run.summary;
        let facts = [
            ("State", Some(state(&run.summary))),
            ("Started", Some(moment(*started_at))),
            ("Ended", ended_at.map(moment)),
            ("Reason", reason.clone()),
            (
                "Overrode",
                run.plan.overrides.iter().map(|it| it.explain()).reduce(|a, b| a + " " + &b),
            ),
            ("Carries on", run.plan.continues.map(|id| format!("run {id}"))),
            ("Carried on by", run.continued_by.map(|id| format!("run {id}"))),
        ];
        let facts = facts.into_iter().filter_map(|(label, text)| Some([label.into(), text?]));
        let mut lines = vec![format!("Run {id}: {title}")];
        lines.extend(table::indented(facts));
        lines.extend([String::new(), "Steps".into()]);
        lines.extend(follow::standing(&run));
        lines.extend(follow::questions(&run));
        let steps = run.lanes.iter().flat_map(|lane| &lane.steps);
        for request in steps.filter_map(|step| step.request.as_ref()) {
            lines.extend([String::new(), "Request".into()]);
            lines.extend(plans::request(request));
        }
        for (title, text) in
            run.plan.subjects.iter().flat_map(|it| &it.snippets).map(plans::snippet)
        {
            lines.extend([String::new(), title.into()].into_iter().chain(text));
        }
        lines
    });
    Ok(())
}

async fn carry_on(engine: &Arc<Engine>, out: &Output, ids: &[RunId], until: Until) -> Result<()> {
    out.tell(ids.is_empty().then_some("No run is unfinished."));
    let left =
        follow::follow(engine, out, Interrupt::catch()?, ids, until, Approver::default()).await?;
    let mut errors: Vec<Error> = vec![];
    for left in &left {
        out.tell(follow::questions(&left.run));
        errors.extend(left.conclude(out).err());
    }
    // The last error decides the exit status, and a failure outranks a question.
    errors.sort_by_key(|error| error.code != Code::Conflict);
    let worst = errors.pop();
    output::note(errors.iter().map(|error| &error.message));

    #[derive(Serialize)]
    struct Resumed<'a> {
        runs: Vec<Report<'a>>,
    }
    out.conclude(Resumed { runs: left.iter().map(|it| (&it.run).into()).collect() }, worst)
}
