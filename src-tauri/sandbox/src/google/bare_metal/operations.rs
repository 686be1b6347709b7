//! Long-running operations, whose stages and metrics follow the pool's work.

use serde_json::{Value, json};

use super::{location_name, not_found};
use crate::{
    google::{ACCOUNT, operation_name},
    ids,
    json::{at, remove, set},
    nodes::{Fate, Node, Phase},
    wire::{Answer, Reply},
    work::{CANCELLED, Kind, Stage},
    world::{Group, Operation, World},
};

const TYPE_PREFIX: &str = "type.googleapis.com/google.cloud.gkeonprem.v1.";

/// A running operation and its id. It is not stored yet.
pub fn open(world: &mut World, location: &str, kind: Kind, target: &Value) -> (String, Value) {
    let id = operation_name(world);
    let verb = match kind {
        Kind::Create => "create",
        Kind::Update => "update",
        Kind::Delete => "delete",
    };
    let metadata = json!({
        "@type": format!("{TYPE_PREFIX}OperationMetadata"), "createTime": ids::now(), "target": target,
        "verb": verb, "type": verb.to_uppercase(), "apiVersion": "v1",
    });
    let name = format!("{}/operations/{id}", location_name(location));
    (id, json!({"name": name, "metadata": metadata, "done": false}))
}

pub fn store(world: &mut World, id: String, json: Value) {
    world.operations.insert(id, Operation { account: ACCOUNT.into(), json });
}

/// Ends an operation with its pool, with nothing after a deletion, or with a failure.
pub fn finish(operation: &mut Value, result: Result<Option<Value>, &str>) {
    set(operation, "done", true.into());
    if at(operation, "metadata.endTime").is_null() {
        set(operation, "metadata.endTime", ids::now().into());
    }
    match result {
        Ok(Some(mut pool)) => {
            set(&mut pool, "@type", format!("{TYPE_PREFIX}BareMetalNodePool").into());
            set(operation, "response", pool);
        }
        Ok(None) => {
            set(operation, "response.@type", "type.googleapis.com/google.protobuf.Empty".into())
        }
        Err(message) => {
            let code = if message == CANCELLED { 1 } else { 9 };
            set(operation, "error", json!({"code": code, "message": message}));
        }
    }
}

/// As [`finish`], for work that went through its stages.
pub fn end(
    operation: &mut Value,
    pool: &Group,
    rolled_at: Option<&str>,
    result: Result<Option<Value>, &str>,
) {
    let states = match result {
        Ok(_) => ["SUCCEEDED"; 3],
        Err(CANCELLED) => ["SUCCEEDED", "FAILED", "PENDING"],
        Err(_) => ["FAILED", "PENDING", "PENDING"],
    };
    finish(operation, result);
    set_stages(operation, pool, rolled_at, states);
}

/// Stores an update that began `age` minutes ago.
pub fn past(world: &mut World, location: &str, pool: &Group, age: i64, failure: Option<&str>) {
    let (id, mut operation) = open(world, location, Kind::Update, &pool.json["name"]);
    set(&mut operation, "metadata.createTime", ids::minutes_ago(age).into());
    set(&mut operation, "metadata.endTime", ids::minutes_ago(age - 6).into());
    let result = failure.map_or(Ok(Some(pool.json.clone())), Err);
    end(&mut operation, pool, Some(&ids::minutes_ago(age - 5)), result);
    store(world, id, operation);
}

fn set_stages(operation: &mut Value, pool: &Group, rolled_at: Option<&str>, states: [&str; 3]) {
    let metric = |name: &str, count: usize| json!({"metric": name, "intValue": count.to_string()});
    let nodes = |test: fn(&Node) -> bool| pool.nodes.iter().filter(|node| test(node)).count();
    let checked = match states[0] {
        "RUNNING" => "PREFLIGHTS_RUNNING",
        "FAILED" => "PREFLIGHTS_FAILED",
        _ => "PREFLIGHTS_COMPLETED",
    };
    let checks = json!([metric("PREFLIGHTS_TOTAL", 1), metric(checked, 1)]);
    let mut machines = vec![
        metric("NODES_TOTAL", pool.nodes.len()),
        metric("NODES_HEALTHY", nodes(|node| node.phase == Phase::Ready)),
        metric("NODES_RECONCILING", nodes(|node| node.until.is_some() && node.fate == Fate::Stay)),
        metric(
            "NODES_DRAINING",
            nodes(|node| node.fate == Fate::Leave || node.phase == Phase::Draining),
        ),
        metric("NODES_FAILED", nodes(|node| node.phase == Phase::Stuck)),
    ];
    let rolling =
        pool.work.iter().filter(|work| matches!(work.stage, Stage::Rolling | Stage::Settling));
    let picked = rolling.flat_map(|work| &work.rollout.picked);
    let in_turn = picked.filter(|(_, fate)| *fate == Fate::Queued).count();
    if in_turn > 0 {
        let unfinished = nodes(|node| matches!(node.fate, Fate::Queued | Fate::Restart));
        machines.extend([
            metric("NODES_PENDING_UPGRADE", nodes(|node| node.fate == Fate::Queued)),
            metric(
                "NODES_UPGRADING",
                nodes(|node| node.fate == Fate::Restart && node.phase != Phase::Draining),
            ),
            metric("NODES_UPGRADED", in_turn.saturating_sub(unfinished)),
        ]);
    }
    let main = if at(operation, "metadata.verb") == "create" { "DEPLOY" } else { "UPDATE" };
    let [began, ended] = ["createTime", "endTime"].map(|it| operation["metadata"][it].clone());
    let rolled = rolled_at.map_or(ended.clone(), Value::from);
    // Preflight checks that pass take no time.
    let stages = [
        ("PREFLIGHT_CHECK", checks, [&began, &began]),
        (main, machines.into(), [&began, &rolled]),
        ("HEALTH_CHECK", Value::Null, [&rolled, &ended]),
    ];
    let stage = |((name, metrics, [start, end]), state): ((&str, Value, [&Value; 2]), &str)| {
        let mut stage = json!({"stage": name, "state": state});
        if state != "PENDING" {
            set(&mut stage, "startTime", start.clone());
            set(&mut stage, "metrics", metrics);
        }
        match state {
            "SUCCEEDED" => set(&mut stage, "endTime", end.clone()),
            "FAILED" => set(&mut stage, "endTime", ended.clone()),
            _ => {}
        }
        stage
    };
    let stages = stages.into_iter().zip(states).map(stage).collect();
    set(operation, "metadata.progress.stages", stages);
}

pub fn find<'a>(world: &'a World, location: &str, id: &str) -> Answer<&'a Value> {
    let name = format!("{}/operations/{id}", location_name(location));
    let found = world.operations.get(id).map(|operation| &operation.json);
    found.filter(|operation| operation["name"] == name).ok_or_else(|| not_found(&name))
}

pub fn show(world: &World, id: &str, operation: &Value) -> Value {
    let mut shown = operation.clone();
    let mut busy = world.groups.values().filter_map(|pool| Some((pool, pool.work.as_ref()?)));
    if let Some((pool, work)) = busy.find(|(_, work)| work.operation.as_deref() == Some(id)) {
        let states = match work.stage {
            _ if work.cancelled => ["SUCCEEDED", "RUNNING", "PENDING"],
            Stage::Lagging | Stage::Failing | Stage::RollingBack => {
                ["RUNNING", "PENDING", "PENDING"]
            }
            Stage::Rolling | Stage::Hung => ["SUCCEEDED", "RUNNING", "PENDING"],
            Stage::Settling => ["SUCCEEDED", "SUCCEEDED", "RUNNING"],
        };
        set_stages(&mut shown, pool, work.rolled_at.as_deref(), states);
        set(
            &mut shown,
            "metadata.statusMessage",
            pool.nodes.iter().find_map(|node| node.trouble.clone()).into(),
        );
    }
    if !world.quirks().operations_show_stages {
        remove(&mut shown, "metadata.progress");
    }
    shown
}

/// Cancelling is best effort: it is always noted, and a quirk decides whether the work stops.
pub fn cancel(world: &mut World, location: &str, id: &str) -> Answer {
    let mut operation = find(world, location, id)?.clone();
    set(&mut operation, "metadata.requestedCancellation", true.into());
    store(world, id.to_owned(), operation);
    let applied = world.quirks().honour_pool_cancel && world.cancel(id);
    Ok(Reply { applied, ..Reply::ok(json!({})) })
}
