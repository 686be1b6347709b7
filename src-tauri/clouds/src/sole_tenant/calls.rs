//! The signed-in half of sole-tenant groups and templates.

use super::{
    activity::{self, progress},
    address_in, address_of, collections,
    fields::*,
    lookups, nodes, parts, values,
};
use crate::{
    ErrorKind, Listing, Progress, Reading, Result, ScopeChoice, Sent, Session,
    activity::latest,
    google::{Client, Listed, links, text},
    http::address,
    reading,
    wire::non_empty,
};
use async_trait::async_trait;
use nodeyard_model::{
    Choice, Context, Kind, Node, Ref, Request, Resource, ScopeRef, Value, operation::Operation,
    quota::Quota, run::Attempt,
};
use reqwest::Method;
use serde_json::Value as Json;
use std::collections::HashMap;

const LARGEST_PAGE: (&str, &str) = ("maxResults", "500");

pub struct Compute(pub Client);

impl Compute {
    async fn everywhere(&self, scope: &ScopeRef, collection: &str) -> Listed {
        let path = address_in(scope, &["aggregated", collection]);
        self.0.or_empty_if_disabled(scope, self.0.aggregated(&path, collection).await)
    }

    async fn all(&self, scope: &ScopeRef, kind: Kind) -> Listed {
        self.everywhere(scope, collections(kind).1).await
    }

    async fn template(&self, reference: &Ref) -> Result<Resource> {
        values::template(reference.clone(), self.0.get(&address_of(reference)).await?)
    }

    /// The operations of the resource's zone or region that concern it.
    async fn history(&self, resource: &Ref) -> Result<Vec<Json>> {
        let ((places, collection), (place, name)) = (collections(resource.kind()), parts(resource));
        let all = address_in(&resource.scope(), &[places, place, "operations"]);
        let all = address::query(&all, &[LARGEST_PAGE]);
        let filter = format!("targetLink eq .*/{collection}/{name}");
        let filtered = address::query(&all, &[("filter", &filter)]);
        let mut listed = match self.0.list(Method::GET, &filtered, "items").await.whole() {
            // Google does not promise this filter.
            Err(error) if error.kind == ErrorKind::Invalid => {
                self.0.list(Method::GET, &all, "items").await.whole()
            }
            outcome => outcome,
        }?;
        listed.retain(|it| links::named(text(&it["targetLink"]), collection) == Some(name));
        Ok(listed)
    }
}

/// Empty if the item lacks a part of it, so that a gap there covers all that it could be.
fn path_of(kind: Kind, item: &Json) -> String {
    let place = &item[if kind == Kind::Template { "region" } else { "zone" }];
    match (links::last(text(place)), text(&item["name"])) {
        ("", _) | (_, "") => String::new(),
        (place, name) => format!("{place}/{name}"),
    }
}

fn listing(scope: &ScopeRef, kind: Kind, listed: Listed) -> Listing {
    let mut listing = Listing::default();
    listed.add_gaps(&mut listing, &format!("node {}s", kind.as_str()), |place| {
        let prefix = place.map(|place| match (kind, links::region(place)) {
            (Kind::Template, region) => format!("{region}/"),
            (_, region) if region == place => format!("{region}-"),
            _ => format!("{place}/"),
        });
        scope.resource(kind, &prefix.unwrap_or_default())
    });
    let read = if kind == Kind::Template { values::template } else { values::group };
    for item in listed.items {
        let reference = scope.resource(kind, &path_of(kind, &item));
        listing.add(reference.clone(), read(reference, item).map(Reading::from));
    }
    listing
}

#[async_trait]
impl Session for Compute {
    async fn list(&self, scope: &ScopeRef) -> Result<Listing> {
        let (groups, templates) =
            tokio::join!(self.all(scope, Kind::Group), self.all(scope, Kind::Template));
        if let (Some(error), Some(_)) = (groups.total_failure(), templates.total_failure()) {
            return Err(error);
        }
        let mut groups = listing(scope, Kind::Group, groups);
        let templates = listing(scope, Kind::Template, templates);
        let by_reference: HashMap<_, _> =
            templates.found.iter().map(|it| (&it.resource.reference, &it.resource)).collect();
        for Reading { resource: group, .. } in &mut groups.found {
            values::inherit(group, by_reference.get(&values::template_of(group)).copied());
        }
        groups.found.extend(templates.found);
        groups.gaps.extend(templates.gaps);
        Ok(groups)
    }

    async fn read(&self, reference: &Ref) -> Result<Reading> {
        if reference.kind() == Kind::Template {
            return Ok(self.template(reference).await?.into());
        }
        let mut group =
            values::group(reference.clone(), self.0.get(&address_of(reference)).await?)?;
        let template = self.template(&values::template_of(&group)).await;
        values::inherit(&mut group, template.ok().as_ref());
        Ok(group.into())
    }

    async fn nodes(&self, group: &Resource) -> Result<Vec<Node>> {
        let reference = &group.reference;
        let path = address::query(&(address_of(reference) + "/listNodes"), &[LARGEST_PAGE]);
        let listed = self.0.list(Method::POST, &path, "items").await.whole()?;
        let (scope, (zone, _)) = (reference.scope(), parts(reference));
        let mut nodes: Vec<_> = listed.iter().map(|it| nodes::node(it, scope.id(), zone)).collect();
        if nodes.iter().any(activity::may_be_stuck) {
            activity::explain(&mut nodes, &self.history(reference).await.unwrap_or_default());
        }
        Ok(nodes)
    }

    async fn lookup(&self, context: &Context, name: &str) -> Result<Vec<Choice>> {
        let scope = context.resource.reference.scope();
        let types = async { self.everywhere(&scope, "nodeTypes").await.whole() };
        Ok(match name {
            NODE_TYPES => lookups::node_types(&types.await?),
            ZONES => lookups::places(&types.await?, |zone| zone),
            REGIONS => lookups::places(&types.await?, links::region),
            TEMPLATES => {
                let items = self.all(&scope, Kind::Template).await.whole()?;
                let all = listing(&scope, Kind::Template, Listed { items, ..Listed::default() });
                all.found.into_iter().filter_map(|it| lookups::template(it.resource)).collect()
            }
            PROJECTS => {
                let choice = |ScopeChoice { id, name }| Choice::new(Value::Text(id), name);
                self.0.projects().await?.into_iter().map(choice).collect()
            }
            _ => return Err(reading::no_lookup(name)),
        })
    }

    async fn quotas(&self, context: &Context) -> Result<Vec<Quota>> {
        self.cpu_quotas(&context.resource.reference).await
    }

    async fn activity(&self, group: &Ref) -> Result<Vec<Operation>> {
        let history = self.history(group).await?;
        let ids: Vec<_> = history.iter().map(|it| path_of(group.kind(), it)).collect();
        Ok(latest(ids.iter().zip(&history).map(|(id, it)| activity::told(id, it))))
    }

    /// An operation echoes the key of its write, so the earlier ones need not be known.
    async fn operations(&self, _: &Ref) -> Result<Vec<String>> {
        Ok(vec![])
    }

    async fn send(&self, resource: &Ref, attempt: &Attempt) -> Sent {
        let keyed = |key: &String| address::query(&attempt.request.path, &[("requestId", key)]);
        let path = attempt.key.as_ref().map_or_else(|| attempt.request.path.clone(), keyed);
        let reply = match self.0.write(&Request { path, ..attempt.request.clone() }).await {
            Ok(reply) => reply,
            Err(failure) => return failure.into_sent(),
        };
        let (kind, operation) = (resource.kind(), reply.json::<Json>().unwrap_or_default());
        let Some(id) = non_empty(&path_of(kind, &operation)) else {
            let what = "something that is not an operation";
            return Sent::Unknown(reply.unexpected(ErrorKind::Malformed, what));
        };
        let ((places, collection), link) = (collections(kind), text(&operation["targetLink"]));
        let target = links::named(link, places).zip(links::named(link, collection));
        let created = target
            .filter(|_| resource.is_unborn())
            .map(|(place, name)| resource.scope().resource(kind, &format!("{place}/{name}")));
        Sent::Accepted { operation: Some(id), created }
    }

    async fn check(
        &self,
        resource: &Ref,
        attempt: &Attempt,
        known: Option<&str>,
    ) -> Result<Progress> {
        if let Some((place, name)) = known.and_then(|id| id.split_once('/')) {
            let (places, _) = collections(resource.kind());
            let path = address_in(&resource.scope(), &[places, place, "operations", name]);
            return match self.0.get(&path).await {
                Err(error) if error.kind == ErrorKind::NotFound => Ok(Progress::NoTrace),
                outcome => Ok(progress(&outcome?)),
            };
        }
        let Some(key) = &attempt.key else { return Ok(Progress::NoTrace) };
        let history = self.history(resource).await?;
        Ok(Progress::of_all(
            history.iter().filter(|it| it["clientOperationId"] == *key).map(progress),
        ))
    }
}
