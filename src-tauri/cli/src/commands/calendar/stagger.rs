use crate::{applying::Applying, output::Output, table};
use nodeyard_engine::{
    Code, Engine, Error, Result,
    calendar::{StaggerLimits, Staggered},
    errands::Errand,
};
use nodeyard_model::{
    calendar::{Hours, place::USUAL_LENGTH},
    words,
};
use std::sync::Arc;

const EXAMPLES: &str = "\
Examples:
  nodeyardctl stagger cluster:prod-main --allow 'mon-thu 01:00-06:00' --propose
  nodeyardctl stagger account:prod --allow 'daily 22:00-06:00' --at-once 2 --per-cluster";

/// Spread maintenance windows over allowed hours, leaving alone those that fit
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Stagger {
    /// The groups, in the syntax of `list`
    query: Vec<String>,
    /// Days and hours that windows must lie inside; may be repeated
    #[arg(long, value_name = "HOURS", required = true, value_parser = Hours::parse)]
    allow: Vec<Hours>,
    /// The IANA zone of those hours, in place of the one that `clock` shows
    #[arg(long)]
    zone: Option<String>,
    /// How many windows may be open together
    #[arg(long, value_name = "N", default_value_t = 1)]
    at_once: u32,
    /// Count within each cluster
    #[arg(long)]
    per_cluster: bool,
    /// The length of the window for a group that has none
    #[arg(long, value_name = "MINUTES", default_value_t = USUAL_LENGTH)]
    length: u32,
    /// Let daily windows become weekly if nothing else fits
    #[arg(long)]
    weekly: bool,
    /// Also propose windows that need a new group
    #[arg(long)]
    replace: bool,
    /// Print the proposal and stop, with no network
    #[arg(long)]
    propose: bool,
    #[command(flatten)]
    applying: Applying,
}

impl Stagger {
    pub async fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        let Stagger { allow: allowed, at_once, per_cluster, length, weekly, replace, .. } = self;
        let limits = StaggerLimits { allowed, at_once, per_cluster, length, weekly, replace };
        let proposal = engine.stagger(&super::view(&self.query, self.zone), &limits)?;
        out.tell(lines(&proposal));
        if self.propose || proposal.drafts.is_empty() {
            let unfit = (!proposal.fits)
                .then(|| Error::new(Code::Failed, "Nothing fits, and nothing was sent."));
            return out.conclude(proposal, unfit);
        }
        out.tell([""]);
        self.applying.run(engine, out, Errand::Prepared { drafts: proposal.drafts }, None).await
    }
}

fn lines(proposal: &Staggered) -> Vec<String> {
    let Staggered { moves, before, after, at_once_before, at_once_after, .. } = proposal;
    let mut lines = vec![proposal.summary.clone()];
    if !moves.is_empty() {
        let cells = moves.iter().map(|it| [it.name.clone(), it.before.clone(), it.after.clone()]);
        lines.extend(table::titled(["NAME", "BEFORE", "AFTER"], cells));
        let [before_open, after_open] = [at_once_before, at_once_after].map(words::figure);
        lines.push(format!("Open at once: {before_open} before, {after_open} after."));
        let [before, after, known] = [before.peak, after.peak, after.nodes].map(words::figure);
        lines.push(format!(
            "Nodes in a window at once: {before} before, {after} after, of {known} known."
        ));
    }
    lines.extend(proposal.relax.iter().map(|it| format!("This would fit: {}", it.text)));
    lines.extend(proposal.notes.iter().cloned());
    lines.extend(
        proposal
            .successors
            .iter()
            .map(|it| format!("{} needs a new group: {}", it.name, super::replacing(it))),
    );
    lines
}
