//! Node templates. They are regional, and never change.

use serde_json::{Value, json};

use super::{
    PROVIDER, already_exists, body, error, invalid, link, new_id, not_found, operations, places,
    require, rules, timestamp,
};
use crate::{
    google::{is_own, query::Query},
    json::{at, entries, int, last_segment, list, set, text},
    kubernetes::fits,
    schema::{Fields, Type::*},
    wire::{Answer, Call},
    world::World,
};

/// What a template that names no type gets.
const FLEXIBLE_TYPE: &str = "n1-node-96-624";

const TEMPLATE: Fields = &[
    ("name", Text),
    ("description", Text),
    ("nodeType", Text),
    ("nodeTypeFlexibility", Message(&[("cpus", Text), ("memory", Text), ("localSsd", Text)])),
    ("nodeAffinityLabels", TextMap),
    (
        "serverBinding",
        Message(&[(
            "type",
            Enum(&["RESTART_NODE_ON_ANY_SERVER", "RESTART_NODE_ON_MINIMAL_SERVERS"]),
        )]),
    ),
    ("cpuOvercommitType", Enum(&["NONE", "ENABLED"])),
    ("disks", List(&Message(&[("diskType", Text), ("diskCount", Int32), ("diskSizeGb", Int32)]))),
    ("accelerators", List(&Message(&[("acceleratorType", Text), ("acceleratorCount", Int32)]))),
    ("id", Output),
    ("kind", Output),
    ("region", Output),
    ("selfLink", Output),
    ("creationTimestamp", Output),
    ("status", Output),
    ("statusMessage", Output),
];

pub fn get<'a>(world: &'a World, path: &str) -> Answer<&'a Value> {
    world.templates.get(path).ok_or_else(|| not_found(path))
}

/// A group's template, or null.
pub fn of<'a>(world: &'a World, group: &Value) -> &'a Value {
    let path = text(&group["nodeTemplate"]).strip_prefix(&link(""));
    path.and_then(|path| world.templates.get(path)).unwrap_or(&Value::Null)
}

pub fn node_type(template: &Value) -> &str {
    template["nodeType"].as_str().unwrap_or(FLEXIBLE_TYPE)
}

pub fn family(template: &Value) -> &str {
    node_type(template).split('-').next().unwrap_or_default()
}

/// The link of the template that a request names, by a full or partial URL, for a group in `zone`.
pub fn resolve(world: &World, reference: &Value, zone: &str) -> Answer<Value> {
    let parts: Vec<_> = text(reference).split('/').collect();
    let (region, name) = match parts[..] {
        ["regions", region, "nodeTemplates", name] => (region, name),
        [.., "projects", project, "regions", region, "nodeTemplates", name] if is_own(project) => {
            (region, name)
        }
        _ => {
            return Err(invalid(
                "nodeTemplate",
                "must be the URL of a node template in this project",
            ));
        }
    };
    require(
        "nodeTemplate",
        region == places::region_of(zone),
        "must be in the region of the group's zone",
    )?;
    let template = get(world, &format!("regions/{region}/nodeTemplates/{name}"))?;
    require(
        "nodeTemplate",
        places::node_type(zone, node_type(template)).is_some(),
        "its node type is not offered in this zone",
    )?;
    Ok(template["selfLink"].clone())
}

fn check(template: &Value, region: &str) -> Answer<()> {
    rules::name(template)?;
    let flexibility = &template["nodeTypeFlexibility"];
    require(
        "nodeType",
        template["nodeType"].is_null() != flexibility.is_null(),
        "give either nodeType or nodeTypeFlexibility",
    )?;
    require(
        "nodeTypeFlexibility",
        entries(flexibility).all(|(_, amount)| fits!("any|[0-9]+", text(amount))),
        "each amount must be a number or \"any\"",
    )?;
    let is_offered = |zone: &&str| {
        places::region_of(zone) == region && places::node_type(zone, node_type(template)).is_some()
    };
    require("nodeType", places::ZONES.iter().any(is_offered), "is not offered in this region")?;
    let is_label = |(key, value): (&String, &Value)| {
        fits!("[a-z][-_a-z0-9]{0,62}", key) && fits!("[-_a-z0-9]{0,63}", text(value))
    };
    require(
        "nodeAffinityLabels",
        entries(&template["nodeAffinityLabels"]).all(is_label),
        "takes lower-case letters, digits, - and _",
    )?;
    let can_overcommit = ["n1", "n2", "n2d", "n4"].contains(&family(template));
    require(
        "cpuOvercommitType",
        template["cpuOvercommitType"] != "ENABLED" || can_overcommit,
        "needs an N1, N2, N2D or N4 node type",
    )?;
    let is_disk = |disk: &Value| {
        disk["diskType"] == "local-ssd"
            && [16, 24].contains(&int(&disk["diskCount"]))
            && [0, 375].contains(&int(&disk["diskSizeGb"]))
    };
    require(
        "disks",
        list(&template["disks"]).iter().all(is_disk),
        "takes 16 or 24 local-ssd disks of 375 GB",
    )?;
    let is_accelerator = |accelerator: &Value| {
        let counts: &[i64] = match last_segment(&accelerator["acceleratorType"]) {
            "nvidia-tesla-t4" | "nvidia-tesla-p4" => &[4],
            "nvidia-tesla-v100" | "nvidia-l4" | "nvidia-h100-80gb" | "nvidia-h100-mega-80gb" => {
                &[8]
            }
            "nvidia-tesla-a100" | "nvidia-a100-80gb" => &[8, 16],
            _ => &[],
        };
        counts.contains(&int(&accelerator["acceleratorCount"]))
    };
    require(
        "accelerators",
        list(&template["accelerators"]).iter().all(is_accelerator),
        "no node has this many of this type",
    )
}

/// Stores a template with the server's defaults and output fields, and gives it.
pub fn add(world: &mut World, region: &str, mut template: Value, created: &str) -> Value {
    let path = format!("regions/{region}/nodeTemplates/{}", text(&template["name"]));
    for (field, default) in
        [("serverBinding.type", "RESTART_NODE_ON_ANY_SERVER"), ("cpuOvercommitType", "NONE")]
    {
        if at(&template, field).is_null() {
            set(&mut template, field, default.into());
        }
    }
    json_patch::merge(
        &mut template,
        &json!({
            "kind": "compute#nodeTemplate", "id": new_id(world), "creationTimestamp": created, "status": "READY",
            "region": link(&format!("regions/{region}")), "selfLink": link(&path),
        }),
    );
    world.templates.insert(path, template.clone());
    template
}

pub fn insert(world: &mut World, call: &Call, region: &str) -> Answer {
    Query::of(call, &["requestId"])?;
    let (_, template) = body(call, TEMPLATE, &Value::Null)?;
    check(&template, region)?;
    let path = format!("regions/{region}/nodeTemplates/{}", text(&template["name"]));
    if world.templates.get(&path).is_some() {
        return Err(already_exists(&path));
    }
    let template = add(world, region, template, &timestamp(0));
    Ok(operations::brief(world, call, "insert", &template, operations::finish).applied())
}

pub fn delete(world: &mut World, call: &Call, path: &str) -> Answer {
    Query::of(call, &["requestId"])?;
    let template = get(world, path)?.clone();
    let user = world
        .members_after("")
        .filter(|(_, home)| home.provider == PROVIDER)
        .map(|(id, home)| world.member(home, id))
        .find(|group| group.json["nodeTemplate"] == template["selfLink"]);
    if let Some(group) = user {
        let message = format!(
            "The node template '{path}' is already being used by '{}'",
            text(&group.json["selfLink"])
        );
        return Err(error(400, "resourceInUseByAnotherResource", message));
    }
    world.templates.remove(path);
    Ok(operations::brief(world, call, "delete", &template, operations::finish).applied())
}
