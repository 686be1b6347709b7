use super::account;
use crate::output::{self, Output};
use nodeyard_engine::{Code, Engine, Error, Result};
use std::sync::Arc;

/// Read the clouds into the cache, once
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  nodeyardctl sync\n  nodeyardctl sync prod --nodes")]
pub struct Sync {
    /// With none, every account
    account: Option<String>,
    /// Also read each group's nodes
    #[arg(long)]
    nodes: bool,
}

impl Sync {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let spinner = output::spinner("Syncing");
        let report = engine.sync(self.account.as_deref(), self.nodes).await?;
        spinner.finish_and_clear();
        if !out.is_json() {
            out.tell(account::overview(&report.accounts));
        }

        let causes = [account::problems(&report.accounts), report.node_problems.clone()].concat();
        output::note(&causes);
        let error = causes.first().map(|first| {
            let more = match causes.len() - 1 {
                0 => String::new(),
                more => format!(" (and {more} more)"),
            };
            let state = "The sync is incomplete; what could not be read stays as it was cached.";
            Error::new(Code::Failed, format!("{state} {first}{more}"))
        });
        let accounts: Vec<_> = report.accounts.iter().map(account::flattened).collect();
        let report =
            serde_json::json!({ "accounts": accounts, "nodeProblems": report.node_problems });
        out.conclude(report, error)
    }
}
