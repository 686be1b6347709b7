//! The writes. A masked member is replaced whole, so each is built from what the pool holds now,
//! and the etag makes Google refuse it if that is no longer so.

use super::{POOLS, address_of, fields::*, values};
use crate::{google::text, http::address, planning, taint_effect};
use nodeyard_model::{Act, Edit, Proposal, Request, Value, field::id, machines};
use serde_json::{Value as Json, json};
use std::{collections::BTreeSet, net::Ipv4Addr};

/// Each field's place in the pool, and the mask that names it.
const MEMBERS: [(&str, &str, &str); 11] = [
    (DISPLAY_NAME, "/displayName", "display_name"),
    (ANNOTATIONS, "/annotations", "annotations"),
    (id::MACHINES, "/nodePoolConfig/nodeConfigs", "node_pool_config.node_configs"),
    (id::LABELS, "/nodePoolConfig/labels", "node_pool_config.labels"),
    (id::TAINTS, "/nodePoolConfig/taints", "node_pool_config.taints"),
    (OPERATING_SYSTEM, "/nodePoolConfig/operatingSystem", "node_pool_config.operating_system"),
    (
        PULL_RATE,
        "/nodePoolConfig/kubeletConfig/registryPullQps",
        "node_pool_config.kubelet_config.registry_pull_qps",
    ),
    (
        PULL_BURST,
        "/nodePoolConfig/kubeletConfig/registryBurst",
        "node_pool_config.kubelet_config.registry_burst",
    ),
    (
        PARALLEL_PULLS,
        "/nodePoolConfig/kubeletConfig/serializeImagePullsDisabled",
        "node_pool_config.kubelet_config.serialize_image_pulls_disabled",
    ),
    (CONCURRENT_NODES, "/upgradePolicy/parallelUpgradeConfig/concurrentNodes", UPGRADE_MASK),
    (MINIMUM_AVAILABLE, "/upgradePolicy/parallelUpgradeConfig/minimumAvailableNodes", UPGRADE_MASK),
];
const UPGRADE_MASK: &str = "upgrade_policy";
pub const MASK: &str = "updateMask";

pub fn request(proposal: &Proposal) -> Request {
    let pool = &proposal.context.resource;
    let (path, etag) = (address_of(&pool.reference), text(&pool.raw["etag"]));
    match proposal.act {
        Act::Create => {
            let pools = format!("{}/{POOLS}", address_of(&values::cluster_of(&pool.reference)));
            let id = [("bareMetalNodePoolId", proposal.name().unwrap_or_default())];
            Request::json("POST", address::query(&pools, &id), &edited(proposal).0)
        }
        Act::Delete => Request::bare("DELETE", address::query(&path, &[("etag", etag)])),
        Act::Update | Act::Action { .. } => {
            let (mut body, masks) = edited(proposal);
            body["etag"] = etag.into();
            if only_sets_upgrade_policy(proposal) {
                return Request::json("PATCH", path, &body);
            }
            let mask = Vec::from_iter(masks).join(",");
            Request::json("PATCH", format!("{path}?{MASK}={mask}"), &body)
        }
    }
}

pub fn is_of_upgrade_policy(edit: &Edit) -> bool {
    [CONCURRENT_NODES, MINIMUM_AVAILABLE].contains(&edit.field.as_str())
}

/// Google does not confirm that a mask can name the policy. A patch with no mask applies just the
/// members that are not empty, so the mask is needed only to clear one.
fn only_sets_upgrade_policy(proposal: &Proposal) -> bool {
    let sets = |edit: &Edit| edit.to.as_ref().and_then(Value::as_number) > Some(0.0);
    !proposal.edits.is_empty()
        && proposal.edits.iter().all(|it| is_of_upgrade_policy(it) && sets(it))
}

/// The edited members, and their masks.
fn edited(proposal: &Proposal) -> (Json, BTreeSet<&'static str>) {
    let raw = &proposal.context.resource.raw;
    let (mut body, mut masks) = (json!({}), BTreeSet::new());
    for (field, pointer, mask) in MEMBERS.into_iter().filter(|(it, ..)| proposal.touches(it)) {
        // One mask covers the whole policy, so its other members go along.
        if masks.insert(mask) && mask == UPGRADE_MASK && raw["upgradePolicy"].is_object() {
            body["upgradePolicy"] = raw["upgradePolicy"].clone();
        }
        let now = raw.pointer(pointer).unwrap_or(&Json::Null);
        let member = match (field, proposal.after(field)) {
            (id::MACHINES, _) => Some(node_configs(now, proposal)),
            (id::TAINTS, _) => {
                Some(planning::edited_taints(now, proposal, values::taint, taint_effect::to_enum))
            }
            (id::LABELS | ANNOTATIONS, _) => Some(entries(now, proposal, field)),
            (_, Some(Value::Number(number))) => Some(json!(*number as i64)),
            (_, Some(Value::Flag(on))) => Some(json!(on)),
            (_, other) => other.and_then(Value::as_text).map(Json::from),
        };
        let (parents, key) = pointer.rsplit_once('/').unwrap_or_default();
        let parent = parents.split('/').skip(1).fold(&mut body, |json, key| &mut json[key]);
        let mut members = parent.as_object().cloned().unwrap_or_default();
        match member {
            Some(member) => members.insert(key.into(), member),
            None => members.remove(key),
        };
        *parent = members.into();
    }
    (body, masks)
}

fn entries(now: &Json, proposal: &Proposal, field: &str) -> Json {
    let mut entries = now.as_object().cloned().unwrap_or_default();
    for edit in proposal.edits_of(field) {
        match edit.to.as_ref().and_then(Value::as_text) {
            Some(value) => entries.insert(edit.key.clone(), value.into()),
            None => entries.remove(&edit.key),
        };
    }
    entries.into()
}

/// Every machine that is not edited stays exactly as it came, in its place.
fn node_configs(now: &Json, proposal: &Proposal) -> Json {
    let mut configs = now.as_array().cloned().unwrap_or_default();
    let mut edits: Vec<_> = proposal.edits_of(id::MACHINES).collect();
    edits.sort_by_key(|edit| edit.key.parse::<Ipv4Addr>().ok());
    for edit in edits {
        let is_edited = |config: &Json| config["nodeIp"] == edit.key;
        let Some(labels) = edit.to.as_ref().and_then(Value::as_text) else {
            configs.retain(|it| !is_edited(it));
            continue;
        };
        if !configs.iter().any(is_edited) {
            configs.push(json!({"nodeIp": edit.key}));
        }
        if !labels.is_empty() || edit.from.is_some() {
            let edited = configs.iter_mut().filter(|it| is_edited(it));
            edited.for_each(|it| it["labels"] = json!(machines::split_labels(labels)));
        }
    }
    configs.into()
}
