use crate::{
    applying::Applying,
    edits::Edits,
    output::{self, Output},
    plans,
};
use nodeyard_engine::{Engine, Error, Result, review::Review};
use nodeyard_model::{Kind, Ref, words};
use std::{collections::BTreeSet, sync::Arc};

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
  nodeyardctl apply --query cluster:staging --label team=core --yes --no-wait";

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
    change: Change,
    #[command(flatten)]
    applying: Applying,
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
}

impl Plan {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let review = self.change.review(engine, &Applying::dry_run()).await?;
        if !out.is_json() {
            out.tell(plans::lines(&review.plan));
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
        let groups: Vec<_> = match self.query.as_deref().map(str::trim) {
            // An unset shell variable must not select the whole fleet.
            Some("") => return Err(Error::invalid("The query is empty. Nothing was sent.")),
            Some(query) => engine.rows(query)?.into_iter().map(|row| row.reference).collect(),
            None => self.groups.iter().map(find).collect::<Result<_>>()?,
        };
        if groups.is_empty() {
            return Err(Error::invalid("No cached group matches the query. Nothing was sent."));
        }
        review(engine, Kind::Group, &groups, edits).await
    }
}

pub async fn review(
    engine: &Arc<Engine>,
    kind: Kind,
    resources: &[Ref],
    edits: Edits,
) -> Result<Review> {
    let mut fields = vec![];
    for provider in resources.iter().map(Ref::provider).collect::<BTreeSet<_>>() {
        fields.extend(nodeyard_engine::fields(provider, kind)?);
    }
    let wishes = edits.wishes(&fields)?;
    let count = words::count(resources.len(), kind.as_str());
    let _spinner = output::spinner(&format!("Reading {count}"));
    engine.review_wishes(resources, &wishes).await
}
