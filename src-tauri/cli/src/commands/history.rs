use crate::{
    output::{Output, moment},
    table,
};
use nodeyard_engine::{
    Engine, Result,
    fleet::{Happened, HistoryEntry},
};
use nodeyard_model::{Kind, change::Change};
use std::sync::Arc;

/// List the changes that were seen in a group, whoever made them, newest first
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nodeyardctl history web")]
pub struct History {
    /// A ref, or an id or name that matches exactly one group
    group: String,
}

impl History {
    pub fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let entries = engine.history(&engine.find(Kind::Group, &self.group)?.reference)?;
        out.answer(&entries, || table::titled(["SEEN", "CHANGE"], entries.iter().flat_map(rows)));
        Ok(())
    }
}

fn rows(entry: &HistoryEntry) -> Vec<[String; 2]> {
    let changes = match entry.happened {
        Happened::Appeared => vec!["First seen".into()],
        Happened::Deleted => vec!["Deleted".into()],
        Happened::Changed => entry.changes.iter().map(Change::summary).collect(),
    };
    changes.into_iter().map(|change| [moment(entry.at), change]).collect()
}
