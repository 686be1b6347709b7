//! The pattern that names a group's nodes.

use super::{fields::NAME_PATTERN, network::items};
use nodeyard_model::{Advice, Proposal, Value, field::id};

const USUAL: &str = "{instance_group.id}-{instance.short_id}";

pub fn advise(proposal: &Proposal) -> Advice {
    let pattern = proposal.after(NAME_PATTERN).and_then(Value::as_text).unwrap_or(USUAL);
    let has = |name| pattern.contains(&format!("{{instance.{name}}}"));
    let error = if pattern.chars().count() > 128 {
        Some("A pattern has up to 128 characters.")
    } else if has("short_id") || has("index") || has("zone_id") && has("index_in_zone") {
        None
    } else {
        Some(
            "To tell nodes apart it needs {instance.short_id}, {instance.index}, or both {instance.zone_id} and {instance.index_in_zone}.",
        )
    };
    Advice {
        hint: Some(format!("A node's name will look like {}.", preview(pattern, proposal))),
        errors: Vec::from_iter(error.filter(|_| proposal.touches(NAME_PATTERN)).map(Into::into)),
        ..Advice::default()
    }
}

/// A variable's value is sensitive, so its placeholder stays as it is.
fn preview(pattern: &str, proposal: &Proposal) -> String {
    let group = proposal.context.resource.raw["instanceGroupId"].as_str();
    let zone = items(proposal.after(id::ZONES)).first();
    let examples = [
        ("{instance_group.id}", group.unwrap_or("cl1example")),
        ("{instance.short_id}", "abcd"),
        ("{instance.index}", "1"),
        ("{instance.index_in_zone}", "1"),
        ("{instance.zone_id}", zone.map_or("zone", |it| it)),
    ];
    examples.iter().fold(pattern.into(), |name, (place, example)| name.replace(place, example))
}
