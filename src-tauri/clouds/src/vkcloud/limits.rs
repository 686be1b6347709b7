//! How many nodes VK Cloud takes out at a time: a percentage, rounded up, with none added.

use super::fields::UPGRADE_CHUNK;
use nodeyard_model::{Proposal, Rollout, Rules, Scale, Value, field::id};

/// Where one write changes the size or the chunk too, the larger of each is taken.
pub fn of(rules: &dyn Rules, proposal: &Proposal) -> Option<Rollout> {
    let both = |field| [proposal.before(field), proposal.after(field)].into_iter().flatten();
    let percent = both(UPGRADE_CHUNK).filter_map(Value::as_number).reduce(f64::max)?;
    let fixed = both(id::SCALE).filter_map(|scale| match scale.as_scale()? {
        Scale::Fixed { size } => Some(size),
        Scale::Auto { .. } => None,
    });
    let nodes =
        fixed.chain(proposal.context.node_count()).chain(rules.size_after(proposal)).max()?;
    Some(Rollout { extra: 0, unavailable: (f64::from(nodes) * percent / 100.0).ceil() as u32 })
}
