//! A node group's schema, and the limits on its values.

use serde_json::Value;

use super::{require, templates};
use crate::{
    json::{at, entries, int, list, text},
    kubernetes::fits,
    schema::{Fields, Type::*},
    wire::Answer,
};

pub const MAX_NODES: usize = 100;
pub const MIGRATES: &str = "MIGRATE_WITHIN_NODE_GROUP";
const RECURRENT_FAMILIES: [&str; 10] =
    ["c2", "c3", "c3d", "c4", "g2", "h3", "m1", "m2", "m3", "m4"];

pub const GROUP: Fields = &[
    ("name", Text),
    ("description", Text),
    ("nodeTemplate", Text),
    ("locationHint", Text),
    ("fingerprint", Text),
    (
        "autoscalingPolicy",
        Message(&[
            ("mode", Enum(&["OFF", "ON", "ONLY_SCALE_OUT"])),
            ("minNodes", Int32),
            ("maxNodes", Int32),
        ]),
    ),
    ("maintenancePolicy", Enum(&["DEFAULT", "RESTART_IN_PLACE", MIGRATES])),
    ("maintenanceWindow", Message(&[("startTime", Text), ("maintenanceDuration", Output)])),
    ("maintenanceInterval", Enum(&["AS_NEEDED", "RECURRENT"])),
    (
        "shareSettings",
        Message(&[
            ("shareType", Enum(&["LOCAL", "SPECIFIC_PROJECTS", "ORGANIZATION"])),
            ("projectMap", MapOf(&Message(&[("projectId", Text)]))),
        ]),
    ),
    ("id", Output),
    ("kind", Output),
    ("zone", Output),
    ("selfLink", Output),
    ("creationTimestamp", Output),
    ("status", Output),
    ("size", Output),
];

pub fn name(resource: &Value) -> Answer<()> {
    require(
        "name",
        fits!("[a-z]([-a-z0-9]{0,61}[a-z0-9])?", text(&resource["name"])),
        "must match [a-z]([-a-z0-9]{0,61}[a-z0-9])?",
    )
}

pub fn autoscaling(group: &Value, template: &Value) -> Answer<()> {
    let policy = &group["autoscalingPolicy"];
    let (min, max, is_off) =
        (int(&policy["minNodes"]), int(&policy["maxNodes"]), policy["mode"] == "OFF");
    require("autoscalingPolicy.maxNodes", is_off || max > 0, "is required unless the mode is OFF")?;
    require(
        "autoscalingPolicy.maxNodes",
        (0..=MAX_NODES as i64).contains(&max),
        "must be at most 100",
    )?;
    require(
        "autoscalingPolicy.minNodes",
        min >= 0 && (min <= max || (is_off && max == 0)),
        "must be from 0 to maxNodes",
    )?;
    let keeps_nodes = group["maintenancePolicy"] == MIGRATES
        || at(template, "serverBinding.type") == "RESTART_NODE_ON_MINIMAL_SERVERS";
    require(
        "autoscalingPolicy.mode",
        policy["mode"] != "ON" || !keeps_nodes,
        "this maintenance policy or server binding allows only ONLY_SCALE_OUT",
    )
}

pub fn sharing(group: &Value) -> Answer<()> {
    let (field, projects) = ("shareSettings.projectMap", at(group, "shareSettings.projectMap"));
    let count = entries(projects).count();
    if at(group, "shareSettings.shareType") != "SPECIFIC_PROJECTS" {
        return require(field, count == 0, "is only for SPECIFIC_PROJECTS");
    }
    require(field, (1..=100).contains(&count), "must hold from 1 to 100 projects")?;
    let is_project = |(id, config): (&String, &Value)| {
        config["projectId"] == *id && fits!("[a-z][-a-z0-9]{4,28}[a-z0-9]|[0-9]+", id)
    };
    require(
        field,
        entries(projects).all(is_project),
        "each key must be a project's id or number, equal to its projectId",
    )
}

pub fn maintenance(group: &Value, size: usize) -> Answer<()> {
    let window = &group["maintenanceWindow"];
    let is_start =
        fits!("(00|04|08|12|16|20):00|[0-2][0-9]:00[-+][0-9]{1,2}", text(&window["startTime"]));
    require(
        "maintenanceWindow.startTime",
        window.is_null() || is_start,
        "must be 00:00, 04:00, 08:00, 12:00, 16:00 or 20:00",
    )?;
    if group["maintenancePolicy"] == MIGRATES {
        require(
            "maintenanceWindow",
            window.is_null(),
            "cannot be used with MIGRATE_WITHIN_NODE_GROUP",
        )?;
        require("initialNodeCount", size >= 2, "MIGRATE_WITHIN_NODE_GROUP needs at least 2 nodes")?;
    }
    let is_allowed =
        group["maintenanceInterval"] != "RECURRENT" || group["maintenancePolicy"] == "DEFAULT";
    require("maintenanceInterval", is_allowed, "RECURRENT needs the DEFAULT maintenance policy")
}

/// Checks that a group's settings suit its template.
pub fn fit(group: &Value, template: &Value) -> Answer<()> {
    let can_recur = RECURRENT_FAMILIES.contains(&templates::family(template))
        && list(&template["disks"]).is_empty()
        && list(&template["accelerators"]).is_empty();
    let reason =
        "RECURRENT needs a C2, C3, C3D, C4, G2, H3 or M node type with no GPU or local SSD";
    require(
        "maintenanceInterval",
        group["maintenanceInterval"] != "RECURRENT" || can_recur,
        reason,
    )?;
    autoscaling(group, template)
}
