use super::time;
use crate::{
    applying::{Applying, planning},
    commands::{history::maker, places},
    edits::Edits,
    output::{Output, moment},
    table::{self, or_dash},
};
use nodeyard_engine::{Engine, Result, history::Side};
use nodeyard_model::{Kind, Time};
use std::sync::Arc;

const RECREATE_EXAMPLES: &str = "\
Examples:
  nodeyardctl recreate web
  nodeyardctl recreate web --at 3d --name web-as-it-was --in staging";

/// List the groups that were deleted, newest first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nodeyardctl deleted\n  nodeyardctl deleted cluster:prod")]
pub struct Deleted {
    /// Words and key:value terms, as in `list`
    query: Vec<String>,
}

/// Create a group again from history: a deleted one, or any as it once was
#[derive(clap::Args)]
#[command(after_help = RECREATE_EXAMPLES)]
pub struct Recreate {
    /// A ref, id or name
    group: String,
    /// As it was at this time; by default as it was last seen
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<Time>,
    /// One of `places`; by default where it was
    #[arg(long = "in", value_name = "CLUSTER-OR-PROJECT")]
    place: Option<String>,
    #[command(flatten)]
    edits: Edits,
    #[command(flatten)]
    applying: Applying,
}

impl Deleted {
    pub fn run(self, engine: &Engine, out: &Output) -> Result<()> {
        let groups = engine.deleted_groups(&self.query.join(" "), u32::MAX)?.groups;
        let rows = groups.iter().map(|it| {
            let (row, deletion) = (&it.row, &it.deletion);
            let cluster = or_dash(row.cluster.as_ref());
            [row.name.clone(), row.account.clone(), cluster, moment(deletion.at), maker(deletion)]
        });
        out.answer(&groups, || {
            table::titled(["NAME", "ACCOUNT", "CLUSTER", "SEEN GONE", "BY"], rows)
        });
        Ok(())
    }
}

impl Recreate {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let Recreate { group, at, place, edits, applying } = self;
        let group = engine.find_in_history(&group)?;
        let source = Side { at: at.or(engine.last_alive(&group)?), group };
        let place = place.map(|it| places::find(engine, Kind::Group, Some(&it), &applying));
        let draft = engine.create_again(&source, place.transpose()?)?;
        let review = async {
            let wishes = edits.wishes(Kind::Group, [draft.provider()])?;
            // Offline, the review itself says why it is blocked.
            engine.refresh_form(&draft).await.ok();
            engine.draft_wishes(&draft, &wishes).await?;
            engine.review(&draft).await
        };
        let review = planning(review).await;
        engine.discard_draft(&draft)?;
        applying.carry_out(engine, out, review?).await
    }
}
