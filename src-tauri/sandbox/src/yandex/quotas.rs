//! Compute's quotas, as the Quota Manager lists them.

use serde_json::{Value, json};

use super::{GIB, Tenant, Yandex, invalid, lookups::require_own, paging::Page};
use crate::{
    json::{at, int, set, text},
    quotas::Amounts,
    wire::{Answer, Call},
    world::World,
};

const CLOUD: &str = "resource-manager.cloud";
const MACHINES: &str = "compute.instances.count";
const DISK_COUNT: &str = "compute.disks.count";
const MEMORY: &str = "compute.instanceMemory.size";
const CORES: &str = "compute.instanceCores.count";
const FAST_CORES: &str = "compute.instanceHighFreqCores.count";
/// By disk type.
const DISKS: [(&str, &str); 4] = [
    ("network-hdd", "compute.hddDisks.size"),
    ("network-ssd", "compute.ssdDisks.size"),
    ("network-ssd-nonreplicated", "compute.ssdNonReplicatedDisks.size"),
    ("network-ssd-io-m3", "compute.ssdIOM3Disks.size"),
];
/// By platform.
const GPUS: [(&str, &str); 6] = [
    ("gpu-standard-v1", "compute.instanceGpus.count"),
    ("gpu-standard-v2", "compute.instanceGpus.count"),
    ("gpu-standard-v3", "compute.instanceA100Gpus.count"),
    ("gpu-standard-v3i", "compute.instanceV3IGpus.count"),
    ("standard-v3-t4", "compute.instanceT4Gpus.count"),
    ("standard-v3-t4i", "compute.instanceT4IGpus.count"),
];

pub fn limits() -> Vec<(String, i64)> {
    let plain = [
        (MACHINES, 1000),
        (DISK_COUNT, 2000),
        (CORES, 10_000),
        (FAST_CORES, 4000),
        (MEMORY, 65_536 * GIB),
    ];
    let (disks, gpus) = (DISKS.map(|(_, id)| (id, 524_288 * GIB)), GPUS.map(|(_, id)| (id, 512)));
    let mut all: Vec<_> =
        plain.into_iter().chain(disks).chain(gpus).map(|(id, limit)| (id.into(), limit)).collect();
    all.dedup();
    all
}

pub fn node_share(group: &Value) -> Amounts {
    let field = |path| at(&group["nodeTemplate"], path);
    let platform = text(field("platformId"));
    let find = |table: &[(&str, &'static str)], key: &str| {
        table.iter().find(|(own, _)| *own == key).map(|(_, id)| *id)
    };
    let shares = [
        (Some(MACHINES), 1),
        (Some(DISK_COUNT), 1),
        (
            Some(if platform == "highfreq-v3" { FAST_CORES } else { CORES }),
            int(field("resourcesSpec.cores")),
        ),
        (Some(MEMORY), int(field("resourcesSpec.memory"))),
        (find(&GPUS, platform), int(field("resourcesSpec.gpus"))),
        (find(&DISKS, text(field("bootDiskSpec.diskTypeId"))), int(field("bootDiskSpec.diskSize"))),
    ];
    shares
        .into_iter()
        .filter_map(|(id, amount)| Some(((id?.into(), String::new()), amount)))
        .collect()
}

pub fn list(world: &World, tenant: &Tenant, call: &Call) -> Answer {
    let page = Page::of(world, call, &["resource.id", "resource.type", "service"])?;
    require_own(call, "resource.id", tenant.cloud)?;
    if call.param("resource.type").as_deref() != Some(CLOUD) {
        return Err(invalid("resource.type", format!("must be {CLOUD}")));
    }
    let service = call.param("service").ok_or_else(|| invalid("service", "is required"))?;
    let usage = world.usage(&Yandex, tenant.account);
    let show = |(id, _): (String, i64)| {
        let mut quota = json!({"quotaId": id, "limit": world.limit(&Yandex, tenant.account, &id)});
        let used = usage.get(&(id, String::new())).copied().filter(|used| *used > 0);
        set(&mut quota, "usage", used.into());
        quota
    };
    let quotas = limits().into_iter().filter(|_| service == "compute").map(show);
    let mut reply = page.fixed("quotaLimits", quotas);
    set(&mut reply.body, "resource", json!({"id": tenant.cloud, "type": CLOUD}));
    Ok(reply)
}
