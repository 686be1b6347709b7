//! The options of the pickers, and what the rules find among them.

use super::{chosen, fields::*, nodes::gib, parts};
use crate::{
    google::{links, text},
    reading,
};
use nodeyard_model::{Choice, Context, Proposal, Resource, State, Value};
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

/// Its facts are its values. Namesakes in different regions are separate options.
pub fn template(template: Resource) -> Option<Choice> {
    let (region, name) = parts(&template.reference);
    let kind = template.value(NODE_TYPE).map_or("Any node type".into(), Value::to_string);
    let choice = Choice::new(Value::text(name), Some(format!("{kind} · {region}")));
    (template.state == State::Ready).then_some(Choice { facts: template.values, ..choice })
}

/// One option to a type, whose facts hold the zones that offer it.
pub fn node_types(listed: &[Json]) -> Vec<Choice> {
    let mut types = BTreeMap::<_, (&Json, Vec<String>)>::new();
    for it in listed.iter().filter(|it| is_offered(it)) {
        types.entry(text(&it["name"])).or_insert((it, vec![])).1.push(zone(it).into());
    }
    let choice = |(name, (json, zones)): (&str, (&Json, _))| {
        let size = json["guestCpus"].as_f64().zip(json["memoryMb"].as_f64());
        let hint = [
            size.map(|(vcpu, memory)| reading::machine(vcpu, gib(memory))),
            json["cpuPlatform"].as_str().map(Into::into),
            json["maxVms"].as_u64().map(|most| format!("up to {most} VMs")),
            (json["deprecated"]["state"] == "DEPRECATED").then(|| "deprecated".into()),
        ];
        let hint = hint.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let facts = [(ZONES.into(), Value::List(zones))].into();
        Choice { facts, ..Choice::new(Value::text(name), Some(hint)) }
    };
    types.into_iter().map(choice).collect()
}

/// The zones that offer any node type, or what `widen` makes of them.
pub fn places(types: &[Json], widen: fn(&str) -> &str) -> Vec<Choice> {
    let places: BTreeSet<_> = types.iter().map(|it| widen(zone(it))).collect();
    places.into_iter().map(|place| Choice::new(Value::text(place), None)).collect()
}

fn is_offered(node_type: &Json) -> bool {
    !matches!(text(&node_type["deprecated"]["state"]), "OBSOLETE" | "DELETED")
}

fn zone(node_type: &Json) -> &str {
    links::last(text(&node_type["zone"]))
}

pub fn zones_of(node_type: &Choice) -> impl Iterator<Item = &str> {
    node_type.facts.get(ZONES).and_then(Value::as_list).into_iter().flatten().map(String::as_str)
}

/// Whether any zone of a place has the type; none if the lookup knows nothing of that place.
pub fn offers(context: &Context, node_type: &str, is_there: impl Fn(&str) -> bool) -> Option<bool> {
    let there = context.lookup(NODE_TYPES).iter().filter(|it| zones_of(it).any(&is_there));
    there.map(|it| it.value.as_text() == Some(node_type)).reduce(|a, b| a || b)
}

/// The templates that a group in the proposal's zone can use.
pub fn templates_for<'a>(proposal: &'a Proposal) -> impl Iterator<Item = &'a Choice> {
    let region = Value::text(links::region(chosen(proposal, ZONE)));
    let all = proposal.context.lookup(TEMPLATES).iter();
    all.filter(move |it| it.facts.get(REGION) == Some(&region))
}

pub fn chosen_template<'a>(proposal: &'a Proposal) -> Option<&'a Choice> {
    templates_for(proposal).find(|it| Some(&it.value) == proposal.after(TEMPLATE))
}
