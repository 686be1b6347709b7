//! The default fleet, and the pools of a generated one.

use std::ops::Range;

use serde_json::{Value, json};

use super::{BareMetal, LOCATIONS, PROVIDER, location_name, operations, settle, writes::new_pool};
use crate::{
    cloud::Cloud,
    google::{ACCOUNT, PROJECT_NUMBER},
    ids::{self, DAY},
    json::{pairs, text},
    kubernetes::taints,
    nodes::Phase,
    world::{Cluster, Group, World},
};

fn cluster(world: &mut World, id: &str, location: &str, version: &str) -> Cluster {
    let (parent, created) = (location_name(location), ids::days_ago(260));
    let membership =
        |id: &str| format!("projects/{PROJECT_NUMBER}/locations/global/memberships/{id}");
    let json = json!({
        "name": format!("{parent}/bareMetalClusters/{id}"),
        "uid": ids::uuid(&mut world.rng()),
        "state": "RUNNING",
        "bareMetalVersion": version,
        "adminClusterMembership": membership("admin"),
        "adminClusterName": format!("{parent}/bareMetalAdminClusters/admin"),
        "endpoint": "10.20.0.8:443",
        "createTime": created,
        "updateTime": created,
        "localName": id,
        "localNamespace": format!("cluster-{id}"),
        "controlPlane": {"controlPlaneNodePoolConfig": {"nodePoolConfig": {"nodeConfigs": machines("10.20.0", 2..5), "operatingSystem": "LINUX"}}},
        "fleet": {"membership": membership(id)},
        "status": {"version": version, "conditions": [{"type": "ClusterRunning", "state": "STATE_TRUE", "lastTransitionTime": created}]},
        "upgradePolicy": {"policy": "SERIAL"},
    });
    let id = format!("{location}.{id}");
    Cluster {
        id,
        provider: PROVIDER.into(),
        account: ACCOUNT.into(),
        region: location.into(),
        json,
        ..Cluster::default()
    }
}

fn machines(network: &str, hosts: Range<u8>) -> Value {
    hosts.map(|host| json!({"nodeIp": format!("{network}.{host}")})).collect()
}

fn build(cluster: &Cluster, uid: String, id: &str, settings: Value) -> Group {
    let created = text(&cluster.json["createTime"]);
    let mut pool = new_pool(cluster, uid, id, settings, created);
    pool.set_node_count(BareMetal.fixed_size(&pool.json).unwrap_or(0), &[], created);
    settle(&mut pool, created);
    pool
}

fn add(world: &mut World, cluster: &Cluster, id: &str, settings: Value) -> Group {
    let pool = build(cluster, ids::uuid(&mut world.rng()), id, settings);
    world.put(pool.clone());
    pool
}

pub fn populate(world: &mut World) {
    let edge = cluster(world, "dc1-edge", LOCATIONS[0], "1.33.300-gke.60");
    let plant = cluster(world, "plant-2", LOCATIONS[1], "1.34.100-gke.93");
    for cluster in [&edge, &plant] {
        world.clusters.insert(cluster.id.clone(), cluster.clone());
    }
    add(
        world,
        &edge,
        "edge-workers",
        json!({
            "displayName": "Edge workers",
            "annotations": {"example.com/owner": "platform"},
            "nodePoolConfig": {
                "nodeConfigs": machines("10.20.1", 11..15),
                "labels": pairs("tier=edge team=platform"),
                "taints": taints("dedicated=edge:NO_SCHEDULE"),
                "kubeletConfig": {"registryPullQps": 10, "registryBurst": 20},
            },
            "upgradePolicy": {"parallelUpgradeConfig": {"concurrentNodes": 1, "minimumAvailableNodes": 1}},
        }),
    );
    let racked = [1, 2, 3].map(|rack| json!({"nodeIp": format!("10.20.2.2{rack}"), "labels": {"rack": format!("r{rack}")}}));
    add(
        world,
        &edge,
        "edge-storage",
        json!({"nodePoolConfig": {"nodeConfigs": racked, "labels": pairs("tier=storage")}}),
    );
    let line = add(
        world,
        &plant,
        "factory-line",
        json!({"nodePoolConfig": {"nodeConfigs": machines("10.30.1", 11..14), "labels": pairs("tier=line team=plant")}}),
    );
    operations::past(world, &plant.region, &line, 4 * DAY, None);

    let mut vision = add(
        world,
        &plant,
        "vision-qa",
        json!({"nodePoolConfig": {"nodeConfigs": machines("10.30.2", 11..13)}}),
    );
    (vision.nodes[1].phase, vision.nodes[1].trouble) =
        (Phase::Stuck, Some("The machine 10.30.2.12 cannot be reached over SSH.".into()));
    settle(&mut vision, &ids::minutes_ago(140));
    operations::past(world, &plant.region, &vision, 146, vision.nodes[1].trouble.as_deref());
    world.put(vision);
}

pub fn generate_cluster(world: &mut World, serials: Range<usize>) -> Cluster {
    let mut rng = world.rng();
    let mut cluster = cluster(
        world,
        &format!("site-{:05}", serials.start),
        LOCATIONS[rng.usize(..2)],
        "1.34.100-gke.93",
    );
    cluster.members = serials.map(|_| ids::uuid(&mut rng)).collect();
    cluster
}

pub fn generate_group(cluster: &Cluster, uid: &str) -> Group {
    let mut rng = ids::rng(uid, 0);
    let machines = machines(&format!("10.{}.{}", rng.u8(32..128), rng.u8(..)), 11..rng.u8(13..19));
    let settings =
        json!({"nodePoolConfig": {"nodeConfigs": machines, "labels": pairs("tier=edge")}});
    build(cluster, uid.into(), &format!("pool-{}", &uid[..8]), settings)
}
