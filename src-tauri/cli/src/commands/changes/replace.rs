use crate::{applying::Applying, edits::Edits, output::Output};
use nodeyard_engine::{Engine, Result, errands::Errand};
use nodeyard_model::{Kind, plan::Manner};
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl replace web --set sysctls=net.core.somaxconn
  nodeyardctl replace search --set disk_size=200 --soak 30 --yes --confirm search";

/// Create a changed copy of a group, drain the old one into it, then delete the old one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Replace {
    /// A ref, or an id or name that matches exactly one group
    group: String,
    #[command(flatten)]
    edits: Edits,
    /// Wait this long between the drain and the deletion, then check the new group's health
    #[arg(long, value_name = "MINUTES", default_value_t = 0)]
    soak: u32,
    /// Stop before the deletion until you approve, as it does on a terminal without --yes
    #[arg(long)]
    approval: bool,
    #[command(flatten)]
    applying: Applying,
}

impl Replace {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let Replace { group, edits, soak, approval, applying } = self;
        let group = applying.find(engine, Kind::Group, &group)?;
        let wishes = edits.wishes(Kind::Group, [group.provider()])?;
        let manner =
            Manner { soak, approval: approval || applying.is_watched(), ..Manner::default() };
        applying.run(engine, out, Errand::Replace { group, wishes }, Some(manner)).await
    }
}
