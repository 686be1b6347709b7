use crate::{
    applying::{Applying, Draining, Staging},
    edits::Edits,
    output::{self, Output},
    plans,
};
use nodeyard_engine::{Engine, Error, Result, errands::Errand, review::Review};
use nodeyard_model::{Kind, Ref, plan::Manner, words};
use std::sync::Arc;

const PLAN_EXAMPLES: &str = "\
Examples:
  nodeyardctl plan web --size 5
  nodeyardctl plan web --set ram=48 --label tier=web --taint gpu:NoSchedule-
  nodeyardctl plan --query 'cluster:staging scale:auto' --max 4";

const APPLY_EXAMPLES: &str = "\
Examples:
  nodeyardctl apply web --size 5
  nodeyardctl apply web --set metadata=ssh-keys=@keys.txt
  nodeyardctl apply web --size 0 --yes --confirm web --reason 'Idle over the holidays'
  nodeyardctl apply --query cluster:staging --label team=core --yes --no-wait
  nodeyardctl apply --query account:prod --set ram=48 --batch 4 --soak 15 --approval
  nodeyardctl apply web --set ram=48 --in-window";

/// Show what a change would do, and send nothing
#[derive(clap::Args)]
#[command(after_help = PLAN_EXAMPLES)]
pub struct Plan {
    #[command(flatten)]
    change: Change,
}

/// Show what a change would do, ask, then make it and follow it to its end
#[derive(clap::Args)]
#[command(after_help = APPLY_EXAMPLES)]
pub struct Apply {
    #[command(flatten)]
    applying: Applying,
    #[command(flatten)]
    change: Change,
}

#[derive(clap::Args)]
struct Change {
    /// A ref, or an id or name that matches exactly one group
    #[arg(value_name = "GROUP", required_unless_present = "query", conflicts_with = "query")]
    groups: Vec<String>,
    /// Every cached group that matches, as in `list`
    #[arg(long, value_name = "Q", allow_hyphen_values = true)]
    query: Option<String>,
    #[command(flatten)]
    edits: Edits,
    /// Leave out the groups that cannot take the change, rather than refuse it for all
    #[arg(long)]
    skip_blocked: bool,
    #[command(flatten)]
    draining: Draining,
    #[command(flatten)]
    staging: Staging,
}

impl Plan {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let review = self.change.review(engine, &Applying::dry_run()).await?;
        if !out.is_json() {
            out.tell(plans::lines(&review));
        }
        out.conclude(&review.plan, review.refusal)
    }
}

impl Apply {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let review = self.change.review(engine, &self.applying).await?;
        self.applying.carry_out(engine, out, review).await
    }
}

impl Change {
    async fn review(self, engine: &Arc<Engine>, applying: &Applying) -> Result<Review> {
        let edits = self.edits.required()?;
        let find = |text: &String| applying.find(engine, Kind::Group, text);
        let groups: Vec<_> = match &self.query {
            Some(query) => matching(engine, query)?,
            None => self.groups.iter().map(find).collect::<Result<_>>()?,
        };
        // Later stages would need somebody to stay and start them.
        let staging = if applying.waits() { self.staging } else { self.staging.or_all_at_once() };
        let (skip_blocked, drain) = (self.skip_blocked, self.draining.manner().drain);
        let manner = Manner { skip_blocked, drain, ..staging.manner() };
        review(engine, Kind::Group, groups, edits, manner).await
    }
}

/// The cached groups that a query selects for a change. There is at least one.
pub fn matching(engine: &Engine, query: &str) -> Result<Vec<Ref>> {
    // An unset shell variable must not select the whole fleet.
    if query.trim().is_empty() {
        return Err(Error::invalid("The query is empty. Nothing was sent."));
    }
    match engine.rows(query.trim())? {
        rows if rows.is_empty() => {
            Err(Error::invalid("No cached group matches the query. Nothing was sent."))
        }
        rows => Ok(rows.into_iter().map(|row| row.reference).collect()),
    }
}

pub async fn review(
    engine: &Arc<Engine>,
    kind: Kind,
    resources: Vec<Ref>,
    edits: Edits,
    manner: Manner,
) -> Result<Review> {
    let wishes = edits.wishes(kind, resources.iter().map(Ref::provider))?;
    let count = words::count(resources.len(), kind.as_str());
    let _spinner = output::spinner(&format!("Reading {count}"));
    engine.review_errand(Errand::Edit { resources, wishes }, Some(manner)).await
}
