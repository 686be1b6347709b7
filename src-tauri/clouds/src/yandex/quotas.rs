//! Compute's quotas, which a cloud's nodes exhaust before those of Kubernetes.
//!
//! A quota may be kept for each zone, beside the cloud's own or in its place. Its id then ends in
//! the zone's.

use super::{
    calls::Account,
    fields::{DISK_TYPE, PLATFORM},
    wire,
};
use crate::{Error, ErrorKind, Result, http::address, planning::only_zone};
use nodeyard_model::{Context, ScopeRef, Value, Values, field::id, quota::Quota};
use std::collections::BTreeMap;

const INSTANCES: &str = "compute.instances.count";
const CORES: &str = "compute.instanceCores.count";
const MEMORY: &str = "compute.instanceMemory.size";

/// A quota's id, its label, and the platforms or disk types that draw on it.
type Entry = (&'static str, &'static str, &'static [&'static str]);

const COMMON: [Entry; 3] = [(INSTANCES, "VM", &[]), (CORES, "vCPU", &[]), (MEMORY, "RAM", &[])];
const FAST_CORES: [Entry; 1] = [(
    "compute.instanceHighFreqCores.count",
    "High-frequency vCPU",
    &["highfreq-v3", "highfreq-v4a"],
)];
const GPUS: [Entry; 5] = [
    ("compute.instanceGpus.count", "V100 GPU", &["gpu-standard-v1", "gpu-standard-v2"]),
    ("compute.instanceA100Gpus.count", "A100 GPU", &["gpu-standard-v3"]),
    ("compute.instanceV3IGpus.count", "Gen2 GPU", &["gpu-standard-v3i"]),
    ("compute.instanceT4Gpus.count", "T4 GPU", &["standard-v3-t4"]),
    ("compute.instanceT4IGpus.count", "T4i GPU", &["standard-v3-t4i"]),
];
const DISKS: [Entry; 4] = [
    ("compute.hddDisks.size", "HDD", &["network-hdd"]),
    ("compute.ssdDisks.size", "SSD", &["network-ssd", "network-nvme"]),
    ("compute.ssdNonReplicatedDisks.size", "Non-replicated SSD", &["network-ssd-nonreplicated"]),
    ("compute.ssdIOM3Disks.size", "High-speed SSD", &["network-ssd-io-m3"]),
];

impl Account {
    pub(super) async fn compute_quotas(&self, folder: &ScopeRef) -> Result<Vec<Quota>> {
        let path = address::path(&["resource-manager", "v1", "folders", folder.id()]);
        let wire::Folder { cloud_id } =
            self.api.get(&self.url("resource-manager", &path).await?).await?;
        if cloud_id.is_empty() {
            let message = "Yandex Cloud does not say which cloud the folder is in.";
            return Err(Error::new(ErrorKind::Malformed, message));
        }
        let query = [
            ("resource.id", cloud_id.as_str()),
            ("resource.type", "resource-manager.cloud"),
            ("service", "compute"),
        ];
        let listed = self.pages("quota-manager", "/quota-manager/v1/quotaLimits", &query).await;
        Ok(listed.decode("quotas")?.into_iter().filter_map(quota).collect())
    }
}

fn quota(wire::QuotaLimit { quota_id, limit, usage }: wire::QuotaLimit) -> Option<Quota> {
    let mut known = COMMON.iter().chain(&FAST_CORES).chain(&GPUS).chain(&DISKS);
    let (id, label, rest) =
        known.find_map(|(id, label, _)| Some((id, label, quota_id.strip_prefix(id)?)))?;
    let label = match rest {
        "" => label.to_string(),
        _ => format!("{label} in {}", rest.strip_prefix('.')?),
    };
    let (unit, size) = if id.ends_with(".size") { ("GiB", wire::bytes(1.0)) } else { ("", 1.0) };
    Some(Quota { id: quota_id, label, unit, limit: limit / size, used: usage / size })
}

pub fn demand(context: &Context, values: &Values) -> BTreeMap<String, f64> {
    let number = |field| values.get(field).and_then(Value::as_number);
    let (Some(vcpu), Some(ram)) = (number(id::VCPU), number(id::RAM)) else {
        return BTreeMap::new();
    };
    // With no id to go by, the check says in these words that it could not run.
    let drawn_on = |entries: &[Entry], field, otherwise: &str| {
        let chosen = values.get(field).and_then(Value::as_text).unwrap_or_default();
        entries.iter().find(|it| it.2.contains(&chosen)).map_or(otherwise, |it| it.0).to_owned()
    };
    let needs = [
        (INSTANCES.into(), Some(1.0)),
        (drawn_on(&FAST_CORES, PLATFORM, CORES), Some(vcpu)),
        (MEMORY.into(), Some(ram)),
        (drawn_on(&GPUS, PLATFORM, "a known quota for this platform's GPUs"), number(id::GPUS)),
        (drawn_on(&DISKS, DISK_TYPE, "a known quota for this disk type"), number(id::DISK)),
    ];

    let is_reported = |id: &String| context.quotas.iter().flatten().any(|it| it.id == *id);
    let mut demand = BTreeMap::new();
    for (id, amount) in needs {
        let Some(amount) = amount.filter(|it| *it > 0.0) else { continue };
        let zonal = only_zone(values).map(|zone| format!("{id}.{zone}")).filter(is_reported);
        let whole = Some(id).filter(|id| zonal.is_none() || is_reported(id));
        demand.extend(zonal.into_iter().chain(whole).map(|id| (id, amount)));
    }
    demand
}
