//! What never changes: clouds, folders, zones, disk types, subnets and versions.

use serde_json::{Value, json};

use super::{Tenant, denied, invalid, paging::Page, placement, unknown_call};
use crate::{
    ids,
    wire::{Answer, Call, Reply},
    world::World,
};

pub const ZONES: [&str; 4] = ["ru-central1-a", "ru-central1-b", "ru-central1-d", "ru-central1-e"];
pub const DISK_TYPES: [(&str, &str); 4] = [
    ("network-hdd", "Network storage with HDD backend"),
    ("network-ssd", "Network storage with SSD backend"),
    ("network-ssd-nonreplicated", "Non-replicated network storage with SSD backend"),
    ("network-ssd-io-m3", "Fast network storage with three replicas"),
];
pub const CHANNELS: [(&str, &[&str]); 3] = [
    ("RAPID", &["1.32", "1.33", "1.34", "1.35"]),
    ("REGULAR", &["1.32", "1.33", "1.34"]),
    ("STABLE", &["1.32", "1.33"]),
];
pub const CREATED: &str = "2025-11-03T09:12:40Z";

pub fn versions() -> Value {
    CHANNELS
        .iter()
        .map(|(channel, versions)| json!({"releaseChannel": channel, "versions": versions}))
        .collect()
}

/// Every service is at the sandbox's one address.
pub fn endpoints(world: &World) -> Reply {
    let address = format!("127.0.0.1:{}", world.settings.port);
    let services = [
        "iam",
        "resource-manager",
        "managed-kubernetes",
        "operation",
        "compute",
        "vpc",
        "dns",
        "quota-manager",
    ];
    Reply::wrap("endpoints", services.map(|id| json!({"id": id, "address": address})))
}

impl Tenant {
    /// The network has one subnet in each zone.
    pub fn subnet(&self, zone: &str) -> String {
        format!("e9b{}{}", &self.network[4..], zone.chars().last().unwrap_or('0'))
    }

    pub fn security_group(&self, name: &str) -> String {
        format!("enp{}", ids::base32(&mut ids::rng(&format!("{}{name}", self.network), 0), 17))
    }
}

/// A parameter that must be given, and must name what the caller owns.
pub fn require_own(call: &Call, param: &str, own: &str) -> Answer<()> {
    let given = call.param(param).ok_or_else(|| invalid(param, "is required"))?;
    if given == own { Ok(()) } else { Err(denied()) }
}

pub fn serve(world: &World, tenant: &Tenant, call: &Call, path: &[&str]) -> Answer {
    let page = |params| Page::of(world, call, params);
    let folder = json!({
        "id": tenant.folder, "cloudId": tenant.cloud, "createdAt": CREATED, "name": tenant.folder_name, "status": "ACTIVE",
    });
    Ok(match path {
        ["resource-manager", "v1", "clouds" | "folders"] if world.quirks().deny_discovery => {
            return Err(denied());
        }
        ["resource-manager", "v1", "clouds"] => {
            let organization = "bpf4n8c1s5k9e2t6h0vd";
            let name = format!("example-{}", tenant.folder_name);
            let cloud = json!({"id": tenant.cloud, "createdAt": CREATED, "name": name, "organizationId": organization});
            let is_asked_for = call.param("organizationId").is_none_or(|id| id == organization);
            page(&["organizationId"])?.fixed("clouds", is_asked_for.then_some(cloud))
        }
        ["resource-manager", "v1", "folders"] => {
            require_own(call, "cloudId", tenant.cloud)?;
            page(&["cloudId"])?.fixed("folders", [folder])
        }
        ["resource-manager", "v1", "folders", id] if *id == tenant.folder => Reply::ok(folder),
        ["resource-manager", "v1", "folders", _] => return Err(denied()),
        ["compute", "v1", "zones"] => page(&[])?.fixed(
            "zones",
            ZONES.map(|id| json!({"id": id, "regionId": "ru-central1", "status": "UP"})),
        ),
        ["compute", "v1", "diskTypes"] => {
            let types = DISK_TYPES.map(
                |(id, description)| json!({"id": id, "description": description, "zoneIds": ZONES}),
            );
            page(&[])?.fixed("diskTypes", types)
        }
        ["compute", "v1", kind @ ("placementGroups" | "gpuClusters" | "reservedInstancePools")]
        | [kind @ "dns", "v1", "zones"] => {
            require_own(call, "folderId", tenant.folder)?;
            let field = if *kind == "dns" { "dnsZones" } else { kind };
            page(&["folderId"])?.fixed(field, placement::seeded(tenant, field))
        }
        ["vpc", "v1", "networks", id, _] if *id != tenant.network => return Err(denied()),
        ["vpc", "v1", "networks", _, "subnets"] => {
            let subnet = |(index, zone): (usize, &str)| {
                json!({
                    "id": tenant.subnet(zone), "folderId": tenant.folder, "networkId": tenant.network,
                    "name": format!("k8s-{zone}"), "zoneId": zone, "v4CidrBlocks": [format!("10.{}.0.0/20", 128 + index)],
                })
            };
            page(&[])?.fixed("subnets", ZONES.into_iter().enumerate().map(subnet))
        }
        ["vpc", "v1", "networks", _, "security_groups"] => {
            let group = |name| json!({"id": tenant.security_group(name), "networkId": tenant.network, "name": name});
            page(&[])?.fixed("securityGroups", ["k8s-nodes", "k8s-public", "k8s-ssh"].map(group))
        }
        _ => return Err(unknown_call(call)),
    })
}
