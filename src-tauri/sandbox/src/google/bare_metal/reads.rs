//! Locations, clusters, pools and operations, as GET shows them.

use serde_json::{Value, json};

use super::{LOCATIONS, PROVIDER, find_cluster, find_pool, location_name, operations, with_etag};
use crate::{
    google::{
        invalid,
        query::{Page, Query, sorted_by},
        unknown_call,
    },
    json::{set, text},
    wire::{Answer, Call},
    world::{Cluster, World},
};

pub fn serve(world: &World, call: &Call, path: &[&str]) -> Answer<Value> {
    let query = Query::of(
        call,
        &["pageSize", "pageToken", "filter", "view", "allowMissing", "returnPartialSuccess"],
    )?;
    let size = query.count("pageSize")?.filter(|size| *size > 0).unwrap_or(50).min(1000);
    let page = Page::of(world, call, &query, size)?;
    let is_basic = match query.get("view") {
        Some("BASIC") => true,
        None | Some("FULL" | "CLUSTER_VIEW_UNSPECIFIED" | "NODE_POOL_VIEW_UNSPECIFIED") => false,
        Some(view) => return Err(invalid(format!("Invalid value for view: {view:?}."))),
    };
    let show = |resource: &Value| {
        if is_basic { json!({"name": resource["name"]}) } else { with_etag(resource) }
    };
    let pools =
        |cluster: &Cluster| world.shown(cluster).map(|pool| show(&pool.json)).collect::<Vec<_>>();
    let location = |id: &str| json!({"name": location_name(id), "locationId": id});
    let listing = |field: &str, items: Vec<Value>| {
        let mut body = page.body(field, sorted_by("name", items.into_iter()));
        let down = LOCATIONS
            .into_iter()
            .filter(|id| path.first() == Some(&"-") && world.quirks().unreachable.contains(*id));
        let down: Vec<_> = down.map(location_name).collect();
        set(&mut body, "unreachable", (!down.is_empty()).then_some(down).into());
        body
    };
    Ok(match path {
        [] => listing("locations", LOCATIONS.map(location).into()),
        [id] => location(id),
        [place, "bareMetalClusters"] => listing(
            "bareMetalClusters",
            clusters(world, place).map(|cluster| show(&cluster.json)).collect(),
        ),
        [place, "bareMetalClusters", "-", "bareMetalNodePools"] => {
            if !world.quirks().wildcard_clusters {
                return Err(invalid("The parent must name one cluster."));
            }
            listing("bareMetalNodePools", clusters(world, place).flat_map(pools).collect())
        }
        [place, "bareMetalClusters", id] => show(&find_cluster(world, place, id)?.json),
        [place, "bareMetalClusters", id, "bareMetalNodePools"] => {
            listing("bareMetalNodePools", pools(find_cluster(world, place, id)?))
        }
        [place, "bareMetalClusters", cluster, "bareMetalNodePools", id] => {
            show(&find_pool(world, find_cluster(world, place, cluster)?, id)?.json)
        }
        [place, "operations"] => {
            let prefix = if *place == "-" { location_name("") } else { location_name(place) + "/" };
            let own = world
                .operations
                .iter()
                .filter(|(_, operation)| text(&operation.json["name"]).starts_with(&prefix));
            listing(
                "operations",
                own.map(|(id, operation)| operations::show(world, id, &operation.json)).collect(),
            )
        }
        [place, "operations", id] => {
            operations::show(world, id, operations::find(world, place, id)?)
        }
        _ => return Err(unknown_call(call)),
    })
}

/// The clusters that can be reached in a location, or with `-` in all.
fn clusters<'a>(world: &'a World, location: &'a str) -> impl Iterator<Item = &'a Cluster> {
    world.clusters.values().filter(move |cluster| {
        cluster.provider == PROVIDER
            && ["-", &cluster.region].contains(&location)
            && !world.quirks().unreachable.contains(&cluster.region)
    })
}
