//! A node uses all its vCPUs of its machine family's quota in the region, however empty it is.

use super::{
    Compute, address_in,
    fields::{NODE_TYPE, ZONE},
    parts,
};
use crate::{
    Result,
    google::{items, links, text},
};
use nodeyard_model::{Ref, Value, Values, field::id, quota::Quota};
use reqwest::Method;
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// The quota of the N1 family, which has none under its own name.
const CPUS: &str = "CPUS";

impl Compute {
    /// An unborn group may be put in any region.
    pub(super) async fn cpu_quotas(&self, group: &Ref) -> Result<Vec<Quota>> {
        let scope = group.scope();
        let regions = if group.is_unborn() {
            self.0.list(Method::GET, &address_in(&scope, &["regions"]), "items").await.whole()?
        } else {
            let region = links::region(parts(group).0);
            vec![self.0.get(&address_in(&scope, &["regions", region])).await?]
        };
        Ok(regions.iter().flat_map(of_region).collect())
    }
}

fn of_region(region: &Json) -> impl Iterator<Item = Quota> {
    let name = text(&region["name"]);
    items(&region["quotas"]).filter_map(move |quota| {
        let metric = text(&quota["metric"]);
        let family = metric.strip_suffix(CPUS)?.replace('_', " ");
        Some(Quota {
            id: id_of(metric, name),
            label: format!("{family}vCPU in {name}"),
            unit: "",
            limit: quota["limit"].as_f64().filter(|limit| *limit >= 0.0)?,
            used: quota["usage"].as_f64().unwrap_or_default(),
        })
    })
}

fn id_of(metric: &str, region: &str) -> String {
    format!("{metric} in {region}")
}

pub fn demand(values: &Values) -> BTreeMap<String, f64> {
    let text = |field| values.get(field).and_then(Value::as_text);
    let need = || {
        let metric = match text(NODE_TYPE)?.split_once("-node-")? {
            ("n1", _) => CPUS.into(),
            (family, _) => format!("{}_{CPUS}", family.to_uppercase()),
        };
        Some((id_of(&metric, links::region(text(ZONE)?)), values.get(id::VCPU)?.as_number()?))
    };
    need().into_iter().collect()
}
