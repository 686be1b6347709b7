//! The JSON of both generations as resources.
//!
//! Work on a group shows only in its cluster's status, so a group is always read with its cluster.

use super::{fields::*, is_first};
use crate::{
    Reading, Result,
    keystone::group_id,
    reading::{self, text},
    wire::{self, Int, non_empty},
};
use nodeyard_model::{
    Kind, Node, NodeState, Ref, Resource, Scale, State, Taint, Value, Values, field::id,
};
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeMap;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Cluster {
    name: String,
    description: String,
    version: String,
    created_at: String,
    status: String,
    new_status: String,
    status_reason: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    uuid: String,
    zones: Vec<String>,
    vm_engine: Engine,
    disk_type: DiskType,
    scale_spec: ScaleSpec,
    labels: BTreeMap<String, String>,
    taints: Vec<Entry>,
    parallel_upgrade_chunk: Int,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Engine {
    nova_engine: Nova,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Nova {
    flavor_id: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DiskType {
    cinder_volume_type: Disk,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Disk {
    r#type: String,
    size: Int,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ScaleSpec {
    fixed_scale: Option<Sizes>,
    auto_scale: Option<Sizes>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Sizes {
    size: Int,
    min_size: Int,
    max_size: Int,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FirstGroup {
    state: String,
    availability_zones: Vec<String>,
    flavor_id: String,
    volume_type: String,
    volume_size: Int,
    node_count: Int,
    autoscaling_enabled: bool,
    min_nodes: Int,
    max_nodes: Int,
    max_node_unavailable: Int,
    labels: Vec<Entry>,
    taints: Vec<Entry>,
    nodes: Vec<FirstNode>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FirstNode {
    uuid: String,
    name: String,
    deploy_status: String,
    created_at: String,
}

/// A taint, or a label of the first generation.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    key: String,
    value: String,
    effect: String,
}

impl From<Entry> for Taint {
    fn from(Entry { key, value, effect }: Entry) -> Self {
        Taint { key, value, effect }
    }
}

pub fn taint(entry: &Json) -> Option<Taint> {
    wire::decode::<Entry>(entry).ok().map(Into::into)
}

pub fn cluster(reference: Ref, mut raw: Json) -> Result<Resource> {
    let cluster: Cluster = reading::decode(Kind::Cluster, &raw)?;
    raw.as_object_mut().map(|members| members.remove("node_groups"));
    if let Some(password) = raw.get_mut("registry_auth_password").filter(|it| !it.is_null()) {
        *password = wire::HIDDEN.into();
    }
    let status = if is_first(&reference.scope()) { cluster.new_status } else { cluster.status };
    let values = reading::values([
        (id::NAME, text(&cluster.name)),
        (DESCRIPTION, text(&cluster.description)),
        (id::VERSION, text(cluster.version.trim_start_matches('v'))),
        (GENERATION, generation(&reference)),
        (CREATED, reading::time(&cluster.created_at)),
    ]);
    let mut resource = reading::resource(reference, state(&status), status, values, raw);
    resource.id = resource.reference.path().into();
    if resource.state == State::Failed {
        let reason = wire::sentence(&cluster.status_reason);
        resource.attention.push(format!("VK Cloud reports an error in the cluster: {reason}"));
    }
    Ok(resource)
}

pub fn group(reference: Ref, raw: Json, cluster: &Resource) -> Result<Reading> {
    let group: Group = reading::decode(Kind::Group, &raw)?;
    let (scale, size) = match group.scale_spec {
        // A fixed size is only a wish while work is under way, or after it has failed.
        ScaleSpec { fixed_scale: Some(Sizes { size, .. }), .. } => (
            Some(Scale::Fixed { size: size.count() }),
            (cluster.state == State::Ready).then_some(size.count()),
        ),
        ScaleSpec { auto_scale: Some(Sizes { size, min_size, max_size }), .. } => {
            (Some(Scale::Auto { min: min_size.count(), max: max_size.count() }), Some(size.count()))
        }
        _ => (None, None),
    };
    let disk = group.disk_type.cinder_volume_type;
    let values = reading::values([
        (UUID, text(&group.uuid)),
        (FLAVOR, text(&group.vm_engine.nova_engine.flavor_id)),
        (DISK_SIZE, positive(disk.size)),
        (DISK_TYPE, text(&disk.r#type)),
        (id::SCALE, scale.map(Value::Scale)),
        (id::ZONES, Some(Value::List(group.zones))),
        (UPGRADE_CHUNK, positive(group.parallel_upgrade_chunk)),
        (id::LABELS, Some(Value::Map(group.labels))),
        (id::TAINTS, taints(group.taints)),
    ]);
    let mut resource = in_cluster(reference, &cluster.status, values, raw, cluster);
    resource.unknown.extend(scale.is_none().then(|| id::SCALE.into()));
    Ok(Resource { size, lists_nodes: false, ..resource }.into())
}

pub fn first_group(reference: Ref, raw: Json, cluster: &Resource) -> Result<Reading> {
    let group: FirstGroup = reading::decode(Kind::Group, &raw)?;
    let scale = match group.autoscaling_enabled {
        true => Scale::Auto { min: group.min_nodes.count(), max: group.max_nodes.count() },
        false => Scale::Fixed { size: group.node_count.count() },
    };
    let labels = group.labels.into_iter().map(|it| (it.key, it.value));
    let values = reading::values([
        (FLAVOR, text(&group.flavor_id)),
        (DISK_SIZE, positive(group.volume_size)),
        (DISK_TYPE, text(&group.volume_type)),
        (id::SCALE, Some(Value::Scale(scale))),
        (FEWEST_NODES, Some(Value::Number(group.min_nodes.0 as f64))),
        (MOST_NODES, positive(group.max_nodes)),
        (id::ZONES, Some(Value::List(group.availability_zones))),
        (UPGRADE_CHUNK, positive(group.max_node_unavailable)),
        (id::LABELS, Some(Value::Map(labels.collect()))),
        (id::TAINTS, taints(group.taints)),
    ]);
    let status = match (cluster.state, state(&group.state)) {
        (State::Changing, _) | (_, State::Ready) => &cluster.status,
        _ => &group.state,
    };
    let resource = in_cluster(reference, status, values, raw, cluster);
    let zone = crate::planning::only_zone(&resource.values);
    let nodes = Some(group.nodes.iter().map(|it| node(it, zone)).collect());
    Ok(Reading { nodes, ..Resource { size: Some(group.node_count.count()), ..resource }.into() })
}

/// vCPU and RAM are left unknown: only the flavor tells them.
fn in_cluster(
    reference: Ref,
    status: &str,
    mut values: Values,
    raw: Json,
    cluster: &Resource,
) -> Resource {
    values.extend(reading::values([
        (id::NAME, raw["name"].as_str().and_then(text)),
        (GENERATION, generation(&reference)),
        (CREATED, raw["created_at"].as_str().and_then(reading::time)),
    ]));
    let mut resource = reading::resource(reference, state(status), status.into(), values, raw);
    resource.id = group_id(&resource.reference).into();
    resource.cluster = Some(cluster.reference.clone());
    resource.unknown = [id::VCPU.into(), id::RAM.into()].into();
    match (resource.state, cluster.state) {
        (State::Failed, State::Failed) => resource.attention.clone_from(&cluster.attention),
        (State::Failed, _) => {
            resource.attention.push("VK Cloud reports an error in this group.".into())
        }
        _ => {}
    }
    resource
}

fn node(node: &FirstNode, zone: Option<&str>) -> Node {
    Node {
        id: node.uuid.clone(),
        name: non_empty(&node.name),
        state: match node.deploy_status.as_str() {
            "BOOTING" | "DEPLOYING" => NodeState::Starting,
            "DEPLOYED" => NodeState::Ready,
            "DRAINED" => NodeState::Draining,
            "FAILED" => NodeState::NotReady,
            _ => NodeState::Unknown,
        },
        status: non_empty(&node.deploy_status),
        message: None,
        zone: zone.map(Into::into),
        address: None,
        machine: None,
        details: reading::details([("Created", reading::time(&node.created_at))]),
    }
}

fn generation(reference: &Ref) -> Option<Value> {
    text(if is_first(&reference.scope()) { "First" } else { "Second" })
}

fn positive(Int(number): Int) -> Option<Value> {
    (number > 0).then_some(Value::Number(number as f64))
}

fn taints(entries: Vec<Entry>) -> Option<Value> {
    Some(Value::Taints(entries.into_iter().map(Into::into).collect()))
}

fn state(status: &str) -> State {
    match status {
        "RUNNING" => State::Ready,
        "PROVISIONING" | "RECONCILING" | "STARTING" | "DELETING" => State::Changing,
        "SHUTOFF" | "DELETED" => State::Stopped,
        "ERROR" | "FAILED" => State::Failed,
        _ => State::Unknown,
    }
}
