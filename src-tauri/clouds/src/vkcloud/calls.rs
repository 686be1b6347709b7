//! The signed-in half of VK Cloud. Neither generation has operations: only readings tell how a
//! write is going.

use super::{FIRST_GENERATION, INFO, first, is_first, second};
use crate::{
    Connection, Listing, Progress, Reading, Result, ScopeChoice, Sent, Session, input,
    keystone::{Keystone, Service, cluster_of, group_in, nova},
    planning::upgrade,
};
use async_trait::async_trait;
use nodeyard_model::{Choice, Context, Kind, Node, Ref, Resource, ScopeRef, run::Attempt};
use serde_json::Value as Json;

pub struct Account {
    pub name: String,
    pub region: String,
    /// Names or ids of second-generation clusters.
    pub clusters: Vec<String>,
    pub keystone: Keystone,
}

impl Account {
    pub(super) async fn api(&self, scope: &ScopeRef) -> Result<Service> {
        if !is_first(scope) {
            return self.keystone.service(scope, second::SERVICE).await;
        }
        let mut api = self.keystone.service(scope, first::SERVICE).await?;
        api.header = Some(first::VERSION_HEADER);
        Ok(api)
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
        let region = input::scope_id("region", &self.region)?;
        let mut scopes = vec![];
        // A named cluster must not go missing in silence, so its listing is tried regardless.
        for (service, suffix, wanted) in [
            (second::SERVICE, "", !self.clusters.is_empty()),
            (first::SERVICE, FIRST_GENERATION, false),
        ] {
            if self.keystone.regions(project, service).await?.iter().any(|it| it == region)
                || wanted
            {
                scopes.push(ScopeRef::new(
                    &self.name,
                    INFO.id,
                    &format!("{region}:{project}{suffix}"),
                ));
            }
        }
        if scopes.is_empty() {
            return Err(input::invalid(format!(
                "The catalog of project {project} lists no Kubernetes service in the region {region}. Check the account's region."
            )));
        }
        Ok(scopes)
    }

    fn session(&self, _provider: &str) -> &dyn Session {
        self
    }
}

#[async_trait]
impl Session for Account {
    async fn list(&self, scope: &ScopeRef) -> Result<Listing> {
        let api = self.api(scope).await?;
        let listing = async {
            match is_first(scope) {
                true => first::list(&api, scope).await,
                false => second::list(&api, scope, &self.clusters).await,
            }
        };
        self.keystone.with_machines(scope, listing).await
    }

    async fn read(&self, reference: &Ref) -> Result<Reading> {
        let scope = reference.scope();
        let api = self.api(&scope).await?;
        let mut reading = match is_first(&scope) {
            true => first::read(&api, reference).await?,
            false => second::read(&api, reference).await?,
        };
        self.keystone.describe_machines(&scope, std::slice::from_mut(&mut reading)).await;
        Ok(reading)
    }

    async fn nodes(&self, group: &Resource) -> Result<Vec<Node>> {
        let unlisted =
            || input::invalid("VK Cloud does not list a second-generation group's nodes.");
        self.read(&group.reference).await?.nodes.ok_or_else(unlisted)
    }

    async fn beside(&self, unborn: &Ref) -> Result<Vec<Resource>> {
        let scope = unborn.scope();
        let Listing { found, mut gaps } = match is_first(&scope) {
            true => Listing::default(),
            false => {
                second::survey(&self.api(&scope).await?, &scope, cluster_of(unborn).path()).await
            }
        };
        let groups = found.into_iter().map(|it| it.resource);
        let groups = groups.filter(|it| it.reference.kind() == Kind::Group).collect();
        gaps.pop().map_or(Ok(groups), |gap| Err(gap.error))
    }

    async fn lookup(&self, context: &Context, name: &str) -> Result<Vec<Choice>> {
        let scope = context.resource.reference.scope();
        match name {
            nova::FLAVORS => self.keystone.flavor_options(context).await,
            // No zone, disk or version can be chosen there.
            _ if is_first(&scope) => Ok(vec![]),
            upgrade::VERSIONS => second::versions(&self.api(&scope).await?).await,
            _ => second::options(&self.api(&scope).await?, name).await,
        }
    }

    async fn operations(&self, _: &Ref) -> Result<Vec<String>> {
        Ok(vec![])
    }

    /// Only a creation's reply is documented, and without it the group is found by its name.
    async fn send(&self, resource: &Ref, attempt: &Attempt) -> Sent {
        let api = match self.api(&resource.scope()).await {
            Ok(api) => api,
            Err(error) => return Sent::NotNow(error),
        };
        let reply = match api.write(&attempt.request).await {
            Ok(reply) => reply,
            Err(failure) => return failure.into_sent(),
        };
        if let Err(unreadable) = reply.acknowledged() {
            return Sent::Unknown(unreadable);
        }
        let body: Json = reply.json().unwrap_or_default();
        let id = body["node_group_id"].as_str().filter(|it| !it.is_empty());
        let created = resource.unborn_cluster().zip(id).map(|(cluster, id)| group_in(&cluster, id));
        Sent::Accepted { operation: None, created }
    }

    async fn check(&self, _: &Ref, _: &Attempt, _: Option<&str>) -> Result<Progress> {
        Ok(Progress::NoTrace)
    }
}
