use crate::output::Output;
use nodeyard_engine::{Engine, Result};
use nodeyard_model::Kind;
use std::sync::Arc;

/// Name a group that its cloud does not, on this machine only
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nodeyardctl nickname 3f2a91c0 etl")]
pub struct Nickname {
    /// A ref, or an id or name that matches exactly one group
    group: String,
    /// Empty text removes the nickname
    name: String,
}

impl Nickname {
    pub fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let group = engine.find(Kind::Group, &self.group)?.reference;
        engine.set_nickname(&group, &self.name)?;
        let row = engine.group(&group)?.row;
        out.answer(&row, || vec![format!("{} now goes by {}.", row.id, row.name)]);
        Ok(())
    }
}
