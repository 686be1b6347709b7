use crate::{output::Output, signals::Interrupt};
use nodeyard_engine::{Code, Error, Result};
use nodeyard_sandbox::Config;
use std::{path::PathBuf, time::Duration};

const EXAMPLES: &str = "\
Example:
  nodeyardctl sandbox serve --dir yard --speed 20";

/// Run the simulated clouds
#[derive(clap::Subcommand)]
pub enum Sandbox {
    /// Serve the simulated clouds on loopback until stopped
    #[command(after_help = EXAMPLES)]
    Serve {
        /// Holds the state, the credential files and sandbox.json
        #[arg(long)]
        dir: PathBuf,
        /// By default the last port if it is free, or else any
        #[arg(long, value_name = "N")]
        port: Option<u16>,
        /// Exactly this many idle groups, in place of the default fleet
        #[arg(long, value_name = "N")]
        groups: Option<usize>,
        /// Simulate one provider only
        #[arg(long, value_name = "PROVIDER")]
        only: Option<String>,
        /// Decides ids and each node's timing
        #[arg(long, value_name = "N", default_value_t = 1)]
        seed: u64,
        /// Added to every call
        #[arg(long, value_name = "N", default_value_t = 0)]
        latency_ms: u64,
        /// Simulated seconds per real second; 0 pauses
        #[arg(long, value_name = "X", default_value_t = 1.0)]
        speed: f64,
    },
}

impl Sandbox {
    pub async fn run(self, out: &Output) -> Result<()> {
        let Sandbox::Serve { dir, port, groups, only, seed, latency_ms, speed } = self;
        let listed = dir.join("sandbox.json");
        let latency = Duration::from_millis(latency_ms);
        let mut interrupt = Interrupt::catch()?;
        let config = Config { dir, port, groups, only, seed, latency, speed };
        let sandbox = nodeyard_sandbox::Sandbox::start(config).await.map_err(|error| {
            let misuse = matches!(error, nodeyard_sandbox::Error::Config(_));
            Error::new(if misuse { Code::Invalid } else { Code::Failed }, error.to_string())
        })?;
        out.answer(sandbox.manifest(), || {
            vec![
                format!("The sandbox is listening on {}. Ctrl-C stops it.", sandbox.manifest().url),
                format!("Its accounts are in {}.", listed.display()),
            ]
        });
        interrupt.arrives().await;
        sandbox.stop().await;
        Ok(())
    }
}
