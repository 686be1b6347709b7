//! VK Cloud: both generations of its managed Kubernetes, which share a Keystone and nothing else.
//!
//! Neither has operations: a write shows, after a lag, only in its cluster's status.

mod first;
mod fleet;
mod lookups;
mod nodes;
mod second;
mod upgrade;

use std::ops::Range;

use serde_json::{Value, json};

use crate::{
    Error,
    cloud::{Cloud, Credential},
    ids,
    json::{at, count, list, set, text},
    keystone::{Endpoint, Keystone, Named, Service},
    kubernetes::{self, EFFECTS, Identity},
    nodes::{Disruption, Node, Rollout},
    wire::{Answer, Call, Reply},
    work::{Event, Kind, Stage, Work},
    world::{Cluster, Group, World},
};

const PROVIDER: &str = "vkcloud";
const MAX_NODES: usize = 500;
/// The paths of the two generations. A cluster's `region` holds its generation's.
const FIRST: &str = "container-infra/v1";
const SECOND: &str = "managed-k8s";

const KEYSTONE: Keystone = Keystone {
    path: "/vkcloud/infra/identity/v3",
    account: "vk-prod",
    user: Named { id: "e41b7a09c63d4f58b2a7d0c914e6f385", name: "nodeyard@example.com" },
    domain: Named { id: "2c8f5d31a7b94e06b4d1c7e9305a6f82", name: "users" },
    project: Named { id: "b73e0c5a91d84f26a5c8e2170d4b9f63", name: "mcs4820193657" },
    region: "RegionOne",
    token_hours: 1,
    file_name: "vk-prod-openrc.sh",
    variables: "export OS_INTERFACE=public\n",
    catalog,
};

fn catalog(url: &str) -> Vec<Service> {
    let service = |kind, name, path: &str| {
        // Nothing answers at the first, so a client that picks by position fails.
        let endpoints =
            [("internal", "internal/"), ("public", "")].map(|(interface, prefix)| Endpoint {
                interface,
                region: KEYSTONE.region,
                url: format!("{url}/vkcloud/{prefix}{path}"),
            });
        Service { kind, name, endpoints: endpoints.into() }
    };
    vec![
        service("identity", "keystone", "infra/identity/v3/"),
        service("compute", "nova", "compute/v2.1"),
        service("container-infra", "magnum", FIRST),
        service("managed-k8s", "managed-k8s", SECOND),
    ]
}

/// A refusal that has yet to be put in its service's form, by [`dress`].
fn error(status: u16, message: impl Into<String>) -> Reply {
    Reply::new(status, message.into().into())
}

fn dress(world: &World, service: &str, refusal: Reply) -> Reply {
    let (status, message) = (refusal.status, text(&refusal.body));
    let body = match service {
        SECOND if world.quirks().errors_are_pages => {
            format!("<html><body>{}</body></html>", message.replace('<', "&lt;")).into()
        }
        SECOND => {
            let codes = [(401, 16), (403, 7), (404, 5), (409, 10), (501, 12)];
            json!({"code": codes.iter().find(|(own, _)| *own == status).map_or(3, |(_, code)| *code), "message": message})
        }
        "container-infra" => {
            json!({"errors": [{"request_id": "", "code": "client", "status": status, "title": message, "detail": message, "links": []}]})
        }
        _ => json!({"error": {"code": status, "message": message}}),
    };
    Reply::new(status, body)
        .header("x-openstack-request-id", format!("req-{}", uuid::Uuid::new_v4()))
}

fn ensure(holds: bool, message: &str) -> Answer<()> {
    if holds { Ok(()) } else { Err(error(400, message)) }
}

fn busy() -> Reply {
    error(409, "The cluster is busy. Try again when it is running.")
}

fn unknown_call(call: &Call) -> Reply {
    error(404, format!("There is no call {} {}", call.method, call.uri.path()))
}

fn route(world: &mut World, call: &Call, path: &[&str]) -> Answer {
    let token = KEYSTONE
        .caller(world, call)
        .ok_or_else(|| error(401, "The request you have made requires authentication."))?;
    if !token.scoped {
        return Err(error(403, "The token must be scoped to a project."));
    }
    match (call.method.as_str(), path) {
        (_, [SECOND, path @ ..]) => second::route(world, call, path),
        (_, ["container-infra", "v1", path @ ..]) => first::route(world, call, path),
        ("GET", ["compute", "v2.1", path @ ..]) => lookups::compute(world, call, path),
        _ => Err(unknown_call(call)),
    }
}

fn clusters<'a>(world: &'a World, generation: &'a str) -> impl Iterator<Item = &'a Cluster> {
    world
        .clusters
        .values()
        .filter(move |cluster| cluster.provider == PROVIDER && cluster.region == generation)
}

fn find_cluster<'a>(world: &'a World, generation: &'a str, key: &str) -> Answer<&'a Cluster> {
    let found = clusters(world, generation)
        .find(|cluster| cluster.id == key || cluster.json["uuid"] == key || cluster.name() == key);
    found.ok_or_else(|| error(404, format!("Cluster {key} could not be found.")))
}

fn find_group(world: &World, generation: &str, id: &str) -> Answer<Group> {
    let group =
        world.home(id).filter(|home| home.region == generation).and_then(|_| world.group(id));
    group
        .filter(|group| !group.is_hidden())
        .ok_or_else(|| error(404, format!("Node group {id} could not be found.")))
}

fn work_in<'a>(world: &'a World, cluster: &'a Cluster) -> impl Iterator<Item = &'a Work> {
    cluster.members.iter().filter_map(|id| world.groups.get(id)?.work.as_ref())
}

fn is_reconciling(world: &World, cluster: &Cluster) -> bool {
    work_in(world, cluster).any(|work| work.stage != Stage::Lagging)
}

/// Starts work, unless the group or its cluster is busy or the cluster is not running.
fn start(world: &mut World, group: Group, mut work: Work) -> Answer<()> {
    let cluster = world
        .clusters
        .get(&group.cluster)
        .ok_or_else(|| error(404, "The cluster could not be found."))?;
    let is_first = cluster.region == FIRST;
    let is_exclusive = is_first || world.quirks().one_write_per_cluster;
    if cluster.json[if is_first { "new_status" } else { "status" }] != "RUNNING"
        || group.work.is_some()
        || (is_exclusive && work_in(world, cluster).next().is_some())
    {
        return Err(busy());
    }
    if world.quirks().flavor_change_all_at_once {
        work.rollout.max_unavailable = work.rollout.size.max(1);
    }
    world.begin(group, work, world.quirks().lag_seconds);
    Ok(())
}

/// The work that takes a group to `new`. A new flavor restarts `percent` of the nodes at a time.
fn work(kind: Kind, group: &Group, new: &Value, percent: &Value) -> Work {
    let size = if kind == Kind::Delete {
        0
    } else {
        VkCloud.fixed_size(new).unwrap_or(group.nodes.len()).min(MAX_NODES)
    };
    let is_reshaped =
        ["vm_engine", "flavor_id"].iter().any(|field| new[field] != group.json[field]);
    let rollout = Rollout {
        size,
        zones: VkCloud.zones(new),
        disruption: if is_reshaped { Disruption::Restart } else { Disruption::None },
        max_unavailable: chunk(size, percent),
        ..Rollout::default()
    };
    Work { kind, changes: crate::json::changes(&group.json, new), rollout, ..Work::default() }
}

/// How many of a group's nodes a percentage takes out at once.
fn chunk(size: usize, percent: &Value) -> usize {
    (size * count(percent).unwrap_or(0).min(100)).div_ceil(100).max(1)
}

fn check_marks(labels: [&Value; 2], taints: [&Value; 2]) -> Answer<()> {
    kubernetes::check_labels(labels[0], labels[1])
        .map_err(|reason| error(400, format!("labels: {reason}")))?;
    kubernetes::check_taints(list(taints[0]), list(taints[1]), EFFECTS)
        .map_err(|reason| error(400, format!("taints: {reason}")))
}

/// Where a group of either generation holds its node count.
fn size_path(group: &Value) -> &'static str {
    match &group["scale_spec"] {
        Value::Null => "node_count",
        scale if scale["fixed_scale"].is_object() => "scale_spec.fixed_scale.size",
        _ => "scale_spec.auto_scale.size",
    }
}

pub struct VkCloud;

impl Cloud for VkCloud {
    fn name(&self) -> &'static str {
        PROVIDER
    }

    fn accounts(&self) -> Vec<&'static str> {
        vec![KEYSTONE.account]
    }

    fn credentials(&self, world: &mut World) -> Result<Vec<Credential>, Error> {
        Ok(vec![KEYSTONE.credential(world)])
    }

    fn populate(&self, world: &mut World) {
        fleet::populate(world);
    }

    fn generate_cluster(&self, world: &mut World, _: &str, serials: Range<usize>) -> Cluster {
        fleet::generate_cluster(world, serials)
    }

    fn generate_group(&self, cluster: &Cluster, id: &str) -> Group {
        fleet::generate_group(cluster, id)
    }

    fn serve(&self, world: &mut World, call: &Call) -> Option<Reply> {
        if let Some(reply) = KEYSTONE.serve(world, call) {
            let is_plain = reply.status == 201 && world.quirks().statuses_are_plain;
            return Some(Reply { status: if is_plain { 200 } else { reply.status }, ..reply });
        }
        let path = call.segments();
        let ["vkcloud", service, ..] = path[..] else { return None };
        Some(
            route(world, call, &path[1..]).unwrap_or_else(|refusal| dress(world, service, refusal)),
        )
    }

    fn report(&self, group: &mut Group, _: Option<&mut Value>, _: Event) {
        if group.json.get("updated_at").is_some() {
            set(&mut group.json, "updated_at", ids::now().into());
        }
    }

    fn show(&self, world: &World, cluster: &Cluster, group: &Group) -> Value {
        if cluster.region == FIRST { first::show(group) } else { second::show(world, group) }
    }

    fn group_name(&self, group: &Group) -> String {
        text(&group.json["name"]).to_owned()
    }

    fn group_path(&self, cluster: &Cluster, group: &Group) -> String {
        let collection = if cluster.region == FIRST { "nodegroups" } else { "node-groups" };
        format!("/vkcloud/{}/{collection}/{}", cluster.region, group.id)
    }

    fn zones(&self, group: &Value) -> Vec<String> {
        list(group.get("zones").unwrap_or(&group["availability_zones"]))
            .iter()
            .map(|zone| text(zone).to_owned())
            .collect()
    }

    fn kubernetes_version<'a>(&self, cluster: &'a Cluster) -> Option<&'a str> {
        Some(cluster.json["version"].as_str().unwrap_or(lookups::VERSIONS[0]))
    }

    fn identify(
        &self,
        world: &World,
        home: &Cluster,
        group: &Group,
        node: &Node,
    ) -> Option<Identity> {
        Some(nodes::identity(world, home, group, node))
    }

    fn token_opens_clusters(&self) -> bool {
        true
    }

    fn keeps_failed_creation(&self) -> bool {
        false
    }

    fn fixed_size(&self, group: &Value) -> Option<usize> {
        count(at(group, size_path(group)))
    }

    fn store_size(&self, group: &mut Value, count: usize) {
        set(group, size_path(group), count.into());
    }
}
