use crate::{Arguments, output::Output};
use clap::CommandFactory;
use nodeyard_engine::Result;

const EXAMPLES: &str = "\
Example:
  nodeyardctl completions bash > ~/.local/share/bash-completion/completions/nodeyardctl";

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, out: &Output) -> Result<()> {
        let mut script = vec![];
        clap_complete::generate(self.shell, &mut Arguments::command(), "nodeyardctl", &mut script);
        if out.is_json() {
            return out
                .conclude(serde_json::json!({ "script": String::from_utf8_lossy(&script) }), None);
        }
        out.document(&script);
        Ok(())
    }
}
