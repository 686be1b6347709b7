//! Creating, patching and deleting node pools, for real or only to validate.

use serde_json::{Value, json};

use super::{
    MACHINES, etag, find_pool, operations, pool_name,
    rules::{self, OTHERS, SETTINGS},
    with_etag,
};
use crate::{
    google::{
        error, invalid,
        query::{Query, camel},
        unknown_call,
    },
    ids,
    json::{at, changes, count, entries, list, remove, set, text},
    nodes::{Fate, Node, Phase, Rollout},
    schema,
    wire::{Answer, Call, Reply},
    work::{Kind, Work},
    world::{Cluster, Group, World},
};

const SYSTEM: &str = "nodePoolConfig.operatingSystem";

pub fn serve(world: &mut World, call: &Call, cluster: &Cluster, path: &[&str]) -> Answer {
    let query = Query::of(
        call,
        match call.method.as_str() {
            "POST" => &["validateOnly", "bareMetalNodePoolId"],
            "PATCH" => &["validateOnly", "allowMissing", "updateMask"],
            _ => &["validateOnly", "allowMissing", "etag", "ignoreErrors"],
        },
    )?;
    let is_excused =
        |id: &str| query.flag("allowMissing") && find_pool(world, cluster, id).is_err();
    let (pool, work) = match (call.method.as_str(), path) {
        ("POST", []) => {
            create(world, call, cluster, query.get("bareMetalNodePoolId").unwrap_or_default())?
        }
        ("PATCH", [id]) if is_excused(id) => create(world, call, cluster, id)?,
        ("PATCH", [id]) => {
            patch(world, call, cluster, find_pool(world, cluster, id)?, query.get("updateMask"))?
        }
        ("DELETE", [id]) if is_excused(id) => return Ok(Reply::ok(json!({"done": true}))),
        ("DELETE", [id]) => {
            let pool = find_pool(world, cluster, id)?;
            refuse_stale(&pool, query.get("etag"))?;
            (pool, Work { kind: Kind::Delete, status: "STOPPING".into(), ..Work::default() })
        }
        _ => return Err(unknown_call(call)),
    };
    let is_changing = |resource: &Value| {
        matches!(text(&resource["state"]), "PROVISIONING" | "RECONCILING" | "STOPPING")
    };
    if pool.work.is_some() || is_changing(&pool.json) || is_changing(&cluster.json) {
        let status = if world.quirks().busy_code == 9 { "FAILED_PRECONDITION" } else { "ABORTED" };
        return Err(error(status, "Another operation is in progress on this resource."));
    }
    let (id, operation) = operations::open(world, &cluster.region, work.kind, &pool.json["name"]);
    if query.flag("validateOnly") {
        return Ok(Reply::ok(validated(world, id, operation, pool, work)));
    }
    operations::store(world, id.clone(), operation.clone());
    world.begin(pool, Work { operation: Some(id), ..work }, 0.0);
    Ok(Reply::ok(operation).applied())
}

/// The reply to a write that has passed its checks and is not to be made.
fn validated(world: &mut World, id: String, running: Value, mut pool: Group, work: Work) -> Value {
    let mut ended = running.clone();
    work.make_changes(&mut pool.json);
    operations::finish(&mut ended, Ok((work.kind != Kind::Delete).then(|| with_etag(&pool.json))));
    if work.kind == Kind::Delete {
        remove(&mut ended, "name");
        return if world.quirks().validation_is_immediate { ended } else { json!({}) };
    }
    operations::store(world, id, ended.clone());
    if world.quirks().validation_is_immediate { ended } else { running }
}

fn body(call: &Call, stored: &Value) -> Answer<Value> {
    let sent = call.declared_json().map_err(invalid)?;
    schema::read(&sent, &[SETTINGS, OTHERS], stored)
        .map_err(|problem| invalid(format!("Invalid JSON payload received. {problem}")))
}

fn refuse_stale(pool: &Group, given: Option<&str>) -> Answer<()> {
    if given.is_some_and(|given| given != etag(&pool.json)) {
        return Err(error("ABORTED", "The etag does not match the resource's current one."));
    }
    Ok(())
}

/// A pool with no nodes yet: its settings, and what the server adds.
pub fn new_pool(cluster: &Cluster, uid: String, id: &str, mut json: Value, created: &str) -> Group {
    let version = &cluster.json["bareMetalVersion"];
    json_patch::merge(
        &mut json,
        &json!({
            "name": pool_name(cluster, id), "uid": uid, "state": "RUNNING", "createTime": created, "updateTime": created, "etag": null,
            "annotations": {"baremetal.cluster.gke.io/version": version},
            "nodePoolConfig": {"operatingSystem": "LINUX"},
            "status": {"version": version},
        }),
    );
    Group { id: uid, cluster: cluster.id.clone(), json, ..Group::default() }
}

fn create(world: &mut World, call: &Call, cluster: &Cluster, id: &str) -> Answer<(Group, Work)> {
    rules::id(id).map_err(invalid)?;
    let pool =
        new_pool(cluster, ids::uuid(&mut world.rng()), id, body(call, &Value::Null)?, &ids::now());
    if find_pool(world, cluster, id).is_ok() {
        return Err(error(
            "ALREADY_EXISTS",
            format!("Resource '{}' already exists", pool_name(cluster, id)),
        ));
    }
    rules::check(world, cluster, &pool, &Value::Null, &pool.json).map_err(invalid)?;
    let rollout = rollout(world, &pool, &pool.json);
    Ok((
        pool,
        Work { kind: Kind::Create, status: "PROVISIONING".into(), rollout, ..Work::default() },
    ))
}

/// The paths of the settings that are not empty, which a patch with no mask applies.
fn filled(value: &Value, path: &str) -> Vec<String> {
    let inner = entries(value).map(|(field, value)| {
        (format!("{path}.{field}").trim_start_matches('.').to_owned(), value)
    });
    let inner: Vec<_> = inner
        .filter(|(path, _)| schema::has_path(SETTINGS, path))
        .flat_map(|(path, value)| filled(value, &path))
        .collect();
    if inner.is_empty() && !path.is_empty() && *value != json!({}) {
        vec![path.to_owned()]
    } else {
        inner
    }
}

fn patch(
    world: &World,
    call: &Call,
    cluster: &Cluster,
    pool: Group,
    mask: Option<&str>,
) -> Answer<(Group, Work)> {
    let request = body(call, &pool.json)?;
    let masked = mask.map(|mask| mask.split(',').map(camel).collect::<Vec<_>>());
    let is_maskable = |path: &str| {
        schema::has_path(SETTINGS, path)
            && (world.quirks().mask_upgrade_policy || !path.starts_with("upgradePolicy"))
    };
    if let Some(path) = masked.iter().flatten().find(|path| !is_maskable(path)) {
        return Err(invalid(format!("update_mask: {path:?} is not a field that can be updated.")));
    }
    refuse_stale(&pool, request["etag"].as_str().filter(|_| world.quirks().check_patch_etags))?;
    let mut new = pool.json.clone();
    for path in masked.unwrap_or_else(|| filled(&request, "")) {
        set(&mut new, &path, at(&request, &path).clone());
    }
    if at(&new, SYSTEM).is_null() {
        set(&mut new, SYSTEM, "LINUX".into());
    }
    rules::check(world, cluster, &pool, &pool.json, &new).map_err(invalid)?;
    let work = Work {
        status: "RECONCILING".into(),
        changes: changes(&pool.json, &new),
        rollout: rollout(world, &pool, &new),
        ..Work::default()
    };
    Ok((pool, work))
}

/// Drains the machines that `new` leaves out, joins those that it adds, and takes new kubelet
/// settings through the others.
fn rollout(world: &World, pool: &Group, new: &Value) -> Rollout {
    let wanted = list(at(new, MACHINES));
    let kubelet = |pool| {
        Some(at(pool, "nodePoolConfig.kubeletConfig")).filter(|it| entries(it).next().is_some())
    };
    let restarts = kubelet(new) != kubelet(&pool.json);
    let pick = |(machine, node): (&Value, &Node)| {
        if !wanted.iter().any(|kept| kept["nodeIp"] == machine["nodeIp"]) {
            return Some((node.serial, Fate::Leave));
        }
        (restarts && node.phase == Phase::Ready).then_some((node.serial, Fate::Queued))
    };
    let limit = |name| count(&at(new, "upgradePolicy.parallelUpgradeConfig")[name]).unwrap_or(0);
    let (max_unavailable, min_available) = if world.quirks().kubelet_change_all_at_once {
        (wanted.len(), 0)
    } else {
        (limit("concurrentNodes").max(1), limit("minimumAvailableNodes"))
    };
    Rollout {
        size: wanted.len(),
        max_expansion: pool.nodes.len(),
        max_unavailable,
        min_available,
        picked: list(at(&pool.json, MACHINES)).iter().zip(&pool.nodes).filter_map(pick).collect(),
        ..Rollout::default()
    }
}
