use crate::{
    output::{self, Output, moment},
    table,
};
use nodeyard_engine::{Engine, Result, runs::OperationView};
use nodeyard_model::Kind;
use std::sync::Arc;

/// List the operations that were started elsewhere, running ones first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nodeyardctl operations web\n  nodeyardctl operations")]
pub struct Operations {
    /// Ask the cloud about this group; with none, list all that were seen before
    group: Option<String>,
}

impl Operations {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let found = self.group.map(|text| engine.find(Kind::Group, &text)).transpose()?;
        let group = found.map(|it| it.reference);
        if let Some(group) = &group {
            let _spinner = output::spinner("Reading operations");
            engine.witness(group).await?;
        }
        let operations = engine.operations(group.as_ref())?;
        let titles = ["STARTED", "STATE", "GROUP", "AUTHOR", "OPERATION", "NOTE"];
        out.answer(&operations, || table::titled(titles, operations.iter().map(cells)));
        Ok(())
    }
}

fn cells(view: &OperationView) -> [String; 6] {
    let OperationView { name, operation, progress, stall, .. } = view.clone();
    let (state, note) = match (operation.ended_at, operation.error) {
        (None, error) => ("running", error.or(stall).or(progress)),
        _ if operation.lost => ("unknown", Some("It went out of sight while it ran.".into())),
        (Some(_), None) => ("done", None),
        (Some(_), error) => ("failed", error),
    };
    let (started, author) = (moment(operation.started_at), table::or_dash(operation.author));
    [started, state.into(), name, author, operation.title, note.unwrap_or_default()]
}
