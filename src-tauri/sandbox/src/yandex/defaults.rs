//! What the server fills in where a request says nothing.

use serde_json::{Value, json};

use super::{GIB, Tenant, Yandex, shapes::DEFAULT_PLATFORM};
use crate::{
    cloud::Cloud,
    json::{at, list, set},
};

pub fn fill_defaults(group: &mut Value, touched: &dyn Fn(&str) -> bool) {
    let defaults = [
        ("deployPolicy", json!({"maxExpansion": "3"})),
        ("maintenancePolicy", json!({"autoUpgrade": true, "autoRepair": true})),
        ("maintenancePolicy.maintenanceWindow", json!({"anytime": {}})),
        ("nodeTemplate.platformId", DEFAULT_PLATFORM.into()),
        ("nodeTemplate.resourcesSpec", json!({"cores": "2", "memory": (4 * GIB).to_string()})),
        ("nodeTemplate.resourcesSpec.coreFraction", "100".into()),
        ("nodeTemplate.bootDiskSpec.diskTypeId", "network-hdd".into()),
        ("nodeTemplate.bootDiskSpec.diskSize", (96 * GIB).to_string().into()),
        ("nodeTemplate.schedulingPolicy", json!({})),
        ("nodeTemplate.networkSettings", json!({})),
        ("nodeTemplate.containerRuntimeSettings", json!({})),
        ("nodeTemplate.containerNetworkSettings", json!({})),
    ];
    let has_template = group["nodeTemplate"].is_object();
    for (path, value) in defaults {
        if touched(path)
            && at(group, path).is_null()
            && (has_template || !path.starts_with("nodeTemplate"))
        {
            set(group, path, value);
        }
    }
}

/// Fills in the subnets and the deprecated address, as a reply has them.
pub fn fill_network(group: &mut Value, tenant: &Tenant) {
    let subnets: Vec<_> = Yandex.zones(group).iter().map(|zone| tenant.subnet(zone)).collect();
    let mut interfaces = list(at(group, "nodeTemplate.networkInterfaceSpecs")).to_vec();
    if interfaces.is_empty() {
        let address =
            group["nodeTemplate"].get("v4AddressSpec").cloned().unwrap_or_else(|| json!({}));
        interfaces.push(json!({"primaryV4AddressSpec": address}));
    }
    for interface in interfaces.iter_mut().filter(|interface| interface["subnetIds"].is_null()) {
        set(interface, "subnetIds", subnets.clone().into());
    }
    let mut locations = list(at(group, "allocationPolicy.locations")).to_vec();
    if interfaces.len() == 1 {
        locations
            .iter_mut()
            .zip(subnets)
            .for_each(|(location, subnet)| set(location, "subnetId", subnet.into()));
    }
    let mut address = json!({});
    set(
        &mut address,
        "oneToOneNatSpec",
        at(&interfaces[0], "primaryV4AddressSpec.oneToOneNatSpec").clone(),
    );
    set(group, "nodeTemplate.v4AddressSpec", address);
    set(group, "nodeTemplate.networkInterfaceSpecs", interfaces.into());
    set(group, "allocationPolicy.locations", locations.into());
}
