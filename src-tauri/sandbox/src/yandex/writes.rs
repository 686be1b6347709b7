//! Creating, updating and deleting node groups.

use serde_json::{Value, json};

use super::{
    TYPE_PREFIX, Tenant, Yandex, authors, code,
    defaults::{fill_defaults, fill_network},
    error, generated, invalid,
    lookups::ZONES,
    placement,
    reads::{self, instance_group_id},
    rules, schema, unknown_call,
};
use crate::{
    cloud::Cloud,
    ids,
    json::{at, changes, int, list, remove, set, text},
    nodes::{Disruption, Rollout},
    wire::{Answer, Call, Reply},
    work::{Kind, Work},
    world::{Cluster, Group, Operation, World},
};

const MAX_NODES: i64 = 200;
const MAX_GROUPS_PER_CLUSTER: usize = 32;
const CREATE_ONLY: [&str; 4] = [
    "allowedUnsafeSysctls",
    "nodeTemplate.v4AddressSpec",
    "nodeTemplate.containerNetworkSettings",
    "nodeTemplate.gpuSettings",
];
const RESTARTS: [&str; 7] = [
    "nodeTemplate.platformId",
    "nodeTemplate.resourcesSpec",
    "nodeTemplate.bootDiskSpec",
    "nodeTemplate.metadata",
    "nodeTemplate.networkSettings",
    "nodeTemplate.placementPolicy.placementGroupId",
    "nodeTemplate.reservedInstancePoolId",
];
const RECREATES: [&str; 6] = [
    "versionInfo",
    "allocationPolicy",
    "workloadIdentityFederation.enabled",
    "nodeTemplate.name",
    "nodeTemplate.schedulingPolicy",
    "nodeTemplate.containerRuntimeSettings",
];

/// Makes a write, which gives its operation's id, unless its idempotency key has been seen.
pub fn once(
    world: &mut World,
    tenant: &Tenant,
    call: &Call,
    write: impl FnOnce(&mut World) -> Answer<String>,
) -> Answer {
    let key = call.header("idempotency-key").map(|key| match uuid::Uuid::try_parse(key) {
        Ok(key) => Ok(format!("{} {key}", tenant.account)),
        Err(_) => Err(error(code::INVALID, "Idempotency-Key must be a UUID")),
    });
    let key = key.transpose()?.filter(|_| !world.quirks().forget_idempotency_keys);
    if let Some(first) = key.as_ref().and_then(|key| world.idempotency.get(key)) {
        return reads::operation(world, tenant, first);
    }
    let operation = write(world)?;
    let reply = reads::operation(world, tenant, &operation);
    if let Some(key) = key {
        world.idempotency.insert(key, operation);
    }
    reply.map(Reply::applied)
}

pub fn serve(world: &mut World, tenant: &Tenant, call: &Call, path: &[&str]) -> Answer<String> {
    let body = || call.json::<Value>().map_err(|message| error(code::INVALID, message));
    let (group, work) = match (call.method.as_str(), path) {
        ("POST", []) => create(world, tenant, &body()?)?,
        ("PATCH", [id]) => update(world, tenant, id, &body()?)?,
        ("DELETE", [id]) => delete(world, tenant, id)?,
        _ => return Err(unknown_call(call)),
    };
    let author = authors::of(world, tenant, call);
    Ok(start(world, tenant, author, group, work, &ids::now()))
}

/// Starts work on a group, and gives its operation's id.
pub fn start(
    world: &mut World,
    tenant: &Tenant,
    author: &str,
    mut group: Group,
    work: Work,
    time: &str,
) -> String {
    let (verb, status) = match work.kind {
        Kind::Create => ("Create", "PROVISIONING"),
        Kind::Update => ("Update", "RECONCILING"),
        Kind::Delete => ("Delete", "DELETING"),
    };
    let id = open_operation(world, tenant, author, &mut group, verb, time);
    world.begin(group, Work { operation: Some(id.clone()), status: status.into(), ..work }, 0.0);
    id
}

pub fn open_operation(
    world: &mut World,
    tenant: &Tenant,
    author: &str,
    group: &mut Group,
    verb: &str,
    time: &str,
) -> String {
    let id = new_id(world);
    let json = json!({
        "id": id,
        "description": format!("{} node group", verb.replace("AutoU", "Auto u")),
        "createdAt": time,
        "createdBy": author,
        "modifiedAt": time,
        "metadata": {"@type": format!("{TYPE_PREFIX}{verb}NodeGroupMetadata"), "nodeGroupId": group.id},
    });
    world.operations.insert(id.clone(), Operation { account: tenant.account.into(), json });
    group.operations.push(id.clone());
    id
}

pub fn new_id(world: &mut World) -> String {
    format!("cat{}", ids::base32(&mut world.rng(), 17))
}

fn create(world: &mut World, tenant: &Tenant, body: &Value) -> Answer<(Group, Work)> {
    let id = new_id(world);
    let mut json = schema::read(body, schema::CREATE, &Value::Null)?;
    let cluster = json["clusterId"].as_str().ok_or_else(|| invalid("clusterId", "is required"))?;
    let cluster = tenant.cluster(world, cluster)?;
    rules::request(&json, &|_| true)?;
    let version =
        json["version"].as_str().unwrap_or(text(at(&cluster.json, "master.version"))).to_owned();
    rules::version(&version, "", &cluster.json)?;
    remove(&mut json, "version");
    if at(&json, "allocationPolicy.locations").is_null() {
        let subnets = list(&at(&json, "nodeTemplate.networkInterfaceSpecs")[0]["subnetIds"]);
        let zone = ZONES
            .into_iter()
            .find(|zone| subnets.contains(&tenant.subnet(zone).into()))
            .unwrap_or(ZONES[0]);
        set(&mut json, "allocationPolicy.locations", json!([{"zoneId": zone}]));
    }
    settle(world, tenant, cluster, &mut json, &Value::Null, &|_| true)?;
    refuse_unless_running(world, "Cluster", &cluster.json)?;
    if cluster.members.len() >= MAX_GROUPS_PER_CLUSTER {
        return Err(error(
            code::EXHAUSTED,
            "Quota limit managed-kubernetes.nodeGroupsPerCluster.count exceeded",
        ));
    }
    let group = new_group(cluster, id, json, &version, &ids::now());
    let initial = int(at(&group.json, "scalePolicy.autoScale.initialSize")) as usize;
    let rollout =
        rollout(&group.json, Yandex.fixed_size(&group.json).unwrap_or(initial), Disruption::None);
    Ok((group, Work { kind: Kind::Create, rollout, ..Work::default() }))
}

/// Adds the read-only fields to a group's settings.
pub fn new_group(
    cluster: &Cluster,
    id: String,
    mut json: Value,
    version: &str,
    created: &str,
) -> Group {
    json["id"] = id.as_str().into();
    json["clusterId"] = cluster.id.as_str().into();
    json["createdAt"] = created.into();
    json["status"] = "RUNNING".into();
    json["instanceGroupId"] = instance_group_id(&id).into();
    set_version(&mut json, version);
    Group { id, cluster: cluster.id.clone(), json, ..Group::default() }
}

fn set_version(group: &mut Value, version: &str) {
    group["nodeVersion"] = version.into();
    group["versionInfo"] = json!({"currentVersion": version});
}

fn update(world: &World, tenant: &Tenant, id: &str, body: &Value) -> Answer<(Group, Work)> {
    let (cluster, group) = tenant.group(world, id)?;
    let old = &group.json;
    let request = schema::read(body, schema::UPDATE, old)?;
    let mask: Vec<&str> = match request["updateMask"].as_str() {
        Some(mask) => mask.split(',').collect(),
        None => schema::SETTINGS.iter().map(|(name, _)| *name).chain(["version"]).collect(),
    };
    if let Some(path) = mask.iter().find(|path| !schema::is_mask_path(path)) {
        return Err(invalid("updateMask", format!("unknown path {path:?}")));
    }
    let within = |inner: &str, outer: &str| {
        inner.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    let touched =
        |path: &str| mask.iter().any(|masked| within(path, masked) || within(masked, path));
    rules::request(&request, &|path| touched(path) || world.quirks().validate_unmasked)?;
    if world.quirks().validate_unmasked {
        rules::values(&request, old, &|_| true, world.quirks())?;
    }

    let mut new = old.clone();
    for path in mask.iter().filter(|path| !within(path, "version")) {
        // A message that is sent exists afterwards, even if its masked field is a default.
        if let Some((parent, _)) = path.rsplit_once('.')
            && at(&request, parent).is_object()
            && at(&new, parent).is_null()
        {
            set(&mut new, parent, json!({}));
        }
        set(&mut new, path, at(&request, path).clone());
    }
    if touched("version") && !request["version"].is_null() {
        let current = reads::version(old);
        let wanted = at(&request, "version.version").as_str().unwrap_or(current);
        rules::version(wanted, current, &cluster.json)?;
        set_version(&mut new, wanted);
        if wanted == current {
            set(
                &mut new,
                "versionInfo.versionDeprecated",
                at(old, "versionInfo.versionDeprecated").clone(),
            );
        }
    }
    // The deprecated address mirrors the first interface unless it is sent.
    let is_mirrored = |path: &str| path.ends_with("v4AddressSpec") && at(&request, path).is_null();
    settle(world, tenant, cluster, &mut new, old, &touched)?;
    if let Some(path) = CREATE_ONLY
        .iter()
        .find(|path| !is_mirrored(path) && differs(&new, old, path))
        .filter(|_| !world.quirks().update_create_only)
    {
        return Err(invalid(path, "cannot be changed after the group is created"));
    }
    refuse_unless_running(world, "Cluster", &cluster.json)?;
    refuse_unless_idle(world, &group)?;
    let work = change(world, &group, new);
    Ok((group, work))
}

/// An empty message says the same as an absent one.
fn differs(new: &Value, old: &Value, path: &str) -> bool {
    let value =
        |group| Some(at(group, path)).filter(|value| !value.is_null() && **value != json!({}));
    value(new) != value(old)
}

/// The work that takes a group to `new`.
pub fn change(world: &World, group: &Group, new: Value) -> Work {
    let old = &group.json;
    let changed = |path: &&str| differs(&new, old, path);
    let [new_interfaces, old_interfaces] = [&new, old].map(|group| {
        let mut interfaces = list(at(group, "nodeTemplate.networkInterfaceSpecs")).to_vec();
        interfaces.iter_mut().for_each(|interface| remove(interface, "securityGroupIds"));
        interfaces
    });
    let uses_changed_variable = |path: &&str| {
        let (new_variables, old_variables) = (list(&new["variables"]), list(&old["variables"]));
        let mut changed = new_variables.iter().chain(old_variables).filter(|variable| {
            new_variables.contains(variable) != old_variables.contains(variable)
        });
        changed.any(|variable| {
            at(&new, path).to_string().contains(&format!("{{{}}}", text(&variable["key"])))
        })
    };
    let disruption = if changed(&"nodeTaints") && world.quirks().taints_recreate_nodes {
        Disruption::Wipe
    } else if RECREATES.iter().any(changed)
        || CREATE_ONLY.iter().filter(|path| !path.ends_with("v4AddressSpec")).any(changed)
        || new_interfaces.len() != old_interfaces.len()
    {
        Disruption::Recreate
    } else if RESTARTS.iter().any(changed)
        || RESTARTS.iter().any(uses_changed_variable)
        || new_interfaces != old_interfaces
    {
        Disruption::Restart
    } else {
        Disruption::None
    };
    let size = Yandex
        .fixed_size(&new)
        .filter(|size| *size <= MAX_NODES as usize)
        .unwrap_or(group.nodes.len());
    let changes = changes(old, &new);
    Work { changes, rollout: rollout(&new, size, disruption), ..Work::default() }
}

fn delete(world: &World, tenant: &Tenant, id: &str) -> Answer<(Group, Work)> {
    let (_, group) = tenant.group(world, id)?;
    if group.json["status"] != "STOPPED" {
        refuse_unless_idle(world, &group)?;
    }
    let rollout = rollout(&group.json, 0, Disruption::Wipe);
    match group.work {
        Some(_) => Err(busy(world, "Node group", &group.json)),
        None => Ok((group, Work { kind: Kind::Delete, rollout, ..Work::default() })),
    }
}

fn rollout(group: &Value, size: usize, disruption: Disruption) -> Rollout {
    let limit = |name: &str| int(&group["deployPolicy"][name]).clamp(0, 100) as usize;
    let (max_expansion, max_unavailable) = (limit("maxExpansion"), limit("maxUnavailable"));
    Rollout {
        size,
        zones: Yandex.zones(group),
        disruption,
        max_expansion,
        max_unavailable,
        ..Rollout::default()
    }
}

fn busy(world: &World, what: &str, resource: &Value) -> Reply {
    error(
        world.quirks().busy_code,
        format!("{what} {} has an operation in progress", text(&resource["id"])),
    )
}

fn refuse_unless_idle(world: &World, group: &Group) -> Answer<()> {
    if group.work.is_some() {
        return Err(busy(world, "Node group", &group.json));
    }
    refuse_unless_running(world, "Node group", &group.json)
}

pub fn refuse_unless_running(world: &World, what: &str, resource: &Value) -> Answer<()> {
    match text(&resource["status"]) {
        "PROVISIONING" | "RECONCILING" | "STOPPING" | "STARTING" | "DELETING" => {
            Err(busy(world, what, resource))
        }
        "STOPPED" => {
            Err(error(code::WRONG_STATE, format!("{what} {} is stopped", text(&resource["id"]))))
        }
        _ => Ok(()),
    }
}

/// Fills in the server's defaults for what a write touched, and checks the result.
fn settle(
    world: &World,
    tenant: &Tenant,
    cluster: &Cluster,
    group: &mut Value,
    old: &Value,
    touched: &dyn Fn(&str) -> bool,
) -> Answer<()> {
    fill_defaults(group, touched);
    rules::values(group, old, touched, world.quirks())?;
    rules::combination(group, &cluster.json, tenant, touched)?;
    if touched("allocationPolicy.locations") || touched("nodeTemplate.networkInterfaceSpecs") {
        fill_network(group, tenant);
    }
    placement::check(world, tenant, group, old, touched)?;
    let sizes = ["fixedScale.size", "autoScale.maxSize", "autoScale.initialSize"];
    if touched("scalePolicy")
        && sizes.iter().any(|size| int(at(&group["scalePolicy"], size)) > MAX_NODES)
    {
        return Err(error(
            code::EXHAUSTED,
            "Quota limit managed-kubernetes.nodesPerGroup.count exceeded",
        ));
    }
    match group["name"].as_str() {
        Some(name) if old["name"] != name && is_taken(world, tenant, name) => {
            Err(error(code::EXISTS, format!("Node group with name {name} already exists")))
        }
        _ => Ok(()),
    }
}

fn is_taken(world: &World, tenant: &Tenant, name: &str) -> bool {
    let mut members = world
        .clusters
        .values()
        .filter(|cluster| cluster.account == tenant.account)
        .flat_map(|cluster| &cluster.members);
    members.any(|id| {
        world
            .groups
            .get(id)
            .map_or_else(|| generated::group_name(id) == name, |group| group.json["name"] == name)
    })
}
