//! A listing gives groups without their labels, taints and nodes, so each is read by itself.

use crate::{
    Listing, Reading, Result,
    http::address,
    keystone::{Service, cluster_of, group_id, group_in},
    vkcloud::values,
};
use futures::future::join_all;
use nodeyard_model::{Kind, Ref, Resource, ScopeRef};
use serde_json::Value as Json;

const PAGE_SIZE: (&str, &str) = ("limit", "100");

pub async fn list(api: &Service, scope: &ScopeRef) -> Result<Listing> {
    let clusters = pages(api, "/clusters", &[PAGE_SIZE], "clusters").await?;
    Ok(Listing::gather(clusters.into_iter().map(|it| survey(api, scope, it)).collect()).await)
}

pub async fn read(api: &Service, reference: &Ref) -> Result<Reading> {
    let cluster = read_cluster(api, cluster_of(reference)).await?;
    match reference.kind() {
        Kind::Cluster => Ok(cluster.into()),
        _ => read_group(api, reference, &cluster).await,
    }
}

async fn survey(api: &Service, scope: &ScopeRef, listed: Json) -> Listing {
    let reference = scope.resource(Kind::Cluster, uuid(&listed));
    let title = listed["name"].as_str().unwrap_or(reference.path());
    let whole = read_cluster(api, reference.clone()).await;
    let cluster = whole.or_else(|_| values::cluster(reference.clone(), listed.clone()));
    let groups = match &cluster {
        Ok(cluster) => groups(api, cluster).await,
        Err(error) => Err(error.clone()),
    };
    Listing::of_cluster(&reference, title, cluster.map(Into::into), groups)
}

async fn groups(api: &Service, cluster: &Resource) -> Result<Vec<(Ref, Result<Reading>)>> {
    let query = [("cluster_id", cluster.reference.path()), PAGE_SIZE];
    let group = async |listed: Json| {
        let reference = group_in(&cluster.reference, uuid(&listed));
        let name = listed["name"].as_str().unwrap_or(uuid(&listed));
        let outcome = read_group(api, &reference, cluster).await;
        (reference, outcome.map_err(|it| it.after(format!("The group {name} could not be read."))))
    };
    let listed = pages(api, "/nodegroups", &query, "node_groups").await?;
    Ok(join_all(listed.into_iter().map(group)).await)
}

async fn read_cluster(api: &Service, reference: Ref) -> Result<Resource> {
    let raw = api.fetch(&address::path(&["clusters", reference.path()])).await?.json()?;
    values::cluster(reference, raw)
}

async fn read_group(api: &Service, reference: &Ref, cluster: &Resource) -> Result<Reading> {
    let raw = api.fetch(&address::path(&["nodegroups", group_id(reference)])).await?.json()?;
    values::first_group(reference.clone(), raw, cluster)
}

/// A page of groups does not say whether it is the last, so the next is always asked for.
async fn pages(api: &Service, path: &str, query: &[(&str, &str)], key: &str) -> Result<Vec<Json>> {
    api.marked(&address::with_query(api.url(path)?, query), key, "uuid", |_| true).await
}

fn uuid(item: &Json) -> &str {
    item["uuid"].as_str().unwrap_or_default()
}
