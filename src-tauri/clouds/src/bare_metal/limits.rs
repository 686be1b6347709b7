//! How many of a pool's machines an upgrade takes down at a time. None is ever added.

use super::{
    fields::{CONCURRENT_NODES, MINIMUM_AVAILABLE},
    rules::{grows, size},
};
use nodeyard_model::{Proposal, Rollout, Value, Values, field::id};

pub fn of(proposal: &Proposal) -> Rollout {
    // Machines that leave may still count towards the minimum.
    let machines = [proposal.before(id::MACHINES), proposal.after(id::MACHINES)].map(size);
    // A pool that grows gets its new policy last.
    let policy = if grows(proposal) { &proposal.context.resource.values } else { &proposal.after };
    Rollout { extra: 0, unavailable: at_once(policy, machines[0].max(machines[1])) }
}

/// Google's documents disagree on an unset minimum, so it is taken to protect nothing.
fn at_once(pool: &Values, machines: u32) -> u32 {
    let number = |field| pool.get(field).and_then(Value::as_number).map(|it| it as u32);
    let spare = machines.saturating_sub(number(MINIMUM_AVAILABLE).unwrap_or(0));
    number(CONCURRENT_NODES).unwrap_or(1).min(spare).max(1)
}
