//! The settings of groups and clusters. A group has no name, version or window of its own.

use crate::planning::{self, COUNT, GIB};
use nodeyard_model::{
    EffectKind::{Live, NeedsNewGroup},
    Field,
    FieldKind::{Flag, List, Text},
    Section::{Advanced, Basics, Maintenance, Placement, Template},
    field::id,
};
use std::sync::LazyLock;

pub const GROUP_TYPE: &str = "group_type";
pub const CREATED: &str = "created";
pub const FLAVOR: &str = "flavor";
pub const DISK_SIZE: &str = "disk_size";
pub const DISK_TYPE: &str = "disk_type";
pub const LOCAL_DISK: &str = "local_disk";
pub const PREEMPTIBLE: &str = "preemptible";
pub const GPU_DRIVERS: &str = "gpu_drivers";
pub const USER_DATA: &str = "user_data";
pub const AUTO_REPAIR: &str = "auto_repair";
pub const PATCH_UPGRADE: &str = "patch_upgrade";

pub static GROUP: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let fixed =
        |section, id, label, kind| Field::new(section, id, label, kind).effect(NeedsNewGroup);
    vec![
        Field::new(Basics, GROUP_TYPE, "Type", Text),
        Field::new(Basics, CREATED, "Created", Text).rare(),
        fixed(Template, id::VCPU, "vCPU", COUNT),
        fixed(Template, id::RAM, "RAM", GIB),
        fixed(Template, DISK_SIZE, "Boot disk", GIB),
        fixed(Template, DISK_TYPE, "Disk type", Text),
        fixed(Template, PREEMPTIBLE, "Preemptible", Flag)
            .help("Selectel may stop the nodes at any time."),
        fixed(Template, FLAVOR, "Flavor", Text).rare(),
        fixed(Template, LOCAL_DISK, "Local disk", Flag).rare(),
        fixed(Template, GPU_DRIVERS, "GPU drivers", Flag)
            .help("Installs NVIDIA's device plugin.")
            .rare(),
        planning::scale_field(true),
        fixed(Placement, id::ZONES, "Zone", List),
        planning::labels_field(),
        planning::taints_field().effect(Live),
        fixed(Advanced, USER_DATA, "User data", Text)
            .help("Runs when a node first boots.")
            .sensitive(),
    ]
});

pub static CLUSTER: LazyLock<Vec<Field>> = LazyLock::new(|| {
    vec![
        Field::new(Basics, id::NAME, "Name", Text),
        planning::version_field(),
        planning::window_field().help("No group can be scaled while maintenance runs."),
        Field::new(Maintenance, AUTO_REPAIR, "Auto-repair", Flag)
            .help("Reinstalls unhealthy nodes, which wipes their boot disks."),
        Field::new(Maintenance, PATCH_UPGRADE, "Patch upgrades", Flag)
            .help("Installs patch versions during the window."),
    ]
});
