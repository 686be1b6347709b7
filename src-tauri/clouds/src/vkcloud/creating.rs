//! A new second-generation group: what it starts with, and what its zone allows.

use super::{fields::*, is_first};
use crate::{
    keystone::nova,
    planning::{self, only_zone},
    reading,
};
use nodeyard_model::{
    Choice, Context, Edit, Proposal, Resource, Scale, Value, Values, edit::diff_field, field::id,
};

const LONGEST_NAME: usize = 24;
const USUAL_DISK: &str = "ceph-ssd";
const READ: &str = "id uuid cluster_id name created_at zones vm_engine disk_type scale_spec labels \
    taints parallel_upgrade_chunk";
const READ_IN_FIRST: &str = "id uuid cluster_id name created_at updated_at state nodes node_count \
    availability_zones flavor_id volume_size volume_type autoscaling_enabled min_nodes max_nodes \
    max_node_unavailable labels labels_version taints";

pub fn zones(context: &Context) -> Vec<Choice> {
    let deployment = context.cluster().map(|it| &it.raw["deployment_type"]);
    let masters = deployment.into_iter().flat_map(|it| {
        let several = it["multi_zonal_deployment"]["zones"].as_array().into_iter().flatten();
        several.chain([&it["zonal_deployment"]["zone"]]).filter_map(|zone| zone.as_str())
    });
    let listed = context.lookup(lookup::ZONES).iter().map(|it| it.value.clone());
    planning::zone_options(context, masters.map(Value::text).chain(listed))
}

/// Those that the zone offers, or all while there is no one zone.
pub fn disk_types(context: &Context, values: &Values) -> Vec<Choice> {
    let offered = |disk: &&Choice| {
        let zones = disk.facts.get(id::ZONES).and_then(Value::as_list);
        only_zone(values).zip(zones).is_none_or(|(zone, zones)| zones.iter().any(|it| it == zone))
    };
    context.lookup(lookup::DISK_TYPES).iter().filter(offered).cloned().collect()
}

pub fn zone_takes(values: &Values, flavor: &Choice) -> bool {
    only_zone(values) != Some("PA2")
        || flavor.label.as_ref().is_none_or(|it| it.starts_with("STD3-"))
}

/// Within both the API's rule and the manual's, which differ.
pub fn name_fault(name: &str) -> Option<String> {
    let plain = |part: &str| {
        !part.is_empty() && part.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit())
    };
    let valid = (3..=LONGEST_NAME).contains(&name.len())
        && name.starts_with(|it: char| it.is_ascii_lowercase())
        && name.split('-').all(plain);
    match name {
        "master" => Some("VK Cloud keeps the name \"master\" for itself.".into()),
        _ if valid => None,
        _ => Some(format!(
            "Use 3 to {LONGEST_NAME} lower-case letters, digits and single hyphens. Start with a letter, and do not end with a hyphen."
        )),
    }
}

/// Keeps the last word, which tells a copy from its original.
fn fitted_name(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    let Some((stem, last)) = name.rsplit_once('-') else { return name };
    let room = LONGEST_NAME.saturating_sub(last.len() + 1).min(stem.len());
    format!("{}-{last}", stem[..room].trim_end_matches('-'))
}

pub fn defaults(context: &Context) -> Values {
    let zone = zones(context).first().map(|it| Value::List(vec![it.value.to_string()]));
    reading::values([
        (id::SCALE, Some(Value::Scale(Scale::Fixed { size: 2 }))),
        (id::ZONES, zone),
        (DISK_SIZE, Some(Value::Number(40.0))),
        (UPGRADE_CHUNK, Some(Value::Number(25.0))),
    ])
}

/// The disk type follows the zone until it is set.
pub fn implied(proposal: &Proposal) -> Vec<Edit> {
    let usual = Value::text(USUAL_DISK);
    let offered = disk_types(proposal.context, &proposal.after).into_iter().map(|it| it.value);
    let disk = offered.min_by_key(|it| *it != usual).unwrap_or(usual);
    match proposal.after(DISK_TYPE) {
        Some(_) => vec![],
        None => diff_field(DISK_TYPE, None, Some(&disk)),
    }
}

pub fn adapt(context: &Context, source: Option<&Resource>, values: &mut Values) -> Vec<String> {
    let unread = |it: &Resource| {
        let read = if is_first(&it.reference.scope()) { READ_IN_FIRST } else { READ };
        planning::unread_members(&it.raw, read)
    };
    let mut notes = Vec::from_iter(source.and_then(unread));
    if let Some(Value::Text(name)) = values.get_mut(id::NAME) {
        *name = fitted_name(name);
    }
    if let (Some(fewest), Some(most)) = (values.remove(FEWEST_NODES), values.remove(MOST_NODES)) {
        notes.push(format!(
            "Left out: the size limits {fewest}–{most}, which only the first generation has."
        ));
    }
    if let Some(Value::List(zones)) = values.get_mut(id::ZONES)
        && zones.len() > 1
    {
        let others = Value::List(zones.split_off(1));
        notes.push(format!("Left out: the zones {others}, as a new group has one."));
    }
    if source.is_some_and(|it| it.reference.scope() == context.resource.reference.scope()) {
        return notes;
    }
    let zone = only_zone(values).map(Value::text);
    let placed = [
        (id::ZONES, "zone", zone, lookup::ZONES),
        (FLAVOR, "flavor", values.get(FLAVOR).cloned(), nova::FLAVORS),
        (DISK_TYPE, "disk type", values.get(DISK_TYPE).cloned(), lookup::DISK_TYPES),
    ];
    for (field, noun, value, lookup) in placed {
        let offered = context.lookup(lookup);
        if let Some(value) = value
            && !offered.is_empty()
            && offered.iter().all(|it| it.value != value)
        {
            values.remove(field);
            notes.push(format!("Left out: the {noun} {value}, which is not offered here."));
        }
    }
    notes
}
