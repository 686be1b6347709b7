//! Finds what a group has that no field holds, so that a clone can say what it lacks.

use serde_json::Value as Json;
use std::collections::BTreeSet;

/// The members that are read, by the name of the object that they are in.
fn known(object: &str) -> Option<&'static str> {
    Some(match object {
        "" => {
            "id clusterId createdAt name description labels status nodeTemplate scalePolicy \
             allocationPolicy deployPolicy instanceGroupId nodeVersion versionInfo \
             maintenancePolicy allowedUnsafeSysctls nodeTaints nodeLabels variables \
             workloadIdentityFederation"
        }
        "nodeTemplate" => {
            "name labels platformId resourcesSpec bootDiskSpec reservedInstancePoolId metadata \
             v4AddressSpec schedulingPolicy networkInterfaceSpecs placementPolicy networkSettings \
             containerRuntimeSettings containerNetworkSettings gpuSettings"
        }
        "resourcesSpec" => "memory cores coreFraction gpus",
        "bootDiskSpec" => "diskTypeId diskSize",
        "schedulingPolicy" => "preemptible",
        "networkInterfaceSpecs" => {
            "subnetIds securityGroupIds primaryV4AddressSpec primaryV6AddressSpec"
        }
        "v4AddressSpec" | "primaryV4AddressSpec" => "oneToOneNatSpec dnsRecordSpecs",
        "primaryV6AddressSpec" => "dnsRecordSpecs",
        "oneToOneNatSpec" => "ipVersion",
        "dnsRecordSpecs" => "fqdn dnsZoneId ttl ptr",
        "placementPolicy" => "placementGroupId",
        "networkSettings" | "containerRuntimeSettings" => "type",
        "containerNetworkSettings" => "podMtu",
        "gpuSettings" => "gpuClusterId gpuEnvironment",
        "scalePolicy" => "fixedScale autoScale",
        "fixedScale" => "size",
        "autoScale" => "minSize maxSize initialSize",
        "allocationPolicy" => "locations",
        "locations" => "zoneId subnetId",
        "deployPolicy" => "maxExpansion maxUnavailable",
        "maintenancePolicy" => "autoUpgrade autoRepair maintenanceWindow",
        "maintenanceWindow" => "anytime dailyMaintenanceWindow weeklyMaintenanceWindow",
        "weeklyMaintenanceWindow" => "daysOfWeek",
        "dailyMaintenanceWindow" | "daysOfWeek" => "days startTime duration",
        "startTime" => "hours minutes seconds nanos",
        "nodeTaints" => "key value effect",
        "variables" => "key value",
        "workloadIdentityFederation" => "enabled",
        _ => return None,
    })
}

/// Dotted paths, with no indexes.
pub fn paths(group: &Json) -> BTreeSet<String> {
    under("", group)
}

fn under(path: &str, json: &Json) -> BTreeSet<String> {
    match (json, known(path.rsplit('.').next().unwrap_or_default())) {
        (Json::Array(items), _) => items.iter().flat_map(|item| under(path, item)).collect(),
        (Json::Object(members), Some(known)) => {
            let set = members.iter().filter(|(_, value)| !value.is_null());
            set.flat_map(|(name, value)| {
                let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
                let is_known = known.split(' ').any(|it| it == name);
                if is_known { under(&path, value) } else { [path].into() }
            })
            .collect()
        }
        _ => BTreeSet::new(),
    }
}
