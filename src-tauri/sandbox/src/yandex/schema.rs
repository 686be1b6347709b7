//! The node-group requests' schema, read as a proto3 JSON parser reads it.
//!
//! Unknown fields and wrong types are refused. What comes out is in the form of a reply: defaults
//! left out, int64 as strings.

use serde_json::{Map, Value};

use self::Type::*;
use super::invalid;
use crate::{
    json::{list, whole},
    wire::Answer,
};

type Fields = &'static [(&'static str, Type)];

pub enum Type {
    Text,
    Int64,
    Int32,
    Flag,
    Duration,
    Enum(&'static [&'static str]),
    TextMap,
    List(&'static Type),
    Message(Fields),
    /// A message that a mask can name only as a whole.
    Whole(Fields),
    OneOf(Fields),
}

pub const TAINT_EFFECTS: &[&str] = &["NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"];
const DAYS: Type =
    Enum(&["MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"]);
const TIME: Type =
    Message(&[("hours", Int32), ("minutes", Int32), ("seconds", Int32), ("nanos", Int32)]);
const DNS_RECORD: Type =
    Message(&[("fqdn", Text), ("dnsZoneId", Text), ("ttl", Int64), ("ptr", Flag)]);
const ADDRESS: Type = Message(&[
    ("oneToOneNatSpec", Message(&[("ipVersion", Enum(&["IPV4", "IPV6"]))])),
    ("dnsRecordSpecs", List(&DNS_RECORD)),
]);
const INTERFACE: Type = Message(&[
    ("subnetIds", List(&Text)),
    ("securityGroupIds", List(&Text)),
    ("primaryV4AddressSpec", ADDRESS),
    ("primaryV6AddressSpec", ADDRESS),
]);
const TEMPLATE: Type = Message(&[
    ("name", Text),
    ("labels", TextMap),
    ("platformId", Text),
    (
        "resourcesSpec",
        Message(&[("memory", Int64), ("cores", Int64), ("coreFraction", Int64), ("gpus", Int64)]),
    ),
    ("bootDiskSpec", Message(&[("diskTypeId", Text), ("diskSize", Int64)])),
    ("metadata", TextMap),
    ("v4AddressSpec", ADDRESS),
    ("schedulingPolicy", Message(&[("preemptible", Flag)])),
    ("networkInterfaceSpecs", List(&INTERFACE)),
    ("placementPolicy", Message(&[("placementGroupId", Text)])),
    ("networkSettings", Whole(&[("type", Enum(&["STANDARD", "SOFTWARE_ACCELERATED"]))])),
    ("containerRuntimeSettings", Message(&[("type", Enum(&["DOCKER", "CONTAINERD"]))])),
    ("containerNetworkSettings", Message(&[("podMtu", Int64)])),
    (
        "gpuSettings",
        Message(&[
            ("gpuClusterId", Text),
            ("gpuEnvironment", Enum(&["RUNC_DRIVERS_CUDA", "RUNC"])),
        ]),
    ),
    ("reservedInstancePoolId", Text),
]);
const SCALE: Type = OneOf(&[
    ("fixedScale", Message(&[("size", Int64)])),
    ("autoScale", Message(&[("minSize", Int64), ("maxSize", Int64), ("initialSize", Int64)])),
]);
const WEEKDAYS: Type =
    Message(&[("days", List(&DAYS)), ("startTime", TIME), ("duration", Duration)]);
const WINDOW: Type = OneOf(&[
    ("anytime", Message(&[])),
    ("dailyMaintenanceWindow", Message(&[("startTime", TIME), ("duration", Duration)])),
    ("weeklyMaintenanceWindow", Message(&[("daysOfWeek", List(&WEEKDAYS))])),
]);

/// The fields that both requests have, under the names that a group has them.
pub const SETTINGS: Fields = &[
    ("name", Text),
    ("description", Text),
    ("labels", TextMap),
    ("nodeTemplate", TEMPLATE),
    ("scalePolicy", SCALE),
    (
        "allocationPolicy",
        Message(&[("locations", List(&Message(&[("zoneId", Text), ("subnetId", Text)])))]),
    ),
    ("deployPolicy", Message(&[("maxExpansion", Int64), ("maxUnavailable", Int64)])),
    (
        "maintenancePolicy",
        Whole(&[("autoUpgrade", Flag), ("autoRepair", Flag), ("maintenanceWindow", WINDOW)]),
    ),
    ("allowedUnsafeSysctls", List(&Text)),
    (
        "nodeTaints",
        List(&Message(&[("key", Text), ("value", Text), ("effect", Enum(TAINT_EFFECTS))])),
    ),
    ("nodeLabels", TextMap),
    ("variables", List(&Message(&[("key", Text), ("value", Text)]))),
    ("workloadIdentityFederation", Message(&[("enabled", Flag)])),
];
pub const CREATE: Fields = &[("clusterId", Text), ("version", Text)];
const VERSION: (&str, Type) = ("version", OneOf(&[("version", Text), ("latestRevision", Flag)]));
pub const UPDATE: Fields = &[("updateMask", Text), ("nodeGroupId", Text), VERSION];

/// Reads a request made of [`SETTINGS`] and `own`.
///
/// A field or enum value that `stored` has in the same place counts as known: a server that shows
/// it also takes it back.
pub fn read(request: &Value, own: Fields, stored: &Value) -> Answer<Value> {
    message(request, &[SETTINGS, own], "", &[stored]).map(Value::Object)
}

pub fn is_mask_path(path: &str) -> bool {
    fn within(fields: &[(&str, Type)], path: &str) -> bool {
        let (name, rest) =
            path.split_once('.').map_or((path, None), |(name, rest)| (name, Some(rest)));
        match (fields.iter().find(|(field, _)| *field == name), rest) {
            (Some(_), None) => true,
            (Some((_, Message(fields) | OneOf(fields))), Some(rest)) => within(fields, rest),
            _ => false,
        }
    }
    within(SETTINGS, path) || within(&[VERSION], path)
}

fn message(
    value: &Value,
    fields: &[Fields],
    path: &str,
    stored: &[&Value],
) -> Answer<Map<String, Value>> {
    let object = value.as_object().ok_or_else(|| {
        invalid(if path.is_empty() { "body" } else { path }, "expected an object")
    })?;
    let mut read = Map::new();
    for (name, value) in object {
        let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        let stored: Vec<_> = stored.iter().filter_map(|stored| stored.get(name)).collect();
        let value = match fields.iter().copied().flatten().find(|(field, _)| field == name) {
            Some(_) if value.is_null() => continue,
            Some((_, kind)) => match field(value, kind, &path, &stored)? {
                value if is_default(&value, kind) => continue,
                value => value,
            },
            // The top level is left out of this: its read-only fields are shown but never taken.
            None if path.contains('.') && stored.contains(&value) => value.clone(),
            None => return Err(invalid(&path, "unknown field")),
        };
        read.insert(name.clone(), value);
    }
    Ok(read)
}

fn field(value: &Value, kind: &Type, path: &str, stored: &[&Value]) -> Answer<Value> {
    let (read, expected) = match kind {
        Text => (value.is_string().then(|| value.clone()), "a string"),
        Flag => (value.is_boolean().then(|| value.clone()), "true or false"),
        Int64 => (whole(value).map(|number| number.to_string().into()), "a whole number"),
        Int32 => (
            whole(value).and_then(|number| i32::try_from(number).ok()).map(Value::from),
            "a whole number",
        ),
        Duration => (
            seconds(value).map(|seconds| format!("{seconds}s").into()),
            "seconds, such as \"3600s\"",
        ),
        Enum(names) => {
            let known = |name: &&str| {
                names.contains(name) || name.ends_with("_UNSPECIFIED") || stored.contains(&value)
            };
            (value.as_str().filter(known).map(Value::from), "one of the enum's names")
        }
        TextMap => {
            let is_map = value.as_object().is_some_and(|map| map.values().all(Value::is_string));
            (is_map.then(|| value.clone()), "a map of strings")
        }
        List(item) => {
            let stored: Vec<_> = stored.iter().flat_map(|stored| list(stored)).collect();
            let items = value
                .as_array()
                .map(|items| items.iter().map(|value| field(value, item, path, &stored)).collect());
            (items.transpose()?, "a list")
        }
        Message(fields) | Whole(fields) => {
            return message(value, &[fields], path, stored).map(Value::Object);
        }
        OneOf(fields) => {
            let read = message(value, &[fields], path, stored)?;
            ((read.len() == 1).then_some(read.into()), "exactly one member")
        }
    };
    read.ok_or_else(|| invalid(path, format!("expected {expected}")))
}

fn is_default(value: &Value, kind: &Type) -> bool {
    match kind {
        Text => value == "",
        Flag => value == false,
        Int64 | Int32 => whole(value) == Some(0),
        Enum(_) => value.as_str().is_some_and(|name| name.ends_with("_UNSPECIFIED")),
        TextMap => value.as_object().is_some_and(Map::is_empty),
        List(_) => list(value).is_empty(),
        Duration | Message(_) | Whole(_) | OneOf(_) => false,
    }
}

pub fn seconds(duration: &Value) -> Option<f64> {
    let number = duration.as_str()?.strip_suffix('s')?;
    crate::kubernetes::fits!(r"-?[0-9]+(\.[0-9]{1,9})?", number).then(|| number.parse().ok())?
}
