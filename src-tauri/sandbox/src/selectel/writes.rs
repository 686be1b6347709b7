//! Writes to groups and clusters. A cluster takes one at a time, and a group shows it only after a lag.

use base64::{Engine, engine::general_purpose::STANDARD};
use chrono::{NaiveTime, TimeDelta};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Map, Value, json};

use super::{
    LIVE_NODES, Selectel, error,
    flavors::Flavor,
    lookups::{KEY_PAIRS, VOLUME_KINDS},
    reads,
};
use crate::{
    cloud::Cloud,
    ids,
    json::{entries, int, list, set, text},
    kubernetes::{self, EFFECTS},
    nodes::Rollout,
    wire::{Answer, Call, Reply},
    work::{Kind, Work},
    world::{Cluster, Group, Operation, World},
};

const MAX_NODES: usize = 200;
/// The fields that `PUT` takes. Creation takes them too.
const EDITABLE: [&str; 5] =
    ["labels", "taints", "enable_autoscale", "autoscale_min_nodes", "autoscale_max_nodes"];

/// The fields that only creation takes.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Machine {
    pub count: usize,
    pub availability_zone: String,
    pub flavor_id: Option<String>,
    pub cpus: Option<u32>,
    pub ram_mb: Option<u32>,
    pub volume_gb: Option<u32>,
    pub volume_type: Option<String>,
    pub local_volume: Option<bool>,
    pub keypair_name: Option<String>,
    pub affinity_policy: Option<String>,
    pub user_data: Option<String>,
    pub install_nvidia_device_plugin: bool,
    pub preemptible: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Resize {
    desired: usize,
}

pub fn ensure(holds: bool, message: &str) -> Answer<()> {
    if holds { Ok(()) } else { Err(error(400, message)) }
}

/// The object under the body's one key.
fn unwrap(call: &Call, key: &str) -> Answer<Map<String, Value>> {
    let mut body: Map<String, Value> =
        call.declared_json().map_err(|message| error(400, message))?;
    match body.remove(key) {
        Some(Value::Object(fields)) if body.is_empty() => Ok(fields),
        _ => Err(error(400, format!("the body must hold one object, {key:?}"))),
    }
}

fn parse<T: DeserializeOwned>(fields: Map<String, Value>) -> Answer<T> {
    serde_json::from_value(fields.into())
        .map_err(|reason| error(400, format!("invalid request body: {reason}")))
}

fn refuse_others(fields: &Map<String, Value>) -> Answer<()> {
    fields.keys().next().map_or(Ok(()), |field| {
        Err(error(400, format!("invalid request body: unknown field `{field}`")))
    })
}

/// Takes the editable fields out of a request and checks them against the group. Null is no change.
fn take_edits(
    world: &World,
    fields: &mut Map<String, Value>,
    group: &Value,
) -> Answer<Map<String, Value>> {
    let edits = EDITABLE.iter().filter_map(|name| fields.remove_entry(*name));
    let edits: Map<_, _> = edits.filter(|(_, value)| !value.is_null()).collect();
    for (name, value) in &edits {
        let old = &group[name];
        let fits = match name.as_str() {
            "labels" => value.is_object() && entries(value).all(|(_, label)| label.is_string()),
            "taints" => {
                let is_whole = |taint: &Value| {
                    entries(taint).count() == 3
                        && ["key", "value", "effect"].iter().all(|key| taint[key].is_string())
                };
                let is_refused =
                    |taint: &Value| taint["value"] == "" && world.quirks().refuse_empty_taint_value;
                let is_sound =
                    |taint| list(old).contains(taint) || (is_whole(taint) && !is_refused(taint));
                value.is_array() && list(value).iter().all(is_sound)
            }
            "enable_autoscale" => value.is_boolean(),
            _ => value.as_u64().is_some_and(|count| count <= MAX_NODES as u64),
        };
        ensure(fits, &format!("{name} value is invalid"))?;
        let checked = kubernetes::check_labels(value, old).and(kubernetes::check_taints(
            list(value),
            list(old),
            EFFECTS,
        ));
        checked.map_err(|reason| error(400, format!("{name} value is invalid: {reason}")))?;
    }
    let after = |name: &str| edits.get(name).unwrap_or(&group[name]);
    if edits.keys().any(|name| name.contains("autoscale")) && after("enable_autoscale") == true {
        let (min, max) = (int(after("autoscale_min_nodes")), int(after("autoscale_max_nodes")));
        ensure(
            min <= max && max > 0,
            "autoscale_max_nodes must be positive and at least autoscale_min_nodes",
        )?;
        let lacks_drivers =
            group["nodegroup_type"] == "GPU" && group["install_nvidia_device_plugin"] == false;
        ensure(!lacks_drivers, "autoscaling is unavailable for GPU groups without drivers")?;
    }
    Ok(edits)
}

impl Machine {
    fn flavor(&self) -> Answer<Flavor> {
        match (&self.flavor_id, self.cpus, self.ram_mb) {
            (Some(id), None, None) => {
                Flavor::find(id).ok_or_else(|| error(400, "flavor_id value is invalid"))
            }
            (None, Some(cpus @ 1..=96), Some(ram_mb @ 1024..=1_048_576)) => {
                Ok(Flavor::custom(cpus, ram_mb))
            }
            _ => Err(error(400, "either flavor_id or valid cpus and ram_mb must be given")),
        }
    }

    fn check(&self, pool: &str, flavor: &Flavor) -> Answer<()> {
        let zone = &self.availability_zone;
        ensure(self.count <= MAX_NODES, "count value is invalid")?;
        ensure(
            matches!(zone.strip_prefix(pool), Some("a" | "b")),
            "availability_zone value is invalid",
        )?;
        let is_sized = self.volume_gb.map_or(flavor.disk_gb > 0, |gb| (10..=10_240).contains(&gb));
        ensure(is_sized, "volume_gb value is invalid")?;
        let is_typed = match &self.volume_type {
            None => self.is_local(flavor),
            Some(given) => {
                !self.is_local(flavor)
                    && VOLUME_KINDS.iter().any(|kind| *given == format!("{kind}.{zone}"))
            }
        };
        ensure(is_typed, "volume_type value is invalid")?;
        let affinity = self.affinity_policy.as_deref();
        ensure(
            matches!(affinity, None | Some("soft-anti-affinity" | "soft-affinity")),
            "affinity_policy value is invalid",
        )?;
        ensure(self.keypair_name.as_deref() != Some(""), "keypair_name value is invalid")?;
        let is_encoded = |data: &String| data.len() <= 65_535 && STANDARD.decode(data).is_ok();
        ensure(
            self.user_data.as_ref().is_none_or(is_encoded),
            "user_data must be Base64 of at most 65535 characters",
        )?;
        ensure(
            !self.install_nvidia_device_plugin || flavor.has_gpu(),
            "install_nvidia_device_plugin needs a GPU flavor",
        )
    }

    fn is_local(&self, flavor: &Flavor) -> bool {
        self.local_volume == Some(true) || flavor.disk_gb > 0
    }

    /// A group with no nodes yet.
    pub fn group(&self, cluster: &Cluster, id: String, flavor: &Flavor, created: &str) -> Group {
        let json = Value::from_iter([
            ("id", Value::from(id.as_str())),
            ("cluster_id", cluster.id.as_str().into()),
            ("created_at", created.into()),
            ("updated_at", created.into()),
            ("status", "ACTIVE".into()),
            ("availability_zone", self.availability_zone.as_str().into()),
            ("flavor_id", flavor.id.as_str().into()),
            ("volume_gb", self.volume_gb.unwrap_or(flavor.disk_gb).into()),
            ("volume_type", self.volume_type.as_deref().unwrap_or_default().into()),
            ("local_volume", self.is_local(flavor).into()),
            ("user_data", self.user_data.as_deref().unwrap_or_default().into()),
            ("install_nvidia_device_plugin", self.install_nvidia_device_plugin.into()),
            ("preemptible", self.preemptible.unwrap_or_default().into()),
            ("nodegroup_type", if flavor.has_gpu() { "GPU" } else { "STANDARD" }.into()),
            ("labels", json!({})),
            ("taints", json!([])),
            ("enable_autoscale", false.into()),
            ("autoscale_min_nodes", 0.into()),
            ("autoscale_max_nodes", 0.into()),
            ("nodes", LIVE_NODES.into()),
        ]);
        Group { id, cluster: cluster.id.clone(), json, ..Group::default() }
    }
}

pub fn create(world: &mut World, call: &Call, cluster: &Cluster) -> Answer {
    let mut fields = unwrap(call, "nodegroup")?;
    let machine: Machine = parse(
        fields.clone().into_iter().filter(|(name, _)| !EDITABLE.contains(&name.as_str())).collect(),
    )?;
    let flavor = machine.flavor()?;
    machine.check(&cluster.region, &flavor)?;
    let is_known = machine.keypair_name.as_deref().is_none_or(|name| KEY_PAIRS.contains(&name));
    ensure(is_known || !world.quirks().refuse_unknown_ids, "keypair_name value is invalid")?;
    let mut group = machine.group(cluster, ids::uuid(&mut world.rng()), &flavor, &ids::now());
    for (name, value) in take_edits(world, &mut fields, &group.json)? {
        set(&mut group.json, &name, value);
    }
    refuse_if_busy(world, cluster)?;
    let work = work(Kind::Create, "PENDING_CREATE", &group, machine.count);
    Ok(start(world, cluster, group, work, Some("CLUSTER_RESIZE")))
}

pub fn update(world: &mut World, call: &Call, cluster: &Cluster, group: Group) -> Answer {
    let mut fields = unwrap(call, "nodegroup")?;
    let changes = take_edits(world, &mut fields, &group.json)?;
    refuse_others(&fields)?;
    refuse_unless_active(world, cluster, &group)?;
    let task = if changes.contains_key("labels") {
        Some("UPDATE_NODEGROUP_LABELS")
    } else if changes.contains_key("taints") {
        Some("UPDATE_NODEGROUP_TAINTS")
    } else {
        world.quirks().autoscale_makes_task.then_some("UPDATE_NODEGROUP_AUTOSCALE")
    };
    let work = Work { changes, ..work(Kind::Update, "PENDING_UPDATE", &group, group.nodes.len()) };
    Ok(start(world, cluster, group, work, task))
}

pub fn resize(world: &mut World, call: &Call, cluster: &Cluster, group: Group) -> Answer {
    let Resize { desired } = parse(unwrap(call, "nodegroup")?)?;
    ensure(desired <= MAX_NODES, "desired value is invalid")?;
    refuse_unless_active(world, cluster, &group)?;
    let (quirks, size) = (world.quirks(), group.nodes.len());
    let is_allowed = group.json["enable_autoscale"] != true || quirks.resize_while_autoscaling;
    ensure(is_allowed, "a nodegroup cannot be resized while autoscaling is enabled")?;
    ensure(
        desired != size || !quirks.refuse_same_size,
        "the nodegroup already has the desired number of nodes",
    )?;
    let work = work(
        Kind::Update,
        if desired < size { "PENDING_SCALE_DOWN" } else { "PENDING_SCALE_UP" },
        &group,
        desired,
    );
    Ok(start(world, cluster, group, work, Some("NODE_GROUP_RESIZE")))
}

pub fn delete(world: &mut World, cluster: &Cluster, group: Group) -> Answer {
    refuse_if_busy(world, cluster)?;
    let work = work(Kind::Delete, "PENDING_DELETE", &group, 0);
    Ok(start(world, cluster, group, work, Some("CLUSTER_RESIZE")))
}

pub fn update_cluster(world: &mut World, call: &Call, mut cluster: Cluster) -> Answer {
    for (name, value) in unwrap(call, "cluster")?.into_iter().filter(|(_, value)| !value.is_null())
    {
        let fits = match name.as_str() {
            "maintenance_window_start" => set_window(&mut cluster.json, text(&value)).is_some(),
            "enable_autorepair" => value.is_boolean(),
            "enable_patch_version_auto_upgrade" => {
                value == false || (value == true && cluster.json["zonal"] != true)
            }
            "kubernetes_options" => value.is_object(),
            _ => return Err(error(400, format!("invalid request body: unknown field `{name}`"))),
        };
        ensure(fits, &format!("{name} value is invalid"))?;
        set(&mut cluster.json, &name, value);
    }
    refuse_if_busy(world, &cluster)?;
    set(&mut cluster.json, "updated_at", ids::now().into());
    let reply = Reply::wrap("cluster", reads::cluster(world, &cluster));
    world.clusters.insert(cluster.id.clone(), cluster);
    Ok(reply.applied())
}

/// Moves the daily window. `None` if `start` is not `hh:mm:ss`.
pub fn set_window(cluster: &mut Value, start: &str) -> Option<()> {
    let time = NaiveTime::parse_from_str(start, "%H:%M:%S")
        .ok()
        .filter(|time| time.to_string() == start)?;
    set(cluster, "maintenance_window_start", start.into());
    set(cluster, "maintenance_window_end", (time + TimeDelta::hours(2)).to_string().into());
    Some(())
}

pub fn refuse_if_busy(world: &World, cluster: &Cluster) -> Answer<()> {
    let is_pending = |resource: &Value| text(&resource["status"]).starts_with("PENDING_");
    let mut groups = cluster.members.iter().filter_map(|id| world.groups.get(id));
    let is_busy = is_pending(&cluster.json)
        || cluster.json["status"] == "MAINTENANCE"
        || groups.any(|group| group.work.is_some() || is_pending(&group.json));
    if is_busy { Err(error(409, "the cluster is busy with another operation")) } else { Ok(()) }
}

pub fn refuse_unless_active(world: &World, cluster: &Cluster, group: &Group) -> Answer<()> {
    refuse_if_busy(world, cluster)?;
    if group.json["status"] == "ERROR" {
        Err(error(409, "a nodegroup in ERROR status can only be deleted"))
    } else {
        Ok(())
    }
}

pub fn work(kind: Kind, status: &str, group: &Group, size: usize) -> Work {
    let rollout = Rollout { size, zones: Selectel.zones(&group.json), ..Rollout::default() };
    Work { kind, status: status.into(), rollout, ..Work::default() }
}

pub fn start(
    world: &mut World,
    cluster: &Cluster,
    group: Group,
    work: Work,
    task: Option<&str>,
) -> Reply {
    let operation = task.map(|kind| open_task(world, cluster, Some(&group.id), kind, &ids::now()));
    world.begin(group, Work { operation, ..work }, world.quirks().lag_seconds);
    Reply::empty().applied()
}

pub fn open_task(
    world: &mut World,
    cluster: &Cluster,
    group: Option<&str>,
    kind: &str,
    time: &str,
) -> String {
    let id = ids::uuid(&mut world.rng());
    let mut json = json!({
        "id": id,
        "cluster_id": cluster.id,
        "type": kind,
        "status": "IN_PROGRESS",
        "started_at": time,
        "updated_at": time,
        "error_details": {"code": 0, "name": "NO_ERROR", "details": ""},
    });
    set(&mut json, "nodegroup_id", group.into());
    world.operations.insert(id.clone(), Operation { account: cluster.account.clone(), json });
    if let Some(cluster) = world.clusters.get_mut(&cluster.id) {
        cluster.operations.push(id.clone());
    }
    id
}
