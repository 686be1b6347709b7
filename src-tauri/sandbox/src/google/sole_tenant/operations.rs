//! Operations, and the request ids that keep a write from being made twice.

use serde_json::{Value, json};

use super::{link, minutes_ago, new_id, not_found, require, timestamp};
use crate::{
    google::{ACCOUNT, oauth, operation_name},
    json::{remove, set, text},
    wire::{Answer, Call, Reply},
    world::{Operation, World},
};

/// Stores a running operation on `target`, and gives it.
pub fn open(world: &mut World, call: &Call, method: &str, target: &Value) -> Value {
    let mut operation = running(world, oauth::author(world, call), method, target, &timestamp(0));
    set(&mut operation, "clientOperationId", call.param("requestId").into());
    store(world, operation.clone());
    operation
}

/// Stores an operation of the CI's that began `age` minutes ago.
pub fn past(world: &mut World, method: &str, target: &Value, age: i64, failure: Option<&str>) {
    let mut operation = running(world, oauth::CI_EMAIL, method, target, &minutes_ago(age));
    match failure {
        Some(message) => fail(&mut operation, message),
        None => finish(&mut operation),
    }
    operation["endTime"] = minutes_ago(age - 2).into();
    store(world, operation);
}

fn running(world: &mut World, user: &str, method: &str, target: &Value, now: &str) -> Value {
    let name = operation_name(world);
    let (place, collection) =
        if target["zone"].is_null() { ("region", "nodeTemplates") } else { ("zone", "nodeGroups") };
    json!({
        "kind": "compute#operation",
        "id": new_id(world),
        "name": name,
        place: target[place],
        "operationType": format!("compute.{collection}.{method}"),
        "targetLink": target["selfLink"],
        "targetId": target["id"],
        "status": "RUNNING",
        "user": user,
        "progress": 0,
        "insertTime": now,
        "startTime": now,
        "selfLink": format!("{}/operations/{name}", text(&target[place])),
    })
}

fn store(world: &mut World, json: Value) {
    world
        .operations
        .insert(text(&json["name"]).to_owned(), Operation { account: ACCOUNT.into(), json });
}

/// An operation that is running in its first reply and has ended by the next.
pub fn brief(
    world: &mut World,
    call: &Call,
    method: &str,
    target: &Value,
    end: impl FnOnce(&mut Value),
) -> Reply {
    let running = open(world, call, method, target);
    let mut ended = running.clone();
    end(&mut ended);
    store(world, ended);
    Reply::ok(running)
}

pub fn finish(operation: &mut Value) {
    json_patch::merge(
        operation,
        &json!({"status": "DONE", "progress": 100, "endTime": timestamp(0)}),
    );
}

pub fn fail(operation: &mut Value, message: &str) {
    if message.to_lowercase().contains("quota") {
        fail_with(operation, (403, "FORBIDDEN"), "QUOTA_EXCEEDED", message);
    } else {
        fail_with(operation, (503, "SERVICE UNAVAILABLE"), "INTERNAL_ERROR", message);
    }
}

pub fn fail_with(operation: &mut Value, http: (u16, &str), code: &str, message: &str) {
    finish(operation);
    let error = json!({"errors": [{"code": code, "message": message}]});
    json_patch::merge(
        operation,
        &json!({"httpErrorStatusCode": http.0, "httpErrorMessage": http.1, "error": error}),
    );
}

/// The operation at `{zones or regions}/{place}/operations/{name}`.
pub fn get(world: &World, path: &[&str]) -> Answer<Value> {
    let (name, path) = (path[3], path.join("/"));
    let found =
        world.operations.get(name).filter(|operation| operation.json["selfLink"] == link(&path));
    found.map(|operation| operation.json.clone()).ok_or_else(|| not_found(&path))
}

/// Makes a write, unless its request id has been seen.
pub fn once(world: &mut World, call: &Call, write: impl FnOnce(&mut World) -> Answer) -> Answer {
    let Some(id) = call.param("requestId") else { return write(world) };
    require(
        "requestId",
        uuid::Uuid::try_parse(&id).is_ok_and(|id| !id.is_nil()),
        "must be a UUID other than zero",
    )?;
    let key = format!("{ACCOUNT} {id}");
    let first = world.idempotency.get(&key).and_then(|name| world.operations.get(name));
    let Some(mut operation) = first.map(|first| first.json.clone()) else {
        let reply = write(world)?;
        world.idempotency.insert(key, text(&reply.body["name"]).to_owned());
        return Ok(reply);
    };
    if !world.quirks().repeat_returns_first_operation {
        let name = operation_name(world);
        operation["selfLink"] =
            text(&operation["selfLink"]).replace(text(&operation["name"]), &name).into();
        operation["name"] = name.into();
        operation["id"] = new_id(world).into();
        ["error", "httpErrorStatusCode", "httpErrorMessage"]
            .iter()
            .for_each(|field| remove(&mut operation, field));
        finish(&mut operation);
        store(world, operation.clone());
    }
    Ok(Reply::ok(operation))
}
