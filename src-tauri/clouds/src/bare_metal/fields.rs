//! The settings of pools and clusters.

use crate::planning::{self, CHOICE, COUNT};
use nodeyard_model::{
    Effect,
    EffectKind::{Live, NeedsNewGroup, Resizes, Restarts},
    Field,
    FieldKind::{self, Flag, List, Map, Text},
    Section::{Advanced, Basics, Labels, Maintenance, Placement, Rollout, Scale, Template},
    field::id,
};
use std::sync::LazyLock;

pub const DISPLAY_NAME: &str = "display_name";
pub const LOCATION: &str = "location";
pub const OPERATING_SYSTEM: &str = "operating_system";
pub const ANNOTATIONS: &str = "annotations";
pub const GOOGLE_ANNOTATIONS: &str = "google_annotations";
pub const PULL_RATE: &str = "registry_pull_qps";
pub const PULL_BURST: &str = "registry_burst";
pub const PARALLEL_PULLS: &str = "parallel_image_pulls";
pub const CONCURRENT_NODES: &str = "concurrent_nodes";
pub const MINIMUM_AVAILABLE: &str = "minimum_available_nodes";
pub const VERSIONS: &str = "versions";
pub const CONDITIONS: &str = "conditions";
pub const ERROR: &str = "error_message";
pub const RECONCILING: &str = "reconciling";
pub const UID: &str = "uid";
pub const ETAG: &str = "etag";
pub const CREATED: &str = "created";
pub const UPDATED: &str = "updated";
pub const DELETED: &str = "deleted";
pub const MEMBERSHIP: &str = "fleet_membership";
pub const UPGRADE_ORDER: &str = "upgrade_order";
pub const IN_MAINTENANCE: &str = "maintenance_addresses";

pub const LINUX: &str = "LINUX";
/// Begins the annotations that Google adds for itself.
pub const GOOGLES_PREFIX: &str = "baremetal.cluster.gke.io/";

/// The ids are the members of a condition.
pub static CONDITION: LazyLock<[Field; 5]> = LazyLock::new(|| {
    [
        ("type", "Type"),
        ("state", "State"),
        ("reason", "Reason"),
        ("message", "Message"),
        ("since", "Since"),
    ]
    .map(|(id, label)| Field::new(Basics, id, label, Text))
});

fn conditions() -> Field {
    Field::new(Advanced, CONDITIONS, "Conditions", FieldKind::Table { columns: &*CONDITION })
}

pub static POOL: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let kubelet = |id, label, kind| {
        let note = "Each node's kubelet may restart; its pods keep running. Google does not say that the upgrade limits govern this.";
        Field::new(Advanced, id, label, kind)
            .effect(Effect::from(Restarts).assumed().all_at_once().because(note))
            .rare()
    };
    let upgrade = |id, label| Field::new(Rollout, id, label, COUNT).effect(Live);
    let record = |id, label, kind| Field::new(Advanced, id, label, kind).rare();
    vec![
        Field::new(Basics, id::NAME, "Name", Text)
            .help("Unique in the cluster.")
            .effect(NeedsNewGroup)
            .required(),
        Field::new(Basics, DISPLAY_NAME, "Display name", Text)
            .help("What Google's console calls the pool.")
            .effect(Live),
        Field::new(Basics, id::VERSION, "Version", Text),
        Field::new(Basics, VERSIONS, "Nodes by version", List).rare(),
        Field::new(Template, OPERATING_SYSTEM, "Operating system", CHOICE)
            .help("What the machines run.")
            .effect(NeedsNewGroup)
            .rare(),
        Field::new(Scale, id::MACHINES, "Machines", FieldKind::Machines)
            .help("IPv4 addresses that the cluster reaches by SSH. A machine's own labels override the pool's. One that is removed is drained and leaves the cluster.")
            .effect(Resizes)
            .required(),
        Field::new(Scale, id::SCALE, "Size", FieldKind::Scale { switchable: false })
            .help("The number of machines."),
        Field::new(Placement, LOCATION, "Location", Text).help("Where Google keeps its record."),
        upgrade(CONCURRENT_NODES, "Nodes upgraded at once")
            .help("1 if not set. With more, an upgrade ignores disruption budgets."),
        upgrade(MINIMUM_AVAILABLE, "Nodes kept available")
            .help("An upgrade stalls rather than leave fewer than this."),
        planning::labels_field(),
        planning::taints_field().effect(Live),
        Field::new(Labels, ANNOTATIONS, "Annotations", Map)
            .help("Notes on the pool itself, with keys as in Kubernetes.")
            .effect(Live)
            .rare(),
        Field::new(Labels, GOOGLE_ANNOTATIONS, "Google's annotations", Map).rare(),
        kubelet(PULL_RATE, "Image pulls per second", COUNT).help("5 if not set; 0 for no limit."),
        kubelet(PULL_BURST, "Image pull burst", COUNT)
            .help("How many pulls may briefly exceed that rate; 10 if not set."),
        kubelet(PARALLEL_PULLS, "Parallel image pulls", Flag)
            .help("Pulls several images at a time, rather than one by one."),
        conditions(),
        Field::new(Advanced, ERROR, "Error", Text).help("It may pass by itself."),
        record(RECONCILING, "Reconciling", Flag),
        record(UID, "UID", Text),
        record(ETAG, "Etag", Text),
        record(CREATED, "Created", Text),
        record(UPDATED, "Updated", Text),
        record(DELETED, "Deleted", Text),
    ]
});

pub static CLUSTER: LazyLock<Vec<Field>> = LazyLock::new(|| {
    vec![
        Field::new(Basics, id::NAME, "Name", Text),
        Field::new(Basics, id::VERSION, "Version", Text),
        Field::new(Placement, LOCATION, "Location", Text),
        Field::new(Placement, MEMBERSHIP, "Fleet membership", Text).rare(),
        Field::new(Rollout, UPGRADE_ORDER, "Pool upgrades", Text)
            .help("Whether pools are upgraded one by one or together."),
        Field::new(Maintenance, IN_MAINTENANCE, "Addresses in maintenance", List),
        conditions(),
    ]
});
