//! Yandex's JSON as resources, with sensitive values cut out.

use super::{
    fields::*,
    maintenance::window,
    network, sensitive,
    wire::{self, gib},
};
use crate::{
    Reading, Result,
    reading::{self, flag, text},
    taint_effect,
    wire::{Int, Word},
};
use nodeyard_model::{
    Kind, Ref, Resource, Rollout, Scale, State, Taint, Value, Values, Window, field::id,
};
use serde_json::Value as Json;
use std::collections::BTreeSet;

pub const DEFAULT_ROLLOUT: Rollout = Rollout { extra: 3, unavailable: 0 };

pub fn read(reference: Ref, raw: Json) -> Result<Reading> {
    match reference.kind() {
        Kind::Cluster => cluster(reference, raw).map(Into::into),
        _ => group(reference, raw),
    }
}

fn group(reference: Ref, mut raw: Json) -> Result<Reading> {
    let group: wire::Group = reading::decode(Kind::Group, &raw)?;
    let (mut values, secrets) = sensitive::cut_out(&group, &mut raw);
    values.extend(group_values(&group));
    values.extend(template_values(&group.node_template));
    values.extend(network::read(&group.node_template, &raw));
    let mut resource = resource(reference, &group.status.0, &group.version_info, values, raw);
    let scope = resource.reference.scope();
    resource.cluster = Some(&group.cluster_id)
        .filter(|id| !id.is_empty())
        .map(|id| scope.resource(Kind::Cluster, id));
    Ok(Reading { resource, nodes: None, secrets })
}

fn cluster(reference: Ref, raw: Json) -> Result<Resource> {
    let cluster: wire::Cluster = reading::decode(Kind::Cluster, &raw)?;
    let master = &cluster.master;
    let values = reading::values([
        (id::NAME, text(&cluster.name)),
        (id::VERSION, text(&master.version_info.current_version).or(text(&master.version))),
        (RELEASE_CHANNEL, text(&cluster.release_channel.0)),
        (id::WINDOW, window(&master.maintenance_policy.maintenance_window).map(Value::Window)),
    ]);
    let mut resource = resource(reference, &cluster.status.0, &master.version_info, values, raw);
    if resource.state == State::Ready && cluster.health.0 == "UNHEALTHY" {
        resource.state = State::Degraded;
        resource.attention.push("Yandex Cloud reports the cluster as unhealthy.".into());
    }
    Ok(resource)
}

fn resource(
    reference: Ref,
    status: &str,
    version: &wire::VersionInfo,
    values: Values,
    raw: Json,
) -> Resource {
    let state = match status {
        "RUNNING" => State::Ready,
        "STOPPED" => State::Stopped,
        "PROVISIONING" | "RECONCILING" | "STARTING" | "STOPPING" | "DELETING" => State::Changing,
        _ => State::Unknown,
    };
    let mut resource = reading::resource(reference, state, status.into(), values, raw);
    if version.version_deprecated {
        resource.attention.push(format!("Kubernetes {} is deprecated.", version.current_version));
    }
    if resource.value(id::WINDOW).is_none() {
        resource.unknown.insert(id::WINDOW.into());
    }
    resource
}

fn group_values(group: &wire::Group) -> Values {
    let wire::ScalePolicy { fixed_scale, auto_scale } = &group.scale_policy;
    let scale = match (fixed_scale, auto_scale) {
        (_, Some(auto)) => {
            Some(Scale::Auto { min: auto.min_size.count(), max: auto.max_size.count() })
        }
        (Some(fixed), _) => Some(Scale::Fixed { size: fixed.size.count() }),
        _ => None,
    };
    let rollout = group.deploy_policy.as_ref().map_or(DEFAULT_ROLLOUT, |policy| Rollout {
        extra: policy.max_expansion.count(),
        unavailable: policy.max_unavailable.count(),
    });
    // With no policy at all, Yandex upgrades and repairs at any time.
    let policy = group.maintenance_policy.as_ref();
    let window = policy.map_or(Some(Window::AnyTime), |it| window(&it.maintenance_window));
    let version = &group.version_info;
    let revision = text(&version.new_revision_summary).unwrap_or(Value::text("Available"));
    let locations = &group.allocation_policy.locations;
    let current = text(&version.current_version).or(text(&group.node_version));
    reading::values([
        (id::NAME, text(&group.name)),
        (DESCRIPTION, text(&group.description)),
        (NODE_VERSION, text(&group.node_version).filter(|it| Some(it) != current.as_ref())),
        (id::VERSION, current),
        (VERSION_DEPRECATED, flag(true).filter(|_| version.version_deprecated)),
        (INSTANCE_GROUP, text(&group.instance_group_id)),
        (REVISION, version.new_revision_available.then_some(revision)),
        (CREATED, reading::time(&group.created_at)),
        (id::SCALE, scale.map(Value::Scale)),
        (id::INITIAL_SIZE, auto_scale.as_ref().and_then(|auto| number(auto.initial_size))),
        (id::ZONES, set(locations.iter().map(|it| &it.zone_id))),
        (id::ROLLOUT, Some(Value::Rollout(rollout))),
        (id::WINDOW, window.map(Value::Window)),
        (id::AUTO_UPGRADE, flag(policy.is_none_or(|it| it.auto_upgrade))),
        (AUTO_REPAIR, flag(policy.is_none_or(|it| it.auto_repair))),
        (id::LABELS, Some(Value::Map(group.node_labels.clone()))),
        (id::TAINTS, Some(Value::Taints(group.node_taints.iter().map(taint).collect()))),
        (GROUP_LABELS, Some(Value::Map(group.labels.clone()))),
        (SYSCTLS, Some(Value::List(group.allowed_unsafe_sysctls.clone()))),
        (WORKLOAD_IDENTITY, flag(group.workload_identity_federation.enabled)),
    ])
}

fn template_values(template: &wire::Template) -> Values {
    let (resources, disk) = (&template.resources_spec, &template.boot_disk_spec);
    let given = |it: Int| (it.0 > 0).then_some(it);
    let size = |bytes| given(bytes).map(|bytes| Value::Number(gib(bytes)));
    let word = |word: &Word| text(&word.0).filter(|_| !word.0.ends_with("_UNSPECIFIED"));
    let gpu = &template.gpu_settings;
    reading::values([
        (PLATFORM, text(&template.platform_id)),
        (id::VCPU, given(resources.cores).and_then(number)),
        (CORE_FRACTION, number(given(resources.core_fraction).unwrap_or(Int(100)))),
        (id::RAM, size(resources.memory)),
        (id::GPUS, number(resources.gpus)),
        (DISK_SIZE, size(disk.disk_size)),
        (DISK_TYPE, text(&disk.disk_type_id)),
        (PREEMPTIBLE, flag(template.scheduling_policy.preemptible)),
        (RUNTIME, word(&template.container_runtime_settings.r#type)),
        (NAME_PATTERN, text(&template.name)),
        (ACCELERATION, word(&template.network_settings.r#type).or(text(STANDARD_NETWORK))),
        (POD_MTU, given(template.container_network_settings.pod_mtu).and_then(number)),
        (GPU_CLUSTER, text(&gpu.gpu_cluster_id)),
        (GPU_ENVIRONMENT, word(&gpu.gpu_environment)),
        (PLACEMENT_GROUP, text(&template.placement_policy.placement_group_id)),
        (RESERVED_POOL, text(&template.reserved_instance_pool_id)),
        (VM_LABELS, Some(Value::Map(template.labels.clone()))),
    ])
}

fn number(number: Int) -> Option<Value> {
    Some(Value::Number(number.0 as f64))
}

/// Sorted, so that another order from the cloud is not a change.
fn set<'a>(items: impl Iterator<Item = &'a String>) -> Option<Value> {
    let items: BTreeSet<_> = items.filter(|item| !item.is_empty()).cloned().collect();
    Some(Value::List(items.into_iter().collect()))
}

pub fn taint(taint: &wire::Taint) -> Taint {
    let effect = taint_effect::from_enum(&taint.effect.0);
    Taint { key: taint.key.clone(), value: taint.value.clone(), effect: effect.into() }
}
