//! The clusters and groups of a generated fleet.

use std::{ops::Range, sync::LazyLock};

use super::{
    TENANTS, Tenant,
    sketch::{Sketch, cluster, sketch},
};
use crate::{
    ids,
    json::text,
    world::{Cluster, Group, World},
};

/// The kinds of group in a generated fleet, for each tenant.
static KINDS: LazyLock<[Vec<Sketch>; 2]> = LazyLock::new(|| {
    let kinds = [
        sketch("web", 4, 16).fixed(3).zones("abd").labels("tier=web team=storefront").window(
            &["TUESDAY"],
            1,
            3,
        ),
        sketch("api", 8, 32)
            .fixed(6)
            .zones("abd")
            .labels("tier=api team=core")
            .taints("dedicated=api:NO_SCHEDULE"),
        sketch("batch", 16, 64)
            .auto(0, 20, 4)
            .zones("d")
            .preemptible()
            .labels("tier=batch team=data"),
        sketch("cache", 4, 32).fixed(2).zones("ab").labels("tier=cache team=core").window(
            &["SATURDAY"],
            22,
            4,
        ),
        sketch("queue", 2, 8).auto(1, 6, 2).zones("b").labels("tier=queue team=platform").window(
            &[],
            2,
            2,
        ),
        sketch("gpu", 8, 32)
            .t4()
            .auto(1, 4, 1)
            .labels("tier=inference team=ml")
            .taints("nvidia.com/gpu=present:NO_SCHEDULE"),
        sketch("system", 2, 4).fixed(3).zones("abd").labels("tier=system team=platform").window(
            &["SUNDAY"],
            3,
            3,
        ),
    ];
    TENANTS.map(|tenant| kinds.iter().map(|kind| kind.clone().complete(tenant)).collect())
});

/// A generated id ends in its group's serial number.
const SERIAL_DIGITS: usize = 5;

pub fn new_cluster(world: &mut World, tenant: &Tenant, serials: Range<usize>) -> Cluster {
    let mut cluster = cluster(
        world,
        tenant,
        &format!("{}-{:05}", tenant.folder_name, serials.start),
        "1.33",
        "REGULAR",
    );
    let stem = &cluster.id[..cluster.id.len() - SERIAL_DIGITS - 1];
    cluster.members = serials.map(|serial| format!("{stem}g{serial:0SERIAL_DIGITS$}")).collect();
    cluster
}

fn kind<'a>(kinds: &'a [Sketch], id: &str) -> &'a Sketch {
    &kinds[ids::rng(id, 0).usize(..kinds.len())]
}

pub fn group_name(id: &str) -> String {
    format!("{}-{}", text(&kind(&KINDS[0], id).json["name"]), &id[id.len() - SERIAL_DIGITS..])
}

pub fn group(cluster: &Cluster, id: &str) -> Group {
    let tenant =
        TENANTS.iter().position(|tenant| tenant.account == cluster.account).unwrap_or_default();
    let sketch = kind(&KINDS[tenant], id).clone().with("name", group_name(id));
    sketch.build(
        cluster,
        id.to_owned(),
        cluster.json["createdAt"].as_str().unwrap_or("2026-03-02T09:00:00Z"),
    )
}
