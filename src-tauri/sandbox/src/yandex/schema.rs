//! The schema of the node-group requests.

use serde_json::Value;

use super::invalid;
use crate::{
    kubernetes::EFFECT_ENUM,
    schema::{
        self, Fields,
        Type::{self, *},
        has_path,
    },
    wire::Answer,
};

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
        List(&Message(&[("key", Text), ("value", Text), ("effect", Enum(EFFECT_ENUM))])),
    ),
    ("nodeLabels", TextMap),
    ("variables", List(&Message(&[("key", Text), ("value", Text)]))),
    ("workloadIdentityFederation", Message(&[("enabled", Flag)])),
];
pub const CREATE: Fields = &[("clusterId", Text), ("version", Text)];
const VERSION: (&str, Type) = ("version", OneOf(&[("version", Text), ("latestRevision", Flag)]));
pub const UPDATE: Fields = &[("updateMask", Text), ("nodeGroupId", Text), VERSION];

/// Reads a request made of [`SETTINGS`] and `own`.
pub fn read(request: &Value, own: Fields, stored: &Value) -> Answer<Value> {
    schema::read(request, &[SETTINGS, own], stored)
        .map_err(|problem| invalid(&problem.path, problem.reason))
}

pub fn is_mask_path(path: &str) -> bool {
    has_path(SETTINGS, path) || has_path(&[VERSION], path)
}
