//! The signed-in half of Yandex Cloud.

use super::{
    INFO, KUBERNETES,
    activity::Authors,
    collection,
    hosts::Hosts,
    nodes, path_of,
    requests::MASK,
    sign_in::Iam,
    values,
    wire::{self, Named, Operation},
};
use crate::{
    Connection, ErrorKind, Http, Listing, Progress, Reading, Result, ScopeChoice, Sent, Session,
    api::{Api, Pages},
    http::{Reply, address},
    input,
    reading::id_of,
    wire::non_empty,
};
use async_trait::async_trait;
use futures::future::try_join_all;
use nodeyard_model::{
    Choice, Context, Kind, Node, Ref, Resource, ScopeRef, State, Value, field::id, operation,
    quota::Quota, run::Attempt,
};
use reqwest::StatusCode;
use serde_json::Value as Json;
use url::Url;

const CLOUDS: &str = "/resource-manager/v1/clouds";

pub struct Account {
    pub name: String,
    pub hosts: Hosts,
    pub http: Http,
    pub api: Api<Iam>,
    pub authors: Authors,
}

impl Account {
    pub(super) async fn url(&self, service: &str, path: &str) -> Result<Url> {
        address::join(&self.hosts.service(&self.http, service).await?, path)
    }

    /// Most lists' items come under the last segment of their path.
    pub(super) async fn pages(&self, service: &str, path: &str, query: &[(&str, &str)]) -> Pages {
        self.pages_under(path.rsplit('/').next().unwrap_or_default(), service, path, query).await
    }

    pub(super) async fn pages_under(
        &self,
        key: &str,
        service: &str,
        path: &str,
        query: &[(&str, &str)],
    ) -> Pages {
        let query = [query, &[("pageSize", "1000")]].concat();
        match self.url(service, path).await {
            Ok(url) => self.api.pages(&address::with_query(url, &query), key).await,
            Err(error) => Pages { items: vec![], error: Some(error) },
        }
    }

    async fn all(&self, scope: &ScopeRef, kind: Kind) -> Pages {
        let path = format!("{KUBERNETES}/{}", collection(kind));
        self.pages("mks", &path, &[("folderId", scope.id())]).await
    }

    async fn item(&self, reference: &Ref) -> Result<Json> {
        self.api.get(&self.url("mks", &path_of(reference)).await?).await
    }

    /// A cloud that hides its folders does not hide those of the others.
    async fn folders(&self, cloud: &Named, prefixed: bool) -> Result<Vec<ScopeChoice>> {
        let query = [("cloudId", cloud.id.as_str())];
        let folders = self.pages("resource-manager", "/resource-manager/v1/folders", &query).await;
        let folders = or_none_if_denied(folders.decode::<Named>("folders"))?.into_iter();
        let choice = |Named { id, name, .. }| {
            let name = if prefixed { format!("{} / {name}", cloud.name) } else { name };
            ScopeChoice { id, name: non_empty(&name) }
        };
        let going =
            |folder: &Named| matches!(folder.status.0.as_str(), "DELETING" | "PENDING_DELETION");
        Ok(folders.filter(|folder| !going(folder)).map(choice).collect())
    }

    /// Empty if Compute does not let the account see them.
    async fn instances(&self, group: &Resource) -> Vec<wire::Instance> {
        let id = group.raw["instanceGroupId"].as_str().unwrap_or_default();
        let path = address::path(&["compute", "v1", "instanceGroups", id, "instances"]);
        self.pages("compute", &path, &[]).await.decode("instances").unwrap_or_default()
    }

    pub(super) async fn history(&self, resource: &Ref) -> Result<Vec<Operation>> {
        self.pages("mks", &(path_of(resource) + "/operations"), &[]).await.decode("operations")
    }

    /// A status can lag behind the operation that changes it, so both are read.
    async fn is_busy(&self, reference: &Ref) -> Result<bool> {
        let mut cluster = reference.unborn_cluster();
        if !reference.is_unborn() {
            let group = self.read(reference).await?.resource;
            let history = or_none_if_denied(self.history(reference).await)?;
            if history.iter().any(|it| !it.done) || group.state == State::Changing {
                return Ok(true);
            }
            cluster = group.cluster;
        }
        let Some(cluster) = cluster else { return Ok(false) };
        Ok(self.read(&cluster).await?.resource.state == State::Changing)
    }
}

fn or_none_if_denied<T>(outcome: Result<Vec<T>>) -> Result<Vec<T>> {
    outcome.or_else(|error| if error.kind == ErrorKind::Denied { Ok(vec![]) } else { Err(error) })
}

fn operation(reply: &Reply) -> Result<Operation> {
    let operation = Some(reply.json::<Operation>()?).filter(|it| !it.id.is_empty());
    operation.ok_or_else(|| reply.unexpected(ErrorKind::Malformed, "JSON that is not an operation"))
}

fn lacks_mask(attempt: &Attempt) -> bool {
    let body = attempt.request.body.as_deref().and_then(|body| body.parse::<Json>().ok());
    attempt.request.method == "PATCH"
        && body.unwrap_or_default()[MASK].as_str().is_none_or(str::is_empty)
}

#[async_trait]
impl Connection for Account {
    /// A pasted token is proved only by using it. Being denied the list proves it too.
    async fn verify(&self) -> Result<()> {
        let url =
            address::with_query(self.url("resource-manager", CLOUDS).await?, &[("pageSize", "1")]);
        match self.api.fetch(&url).await {
            Err(failure) if failure.is_refusal() && failure.is(StatusCode::FORBIDDEN) => Ok(()),
            outcome => outcome?.json::<Json>().map(drop),
        }
    }

    async fn discover(&self) -> Result<Vec<ScopeChoice>> {
        let clouds: Vec<Named> =
            self.pages("resource-manager", CLOUDS, &[]).await.decode("clouds")?;
        let folders = clouds.iter().map(|cloud| self.folders(cloud, clouds.len() > 1));
        Ok(try_join_all(folders).await?.concat())
    }

    async fn listings(&self, folder: &str) -> Result<Vec<ScopeRef>> {
        Ok(vec![ScopeRef::new(&self.name, INFO.id, input::scope_id("folder", folder)?)])
    }

    fn session(&self, _provider: &str) -> &dyn Session {
        self
    }
}

#[async_trait]
impl Session for Account {
    async fn list(&self, scope: &ScopeRef) -> Result<Listing> {
        let (clusters, groups) =
            tokio::join!(self.all(scope, Kind::Cluster), self.all(scope, Kind::Group));
        if let (Some(_), Some(error)) = (&clusters.error, &groups.error)
            && clusters.items.is_empty()
            && groups.items.is_empty()
        {
            return Err(error.clone());
        }
        let mut listing = Listing::default();
        for (kind, Pages { items, error }) in [(Kind::Cluster, clusters), (Kind::Group, groups)] {
            for item in items {
                let reference = scope.resource(kind, id_of(&item));
                listing.add(reference.clone(), values::read(reference, item));
            }
            if let Some(error) = error {
                let error = error.after(format!("Not every {} could be listed.", kind.as_str()));
                listing.add(scope.resource(kind, ""), Err(error));
            }
        }
        Ok(listing)
    }

    async fn read(&self, reference: &Ref) -> Result<Reading> {
        values::read(reference.clone(), self.item(reference).await?)
    }

    async fn nodes(&self, group: &Resource) -> Result<Vec<Node>> {
        let (path, query) =
            (format!("{KUBERNETES}/nodes"), [("nodeGroupId", group.reference.path())]);
        let zones = group.value(id::ZONES).and_then(Value::as_list).map_or(&[][..], |it| it);
        let instances =
            async { if zones.len() > 1 { self.instances(group).await } else { vec![] } };
        let (listed, instances) = tokio::join!(self.pages("mks", &path, &query), instances);
        let zone = |machine: &String| match zones {
            [only] => Some(only.clone()),
            _ if machine.is_empty() => None,
            _ => non_empty(
                &instances.iter().find(|it| [&it.instance_id, &it.id].contains(&machine))?.zone_id,
            ),
        };
        let listed: Vec<wire::Node> = listed.decode("nodes")?;
        Ok(listed
            .iter()
            .enumerate()
            .map(|(at, it)| {
                nodes::node(at, it, zone(&it.cloud_status.id), group.state == State::Changing)
            })
            .collect())
    }

    async fn lookup(&self, context: &Context, name: &str) -> Result<Vec<Choice>> {
        self.options(context, name).await
    }

    async fn quotas(&self, context: &Context) -> Result<Vec<Quota>> {
        self.compute_quotas(&context.resource.reference.scope()).await
    }

    async fn activity(&self, group: &Ref) -> Result<Vec<operation::Operation>> {
        self.latest_operations(group).await
    }

    async fn cancel(&self, _: &Ref, operation: &str) -> Result<()> {
        self.ask_to_cancel(operation).await
    }

    async fn operations(&self, resource: &Ref) -> Result<Vec<String>> {
        Ok(self.history(resource).await?.into_iter().map(|operation| operation.id).collect())
    }

    async fn send(&self, resource: &Ref, attempt: &Attempt) -> Sent {
        if lacks_mask(attempt) {
            return Sent::Refused(input::invalid(
                "The request names nothing to change, so it was not sent.",
            ));
        }
        let key = attempt.key.as_deref().map(|key| ("idempotency-key", key));
        let base = match self.hosts.service(&self.http, "mks").await {
            Ok(base) => base,
            Err(error) => return Sent::NotNow(error),
        };
        let accepted = |operation: Operation| {
            let id = operation.group_id().filter(|_| resource.is_unborn());
            let created = id.map(|id| resource.scope().resource(Kind::Group, id));
            Sent::Accepted { operation: Some(operation.id), created }
        };
        let sent = match self.api.write(&base, &attempt.request, key).await {
            Ok(reply) => operation(&reply).map_or_else(Sent::Unknown, accepted),
            Err(failure) => failure.into_sent(),
        };
        // "Wrong state" means either busy or never; only the group itself tells which.
        match sent {
            Sent::NotNow(error) if error.kind == ErrorKind::Conflict => match self
                .is_busy(resource)
                .await
            {
                Ok(false) => Sent::Refused(error),
                Err(unread) if matches!(unread.kind, ErrorKind::NotFound | ErrorKind::Denied) => {
                    Sent::Refused(error)
                }
                Ok(true) | Err(_) => Sent::NotNow(error),
            },
            sent => sent,
        }
    }

    async fn check(
        &self,
        resource: &Ref,
        attempt: &Attempt,
        known: Option<&str>,
    ) -> Result<Progress> {
        if let Some(id) = known {
            let url = self.url("operation", &address::path(&["operations", id])).await?;
            return match self.api.fetch(&url).await {
                Err(failure) if failure.error.kind == ErrorKind::NotFound => Ok(Progress::NoTrace),
                outcome => Ok(operation(&outcome?)?.progress()),
            };
        }
        let Some(earlier) = &attempt.earlier else { return Ok(Progress::NoTrace) };
        let deletes = attempt.request.method == "DELETE";
        let history = match or_none_if_denied(self.history(resource).await) {
            Err(error) if deletes && error.kind == ErrorKind::NotFound => {
                return Ok(Progress::Ended);
            }
            history => history?,
        };
        let verb = if deletes { "Delete" } else { "Update" };
        let new = history.iter().filter(|it| !earlier.contains(&it.id) && it.could_be(verb));
        Ok(Progress::of_all(new.map(Operation::progress)))
    }
}
