//! The default fleet, and the groups of a generated one, which are all of the second generation.

use std::ops::Range;

use serde_json::{Value, json};

use super::{
    FIRST, KEYSTONE, PROVIDER, SECOND, VkCloud,
    lookups::flavor_id,
    second::{new_group, new_id, uuid_of},
};
use crate::{
    cloud::Cloud,
    ids,
    json::{entries, pairs, text},
    kubernetes::taints,
    world::{Cluster, Group, World},
};

#[derive(Clone, Copy)]
struct Sketch {
    name: &'static str,
    zone: &'static str,
    flavor: &'static str,
    nodes: usize,
    autoscale: Option<(u32, u32)>,
    labels: &'static str,
    taints: &'static str,
}

const PLAIN: Sketch = Sketch {
    name: "",
    zone: "MS1",
    flavor: "STD3-4-16",
    nodes: 3,
    autoscale: None,
    labels: "",
    taints: "",
};
const SEARCH: Sketch = Sketch {
    name: "search",
    zone: "GZ1",
    flavor: "STD3-16-64",
    nodes: 5,
    labels: "tier=search team=shop",
    taints: "dedicated=search:NoSchedule",
    ..PLAIN
};
const CHECKOUT: Sketch = Sketch {
    name: "checkout",
    nodes: 4,
    autoscale: Some((3, 10)),
    labels: "tier=checkout",
    ..PLAIN
};
const STOREFRONT: Sketch = Sketch {
    name: "storefront",
    zone: "ME1",
    flavor: "STD3-8-32",
    nodes: 4,
    labels: "tier=web",
    ..PLAIN
};
const ERP: Sketch = Sketch {
    name: "erp-workers",
    labels: "tier=erp team=finance",
    taints: "dedicated=erp:NoSchedule",
    ..PLAIN
};
const BATCH: Sketch = Sketch {
    name: "erp-batch",
    flavor: "STD2-4-8",
    nodes: 2,
    autoscale: Some((1, 6)),
    labels: "tier=batch",
    ..PLAIN
};
const CRM: Sketch = Sketch {
    name: "crm-workers",
    zone: "GZ1",
    flavor: "STD2-4-8",
    nodes: 2,
    labels: "tier=crm",
    ..PLAIN
};

impl Sketch {
    fn build(&self, cluster: &Cluster, id: String) -> Group {
        let created = text(&cluster.json["created_at"]);
        let mut group = if cluster.region == FIRST {
            Group {
                json: self.first(&id, cluster),
                id,
                cluster: cluster.id.clone(),
                ..Group::default()
            }
        } else {
            let mut group = new_group(cluster, id, created);
            json_patch::merge(&mut group.json, &self.second());
            group
        };
        VkCloud.store_size(&mut group.json, self.nodes);
        group.set_node_count(self.nodes, &[self.zone.into()], created);
        group
    }

    fn second(&self) -> Value {
        let scale = self.autoscale.map_or(
            json!({"fixed_scale": {}}),
            |(min, max)| json!({"auto_scale": {"min_size": min, "max_size": max}}),
        );
        json!({
            "name": self.name, "zones": [self.zone], "scale_spec": scale, "parallel_upgrade_chunk": 25,
            "vm_engine": {"nova_engine": {"flavor_id": flavor_id(self.flavor)}},
            "disk_type": {"cinder_volume_type": {"type": "ceph-ssd", "size": 100}},
            "labels": pairs(self.labels), "taints": taints(self.taints),
        })
    }

    fn first(&self, id: &str, cluster: &Cluster) -> Value {
        let (min, max) = self.autoscale.unwrap_or((1, 100));
        let labels: Value = entries(&pairs(self.labels))
            .map(|(key, value)| json!({"key": key, "value": value}))
            .collect();
        let created = &cluster.json["created_at"];
        json!({
            "uuid": id, "cluster_id": cluster.id, "name": self.name, "state": "RUNNING", "created_at": created, "updated_at": created,
            "availability_zones": [self.zone], "flavor_id": flavor_id(self.flavor), "image_id": uuid_of("image"),
            "volume_type": "ceph-ssd", "volume_size": 50, "max_node_unavailable": 25,
            "autoscaling_enabled": self.autoscale.is_some(), "min_nodes": min, "max_nodes": max,
            "labels": labels, "taints": taints(self.taints),
        })
    }
}

fn id(world: &mut World, generation: &str) -> String {
    if generation == FIRST { ids::uuid(&mut world.rng()) } else { new_id(&mut world.rng()) }
}

fn cluster(world: &mut World, generation: &str, name: &str) -> Cluster {
    let (id, master) = (id(world, generation), flavor_id("STD3-4-8"));
    let mut json = if generation == FIRST {
        json!({
            "uuid": id, "status": "UPDATE_COMPLETE", "new_status": "RUNNING", "status_reason": "", "created_at": ids::days_ago(900),
            "cluster_template_id": uuid_of("template"), "stack_id": uuid_of(&id), "keypair": "ops", "create_timeout": 60,
            "master_count": 1, "master_flavor_id": master, "flavor_id": flavor_id(PLAIN.flavor), "links": [],
        })
    } else {
        json!({
            "id": id, "uuid": uuid_of(&id), "status": "RUNNING", "version": "v1.34.2", "description": "", "created_at": ids::days_ago(170),
            "api_address": "https://10.0.0.12:6443", "external_ip": "", "internal_ip": "10.0.0.12",
            "master": {"vm_engine": {"nova_engine": {"flavor_id": master}}, "replicas": 3, "disks": [{"type": "high-iops", "size": 50}]},
            "deployment_type": {"multi_zonal_deployment": {"zones": ["GZ1", "ME1", "MS1"]}},
            "network_config": {"plugin": {"calico": {"pods_ipv4_cidr": "10.100.0.0/16"}}},
        })
    };
    json_patch::merge(
        &mut json,
        &json!({"name": name, "project_id": KEYSTONE.project.id, "labels": {}, "insecure_registries": []}),
    );
    Cluster {
        id,
        provider: PROVIDER.into(),
        account: KEYSTONE.account.into(),
        region: generation.into(),
        json,
        ..Cluster::default()
    }
}

pub fn populate(world: &mut World) {
    let sites: [(_, _, &[Sketch]); 4] = [
        (SECOND, "shop-msk", &[SEARCH, CHECKOUT]),
        (SECOND, "shop-web", &[STOREFRONT]),
        (FIRST, "legacy-erp", &[ERP, BATCH]),
        (FIRST, "legacy-crm", &[CRM]),
    ];
    for (generation, name, sketches) in sites {
        let cluster = cluster(world, generation, name);
        world.clusters.insert(cluster.id.clone(), cluster.clone());
        for sketch in sketches {
            let group = sketch.build(&cluster, id(world, generation));
            world.put(group);
        }
    }
}

pub fn generate_cluster(world: &mut World, serials: Range<usize>) -> Cluster {
    let (mut cluster, mut rng) =
        (cluster(world, SECOND, &format!("shop-{:05}", serials.start)), world.rng());
    cluster.members = serials.map(|_| new_id(&mut rng)).collect();
    cluster
}

pub fn generate_group(cluster: &Cluster, id: &str) -> Group {
    let mut rng = ids::rng(id, 1);
    let sketch = [SEARCH, CHECKOUT, STOREFRONT][rng.usize(..3)];
    let mut group = sketch.build(cluster, id.to_owned());
    group.json["name"] = format!("{}-{}", sketch.name, ids::base32(&mut rng, 6)).into();
    group
}
