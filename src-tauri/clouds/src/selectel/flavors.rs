//! A group's vCPU and RAM, which only its flavor tells. A flavor that cannot be read leaves them
//! unknown, and is not asked for again for a while.

use super::fields::FLAVOR;
use crate::{Reading, Result, wire::Int};
use futures::future::join_all;
use nodeyard_model::{ScopeRef, Value, field::id};
use serde::Deserialize;
use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::Mutex;

const FAILURE_REMEMBERED: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, Deserialize)]
pub struct Flavor {
    vcpus: Int,
    /// MiB.
    ram: Int,
}

/// By id: the flavor, or when asking for it failed.
type Known = HashMap<String, Result<Flavor, Instant>>;

#[derive(Default)]
pub struct Flavors(parking_lot::Mutex<HashMap<ScopeRef, Arc<Mutex<Known>>>>);

impl Flavors {
    pub async fn fill<F: Future<Output = Result<Flavor>>>(
        &self,
        scope: &ScopeRef,
        readings: &mut [Reading],
        fetch: impl Fn(String) -> F,
    ) {
        let known = self.0.lock().entry(scope.clone()).or_default().clone();
        let mut known = known.lock().await;
        known.retain(|_, it| it.err().is_none_or(|at| at.elapsed() < FAILURE_REMEMBERED));
        let wanted = readings.iter().filter_map(flavor_id);
        let missing: BTreeSet<_> = wanted.filter(|id| !known.contains_key(id)).collect();
        let fetched = join_all(missing.iter().cloned().map(fetch)).await;
        for (id, outcome) in missing.into_iter().zip(fetched) {
            let outcome =
                outcome.inspect_err(|error| tracing::info!(id, %error, "flavor not read"));
            known.insert(id, outcome.map_err(|_| Instant::now()));
        }
        for reading in readings {
            if let Some(Ok(flavor)) = flavor_id(reading).and_then(|id| known.get(&id)) {
                describe(reading, *flavor);
            }
        }
    }
}

fn flavor_id(reading: &Reading) -> Option<String> {
    reading.resource.value(FLAVOR)?.as_text().map(Into::into)
}

fn describe(reading: &mut Reading, flavor: Flavor) {
    let (vcpu, ram) = (flavor.vcpus.0 as f64, flavor.ram.0 as f64 / 1024.0);
    for (field, number) in [(id::VCPU, vcpu), (id::RAM, ram)] {
        reading.resource.values.insert(field.into(), Value::Number(number));
        reading.resource.unknown.remove(field);
    }
    for node in reading.nodes.iter_mut().flatten() {
        node.machine = Some(crate::reading::machine(vcpu, ram));
    }
}
