//! The Kubernetes API of every simulated cluster: as much as it takes to rehearse and do a drain.
//!
//! Nodes are the clouds' own, seen from the other side. A cluster's pods are made when it is first
//! asked about and move only when it is asked again, so a large fleet pays for none of this.

mod access;
pub mod control;
mod eviction;
mod fleet;
mod hosts;
mod listing;
mod objects;
mod pods;
mod syntax;

use serde_json::{Value, json};

pub(crate) use self::syntax::fits;
pub use self::{
    access::{Role, kubeconfig, server, user_kubeconfig},
    hosts::Identity,
    pods::Scene,
    syntax::{EFFECT_ENUM, EFFECTS, check_labels, check_taints, taints},
};
use self::{listing::list, pods::Stage};
use crate::{
    wire::{Answer, Call, Reply},
    world::{Cluster, World},
};

/// Whether a call is for a cluster's API, directly or through Connect Gateway.
pub fn is_addressed(call: &Call) -> bool {
    matches!(
        call.segments()[..],
        ["kubernetes", ..] | ["v1", "projects", _, "locations", _, "memberships", ..]
    )
}

/// Answers a call to a cluster's own endpoint, or `None` if the path is not one.
pub fn serve(world: &mut World, call: &Call) -> Option<Reply> {
    let ["kubernetes", id, path @ ..] = &call.segments()[..] else { return None };
    let answer = access::admit(world, call, id).and_then(|home| route(world, call, &home, path));
    Some(answer.unwrap_or_else(|refusal| refusal))
}

/// Answers a caller who is known to the cluster.
pub fn route(world: &mut World, call: &Call, cluster: &Cluster, path: &[&str]) -> Answer {
    if path == ["version"] {
        return Ok(Reply::ok(objects::version(cluster)));
    }
    access::authorize(world, call)?;
    let page_cap = world.quirks().max_page_size;
    world.stage(cluster, |stage| match (call.method.as_str(), path) {
        ("GET", _) => read(stage, call, path, page_cap),
        ("PATCH", ["api", "v1", "nodes", name]) => hosts::patch(stage, call, name),
        ("POST", ["api", "v1", "namespaces", namespace, "pods", name, "eviction"]) => {
            eviction::evict(stage, call, namespace, name)
        }
        ("DELETE", ["api", "v1", "namespaces", namespace, "pods", name]) => {
            eviction::delete(stage, call, namespace, name)
        }
        _ => Err(failure(405, "the server does not allow this method on the requested resource")),
    })
}

fn read(stage: &Stage, call: &Call, path: &[&str], page_cap: usize) -> Answer {
    let unknown = || failure(404, "the server could not find the requested resource");
    let (version, path) = match path {
        ["api", "v1", path @ ..] => ("v1", path),
        ["apis", "apps", "v1", path @ ..] => ("apps/v1", path),
        ["apis", "policy", "v1", path @ ..] => ("policy/v1", path),
        _ => return Err(unknown()),
    };
    let (namespace, path) = match path {
        ["namespaces", namespace, path @ ..] => (Some(*namespace), path),
        _ => (None, path),
    };
    let [resource, name @ ..] = path else { return Err(unknown()) };
    let (kind, mut items) = objects::all(stage, version, resource).ok_or_else(unknown)?;
    items.retain(|item| namespace.is_none_or(|own| item["metadata"]["namespace"] == own));
    match name {
        [] => list(call, version, kind, items, page_cap),
        [name] => {
            let found = items.into_iter().find(|item| item["metadata"]["name"] == *name);
            Ok(Reply::ok(typed(found.ok_or_else(|| not_found(resource, name))?, version, kind)))
        }
        _ => Err(unknown()),
    }
}

/// An object names its kind, except inside a list.
fn typed(mut object: Value, version: &str, kind: &str) -> Value {
    (object["apiVersion"], object["kind"]) = (version.into(), kind.into());
    object
}

fn failure(code: u16, message: impl Into<String>) -> Reply {
    let reason = match code {
        400 => "BadRequest",
        401 => "Unauthorized",
        403 => "Forbidden",
        404 => "NotFound",
        405 => "MethodNotAllowed",
        409 => "Conflict",
        415 => "UnsupportedMediaType",
        422 => "Invalid",
        429 => "TooManyRequests",
        503 => "ServiceUnavailable",
        _ => "InternalError",
    };
    let status = json!({
        "metadata": {}, "status": "Failure", "message": message.into(), "reason": reason, "code": code,
    });
    Reply::new(code, typed(status, "v1", "Status"))
}

fn not_found(resource: &str, name: &str) -> Reply {
    let mut reply = failure(404, format!("{resource} {name:?} not found"));
    reply.body["details"] = json!({"name": name, "kind": resource});
    reply
}

fn is_dry(call: &Call) -> bool {
    call.param("dryRun").is_some()
}
