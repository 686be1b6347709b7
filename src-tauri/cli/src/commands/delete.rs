use crate::{applying::Applying, output::Output};
use nodeyard_engine::{Engine, Result};
use nodeyard_model::{Act, Kind};
use std::sync::Arc;

/// Delete a group and its nodes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nodeyardctl delete web-2 --yes --confirm web-2")]
pub struct Delete {
    /// A ref, or an id or name that matches exactly one group
    group: String,
    #[command(flatten)]
    applying: Applying,
}

impl Delete {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        self.applying.act(engine, out, Kind::Group, &self.group, Act::Delete).await
    }
}
