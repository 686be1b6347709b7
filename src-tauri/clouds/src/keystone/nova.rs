//! Nova's flavors, which alone tell a group's vCPU and RAM. A flavor that cannot be read leaves them
//! unknown, and is not asked for again for a while.

use super::Keystone;
use crate::{Listing, Reading, Result, api::Pages, http::address, reading, wire};
use futures::future::join_all;
use nodeyard_model::{Choice, Context, FieldKind, Resource, ScopeRef, Value, Values, field::id};
use serde::Deserialize;
use serde_json::Value as Json;
use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::Mutex;

/// The id of the field that holds a group's flavor.
pub const FLAVOR: &str = "flavor";
pub const FLAVORS: &str = "flavors";
pub const PICKER: FieldKind = FieldKind::Choice { lookup: Some(FLAVORS) };
/// A fact of an option: the GiB of the flavor's own disk, if it has one.
pub const OWN_DISK: &str = "own_disk";
pub const SERVICE: &str = "compute";

const FAILURE_REMEMBERED: Duration = Duration::from_secs(300);

#[derive(Clone, Deserialize)]
struct Flavor {
    id: wire::Word,
    #[serde(default)]
    name: String,
    vcpus: wire::Int,
    /// MiB.
    ram: wire::Int,
    #[serde(default)]
    disk: wire::Int,
}

/// By id: the flavor, or when asking for it failed.
type Known = HashMap<String, Result<Flavor, Instant>>;

#[derive(Default)]
pub struct Flavors(parking_lot::Mutex<HashMap<ScopeRef, Arc<Mutex<Known>>>>);

impl Flavor {
    fn size(&self) -> [(&'static str, f64); 2] {
        [(id::VCPU, self.vcpus.0 as f64), (id::RAM, self.ram.0 as f64 / 1024.0)]
    }

    fn machine(&self) -> String {
        let [(_, vcpu), (_, ram)] = self.size();
        reading::machine(vcpu, ram)
    }

    fn choice(&self) -> Choice {
        let disk = (self.disk.0 > 0).then_some((OWN_DISK, self.disk.0 as f64));
        let facts = self.size().into_iter().chain(disk);
        let disk = disk.map(|(_, size)| format!(" · {size} GiB local disk"));
        Choice {
            value: Value::text(&self.id.0),
            label: wire::non_empty(&self.name),
            hint: Some(self.machine() + &disk.unwrap_or_default()),
            facts: facts.map(|(id, number)| (id.into(), Value::Number(number))).collect(),
        }
    }

    fn describe(&self, reading: &mut Reading) {
        for (field, number) in self.size() {
            reading.resource.values.insert(field.into(), Value::Number(number));
            reading.resource.unknown.remove(field);
        }
        for node in reading.nodes.iter_mut().flatten() {
            node.machine = Some(self.machine());
        }
    }
}

impl Keystone {
    /// A listing whose groups have their vCPU and RAM. The first asks for the flavors meanwhile.
    pub async fn with_machines(
        &self,
        scope: &ScopeRef,
        listing: impl Future<Output = Result<Listing>>,
    ) -> Result<Listing> {
        let learn = async {
            if !self.flavors.0.lock().contains_key(scope) {
                let known = self.known_flavors(scope);
                self.learn_flavors(scope, &mut *known.lock().await).await;
            }
        };
        let mut listing = tokio::join!(listing, learn).0?;
        self.describe_machines(scope, &mut listing.found).await;
        Ok(listing)
    }

    /// Gives each group its vCPU and RAM.
    pub async fn describe_machines(&self, scope: &ScopeRef, readings: &mut [Reading]) {
        let ids = readings.iter().filter_map(|it| flavor_of(&it.resource)).collect();
        let flavors = self.flavors_by_id(scope, ids).await;
        for reading in readings {
            if let Some(flavor) = flavor_of(&reading.resource).and_then(|id| flavors.get(&id)) {
                flavor.describe(reading);
            }
        }
    }

    /// The listed flavors, and those that the cluster's groups use, from smallest to largest.
    pub async fn flavor_options(&self, context: &Context) -> Result<Vec<Choice>> {
        let scope = context.resource.reference.scope();
        let mut flavors = self.listed_flavors(&scope).await?;
        let groups = context.neighbours.iter().chain([&context.resource]);
        let unlisted = |id: &String| flavors.iter().all(|it| it.id.0 != *id);
        let in_use = groups.filter_map(flavor_of).filter(unlisted).collect();
        flavors.extend(self.flavors_by_id(&scope, in_use).await.into_values());
        flavors.sort_by_key(|it| (it.vcpus.0, it.ram.0, it.name.clone()));
        Ok(flavors.iter().map(Flavor::choice).collect())
    }

    async fn flavors_by_id(
        &self,
        scope: &ScopeRef,
        ids: BTreeSet<String>,
    ) -> HashMap<String, Flavor> {
        let known = self.known_flavors(scope);
        let mut known = known.lock().await;
        known.retain(|_, it| it.as_ref().err().is_none_or(|at| at.elapsed() < FAILURE_REMEMBERED));
        if ids.iter().any(|id| !known.contains_key(id)) {
            self.learn_flavors(scope, &mut known).await;
        }
        let unlisted: Vec<_> = ids.iter().filter(|id| !known.contains_key(*id)).collect();
        let fetched = join_all(unlisted.iter().map(|id| self.flavor(scope, id))).await;
        for (id, outcome) in unlisted.into_iter().zip(fetched) {
            let outcome =
                outcome.inspect_err(|error| tracing::info!(id, %error, "flavor not read"));
            known.insert(id.clone(), outcome.map_err(|_| Instant::now()));
        }
        ids.into_iter().filter_map(|id| Some((id.clone(), known.get(&id)?.clone().ok()?))).collect()
    }

    fn known_flavors(&self, scope: &ScopeRef) -> Arc<Mutex<Known>> {
        self.flavors.0.lock().entry(scope.clone()).or_default().clone()
    }

    async fn learn_flavors(&self, scope: &ScopeRef, known: &mut Known) {
        let listed = self.listed_flavors(scope).await.unwrap_or_default();
        known.extend(listed.into_iter().map(|it| (it.id.0.clone(), Ok(it))));
    }

    async fn listed_flavors(&self, scope: &ScopeRef) -> Result<Vec<Flavor>> {
        let compute = self.service(scope, SERVICE).await?;
        let has_next = |page: &Json| {
            page["flavors_links"].as_array().into_iter().flatten().any(|it| it["rel"] == "next")
        };
        let url = compute.url("/flavors/detail")?;
        let items = compute.marked(&url, "flavors", "id", has_next).await?;
        Pages { items, error: None }.decode("flavors")
    }

    async fn flavor(&self, scope: &ScopeRef, id: &str) -> Result<Flavor> {
        #[derive(Deserialize)]
        struct Body {
            flavor: Flavor,
        }
        let compute = self.service(scope, SERVICE).await?;
        Ok(compute.fetch(&address::path(&["flavors", id])).await?.json::<Body>()?.flavor)
    }
}

fn flavor_of(group: &Resource) -> Option<String> {
    group.value(FLAVOR)?.as_text().map(Into::into)
}

/// The option for the flavor among these values, if the lookup has it.
pub fn option<'a>(context: &'a Context, values: &Values) -> Option<&'a Choice> {
    context.lookup(FLAVORS).iter().find(|it| Some(&it.value) == values.get(FLAVOR))
}

/// Sets vCPU and RAM to those of the flavor, or removes them if it is not known.
pub fn derive(context: &Context, outcome: &mut Values) {
    let flavor = option(context, outcome);
    for field in [id::VCPU, id::RAM] {
        match flavor.and_then(|it| it.facts.get(field)) {
            Some(number) => outcome.insert(field.into(), number.clone()),
            None => outcome.remove(field),
        };
    }
}
