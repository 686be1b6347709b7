//! The default fleet, and the groups of a generated one.

use std::ops::Range;

use serde_json::{Value, json};

use super::{
    PROVIDER, SoleTenant, link, new_id, operations, places::ZONES, templates, timestamp,
    writes::new_group,
};
use crate::{
    cloud::Cloud,
    google::ACCOUNT,
    ids::{self, DAY},
    json::text,
    world::{Cluster, Group, World},
};

const REGION: &str = "europe-west3";
/// A generated group's id is this and the number in its name.
const GENERATED_PREFIX: &str = "4100000000000";

fn cluster(id: String, name: &str, zone: &str) -> Cluster {
    let json = json!({"name": name, "created": timestamp(150)});
    Cluster {
        id,
        provider: PROVIDER.into(),
        account: ACCOUNT.into(),
        region: zone.into(),
        json,
        ..Cluster::default()
    }
}

/// What holds the groups that are created in a zone.
pub fn home(world: &mut World, zone: &str) -> Cluster {
    if let Some(home) = world.clusters.get(zone) {
        return home.clone();
    }
    let home = cluster(zone.into(), zone, zone);
    world.clusters.insert(zone.into(), home.clone());
    home
}

/// Adds the zones and templates that every fleet has.
fn furnish(world: &mut World) {
    if world.clusters.get(ZONES[0]).is_some() {
        return;
    }
    for zone in ZONES {
        home(world, zone);
    }
    for template in [
        json!({"name": "sql-c3", "nodeType": "c3-node-176-704", "nodeAffinityLabels": {"workload": "sql"}}),
        json!({"name": "render-c2", "nodeType": "c2-node-60-240", "nodeAffinityLabels": {"workload": "render"}}),
        json!({"name": "spare-m1", "nodeType": "m1-node-96-1433", "description": "For the in-memory database trial"}),
    ] {
        templates::add(world, REGION, template, &timestamp(210));
    }
}

fn build(home: &Cluster, id: String, template: &str, size: usize, mut settings: Value) -> Group {
    let created = text(&home.json["created"]);
    settings["nodeTemplate"] = link(&format!("regions/{REGION}/nodeTemplates/{template}")).into();
    let mut group = new_group(home, id, &settings, created);
    group.set_node_count(size, &SoleTenant.zones(&group.json), created);
    SoleTenant.store_size(&mut group.json, size);
    group
}

fn vm(name: &str, cpus: u32) -> Value {
    json!({"name": name, "cpus": cpus, "memoryMb": cpus * 4096})
}

pub fn populate(world: &mut World) {
    furnish(world);
    let (first, second) = (home(world, ZONES[0]), home(world, ZONES[1]));

    let settings = json!({"name": "sql-hosts", "description": "SQL Server, licensed by the core", "maintenanceInterval": "RECURRENT"});
    let mut sql = build(&first, new_id(world), "sql-c3", 3, settings);
    let [start, end] = [0, 6].map(|hours| ids::minutes_ago(-(6 * 24 + hours) * 60));
    sql.nodes[0].detail = json!({
        "vms": [vm("sql-primary", 88), vm("sql-reporting", 44)],
        "upcomingMaintenance": {
            "type": "SCHEDULED", "maintenanceStatus": "PENDING", "canReschedule": true,
            "windowStartTime": start, "windowEndTime": end, "latestWindowStartTime": start,
        },
    });
    world.put(sql);

    let settings = json!({"name": "render-hosts", "autoscalingPolicy": {"mode": "ON", "minNodes": 1, "maxNodes": 8}});
    let mut render = build(&first, new_id(world), "render-c2", 2, settings);
    render.nodes[0].detail = json!({"vms": [vm("render-1", 30), vm("render-2", 16)]});
    operations::past(world, "patch", &render.json, 2 * DAY, None);
    world.put(render);

    let settings = json!({
        "name": "licence-hosts", "maintenancePolicy": "RESTART_IN_PLACE", "maintenanceWindow": {"startTime": "04:00"},
        "shareSettings": {"shareType": "SPECIFIC_PROJECTS", "projectMap": {"example-corp-dev": {"projectId": "example-corp-dev"}}},
    });
    let licence = build(&second, new_id(world), "sql-c3", 2, settings);
    let failure = "Quota 'C3_CPUS' exceeded. Limit: 880.0 in region europe-west3.";
    operations::past(world, "addNodes", &licence.json, DAY, Some(failure));
    world.put(licence);
}

pub fn generate_cluster(world: &mut World, serials: Range<usize>) -> Cluster {
    furnish(world);
    let zone = ZONES[world.rng().usize(..2)];
    // Its id sorts after the zone's own, which the control API must find first.
    let mut cluster = cluster(format!("{zone} {}", serials.start), zone, zone);
    cluster.members = serials.map(|serial| format!("{GENERATED_PREFIX}{serial:06}")).collect();
    cluster
}

pub fn generated_id(name: &str) -> Option<String> {
    Some(format!("{GENERATED_PREFIX}{}", name.strip_prefix("hosts-")?))
}

pub fn generate_group(cluster: &Cluster, id: &str) -> Group {
    let mut rng = ids::rng(id, 0);
    let mut settings = json!({"name": id.replacen(GENERATED_PREFIX, "hosts-", 1)});
    if rng.u8(..3) == 0 {
        settings["autoscalingPolicy"] = json!({"mode": "ON", "minNodes": 1, "maxNodes": 8});
    }
    build(
        cluster,
        id.into(),
        if rng.bool() { "sql-c3" } else { "render-c2" },
        rng.usize(1..5),
        settings,
    )
}
