//! The signed-in half of Selectel.

use super::{INFO, groups_path, lookups, path_of, quotas, tasks, values};
use crate::{
    Connection, ErrorKind, Listing, Progress, Reading, Result, ScopeChoice, Sent, Session,
    activity, input,
    keystone::{Keystone, Service, cluster_of, group_id, group_in},
    reading::id_of,
};
use async_trait::async_trait;
use futures::future::join_all;
use nodeyard_model::{
    Choice, Context, Kind, Node, Ref, Resource, ScopeRef, operation::Operation, quota::Quota,
    run::Attempt,
};
use serde_json::Value as Json;

pub const KUBERNETES: &str = "managed-kubernetes";

pub struct Account {
    pub name: String,
    pub keystone: Keystone,
}

async fn read(pool: &Service, reference: &Ref) -> Result<Reading> {
    let path = path_of(reference);
    match reference.kind() {
        Kind::Cluster => values::cluster(reference.clone(), pool.item(&path, "cluster").await?),
        _ => values::group(reference.clone(), pool.item(&path, "nodegroup").await?),
    }
}

/// One listed cluster and its groups.
async fn survey(pool: &Service, scope: &ScopeRef, listed: Json) -> Listing {
    let cluster = scope.resource(Kind::Cluster, id_of(&listed));
    let short = values::cluster(cluster.clone(), listed.clone());
    if cluster.path().is_empty() {
        let mut listing = Listing::default();
        listing.add(scope.resource(Kind::Group, ""), short.clone());
        listing.add(cluster, short);
        return listing;
    }
    let title = listed["name"].as_str().unwrap_or(cluster.path());
    let (whole, groups) = tokio::join!(read(pool, &cluster), groups(pool, &cluster));
    Listing::of_cluster(&cluster, title, whole.or(short), groups)
}

async fn groups(pool: &Service, cluster: &Ref) -> Result<Vec<(Ref, Result<Reading>)>> {
    let group = async |listed: Json| {
        let reference = group_in(cluster, id_of(&listed));
        let outcome = match values::group(reference.clone(), listed) {
            Ok(Reading { resource, .. }) if resource.status.is_empty() => {
                let unread = format!("The group {} could not be read.", resource.title());
                read(pool, &reference).await.map_err(|error| error.after(unread))
            }
            outcome => outcome,
        };
        (reference, outcome)
    };
    let listed = pool.list(&groups_path(cluster), "nodegroups").await?;
    Ok(join_all(listed.into_iter().map(group)).await)
}

impl Account {
    pub(super) async fn pool(&self, resource: &Ref) -> Result<Service> {
        self.keystone.service(&resource.scope(), KUBERNETES).await
    }

    async fn tasks(&self, resource: &Ref) -> Result<Vec<tasks::Task>> {
        tasks::list(&self.pool(resource).await?, resource).await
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
        match self.keystone.regions(project, KUBERNETES).await?.as_slice() {
            [] => Err(input::invalid(format!(
                "The catalog of project {project} lists no {KUBERNETES} service."
            ))),
            pools => pools.iter().map(scope).collect(),
        }
    }

    fn session(&self, _provider: &str) -> &dyn Session {
        self
    }
}

#[async_trait]
impl Session for Account {
    async fn list(&self, scope: &ScopeRef) -> Result<Listing> {
        let pool = self.keystone.service(scope, KUBERNETES).await?;
        let clusters = pool.list("/clusters", "clusters").await?;
        let surveys = clusters.into_iter().map(|cluster| survey(&pool, scope, cluster));
        let listing = async { Ok(Listing::gather(surveys.collect()).await) };
        self.keystone.with_machines(scope, listing).await
    }

    async fn read(&self, reference: &Ref) -> Result<Reading> {
        let mut reading = read(&self.pool(reference).await?, reference).await?;
        let readings = std::slice::from_mut(&mut reading);
        self.keystone.describe_machines(&reference.scope(), readings).await;
        Ok(reading)
    }

    async fn nodes(&self, group: &Resource) -> Result<Vec<Node>> {
        Ok(self.read(&group.reference).await?.nodes.unwrap_or_default())
    }

    async fn beside(&self, unborn: &Ref) -> Result<Vec<Resource>> {
        let groups = groups(&self.pool(unborn).await?, &cluster_of(unborn)).await?;
        let mut readings = groups.into_iter().map(|(_, it)| it).collect::<Result<Vec<_>>>()?;
        self.keystone.describe_machines(&unborn.scope(), &mut readings).await;
        Ok(readings.into_iter().map(|it| it.resource).collect())
    }

    async fn lookup(&self, context: &Context, name: &str) -> Result<Vec<Choice>> {
        lookups::options(&self.keystone, context, name).await
    }

    async fn quotas(&self, context: &Context) -> Result<Vec<Quota>> {
        quotas::of_group(&self.keystone, &context.resource).await
    }

    async fn activity(&self, group: &Ref) -> Result<Vec<Operation>> {
        let tasks = self.tasks(group).await?;
        let own = tasks.iter().filter(|task| task.nodegroup_id == group_id(group));
        Ok(activity::latest(own.map(tasks::Task::told)))
    }

    async fn operations(&self, resource: &Ref) -> Result<Vec<String>> {
        Ok(self.tasks(resource).await?.into_iter().map(|task| task.id).collect())
    }

    async fn send(&self, resource: &Ref, attempt: &Attempt) -> Sent {
        let pool = match self.pool(resource).await {
            Ok(pool) => pool,
            Err(error) => return Sent::NotNow(error),
        };
        match pool.write(&attempt.request).await.map(|it| it.acknowledged()) {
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
        let fitting = new.filter(|task| task.could_be(resource, &attempt.request));
        Ok(Progress::of_all(fitting.map(tasks::Task::progress)))
    }
}
