//! Regional quotas. A node takes all its vCPUs from its family's.

use serde_json::{Value, json};

use super::{SoleTenant, places, templates};
use crate::{
    google::ACCOUNT,
    json::{int, last_segment},
    quotas::Amounts,
    world::World,
};

/// N1 has no quota of its own.
fn metric(family: &str) -> String {
    if family == "n1" { "CPUS".into() } else { format!("{}_CPUS", family.to_uppercase()) }
}

pub fn limits() -> Vec<(String, i64)> {
    places::NODE_TYPES.map(|(family, ..)| (metric(family), 50_000)).into()
}

pub fn node_share(world: &World, group: &Value, detail: &Value) -> Amounts {
    let template = detail.get("template").unwrap_or_else(|| templates::of(world, group));
    let zone = last_segment(&group["zone"]);
    let kind = places::node_type(zone, templates::node_type(template)).unwrap_or_default();
    let quota = (metric(templates::family(template)), places::region_of(zone).into());
    [(quota, int(&kind["guestCpus"]))].into()
}

/// As a region shows them.
pub fn show(world: &World, region: &str) -> Value {
    let usage = world.usage(&SoleTenant, ACCOUNT);
    let quota = |(id, _): (String, i64)| {
        let used = usage.get(&(id.clone(), region.into())).copied().unwrap_or(0);
        json!({"metric": id, "limit": world.limit(&SoleTenant, ACCOUNT, &id) as f64, "usage": used as f64})
    };
    limits().into_iter().map(quota).collect()
}
