//! The signed-in half of Selectel.

use super::{
    INFO,
    flavors::{Flavor, Flavors},
    ids, path_of, tasks, values,
};
use crate::{
    Connection, ErrorKind, Listing, Progress, Reading, Result, ScopeChoice, Sent, Session,
    http::address,
    input,
    keystone::{Keystone, Project},
    reading::{self, id_of},
};
use async_trait::async_trait;
use futures::{StreamExt, future::join_all, stream};
use nodeyard_model::{Choice, Context, Kind, Node, Ref, Resource, ScopeRef, run::Attempt};
use serde::Deserialize;
use serde_json::Value as Json;
use std::sync::Arc;
use url::Url;

const KUBERNETES: &str = "managed-kubernetes";
const CLUSTERS_AT_A_TIME: usize = 4;

pub struct Account {
    pub name: String,
    pub keystone: Keystone,
    pub flavors: Flavors,
}

/// One service of one project in one pool.
pub struct Pool {
    pub api: Arc<Project>,
    base: Url,
}

impl Pool {
    pub fn url(&self, path: &str) -> Result<Url> {
        address::join(&self.base, path)
    }

    /// A cluster or a group, out of its wrapper.
    async fn item(&self, reference: &Ref) -> Result<Json> {
        let key = if reference.kind() == Kind::Cluster { "cluster" } else { "nodegroup" };
        let reply = self.api.fetch(&self.url(&path_of(reference))?).await?;
        let item = reply.json::<Json>()?.get_mut(key).map(Json::take).filter(Json::is_object);
        item.ok_or_else(|| {
            reply.unexpected(ErrorKind::Malformed, &format!("JSON that has no {key}"))
        })
    }

    async fn read(&self, reference: &Ref) -> Result<Reading> {
        let raw = self.item(reference).await?;
        match reference.kind() {
            Kind::Cluster => values::cluster(reference.clone(), raw),
            _ => values::group(reference.clone(), raw),
        }
    }

    /// One listed cluster and its groups.
    async fn survey(&self, scope: &ScopeRef, listed: Json) -> Listing {
        let id = id_of(&listed).to_owned();
        let title = listed["name"].as_str().unwrap_or(&id).to_owned();
        let reference = scope.resource(Kind::Cluster, &id);
        let mut listing = Listing::default();
        if id.is_empty() {
            for kind in [Kind::Cluster, Kind::Group] {
                listing.add(
                    scope.resource(kind, ""),
                    values::cluster(reference.clone(), listed.clone()),
                );
            }
            return listing;
        }

        let groups = async {
            let url = self.url(&(path_of(&reference) + "/nodegroups"))?;
            self.api.list(&url, "nodegroups").await
        };
        let (whole, groups) = tokio::join!(self.read(&reference), groups);
        listing.add(reference.clone(), whole.or_else(|_| values::cluster(reference, listed)));

        let under = |group: &str| scope.resource(Kind::Group, &format!("{id}/{group}"));
        match groups {
            Ok(groups) => {
                let readings =
                    groups.into_iter().map(|it| self.listed_group(under(id_of(&it)), it));
                for (reference, outcome) in join_all(readings).await {
                    listing.add(reference, outcome);
                }
            }
            Err(error) => {
                let error =
                    error.after(format!("The groups of cluster {title} could not be listed."));
                listing.add(under(""), Err(error));
            }
        }
        listing
    }

    async fn listed_group(&self, reference: Ref, listed: Json) -> (Ref, Result<Reading>) {
        let outcome = match values::group(reference.clone(), listed) {
            Ok(Reading { resource, .. }) if resource.status.is_empty() => {
                let unread = format!("The group {} could not be read.", resource.title());
                self.read(&reference).await.map_err(|error| error.after(unread))
            }
            outcome => outcome,
        };
        (reference, outcome)
    }
}

impl Account {
    async fn service(&self, scope: &ScopeRef, service: &str) -> Result<Pool> {
        let (region, project) = scope.id().split_once(':').ok_or_else(|| {
            input::invalid(format!("\"{}\" does not name a pool and a project.", scope.id()))
        })?;
        let api = self.keystone.project(project);
        let base = self.keystone.endpoint(&api, service, region).await?;
        Ok(Pool { api, base })
    }

    async fn pool(&self, resource: &Ref) -> Result<Pool> {
        self.service(&resource.scope(), KUBERNETES).await
    }

    async fn flavor(&self, scope: &ScopeRef, id: String) -> Result<Flavor> {
        #[derive(Deserialize)]
        struct Body {
            flavor: Flavor,
        }
        let compute = self.service(scope, "compute").await?;
        let url = compute.url(&address::path(&["flavors", &id]))?;
        Ok(compute.api.get::<Body>(&url).await?.flavor)
    }

    async fn add_flavors(&self, scope: &ScopeRef, readings: &mut [Reading]) {
        self.flavors.fill(scope, readings, |id| self.flavor(scope, id)).await;
    }

    async fn tasks(&self, resource: &Ref) -> Result<Vec<tasks::Task>> {
        tasks::list(&self.pool(resource).await?, ids(resource).0).await
    }
}

#[async_trait]
impl Connection for Account {
    async fn verify(&self) -> Result<()> {
        self.keystone.verify().await
    }

    async fn discover(&self) -> Result<Vec<ScopeChoice>> {
        self.keystone.projects().await
    }

    async fn listings(&self, project: &str) -> Result<Vec<ScopeRef>> {
        let project = input::scope_id("project", project)?;
        let scope = |pool: &String| {
            let pool = input::scope_id("pool", pool)?;
            Ok(ScopeRef::new(&self.name, INFO.id, &format!("{pool}:{project}")))
        };
        self.keystone.regions(project, KUBERNETES).await?.iter().map(scope).collect()
    }

    fn session(&self, _provider: &str) -> &dyn Session {
        self
    }
}

#[async_trait]
impl Session for Account {
    async fn list(&self, scope: &ScopeRef) -> Result<Listing> {
        let pool = self.service(scope, KUBERNETES).await?;
        let clusters = pool.api.list(&pool.url("/clusters")?, "clusters").await?;
        let surveys = stream::iter(clusters).map(|cluster| pool.survey(scope, cluster));
        let mut listing = Listing::default();
        for part in surveys.buffer_unordered(CLUSTERS_AT_A_TIME).collect::<Vec<_>>().await {
            listing.found.extend(part.found);
            listing.gaps.extend(part.gaps);
        }
        listing.found.sort_by(|a, b| a.resource.reference.cmp(&b.resource.reference));
        self.add_flavors(scope, &mut listing.found).await;
        Ok(listing)
    }

    async fn read(&self, reference: &Ref) -> Result<Reading> {
        let mut reading = self.pool(reference).await?.read(reference).await?;
        self.add_flavors(&reference.scope(), std::slice::from_mut(&mut reading)).await;
        Ok(reading)
    }

    async fn nodes(&self, group: &Resource) -> Result<Vec<Node>> {
        Ok(self.read(&group.reference).await?.nodes.unwrap_or_default())
    }

    async fn lookup(&self, _: &Context, name: &str) -> Result<Vec<Choice>> {
        Err(reading::no_lookup(name))
    }

    async fn operations(&self, resource: &Ref) -> Result<Vec<String>> {
        Ok(self.tasks(resource).await?.into_iter().map(|task| task.id).collect())
    }

    async fn send(&self, resource: &Ref, attempt: &Attempt) -> Sent {
        let pool = match self.pool(resource).await {
            Ok(pool) => pool,
            Err(error) => return Sent::NotNow(error),
        };
        match pool.api.write(&pool.base, &attempt.request, None).await.map(|it| it.acknowledged()) {
            Ok(Ok(())) => Sent::Accepted { operation: None, created: None },
            Ok(Err(unreadable)) => Sent::Unknown(unreadable),
            Err(failure) => failure.into_sent(),
        }
    }

    async fn check(&self, resource: &Ref, attempt: &Attempt, _: Option<&str>) -> Result<Progress> {
        let Some(earlier) = &attempt.earlier else { return Ok(Progress::NoTrace) };
        let tasks = match self.tasks(resource).await {
            Err(error) if error.kind == ErrorKind::Denied => return Ok(Progress::NoTrace),
            outcome => outcome?,
        };
        let new = tasks.iter().filter(|task| !earlier.contains(&task.id));
        let fitting = new.filter(|task| task.could_be(ids(resource).1, &attempt.request));
        Ok(Progress::of_all(fitting.map(tasks::Task::progress)))
    }
}
