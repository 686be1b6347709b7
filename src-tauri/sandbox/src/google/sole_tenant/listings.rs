//! Lists of one scope, and aggregated lists of all.

use serde_json::{Value, json};

use super::{LINK_BASE, PROVIDER, error, link, nodes, places, require, show};
use crate::{
    google::{
        query::{Page, Query, sorted_by},
        unknown_call,
    },
    json::{set, text},
    wire::{Answer, Call, Reply},
    world::{Group, World},
};

const MAX_RESULTS: usize = 500;
const NEWEST_FIRST: &str = "creationTimestamp desc";
const PARAMS: [&str; 6] =
    ["filter", "maxResults", "orderBy", "pageToken", "returnPartialSuccess", "includeAllScopes"];

type Items<'a> = Box<dyn Iterator<Item = (String, Value)> + 'a>;

struct Listing<'a> {
    world: &'a World,
    call: &'a Call,
    query: Query,
    page: Page,
}

impl<'a> Listing<'a> {
    fn of(world: &'a World, call: &'a Call) -> Answer<Self> {
        let query = Query::of(call, &PARAMS)?;
        let size = query.count("maxResults")?.filter(|size| *size > 0).unwrap_or(MAX_RESULTS);
        require("maxResults", size <= MAX_RESULTS, "must be at most 500")?;
        let (order, is_filtered) = (query.get("orderBy"), query.get("filter").is_some());
        require(
            "orderBy",
            matches!(order, None | Some("name" | NEWEST_FIRST)),
            "unsupported order",
        )?;
        require(
            "orderBy",
            order != Some(NEWEST_FIRST) || !is_filtered,
            "cannot be combined with a filter",
        )?;
        let is_refused = is_filtered
            && call.uri.path().ends_with("/operations")
            && !world.quirks().filter_operations;
        require("filter", !is_refused, "operations cannot be filtered by this field")?;
        Ok(Self { world, call, page: Page::of(world, call, &query, size)?, query })
    }

    /// What a collection holds in `scopes`, in the order of its keys.
    fn items(&'a self, collection: &str, scopes: &'a [String]) -> Items<'a> {
        let world = self.world;
        let zones: Vec<_> =
            scopes.iter().filter_map(|scope| scope.strip_prefix("zones/")).collect();
        let is_inside = |item: &&Value| scope_of(item).is_some_and(|scope| scopes.contains(&scope));
        match collection {
            "nodeGroups" => {
                let members = world.members_after(&self.page.after).filter(move |(_, home)| {
                    home.provider == PROVIDER && zones.contains(&home.region.as_str())
                });
                Box::new(
                    members.map(|(id, home)| (id.clone(), show(world, &world.member(home, id)))),
                )
            }
            "nodeTemplates" => {
                Box::new(sorted_by("selfLink", world.templates.values().filter(is_inside).cloned()))
            }
            "nodeTypes" => {
                Box::new(sorted_by("selfLink", zones.into_iter().flat_map(places::node_types)))
            }
            _ => {
                let operations =
                    world.operations.values().map(|operation| &operation.json).filter(is_inside);
                let operations = sorted_by("name", operations.cloned());
                if self.query.get("orderBy") != Some(NEWEST_FIRST) {
                    return Box::new(operations);
                }
                let oldest_first: Vec<_> = operations
                    .enumerate()
                    .map(|(age, (_, item))| ((usize::MAX - age).to_string(), item))
                    .collect();
                Box::new(oldest_first.into_iter().rev())
            }
        }
    }

    fn reply(&self, kind: &str, mut body: Value) -> Reply {
        let id = self.call.uri.path().trim_start_matches("/compute/v1/");
        body["kind"] = format!("compute#{kind}").into();
        body["id"] = id.into();
        body["selfLink"] = format!("{LINK_BASE}/{id}").into();
        Reply::ok(body)
    }
}

fn scope_of(item: &Value) -> Option<String> {
    let place = item.get("zone").or(item.get("region"))?;
    text(place).strip_prefix(&link("")).map(str::to_owned)
}

/// The scopes that a collection lives in.
fn scopes_of(collection: &str) -> Vec<String> {
    match collection {
        "nodeGroups" | "nodeTypes" => places::scopes("zones"),
        "nodeTemplates" => places::scopes("regions"),
        "operations" => [places::scopes("zones"), places::scopes("regions")].concat(),
        _ => Vec::new(),
    }
}

fn kind_of(collection: &str) -> &str {
    collection.trim_end_matches('s')
}

pub fn unavailable(scope: &str) -> Reply {
    error(503, "backendError", format!("The scope '{scope}' is unavailable. Try again later."))
}

pub fn places(world: &World, call: &Call, kind: &str) -> Answer {
    let listing = Listing::of(world, call)?;
    let items = places::scopes(kind)
        .into_iter()
        .map(|scope| (scope.clone(), places::describe(world, &scope)));
    Ok(listing.reply(&format!("{}List", kind_of(kind)), listing.page.body("items", items)))
}

pub fn nodes(world: &World, call: &Call, group: &Group) -> Answer {
    let listing = Listing::of(world, call)?;
    let items = group
        .nodes
        .iter()
        .map(|node| (format!("{:020}", node.serial), nodes::show(world, group, node)));
    Ok(listing.reply("nodeGroupsListNodes", listing.page.body("items", items)))
}

pub fn scoped(world: &World, call: &Call, scope: &str, collection: &str) -> Answer {
    let scopes = [scope.to_owned()];
    if !scopes_of(collection).contains(&scopes[0]) {
        return Err(unknown_call(call));
    }
    let listing = Listing::of(world, call)?;
    let body = listing.page.body("items", listing.items(collection, &scopes));
    Ok(listing.reply(&format!("{}List", kind_of(collection)), body))
}

pub fn aggregated(world: &World, call: &Call, collection: &str) -> Answer {
    let is_down =
        |scope: &String| scope.split('/').any(|part| world.quirks().unreachable.contains(part));
    let (down, up): (Vec<_>, Vec<_>) = scopes_of(collection).into_iter().partition(is_down);
    if down.is_empty() && up.is_empty() {
        return Err(unknown_call(call));
    }
    let listing = Listing::of(world, call)?;
    let is_partial = listing.query.flag("returnPartialSuccess")
        || call
            .header("x-goog-api-version")
            .is_some_and(|version| version.trim_start_matches("v1-") >= "2026-09-01");
    if let Some(scope) = down.first().filter(|_| !is_partial) {
        return Err(unavailable(scope));
    }
    let (items, token) = listing.page.take(listing.items(collection, &up));
    let warning = |scope: &str, code: &str, message: &str| json!({"warning": {"code": code, "message": message, "data": [{"key": "scope", "value": scope}]}});
    let mut body = json!({"items": {}});
    for scope in &up {
        let own: Vec<_> =
            items.iter().filter(|item| scope_of(item).as_ref() == Some(scope)).collect();
        body["items"][scope] = if own.is_empty() {
            warning(
                scope,
                "NO_RESULTS_ON_PAGE",
                &format!("There are no results for scope '{scope}' on this page."),
            )
        } else {
            json!({collection: own})
        };
    }
    for scope in &down {
        body["items"][scope] =
            warning(scope, "UNREACHABLE", &format!("The scope '{scope}' cannot be reached."));
    }
    let entry = |scope: &String| {
        if world.quirks().unreachables_are_links { link(scope) } else { scope.clone() }
    };
    set(
        &mut body,
        "unreachables",
        (!down.is_empty()).then(|| down.iter().map(entry).collect::<Value>()).into(),
    );
    set(&mut body, "nextPageToken", token.into());
    Ok(listing.reply(&format!("{}AggregatedList", kind_of(collection)), body))
}
