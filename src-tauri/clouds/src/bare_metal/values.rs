//! Pools and clusters, from Google's JSON. Zero and false may be left out of it.

use super::{activity, fields::*};
use crate::{
    Reading, Result,
    google::{items, links, listing::decode, text},
    reading, taint_effect,
    wire::{self, Int, Word},
};
use nodeyard_model::{
    Kind, Node, NodeState, Ref, Resource, Scale, State, Taint, Value, Values, field::id, machines,
    words,
};
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeMap;

type Texts = BTreeMap<String, String>;

/// What pools and clusters have alike.
#[derive(Deserialize)]
struct Head {
    name: String,
    uid: String,
    #[serde(default)]
    state: Word,
    #[serde(default)]
    reconciling: bool,
}

/// A reply that has no configuration is not a whole pool, and is never edited from.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pool {
    node_pool_config: Config,
    #[serde(default)]
    annotations: Texts,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Config {
    node_configs: Vec<Machine>,
    labels: Texts,
    taints: Vec<Json>,
    operating_system: Word,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Machine {
    node_ip: String,
    #[serde(default)]
    labels: Texts,
}

pub fn cluster(reference: Ref, raw: Json) -> Result<Reading> {
    let blocks = items(&raw["maintenanceConfig"]["maintenanceAddressCidrBlocks"]);
    let values = reading::values([
        (id::VERSION, reading::text(text(&raw["bareMetalVersion"]))),
        (MEMBERSHIP, reading::text(text(&raw["fleet"]["membership"]))),
        (UPGRADE_ORDER, reading::text(text(&raw["upgradePolicy"]["policy"]))),
        (IN_MAINTENANCE, Value::List(blocks.map(|it| text(it).into()).collect()).canonical()),
    ]);
    Ok(resource(reference, values, raw)?.into())
}

/// `cluster` is the JSON of the pool's cluster, or null if that could not be read.
pub fn pool(reference: Ref, raw: Json, cluster: &Json) -> Result<Reading> {
    let Pool { node_pool_config: config, annotations } = decode(Kind::Group, &raw)?;
    let (googles, own) =
        annotations.into_iter().partition(|(key, _)| key.starts_with(GOOGLES_PREFIX));
    let labelled = |it: &Machine| (it.node_ip.clone(), machines::join_labels(&it.labels));
    let machines: Texts = config.node_configs.iter().map(labelled).collect();
    let size = machines.len() as u32;
    let system = match config.operating_system.0.as_str() {
        "" | "OPERATING_SYSTEM_UNSPECIFIED" => LINUX,
        system => system,
    };
    let kubelet = &raw["nodePoolConfig"]["kubeletConfig"];
    let upgrade = &raw["upgradePolicy"]["parallelUpgradeConfig"];
    let number = |json: &Json| json.as_f64().map(Value::Number);
    let versions = items(&raw["status"]["versions"]["versions"]).map(|it| {
        let count = wire::decode::<Int>(&it["count"]).unwrap_or_default();
        format!("{} on {}", text(&it["version"]), words::count(count.0, "node"))
    });
    let values = reading::values([
        (DISPLAY_NAME, reading::text(text(&raw["displayName"]))),
        (id::VERSION, reading::text(text(&raw["status"]["version"]))),
        (VERSIONS, Value::List(versions.collect()).canonical()),
        (OPERATING_SYSTEM, reading::text(system)),
        (id::MACHINES, Some(Value::Map(machines))),
        (id::SCALE, Some(Value::Scale(Scale::Fixed { size }))),
        (
            CONCURRENT_NODES,
            number(&upgrade["concurrentNodes"]).filter(|it| *it != Value::Number(0.0)),
        ),
        (MINIMUM_AVAILABLE, number(&upgrade["minimumAvailableNodes"])),
        (id::LABELS, Some(Value::Map(config.labels))),
        (id::TAINTS, Some(Value::Taints(config.taints.iter().filter_map(taint).collect()))),
        (ANNOTATIONS, Some(Value::Map(own))),
        (GOOGLE_ANNOTATIONS, Value::Map(googles).canonical()),
        (PULL_RATE, number(&kubelet["registryPullQps"])),
        (PULL_BURST, number(&kubelet["registryBurst"])),
        (PARALLEL_PULLS, reading::flag(kubelet["serializeImagePullsDisabled"] == true)),
        (ERROR, reading::text(text(&raw["status"]["errorMessage"]))),
        (RECONCILING, reading::flag(raw["reconciling"] == true)),
        (UID, reading::text(text(&raw["uid"]))),
        (ETAG, reading::text(text(&raw["etag"]))),
        (CREATED, reading::time(text(&raw["createTime"]))),
        (UPDATED, reading::time(text(&raw["updateTime"]))),
        (DELETED, reading::time(text(&raw["deleteTime"]))),
    ]);
    let mut nodes: Vec<_> = config.node_configs.iter().map(|it| node(it, cluster)).collect();
    activity::blame(&mut nodes, text(&raw["status"]["errorMessage"]));
    let cluster = Some(cluster_of(&reference));
    let resource = Resource { cluster, size: Some(size), ..resource(reference, values, raw)? };
    Ok(Reading { nodes: Some(nodes), ..resource.into() })
}

pub fn cluster_of(pool: &Ref) -> Ref {
    let born = || {
        let (cluster, _) = pool.path().rsplit_once('/').unwrap_or_default();
        pool.scope().resource(Kind::Cluster, cluster)
    };
    pool.unborn_cluster().unwrap_or_else(born)
}

fn resource(reference: Ref, mut values: Values, raw: Json) -> Result<Resource> {
    let Head { name, uid, state: Word(status), reconciling } = decode(reference.kind(), &raw)?;
    let state = match status.as_str() {
        "RUNNING" if !reconciling => State::Ready,
        "RUNNING" | "PROVISIONING" | "RECONCILING" | "STOPPING" => State::Changing,
        "DEGRADED" => State::Degraded,
        "ERROR" => State::Failed,
        _ => State::Unknown,
    };
    let conditions = items(&raw["status"]["conditions"]).map(condition).collect();
    values.extend(reading::values([
        (id::NAME, reading::text(links::last(&name))),
        (LOCATION, links::named(&name, "locations").map(Value::text)),
        (CONDITIONS, Value::Rows(conditions).canonical()),
    ]));
    let error = wire::non_empty(text(&raw["status"]["errorMessage"]));
    let mut resource = reading::resource(reference, state, status, values, raw);
    resource.attention.extend(error.as_deref().map(wire::sentence));
    Ok(Resource { id: uid, name: Some(links::last(&name).into()), ..resource })
}

fn condition(json: &Json) -> Values {
    let state = text(&json["state"]).trim_start_matches("STATE_").to_lowercase();
    reading::values([
        ("type", reading::text(text(&json["type"]))),
        ("state", reading::text(&words::capitalised(&state))),
        ("reason", reading::text(text(&json["reason"]))),
        ("message", reading::text(text(&json["message"]))),
        ("since", reading::time(text(&json["lastTransitionTime"]))),
    ])
}

pub fn taint(json: &Json) -> Option<Taint> {
    let effect = taint_effect::from_enum(text(&json["effect"]));
    let (key, value) = (json["key"].as_str()?.into(), text(&json["value"]).into());
    Some(Taint { key, value, effect: effect.into() })
}

/// The API knows nothing of a machine's health, only whether it is drained for maintenance.
fn node(machine: &Machine, cluster: &Json) -> Node {
    let Machine { node_ip: address, labels } = machine;
    let drains = &cluster["maintenanceStatus"]["machineDrainStatus"];
    let among = |list: &str| items(&drains[list]).find(|it| it["nodeIp"] == **address);
    let (state, status) = match (among("drainingMachines"), among("drainedMachines")) {
        (Some(draining), _) => {
            let pods = words::count(draining["podCount"].as_u64().unwrap_or_default(), "pod");
            (NodeState::Draining, Some(format!("Draining for maintenance, {pods} left")))
        }
        (None, Some(_)) => (NodeState::Stopped, Some("Drained for maintenance".into())),
        (None, None) => (NodeState::Listed, None),
    };
    let labels = (!labels.is_empty()).then(|| Value::Map(labels.clone()).to_string());
    Node {
        id: address.clone(),
        name: None,
        state,
        status,
        message: None,
        zone: None,
        address: Some(address.clone()),
        machine: None,
        details: Vec::from_iter(labels.map(|labels| ("Labels".into(), labels))),
    }
}
