//! The settings of groups and clusters.

use crate::planning::{self, CHOICE, COUNT, GIB};
use nodeyard_model::{
    Effect,
    EffectKind::{Live, NeedsNewGroup, Recreates, Restarts},
    Field,
    FieldKind::{self, Flag, List, Map, Text},
    Section::{self, Advanced, Basics, Labels, Maintenance, Placement, Scale, Template},
    field::id,
};
use std::sync::LazyLock;

pub const DESCRIPTION: &str = "description";
pub const REVISION: &str = "revision";
pub const CREATED: &str = "created";
pub const PLATFORM: &str = "platform";
pub const CORE_FRACTION: &str = "core_fraction";
pub const DISK_SIZE: &str = "disk_size";
pub const DISK_TYPE: &str = "disk_type";
pub const PREEMPTIBLE: &str = "preemptible";
pub const RUNTIME: &str = "runtime";
pub const NAME_PATTERN: &str = "name_pattern";
pub const INITIAL_SIZE: &str = "initial_size";
pub const SUBNETS: &str = "subnets";
pub const SECURITY_GROUPS: &str = "security_groups";
pub const PUBLIC_IP: &str = "public_ip";
pub const PLACEMENT_GROUP: &str = "placement_group";
pub const AUTO_REPAIR: &str = "auto_repair";
pub const GROUP_LABELS: &str = "group_labels";
pub const VM_LABELS: &str = "vm_labels";
pub const SYSCTLS: &str = "sysctls";
pub const WORKLOAD_IDENTITY: &str = "workload_identity";
pub const METADATA: &str = "metadata";
pub const VARIABLES: &str = "variables";
pub const RELEASE_CHANNEL: &str = "release_channel";

/// The name of a lookup.
pub const DISK_TYPES: &str = "disk_types";

pub static GROUP: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let live = |section, id, label, kind| Field::new(section, id, label, kind).effect(Live);
    let machine = |id, label, kind| Field::new(Template, id, label, kind).effect(Restarts);
    let disk = |id, label, kind| {
        let note = "Yandex Cloud does not say whether the boot disk's data survives, so the worst case is shown.";
        Field::new(Template, id, label, kind)
            .effect(Effect::from(Recreates).assumed().because(note))
    };
    let retaint = Effect::from(Recreates).assumed().all_at_once().because(
        "Yandex Cloud's guide says that changing taints deletes every node first. Newer tools change them in place, but that is unconfirmed, so the worst case is shown.",
    );
    vec![
        live(Basics, id::NAME, "Name", Text).help("Unique in the folder."),
        live(Basics, DESCRIPTION, "Description", Text),
        planning::version_field(),
        Field::new(Basics, REVISION, "Waiting revision", Text)
            .help("A newer build of the same Kubernetes version."),
        Field::new(Basics, CREATED, "Created", Text).rare(),
        machine(PLATFORM, "Platform", CHOICE),
        machine(id::VCPU, "vCPU", COUNT),
        machine(CORE_FRACTION, "Core share", FieldKind::Number { unit: "%" })
            .help("The guaranteed share of each vCPU."),
        machine(id::RAM, "RAM", GIB),
        machine(id::GPUS, "GPUs", COUNT),
        disk(DISK_SIZE, "Boot disk", GIB),
        disk(DISK_TYPE, "Disk type", FieldKind::Choice { lookup: Some(DISK_TYPES) }),
        Field::new(Template, PREEMPTIBLE, "Preemptible", Flag)
            .help("Cheaper nodes that are stopped within 24 hours.")
            .effect(Recreates),
        Field::new(Template, RUNTIME, "Container runtime", Text).rare(),
        Field::new(Template, NAME_PATTERN, "Node name pattern", Text).rare(),
        planning::scale_field(false),
        live(Scale, INITIAL_SIZE, "Initial size", COUNT)
            .help("The size that the group began with. It must lie within the bounds.")
            .rare(),
        Field::new(Placement, id::ZONES, "Zones", List),
        Field::new(Placement, SUBNETS, "Subnets", List),
        Field::new(Placement, SECURITY_GROUPS, "Security groups", List),
        Field::new(Placement, PUBLIC_IP, "Public IP", Flag),
        Field::new(Placement, PLACEMENT_GROUP, "Placement group", Text).rare(),
        live(Section::Rollout, id::ROLLOUT, "Rollout", FieldKind::Rollout)
            .help("Extra nodes are billed and need quota."),
        planning::window_field().help("When an automatic upgrade may begin."),
        live(Maintenance, id::AUTO_UPGRADE, "Auto-upgrade", Flag)
            .help("Installs new revisions during the window."),
        live(Maintenance, AUTO_REPAIR, "Auto-repair", Flag).help("Replaces nodes that fail."),
        planning::labels_field(),
        planning::taints_field().effect(retaint),
        live(Labels, GROUP_LABELS, "Group labels", Map)
            .help("Cloud labels on the group itself.")
            .rare(),
        live(Labels, VM_LABELS, "VM labels", Map)
            .help("Cloud labels on each virtual machine.")
            .rare(),
        Field::new(Advanced, SYSCTLS, "Unsafe sysctls", List).effect(NeedsNewGroup),
        Field::new(Advanced, WORKLOAD_IDENTITY, "Workload identity", Flag),
        Field::new(Advanced, METADATA, "Metadata", Map).sensitive(),
        Field::new(Advanced, VARIABLES, "Variables", Map).sensitive(),
    ]
});

pub static CLUSTER: LazyLock<Vec<Field>> = LazyLock::new(|| {
    vec![
        Field::new(Basics, id::NAME, "Name", Text),
        planning::version_field(),
        Field::new(Basics, RELEASE_CHANNEL, "Release channel", Text),
        planning::window_field().help("When an upgrade of the master may begin."),
    ]
});
