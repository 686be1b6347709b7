//! How many of a pool's machines an upgrade takes down at a time. None is ever added.

use super::fields::{CONCURRENT_NODES, MINIMUM_AVAILABLE};
use nodeyard_model::{Proposal, Rollout, Value, Values, field::id};

/// Where a plan changes the policy too, the laxer of the two is taken.
pub fn of(proposal: &Proposal) -> Rollout {
    let unavailable = at_once(&proposal.context.resource.values).max(at_once(&proposal.after));
    Rollout { extra: 0, unavailable }
}

/// Google's documents disagree on an unset minimum, so it is taken to protect nothing.
fn at_once(pool: &Values) -> u32 {
    let number = |field| pool.get(field).and_then(Value::as_number).map(|it| it as u32);
    let machines = super::rules::size(pool.get(id::MACHINES));
    let spare = machines.saturating_sub(number(MINIMUM_AVAILABLE).unwrap_or(0));
    number(CONCURRENT_NODES).unwrap_or(1).min(spare).max(1)
}
