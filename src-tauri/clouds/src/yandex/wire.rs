//! The parts of Yandex's JSON that Nodeyard reads. What is absent is zero, false or empty.

use crate::wire::{Int, Word};
use serde::Deserialize;
use serde_json::Value as Json;
use std::collections::BTreeMap;

const BYTES_PER_GIB: f64 = (1u64 << 30) as f64;

pub fn gib(bytes: Int) -> f64 {
    bytes.0 as f64 / BYTES_PER_GIB
}

pub fn bytes(gib: f64) -> f64 {
    gib * BYTES_PER_GIB
}

/// Declares messages as protobuf's JSON mapping spells them.
macro_rules! messages {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name { $(pub $field: $kind),* }
    )*};
}

type Labels = BTreeMap<String, String>;

messages! {
    Group {
        cluster_id: String,
        created_at: String,
        name: String,
        description: String,
        status: Word,
        labels: Labels,
        node_labels: Labels,
        node_taints: Vec<Taint>,
        node_template: Template,
        scale_policy: ScalePolicy,
        allocation_policy: AllocationPolicy,
        deploy_policy: Option<DeployPolicy>,
        maintenance_policy: Option<MaintenancePolicy>,
        instance_group_id: String,
        node_version: String,
        version_info: VersionInfo,
        allowed_unsafe_sysctls: Vec<String>,
        workload_identity_federation: Switch,
        variables: Vec<Variable>,
    }
    Template {
        name: String,
        labels: Labels,
        metadata: Labels,
        platform_id: String,
        resources_spec: Resources,
        boot_disk_spec: Disk,
        scheduling_policy: SchedulingPolicy,
        network_interface_specs: Vec<Interface>,
        v4_address_spec: AddressSpec,
        network_settings: Typed,
        container_runtime_settings: Typed,
        container_network_settings: PodNetwork,
        gpu_settings: GpuSettings,
        reserved_instance_pool_id: String,
        placement_policy: PlacementPolicy,
    }
    Resources { memory: Int, cores: Int, core_fraction: Int, gpus: Int }
    Disk { disk_type_id: String, disk_size: Int }
    SchedulingPolicy { preemptible: bool }
    Interface {
        subnet_ids: Vec<String>,
        security_group_ids: Vec<String>,
        primary_v4_address_spec: Option<AddressSpec>,
        primary_v6_address_spec: Option<AddressSpec>,
    }
    AddressSpec { one_to_one_nat_spec: Option<Json>, dns_record_specs: Vec<Record> }
    Record { fqdn: String, dns_zone_id: String, ttl: Int, ptr: bool }
    Typed { r#type: Word }
    PodNetwork { pod_mtu: Int }
    GpuSettings { gpu_cluster_id: String, gpu_environment: Word }
    PlacementPolicy { placement_group_id: String }
    Taint { key: String, value: String, effect: Word }
    ScalePolicy { fixed_scale: Option<FixedScale>, auto_scale: Option<AutoScale> }
    FixedScale { size: Int }
    AutoScale { min_size: Int, max_size: Int, initial_size: Int }
    AllocationPolicy { locations: Vec<Location> }
    Location { zone_id: String, subnet_id: String }
    DeployPolicy { max_expansion: Int, max_unavailable: Int }
    MaintenancePolicy { auto_upgrade: bool, auto_repair: bool, maintenance_window: Json }
    Period { days: Vec<Word>, start_time: TimeOfDay, duration: String }
    TimeOfDay { hours: Int, minutes: Int, seconds: Int }
    VersionInfo {
        current_version: String,
        new_revision_available: bool,
        new_revision_summary: String,
        version_deprecated: bool,
    }
    Switch { enabled: bool }
    Variable { key: String, value: String }

    Cluster { name: String, status: Word, health: Word, release_channel: Word, master: Master }
    Master { version: String, version_info: VersionInfo, maintenance_policy: MaintenancePolicy }

    Node { status: Word, spec: NodeSpec, cloud_status: Machine, kubernetes_status: Member }
    NodeSpec { resources: Resources }
    Machine { id: String, status: Word, status_message: String }
    Member { id: String, taints: Vec<Taint> }
    Instance { id: String, instance_id: String, zone_id: String }

    Operation {
        id: String,
        description: String,
        created_at: String,
        created_by: String,
        modified_at: String,
        done: bool,
        error: Option<Status>,
        metadata: Json,
    }
    Status { code: Int, message: String }

    Folder { cloud_id: String }
    QuotaLimit { quota_id: String, limit: f64, usage: f64 }

    Named { id: String, name: String, status: Word }
    Listed {
        id: String,
        name: String,
        description: String,
        status: Word,
        zone_id: String,
        zone: String,
        v4_cidr_blocks: Vec<String>,
        platform_id: String,
        resources_spec: Resources,
        spread_placement_strategy: Option<Json>,
    }
    Channel { release_channel: Word, versions: Vec<String> }
    Endpoints { endpoints: Vec<Endpoint> }
    Endpoint { id: String, address: String }
}
