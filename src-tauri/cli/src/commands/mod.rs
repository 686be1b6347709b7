//! One module for each command.

mod account;
mod apply;
mod completions;
mod fields;
mod history;
mod list;
mod plan;
mod runs;
mod sandbox;
mod show;
mod sync;

use crate::{Data, output::Output};
use nodeyard_engine::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(subcommand)]
    Account(account::Account),
    Sync(sync::Sync),
    List(list::List),
    Show(show::Show),
    History(history::History),
    Fields(fields::Fields),
    Plan(plan::Plan),
    Apply(apply::Apply),
    Runs(runs::Runs),
    #[command(subcommand)]
    Sandbox(sandbox::Sandbox),
    Completions(completions::Completions),
}

impl Command {
    pub async fn run(self, data: &Data, out: &Output) -> Result<()> {
        match self {
            Command::Account(command) => command.run(&data.open()?, out).await,
            Command::Sync(command) => command.run(&data.open()?, out).await,
            Command::List(command) => command.run(&data.open()?, out),
            Command::Show(command) => command.run(&data.open()?, out),
            Command::History(command) => command.run(&data.open()?, out),
            Command::Fields(command) => command.run(out),
            Command::Plan(command) => command.run(&data.open()?, out).await,
            Command::Apply(command) => command.run(&data.open()?, out).await,
            Command::Runs(command) => command.run(&data.open()?, out).await,
            Command::Sandbox(command) => command.run(out).await,
            Command::Completions(command) => command.run(out),
        }
    }
}
