//! What a node template can refer to: placement groups, GPU clusters, reserved pools and DNS zones.

use serde_json::{Value, json};

use super::{GIB, Tenant, Yandex, invalid, not_found};
use crate::{
    cloud::Cloud,
    ids,
    json::{at, list, text},
    wire::Answer,
    world::World,
};

const MAX_SPREAD_NODES: usize = 5;
const PLACEMENT_GROUP: &str = "nodeTemplate.placementPolicy.placementGroupId";
const POOL: &str = "nodeTemplate.reservedInstancePoolId";

/// What a tenant's folder holds under a listing's field.
pub fn seeded(tenant: &Tenant, field: &str) -> Vec<Value> {
    let pool = |zone: &str| {
        json!({
            "name": format!("reserved-{zone}"), "zoneId": format!("ru-central1-{zone}"), "platformId": "standard-v3", "size": "8",
            "resourcesSpec": {"cores": "8", "memory": (32 * GIB).to_string(), "coreFraction": "100"},
        })
    };
    let (prefix, mut items) = match field {
        "placementGroups" => (
            "fd8",
            vec![
                json!({"name": "spread-racks", "spreadPlacementStrategy": {}}),
                json!({"name": "partitioned", "partitionPlacementStrategy": {"partitions": "3"}}),
            ],
        ),
        "gpuClusters" => (
            "fv4",
            vec![
                json!({"name": "training-fabric", "zoneId": "ru-central1-a", "status": "READY", "interconnectType": "INFINIBAND"}),
            ],
        ),
        "reservedInstancePools" => ("fhm", vec![pool("a"), pool("b")]),
        _ => (
            "dns",
            vec![
                json!({"name": "internal", "zone": "internal.example.", "privateVisibility": {"networkIds": [tenant.network]}}),
                json!({"name": "public", "zone": "example.com.", "publicVisibility": {}}),
            ],
        ),
    };
    for item in &mut items {
        let mut rng = ids::rng(&format!("{}{}", tenant.folder, item["name"]), 0);
        item["id"] = format!("{prefix}{}", ids::base32(&mut rng, 17)).into();
        item["folderId"] = tenant.folder.into();
    }
    items
}

/// Checks that a group suits what it refers to.
pub fn check(
    world: &World,
    tenant: &Tenant,
    group: &Value,
    old: &Value,
    touched: &dyn Fn(&str) -> bool,
) -> Answer<()> {
    let find = |field: &str, id: &Value, is_new: bool| {
        let found = seeded(tenant, field).into_iter().find(|item| item["id"] == *id);
        // An id in braces is a template, filled in for each node.
        let must_exist = is_new
            && world.quirks().refuse_unknown_ids
            && id.as_str().is_some_and(|id| !id.contains('{'));
        if found.is_none() && must_exist { Err(not_found("Resource", text(id))) } else { Ok(found) }
    };
    let named =
        |field: &str, path: &str| find(field, at(group, path), at(group, path) != at(old, path));
    named("gpuClusters", "nodeTemplate.gpuSettings.gpuClusterId")?;
    for interface in list(at(group, "nodeTemplate.networkInterfaceSpecs")) {
        for record in ["primaryV4AddressSpec", "primaryV6AddressSpec"]
            .iter()
            .flat_map(|address| list(&interface[address]["dnsRecordSpecs"]))
        {
            find("dnsZones", &record["dnsZoneId"], touched("nodeTemplate.networkInterfaceSpecs"))?;
        }
    }
    let is_spread = named("placementGroups", PLACEMENT_GROUP)?
        .is_some_and(|found| found["spreadPlacementStrategy"].is_object());
    if is_spread
        && (touched(PLACEMENT_GROUP) || touched("scalePolicy"))
        && Yandex.fixed_size(group) > Some(MAX_SPREAD_NODES)
    {
        return Err(invalid(PLACEMENT_GROUP, "a spread placement group holds at most 5 instances"));
    }
    let template = &group["nodeTemplate"];
    let suits = |pool: Value| {
        ["platformId", "resourcesSpec"].iter().all(|field| template[field] == pool[field])
            && Yandex.zones(group) == [text(&pool["zoneId"])]
    };
    if (touched("nodeTemplate") || touched("allocationPolicy"))
        && !named("reservedInstancePools", POOL)?.is_none_or(suits)
    {
        return Err(invalid(POOL, "the group's platform, resources and zone must be the pool's"));
    }
    Ok(())
}
