//! The clouds' nodes, as Kubernetes knows them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{EFFECT_ENUM, EFFECTS, failure, is_dry, not_found, objects, pods::Stage, typed};
use crate::{
    ids,
    json::{at, entries, list, set, text},
    nodes::{Fate, Phase},
    wire::{Answer, Call, Reply},
    world::{Cluster, World},
};

pub type Labels = BTreeMap<String, String>;

/// What a cloud tells Kubernetes about one of its nodes.
#[derive(Default)]
pub struct Identity {
    pub name: String,
    pub address: String,
    pub provider_id: String,
    pub cpus: i64,
    pub memory_mib: i64,
    /// Where it is not the cluster's.
    pub version: Option<String>,
    /// The labels that the group asks for, and those that the cloud adds. Both are objects.
    pub labels: Value,
    pub system_labels: Value,
    /// With effects in either spelling: `NoSchedule` or `NO_SCHEDULE`.
    pub taints: Value,
}

/// What has been patched into a node through the API.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub unschedulable: bool,
    pub annotations: Labels,
    pub labels: Labels,
}

pub struct Host {
    pub identity: Identity,
    pub group: String,
    pub serial: u64,
    pub phase: Phase,
    pub created: String,
    /// All that the cloud sets.
    pub labels: Labels,
    pub taints: Vec<Value>,
}

pub fn labels(object: &Value) -> Labels {
    entries(object).map(|(key, value)| (key.clone(), text(value).to_owned())).collect()
}

fn taint(stored: &Value) -> Value {
    let effect = text(&stored["effect"]);
    let effect = EFFECT_ENUM.iter().position(|it| *it == effect).map_or(effect, |at| EFFECTS[at]);
    let mut taint = json!({"key": stored["key"], "effect": effect});
    set(&mut taint, "value", stored["value"].as_str().filter(|it| !it.is_empty()).into());
    taint
}

/// The nodes that have registered with a cluster.
pub fn of(world: &World, cluster: &Cluster) -> Vec<Host> {
    let mut hosts = Vec::new();
    for group in world.shown(cluster) {
        for node in &group.nodes {
            let is_unknown = matches!(
                node.phase,
                Phase::Creating | Phase::Booting | Phase::Stuck | Phase::Starved
            );
            if is_unknown && node.fate != Fate::Restart {
                continue;
            }
            let Some(identity) = cluster.cloud().identify(world, cluster, &group, node) else {
                continue;
            };
            let mut all = labels(&json!({
                "kubernetes.io/hostname": identity.name, "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64",
            }));
            if !node.zone.is_empty() {
                all.insert("topology.kubernetes.io/zone".into(), node.zone.clone());
            }
            all.extend(labels(&identity.labels).into_iter().chain(labels(&identity.system_labels)));
            hosts.push(Host {
                group: group.id.clone(),
                serial: node.serial,
                phase: node.phase,
                created: node.created.clone(),
                labels: all,
                taints: list(&identity.taints).iter().map(taint).collect(),
                identity,
            });
        }
    }
    hosts
}

impl Host {
    pub fn name(&self) -> &str {
        &self.identity.name
    }

    pub fn uid(&self) -> String {
        ids::uuid(&mut ids::rng(self.name(), 1))
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.phase, Phase::Ready | Phase::Draining)
    }

    /// Its cloud has cordoned it, to take it down.
    pub fn is_leaving(&self) -> bool {
        matches!(self.phase, Phase::Draining | Phase::Stopping | Phase::Deleting)
    }

    /// Millicores and MiB, less what the system reserves.
    pub fn allocatable(&self) -> (i64, i64) {
        let Identity { cpus, memory_mib, .. } = self.identity;
        ((cpus.saturating_mul(1000) - 90).max(0), memory_mib - memory_mib / 8)
    }
}

pub fn patch(stage: &mut Stage, call: &Call, name: &str) -> Answer {
    let host = stage.host(name).ok_or_else(|| not_found("nodes", name))?;
    let old = objects::node(stage, host);
    let mut new = old.clone();
    let malformed = |message| failure(400, message);
    match call.header("content-type").and_then(|kind| kind.split(';').next()) {
        Some("application/merge-patch+json" | "application/strategic-merge-patch+json") => {
            json_patch::merge(&mut new, &call.json().map_err(malformed)?);
        }
        Some("application/json-patch+json") => {
            let steps: json_patch::Patch = call.json().map_err(malformed)?;
            json_patch::patch(&mut new, &steps).map_err(|error| failure(422, error.to_string()))?;
        }
        _ => return Err(failure(415, "the body of the request was in an unknown format")),
    }
    if at(&new, "metadata.resourceVersion") != at(&old, "metadata.resourceVersion") {
        let message = format!(
            "Operation cannot be fulfilled on nodes {name:?}: the object has been modified; \
             please apply your changes to the latest version and try again"
        );
        return Err(failure(409, message));
    }
    let mut marks = Marks {
        unschedulable: new["spec"]["unschedulable"] == true,
        annotations: labels(at(&new, "metadata.annotations")),
        labels: labels(at(&new, "metadata.labels")),
    };
    marks.labels.retain(|key, _| !host.labels.contains_key(key));
    // The cloud's own cordon ends with its work, whatever else is patched meanwhile.
    if host.is_leaving() && !stage.marks(host).unschedulable {
        marks.unschedulable = false;
    }
    for path in
        ["spec.unschedulable", "metadata.annotations", "metadata.labels", "kind", "apiVersion"]
    {
        set(&mut new, path, at(&old, path).clone());
    }
    if new != old {
        let message = "the sandbox patches only spec.unschedulable, labels and annotations";
        return Err(failure(422, format!("Node {name:?} is invalid: {message}")));
    }
    let shown = objects::marked_node(stage, host, &marks);
    if !is_dry(call) {
        stage.scene.marks.insert(name.to_owned(), marks);
    }
    Ok(Reply::ok(typed(shown, "v1", "Node")))
}
