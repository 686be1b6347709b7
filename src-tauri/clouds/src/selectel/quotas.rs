//! A project's quotas, which Selectel keeps for each zone.

use super::{creating::DISK_KINDS, fields::*};
use crate::{
    Result,
    http::address,
    keystone::{self, Keystone},
    planning::only_zone,
};
use nodeyard_model::{Resource, ScopeRef, Value, Values, field::id, quota::Quota};
use serde::Deserialize;
use std::collections::BTreeMap;

pub const CORES: &str = "compute_cores";
const RAM: &str = "compute_ram";
/// Followed by the kind of disk.
const VOLUMES: &str = "volume_gigabytes_";
const LOCAL: &str = "local";

#[derive(Deserialize)]
pub struct Report {
    pub quotas: BTreeMap<String, Vec<Entry>>,
    /// What a partial reply could not tell.
    #[serde(default)]
    errors: Vec<Missed>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    pub zone: String,
    value: Option<f64>,
    used: f64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Missed {
    resource: String,
    zone: String,
}

/// Always filtered, as the whole list is apt to come back partial.
pub async fn report(keystone: &Keystone, scope: &ScopeRef, resources: &[String]) -> Result<Report> {
    let service = keystone.service(scope, "quota-manager").await?;
    let (_, project) = keystone::place(scope)?;
    let url = service.url(&address::path(&["projects", project, "quotas"]))?;
    let filter: Vec<_> = resources.iter().map(|it| ("resource", it.as_str())).collect();
    service.api.get(&address::with_query(url, &filter)).await
}

/// An unborn group may take any zone and any kind of disk.
pub async fn of_group(keystone: &Keystone, group: &Resource) -> Result<Vec<Quota>> {
    let any = || DISK_KINDS.into_iter().chain([LOCAL]).collect();
    let kinds = disk_kind(&group.values).map_or_else(any, |kind| vec![kind]);
    let disks = kinds.into_iter().map(|kind| format!("{VOLUMES}{kind}"));
    let resources: Vec<_> = [CORES.into(), RAM.into()].into_iter().chain(disks).collect();
    let report = report(keystone, &group.reference.scope(), &resources).await?;
    Ok(report.told(only_zone(&group.values)))
}

impl Report {
    /// A figure that the reply also lists among its errors is not trusted.
    pub fn told(&self, only: Option<&str>) -> Vec<Quota> {
        let is_missed = |resource: &str, zone: &str| {
            let covers = |named: &str, own| named.is_empty() || named == own;
            self.errors.iter().any(|it| covers(&it.resource, resource) && covers(&it.zone, zone))
        };
        let quota = |(resource, Entry { zone, value, used }): (&String, &Entry)| {
            if is_missed(resource, zone) || only.is_some_and(|it| it != zone) {
                return None;
            }
            let (label, unit, size) = match resource.as_str() {
                CORES => ("vCPU".into(), "", 1.0),
                RAM => ("RAM".into(), "GiB", 1024.0),
                disk => (format!("Disk ({})", disk.strip_prefix(VOLUMES)?), "GiB", 1.0),
            };
            let (id, label) = (in_zone(resource, zone), in_zone(&label, zone));
            Some(Quota { id, label, unit, limit: (*value)? / size, used: used / size })
        };
        let entries =
            self.quotas.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
        entries.filter_map(quota).collect()
    }
}

fn in_zone(name: &str, zone: &str) -> String {
    format!("{name} in {zone}")
}

fn disk_kind(values: &Values) -> Option<&str> {
    if values.get(LOCAL_DISK) == Some(&Value::Flag(true)) {
        return Some(LOCAL);
    }
    values.get(DISK_TYPE)?.as_text()?.split('.').next()
}

pub fn demand(values: &Values) -> BTreeMap<String, f64> {
    let number = |field| values.get(field).and_then(Value::as_number);
    let (Some(zone), Some(vcpu), Some(ram)) =
        (only_zone(values), number(id::VCPU), number(id::RAM))
    else {
        return BTreeMap::new();
    };
    let disk = disk_kind(values).map(|kind| format!("{VOLUMES}{kind}")).zip(number(id::DISK));
    let needs = [(CORES.into(), vcpu), (RAM.into(), ram)].into_iter().chain(disk);
    needs.map(|(resource, amount)| (in_zone(&resource, zone), amount)).collect()
}
