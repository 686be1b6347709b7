//! Selectel's JSON as resources.

use super::fields::*;
use crate::{
    Reading, Result,
    keystone::cluster_of,
    reading::{self, flag, text},
    wire::{self, HIDDEN, Int, non_empty},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use chrono::{NaiveTime, Timelike};
use nodeyard_model::{
    Kind, Node, NodeState, Ref, Scale, State, Taint, Value, Window, field::id, secret, window::Slot,
};
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeMap;

const DAY: u32 = 24 * 3600;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    status: String,
    created_at: String,
    nodegroup_type: String,
    availability_zone: String,
    flavor_id: wire::Word,
    volume_gb: Int,
    volume_type: String,
    local_volume: bool,
    preemptible: bool,
    install_nvidia_device_plugin: bool,
    labels: BTreeMap<String, String>,
    taints: Vec<WireTaint>,
    enable_autoscale: bool,
    autoscale_min_nodes: Int,
    autoscale_max_nodes: Int,
    nodes: Vec<WireNode>,
    user_data: String,
    available_additional_info: AdditionalInfo,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AdditionalInfo {
    user_data: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireTaint {
    key: String,
    value: String,
    effect: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WireNode {
    id: String,
    hostname: String,
    ip: String,
    os_server_id: String,
    created_at: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cluster {
    name: String,
    status: String,
    kube_version: String,
    cluster_type: String,
    zonal: bool,
    maintenance_last_start: String,
    maintenance_window_start: String,
    maintenance_window_end: String,
    enable_autorepair: Option<bool>,
    enable_patch_version_auto_upgrade: Option<bool>,
}

impl From<WireTaint> for Taint {
    fn from(WireTaint { key, value, effect }: WireTaint) -> Self {
        Taint { key, value, effect }
    }
}

pub fn taint(entry: &Json) -> Option<Taint> {
    wire::decode::<WireTaint>(entry).ok().map(Into::into)
}

/// vCPU and RAM are left unknown: only the flavor tells them.
pub fn group(reference: Ref, mut raw: Json) -> Result<Reading> {
    let group: Group = reading::decode(Kind::Group, &raw)?;
    let zone = non_empty(&group.availability_zone);
    let node = |node: &WireNode| Node {
        details: reading::details([
            ("Server", text(&node.os_server_id)),
            ("Created", reading::time(&node.created_at)),
        ]),
        id: node.id.clone(),
        name: non_empty(&node.hostname),
        state: NodeState::Listed,
        status: None,
        message: None,
        zone: zone.clone(),
        address: non_empty(&node.ip),
        machine: None,
    };
    let nodes: Vec<_> = group.nodes.iter().map(node).collect();
    let (min, max) = (group.autoscale_min_nodes.count(), group.autoscale_max_nodes.count());
    let scale = match group.enable_autoscale {
        true => Scale::Auto { min, max },
        false => Scale::Fixed { size: nodes.len() as u32 },
    };
    if !group.user_data.is_empty() {
        raw["user_data"] = HIDDEN.into();
    }
    let has_user_data = !group.user_data.is_empty() || group.available_additional_info.user_data;
    let stand_in = secret::in_cloud(USER_DATA, "");
    let kind = group.nodegroup_type.to_uppercase();
    let values = reading::values([
        (GROUP_TYPE, text(&kind)),
        // How many GPUs a group of any other type has is told nowhere.
        (id::GPUS, matches!(&*kind, "STANDARD" | "DEDICATED").then_some(Value::Number(0.0))),
        (CREATED, reading::time(&group.created_at)),
        (FLAVOR, text(&group.flavor_id.0)),
        (DISK_SIZE, (group.volume_gb.0 > 0).then_some(Value::Number(group.volume_gb.0 as f64))),
        (DISK_TYPE, text(&group.volume_type)),
        (LOCAL_DISK, flag(group.local_volume)),
        (PREEMPTIBLE, flag(group.preemptible)),
        (GPU_DRIVERS, flag(group.install_nvidia_device_plugin)),
        (id::SCALE, Some(Value::Scale(scale))),
        (id::ZONES, Some(Value::List(zone.into_iter().collect()))),
        (id::LABELS, Some(Value::Map(group.labels))),
        (id::TAINTS, Some(Value::Taints(group.taints.into_iter().map(Into::into).collect()))),
        (USER_DATA, has_user_data.then(|| Value::text(&stand_in))),
    ]);
    let mut resource =
        reading::resource(reference, state(&group.status), group.status, values, raw);
    resource.cluster = Some(cluster_of(&resource.reference));
    resource.unknown = [id::VCPU.into(), id::RAM.into()].into();
    // A size is only a count of nodes, and a deletion takes those first.
    resource.unknown.extend((resource.status == "PENDING_DELETE").then(|| id::SCALE.into()));
    resource.size = Some(nodes.len() as u32);
    if resource.state == State::Failed {
        resource.attention.push("Selectel reports an error in this group.".into());
    }
    let script = BASE64_STANDARD.decode(&group.user_data).ok().filter(|it| !it.is_empty());
    let script = script.and_then(|bytes| String::from_utf8(bytes).ok());
    let secrets = script.map(|text| (stand_in, text.into())).into_iter().collect();
    Ok(Reading { resource, nodes: Some(nodes), secrets })
}

/// A maintenance field that the reply lacks, as a listing does, is unknown rather than unset.
pub fn cluster(reference: Ref, raw: Json) -> Result<Reading> {
    let cluster: Cluster = reading::decode(Kind::Cluster, &raw)?;
    let values = reading::values([
        (id::NAME, text(&cluster.name)),
        (id::VERSION, text(&cluster.kube_version)),
        (CLUSTER_TYPE, text(if cluster.zonal { "BASIC" } else { &cluster.cluster_type })),
        (LAST_MAINTENANCE, reading::time(&cluster.maintenance_last_start)),
        (id::WINDOW, window(&cluster).map(Value::Window)),
        (AUTO_REPAIR, cluster.enable_autorepair.map(Value::Flag)),
        (PATCH_UPGRADE, cluster.enable_patch_version_auto_upgrade.map(Value::Flag)),
    ]);
    let last = (!values.contains_key(id::WINDOW)).then_some(LAST_MAINTENANCE);
    let untold = [id::WINDOW, AUTO_REPAIR, PATCH_UPGRADE].into_iter().chain(last);
    let unknown = untold.filter(|field| !values.contains_key(*field)).map(Into::into).collect();
    let mut resource =
        reading::resource(reference, state(&cluster.status), cluster.status, values, raw);
    resource.unknown = unknown;
    Ok(resource.into())
}

fn window(cluster: &Cluster) -> Option<Window> {
    let seconds = |clock: &str| Some(clock.parse::<NaiveTime>().ok()?.num_seconds_from_midnight());
    let start = seconds(&cluster.maintenance_window_start)?;
    let length = (seconds(&cluster.maintenance_window_end)? + DAY - start) % DAY;
    Some(Window::Daily { slot: Slot { start, length } })
}

fn state(status: &str) -> State {
    match status {
        "ACTIVE" => State::Ready,
        "ERROR" => State::Failed,
        "MAINTENANCE" => State::Changing,
        _ if status.starts_with("PENDING_") => State::Changing,
        _ => State::Unknown,
    }
}
