//! Regions, zones and node types.

use serde_json::{Value, json};

use super::{link, quotas};
use crate::{ids, world::World};

pub const ZONES: [&str; 5] =
    ["europe-west3-a", "europe-west3-b", "europe-west4-a", "us-central1-a", "us-central1-b"];
const CREATED: &str = "1969-12-31T16:00:00.000-08:00";

/// Family, vCPUs, GB of memory, GB of local SSD, processor, and a zone that lacks it.
pub const NODE_TYPES: [(&str, u32, u32, u32, &str, &str); 6] = [
    ("c2", 60, 240, 0, "Intel Cascade Lake", ""),
    ("c3", 176, 704, 0, "Intel Sapphire Rapids", ""),
    ("m1", 96, 1433, 0, "Intel Skylake", "europe-west4-a"),
    ("n1", 96, 624, 9000, "Intel Skylake", ""),
    ("n2", 80, 640, 9000, "Intel Cascade Lake", ""),
    ("n2d", 224, 896, 9000, "AMD Milan", "europe-west3-b"),
];

pub fn region_of(zone: &str) -> &str {
    zone.rsplit_once('-').map_or(zone, |(region, _)| region)
}

/// Every `zones/…` or every `regions/…`.
pub fn scopes(kind: &str) -> Vec<String> {
    let name = |zone| if kind == "zones" { zone } else { region_of(zone) };
    let mut scopes = ZONES.map(|zone| format!("{kind}/{}", name(zone))).to_vec();
    scopes.dedup();
    scopes
}

fn resource(kind: &str, path: &str) -> Value {
    let (id, name) = (ids::rng(path, 0).u32(1000..1_000_000).to_string(), path.rsplit('/').next());
    json!({"kind": format!("compute#{kind}"), "id": id, "creationTimestamp": CREATED, "name": name, "description": name, "selfLink": link(path)})
}

/// A zone or a region.
pub fn describe(world: &World, scope: &str) -> Value {
    let (kind, name) = scope.split_once("s/").unwrap_or_default();
    let mut place = resource(kind, scope);
    place["status"] = "UP".into();
    if kind == "zone" {
        place["region"] = link(&format!("regions/{}", region_of(name))).into();
    } else {
        place["quotas"] = quotas::show(world, name);
        let zones = ZONES.into_iter().filter(|zone| region_of(zone) == name);
        place["zones"] = zones.map(|zone| link(&format!("zones/{zone}"))).collect();
    }
    place
}

pub fn node_types(zone: &str) -> impl Iterator<Item = Value> {
    let offered = NODE_TYPES.into_iter().filter(move |(.., lacking)| *lacking != zone);
    offered.map(move |(family, cpus, memory, ssd, platform, _)| {
        let mut shown =
            resource("nodeType", &format!("zones/{zone}/nodeTypes/{family}-node-{cpus}-{memory}"));
        json_patch::merge(
            &mut shown,
            &json!({
                "description": format!("{cpus} CPUs and {memory} GB RAM"), "cpuPlatform": platform,
                "guestCpus": cpus, "memoryMb": memory * 1024, "localSsdGb": ssd, "maxVms": cpus / 4,
                "zone": link(&format!("zones/{zone}")),
            }),
        );
        shown
    })
}

pub fn node_type(zone: &str, name: &str) -> Option<Value> {
    node_types(zone).find(|offered| offered["name"] == name)
}
