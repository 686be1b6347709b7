//! Yandex's JSON as resources, with sensitive values cut out.

use super::{
    fields::*,
    wire::{self, gib},
};
use crate::{
    Reading, Result,
    reading::{self, flag, text},
    wire::{HIDDEN, Int, decode},
};
use chrono::Weekday;
use nodeyard_model::{
    Kind, Ref, Resource, Rollout, Scale, State, Taint, Value, Values, Window,
    field::id,
    window::{DaySlot, Slot},
};
use serde_json::Value as Json;
use std::collections::BTreeSet;

/// Yandex's spelling, then Kubernetes'.
const TAINT_EFFECTS: [(&str, &str); 3] = [
    ("NO_SCHEDULE", "NoSchedule"),
    ("PREFER_NO_SCHEDULE", "PreferNoSchedule"),
    ("NO_EXECUTE", "NoExecute"),
];

const DEFAULT_ROLLOUT: Rollout = Rollout { extra: 3, unavailable: 0 };

pub fn read(reference: Ref, raw: Json) -> Result<Reading> {
    let resource = match reference.kind() {
        Kind::Cluster => cluster(reference, raw)?,
        _ => group(reference, raw)?,
    };
    Ok(resource.into())
}

fn group(reference: Ref, mut raw: Json) -> Result<Resource> {
    let group: wire::Group = reading::decode(Kind::Group, &raw)?;
    hide(&mut raw);
    let mut values = group_values(&group);
    values.extend(template_values(&group.node_template));
    let mut resource = resource(reference, &group.status.0, &group.version_info, values, raw);
    let scope = resource.reference.scope();
    resource.cluster = Some(&group.cluster_id)
        .filter(|id| !id.is_empty())
        .map(|id| scope.resource(Kind::Cluster, id));
    Ok(resource)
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
    let interfaces = &group.node_template.network_interface_specs;
    let subnets = interfaces.iter().flat_map(|it| &it.subnet_ids);
    reading::values([
        (id::NAME, text(&group.name)),
        (DESCRIPTION, text(&group.description)),
        (id::VERSION, text(&version.current_version).or(text(&group.node_version))),
        (REVISION, version.new_revision_available.then_some(revision)),
        (CREATED, reading::time(&group.created_at)),
        (id::SCALE, scale.map(Value::Scale)),
        (INITIAL_SIZE, auto_scale.as_ref().and_then(|auto| number(auto.initial_size))),
        (id::ZONES, set(locations.iter().map(|it| &it.zone_id))),
        (SUBNETS, set(subnets.chain(locations.iter().map(|it| &it.subnet_id)))),
        (id::ROLLOUT, Some(Value::Rollout(rollout))),
        (id::WINDOW, window.map(Value::Window)),
        (id::AUTO_UPGRADE, flag(policy.is_none_or(|it| it.auto_upgrade))),
        (AUTO_REPAIR, flag(policy.is_none_or(|it| it.auto_repair))),
        (id::LABELS, Some(Value::Map(group.node_labels.clone()))),
        (id::TAINTS, Some(Value::Taints(group.node_taints.iter().map(taint).collect()))),
        (GROUP_LABELS, Some(Value::Map(group.labels.clone()))),
        (SYSCTLS, Some(Value::List(group.allowed_unsafe_sysctls.clone()))),
        (WORKLOAD_IDENTITY, flag(group.workload_identity_federation.enabled)),
        (
            VARIABLES,
            Some(Value::Map(
                group
                    .variables
                    .iter()
                    .map(|it| {
                        (it.key.clone(), nodeyard_model::secret::in_cloud(VARIABLES, &it.key))
                    })
                    .collect(),
            )),
        ),
    ])
}

fn template_values(template: &wire::Template) -> Values {
    let (resources, disk) = (&template.resources_spec, &template.boot_disk_spec);
    let given = |it: Int| (it.0 > 0).then_some(it);
    let size = |bytes| given(bytes).map(|bytes| Value::Number(gib(bytes)));
    let interfaces = &template.network_interface_specs;
    let mut addresses =
        interfaces.iter().map(|it| &it.primary_v4_address_spec).chain([&template.v4_address_spec]);
    reading::values([
        (PLATFORM, text(&template.platform_id)),
        (id::VCPU, given(resources.cores).and_then(number)),
        (CORE_FRACTION, number(given(resources.core_fraction).unwrap_or(Int(100)))),
        (id::RAM, size(resources.memory)),
        (id::GPUS, number(resources.gpus)),
        (DISK_SIZE, size(disk.disk_size)),
        (DISK_TYPE, text(&disk.disk_type_id)),
        (PREEMPTIBLE, flag(template.scheduling_policy.preemptible)),
        (
            RUNTIME,
            text(&template.container_runtime_settings.r#type.0)
                .filter(|it| *it != Value::text("TYPE_UNSPECIFIED")),
        ),
        (NAME_PATTERN, text(&template.name)),
        (SECURITY_GROUPS, set(interfaces.iter().flat_map(|it| &it.security_group_ids))),
        (PUBLIC_IP, flag(addresses.any(|it| it.one_to_one_nat_spec.is_some()))),
        (PLACEMENT_GROUP, text(&template.placement_policy.placement_group_id)),
        (VM_LABELS, Some(Value::Map(template.labels.clone()))),
        (
            METADATA,
            Some(Value::Map(
                template
                    .metadata
                    .keys()
                    .map(|it| (it.clone(), nodeyard_model::secret::in_cloud(METADATA, it)))
                    .collect(),
            )),
        ),
    ])
}

fn hide(raw: &mut Json) {
    if let Some(Json::Object(metadata)) = raw.pointer_mut("/nodeTemplate/metadata") {
        metadata.values_mut().for_each(|value| *value = HIDDEN.into());
    }
    if let Some(Json::Array(variables)) = raw.get_mut("variables") {
        let values = variables.iter_mut().filter_map(|variable| variable.get_mut("value"));
        values.for_each(|value| *value = HIDDEN.into());
    }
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
    let known = TAINT_EFFECTS.into_iter().find(|(theirs, _)| *theirs == taint.effect.0);
    let effect = known.map_or(taint.effect.0.as_str(), |(_, ours)| ours);
    Taint { key: taint.key.clone(), value: taint.value.clone(), effect: effect.into() }
}

pub fn spell_effect(effect: &str) -> &str {
    TAINT_EFFECTS.into_iter().find(|(_, ours)| *ours == effect).map_or(effect, |(theirs, _)| theirs)
}

/// None for a kind of window that Nodeyard does not know.
fn window(window: &Json) -> Option<Window> {
    let member = |name| window.get(name).filter(|it| !it.is_null());
    if let Some(daily) = member("dailyMaintenanceWindow") {
        return Some(Window::Daily { slot: slot(&decode(daily).ok()?)? });
    }
    if let Some(weekly) = member("weeklyMaintenanceWindow") {
        let mut days = vec![];
        for period in decode::<Vec<wire::Period>>(&weekly["daysOfWeek"]).ok()? {
            for day in &period.days {
                let day = day.0.parse::<Weekday>().ok()?.num_days_from_monday() as u8;
                days.push(DaySlot { day, slot: slot(&period)? });
            }
        }
        days.sort();
        return Some(Window::Weekly { days });
    }
    let unset = window.as_object().is_none_or(|members| members.values().all(Json::is_null));
    (unset || member("anytime").is_some()).then_some(Window::AnyTime)
}

fn slot(period: &wire::Period) -> Option<Slot> {
    let wire::TimeOfDay { hours, minutes, seconds } = &period.start_time;
    let start = chrono::NaiveTime::from_hms_opt(hours.count(), minutes.count(), seconds.count())?;
    let length: f64 = period.duration.strip_suffix('s')?.parse().ok()?;
    Some(Slot { start: chrono::Timelike::num_seconds_from_midnight(&start), length: length as u32 })
}
