//! A group's nodes, as `listNodes` shows them.
//!
//! A node's `detail` may hold `vms` (each a `name`, `cpus`, `memoryMb` and perhaps a `project`),
//! `upcomingMaintenance`, and the `template` that it was made from if the group has moved on.

use serde_json::{Value, json};

use super::{LINK_BASE, places, templates};
use crate::{
    google::PROJECT,
    ids,
    json::{int, last_segment, list, set, text},
    nodes::{Fate, Node, Phase},
    world::{Group, World},
};

pub fn name(group: &Group, node: &Node) -> String {
    let mut rng = ids::rng(&group.id, node.serial);
    format!("{}-{}", text(&group.json["name"]), ids::base32(&mut rng, 4))
}

pub fn vms(node: &Node) -> &[Value] {
    list(&node.detail["vms"])
}

fn consumption(vms: &[Value]) -> Value {
    let sum = |field: &str| vms.iter().map(|vm| int(&vm[field])).fold(0, i64::saturating_add);
    json!({"guestCpus": sum("cpus"), "memoryMb": sum("memoryMb"), "localSsdGb": 0, "minNodeCpus": sum("cpus")})
}

pub fn show(world: &World, group: &Group, node: &Node) -> Value {
    let template = node.detail.get("template").unwrap_or_else(|| templates::of(world, &group.json));
    let kind = places::node_type(&node.zone, templates::node_type(template)).unwrap_or_default();
    let status = match (node.phase, node.fate) {
        (Phase::Stuck, _) => "INVALID",
        (_, Fate::Leave) => "DELETING",
        (_, Fate::Restart) => "REPAIRING",
        (Phase::Ready, _) => "READY",
        _ => "CREATING",
    };
    let server = format!("{:032x}", ids::rng(&name(group, node), 0).u128(..));
    let mut shown = json!({"name": name(group, node), "status": status, "serverId": server});
    set(
        &mut shown,
        "nodeType",
        kind[if world.quirks().node_type_is_url { "selfLink" } else { "name" }].clone(),
    );
    for field in ["serverBinding", "cpuOvercommitType", "disks", "accelerators"] {
        set(&mut shown, field, template[field].clone());
    }
    for field in ["guestCpus", "memoryMb", "localSsdGb"] {
        set(&mut shown, &format!("totalResources.{field}"), kind[field].clone());
    }
    if !vms(node).is_empty() {
        let zone = last_segment(&group.json["zone"]);
        let link = |vm: &Value| {
            let project = vm["project"].as_str().unwrap_or(PROJECT);
            format!("{LINK_BASE}/projects/{project}/zones/{zone}/instances/{}", text(&vm["name"]))
        };
        let usage = |vm| json!({"instance": link(vm), "consumptionInfo": consumption(std::slice::from_ref(vm))});
        shown["instances"] = vms(node).iter().map(link).collect();
        shown["instanceConsumptionData"] = vms(node).iter().map(usage).collect();
        shown["consumedResources"] = consumption(vms(node));
    }
    set(&mut shown, "upcomingMaintenance", node.detail["upcomingMaintenance"].clone());
    if node.fate == Fate::Restart {
        set(&mut shown, "upcomingMaintenance.maintenanceStatus", "ONGOING".into());
        set(&mut shown, "upcomingMaintenance.canReschedule", false.into());
    }
    shown
}
