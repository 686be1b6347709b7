//! Groups and templates, from Google's JSON.

use super::{fields::*, parts};
use crate::{
    Result,
    google::{items, links, listing::decode, text},
    reading,
    wire::{Int, Word},
};
use chrono::{NaiveTime, Timelike};
use nodeyard_model::{
    Kind, Ref, Resource, Scale, State, Value, Values, Window, field::id, window::Slot,
};
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeMap;

pub const WINDOW_SECONDS: u32 = 4 * 3600;
/// What a group takes from its template.
pub const INHERITED: [&str; 4] = [NODE_TYPE, id::VCPU, id::RAM, id::GPUS];

#[derive(Deserialize)]
struct Head {
    id: Int,
    name: String,
    #[serde(default)]
    status: Word,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Group {
    size: Int,
    node_template: String,
    autoscaling_policy: Autoscaling,
    share_settings: Sharing,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Autoscaling {
    mode: Word,
    min_nodes: Int,
    max_nodes: Int,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Sharing {
    share_type: Word,
    project_map: BTreeMap<String, Json>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Template {
    node_affinity_labels: BTreeMap<String, String>,
}

/// The group lacks what it takes from its template until [`inherit`] has given it that.
pub fn group(reference: Ref, raw: Json) -> Result<Resource> {
    let Group { size, node_template, autoscaling_policy: auto, share_settings: shared } =
        decode(Kind::Group, &raw)?;
    let scale = match word(&auto.mode.0, "OFF") {
        "OFF" => Some(Scale::Fixed { size: size.count() }),
        "ON" | "ONLY_SCALE_OUT" => {
            Some(Scale::Auto { min: auto.min_nodes.count(), max: auto.max_nodes.count() })
        }
        _ => None,
    };
    let sharing = word(&shared.share_type.0, LOCAL);
    let projects = shared.project_map.keys().filter(|_| sharing == SPECIFIC_PROJECTS).cloned();
    let (zone, window) = (parts(&reference).0, window(&raw["maintenanceWindow"]));
    let odd_start = text(&raw["maintenanceWindow"]["startTime"]);
    // A size is only a count of nodes, and a deletion takes those first.
    let is_going = raw["status"] == "DELETING";
    let unknown = [(id::SCALE, scale.is_none() || is_going), (id::WINDOW, window.is_none())];
    let values = reading::values([
        (ZONE, reading::text(zone)),
        (id::ZONES, Some(Value::List(vec![zone.into()]))),
        (TEMPLATE, reading::text(links::last(&node_template))),
        (id::SCALE, scale.map(Value::Scale)),
        (SCALE_OUT_ONLY, reading::flag(auto.mode.0 == "ONLY_SCALE_OUT")),
        (SHARING, reading::text(sharing)),
        (SHARED_WITH, Value::List(projects.collect()).canonical()),
        (POLICY, reading::text(word(text(&raw["maintenancePolicy"]), DEFAULT))),
        (INTERVAL, reading::text(word(text(&raw["maintenanceInterval"]), AS_NEEDED))),
        (WINDOW_START, reading::text(odd_start).filter(|_| window.is_none())),
        (id::WINDOW, window.map(Value::Window)),
        (LOCATION_HINT, reading::text(text(&raw["locationHint"]))),
        (FINGERPRINT, reading::text(text(&raw["fingerprint"]))),
    ]);
    Ok(Resource {
        size: Some(size.count()),
        unknown: unknown.into_iter().filter(|(_, is)| *is).map(|(id, _)| id.into()).collect(),
        ..resource(reference, values, raw)?
    })
}

pub fn template_of(group: &Resource) -> Ref {
    let name = group.value(TEMPLATE).and_then(Value::as_text).unwrap_or_default();
    let region = links::region(parts(&group.reference).0);
    group.reference.scope().resource(Kind::Template, &format!("{region}/{name}"))
}

/// `template` is none if it could not be read.
pub fn inherit(group: &mut Resource, template: Option<&Resource>) {
    match template {
        Some(template) => take_inherited(&mut group.values, &template.values),
        None => group.unknown.extend(INHERITED.map(String::from)),
    }
}

pub fn take_inherited(group: &mut Values, template: &Values) {
    group.retain(|field, _| !INHERITED.contains(&field.as_str()));
    group.extend(reading::values(INHERITED.map(|field| (field, template.get(field).cloned()))));
}

pub fn template(reference: Ref, raw: Json) -> Result<Resource> {
    let Template { node_affinity_labels: labels } = decode(Kind::Template, &raw)?;
    let number = |json: &Json| json.as_f64().map(Value::Number);
    let last = |json: &Json| reading::text(links::last(text(json)));
    let disk = |it: &Json| {
        let (count, size) = (number(&it["diskCount"]), number(&it["diskSizeGb"]));
        reading::values([(TYPE, last(&it["diskType"])), (NUMBER, count), (SIZE, size)])
    };
    let accelerator = |it: &Json| {
        let count = number(&it["acceleratorCount"]);
        reading::values([(TYPE, last(&it["acceleratorType"])), (NUMBER, count)])
    };
    let binding = word(text(&raw["serverBinding"]["type"]), ANY_SERVER);
    let mut values = reading::values([
        (REGION, reading::text(parts(&reference).0)),
        (NODE_TYPE, last(&raw["nodeType"])),
        (OVERCOMMIT, reading::flag(raw["cpuOvercommitType"] == "ENABLED")),
        (SERVER_BINDING, reading::text(binding)),
        (AFFINITY_LABELS, Some(Value::Map(labels))),
        (DISKS, Value::Rows(items(&raw["disks"]).map(disk).collect()).canonical()),
        (
            ACCELERATORS,
            Value::Rows(items(&raw["accelerators"]).map(accelerator).collect()).canonical(),
        ),
        (STATUS_MESSAGE, reading::text(text(&raw["statusMessage"]))),
    ]);
    values.extend(reading::values(FLEXIBILITY.map(|(field, member, _)| {
        (field, reading::text(text(&raw["nodeTypeFlexibility"][member])))
    })));
    add_machine(&mut values);
    Ok(Resource { lists_nodes: false, ..resource(reference, values, raw)? })
}

/// Adds a template's vCPU, RAM and GPUs. A node type's name ends in the first two, as in
/// `n2-node-80-640`, which spares every listing the types of every zone.
pub fn add_machine(template: &mut Values) {
    let sizes = || {
        let (_, sizes) = template.get(NODE_TYPE)?.as_text()?.split_once("-node-")?;
        let mut numbers = sizes.split('-').map(|it| it.parse::<u32>().ok().map(f64::from));
        Some((numbers.next()??, numbers.next()??))
    };
    let (vcpu, ram) = sizes().unzip();
    let accelerators = template.get(ACCELERATORS).and_then(Value::as_rows).into_iter().flatten();
    let gpus = accelerators.filter_map(|row| row.get(NUMBER)?.as_number()).reduce(|a, b| a + b);
    // The A and G families come with GPUs, whether or not the template lists them.
    let node_type = template.get(NODE_TYPE).and_then(Value::as_text).unwrap_or_default();
    let gpus =
        gpus.or((!node_type.is_empty() && !node_type.starts_with(['a', 'g'])).then_some(0.0));
    let machine = [(id::VCPU, vcpu), (id::RAM, ram), (id::GPUS, gpus)];
    template.extend(reading::values(machine.map(|(field, it)| (field, it.map(Value::Number)))));
}

fn resource(reference: Ref, mut values: Values, raw: Json) -> Result<Resource> {
    let Head { id: Int(id), name, status: Word(status) } = decode(reference.kind(), &raw)?;
    let state = match status.as_str() {
        "READY" => State::Ready,
        "CREATING" | "DELETING" => State::Changing,
        "INVALID" => State::Failed,
        _ => State::Unknown,
    };
    values.extend(reading::values([
        (id::NAME, reading::text(&name)),
        (DESCRIPTION, reading::text(text(&raw["description"]))),
        (ID, reading::text(&id.to_string())),
        (LINK, reading::text(text(&raw["selfLink"]))),
        (CREATED, reading::time(text(&raw["creationTimestamp"]))),
    ]));
    Ok(Resource { id: id.to_string(), ..reading::resource(reference, state, status, values, raw) })
}

fn word<'a>(given: &'a str, default: &'a str) -> &'a str {
    if given.is_empty() || given.ends_with("UNSPECIFIED") { default } else { given }
}

/// None for a start that is not a plain UTC time.
fn window(json: &Json) -> Option<Window> {
    let Some(start) = json["startTime"].as_str() else { return Some(Window::AnyTime) };
    let start = NaiveTime::parse_from_str(start, "%H:%M").ok()?.num_seconds_from_midnight();
    let length = text(&json["maintenanceDuration"]["seconds"]).parse().unwrap_or(WINDOW_SECONDS);
    Some(Window::Daily { slot: Slot { start, length } })
}
