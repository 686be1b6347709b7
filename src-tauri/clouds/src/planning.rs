//! What the providers' pure halves have in common.

use nodeyard_model::{
    Context, EffectKind, Field, FieldKind, Gate, Kind, Proposal, Resource, Section, Taint,
    field::id,
};
use serde_json::{Value as Json, json};

pub const CHOICE: FieldKind = FieldKind::Choice { lookup: None };
pub const COUNT: FieldKind = FieldKind::Number { unit: "" };
pub const GIB: FieldKind = FieldKind::Number { unit: "GiB" };

pub fn scale_field(switchable: bool) -> Field {
    Field::new(Section::Scale, id::SCALE, "Scale", FieldKind::Scale { switchable })
        .help("A fixed number of nodes, or the autoscaler's bounds.")
        .effect(EffectKind::Resizes)
        .required()
}

pub fn labels_field() -> Field {
    Field::new(Section::Labels, id::LABELS, "Node labels", FieldKind::Labels)
        .help("Kubernetes labels on every node of the group.")
        .effect(EffectKind::Live)
}

pub fn taints_field() -> Field {
    Field::new(Section::Labels, id::TAINTS, "Taints", FieldKind::Taints)
        .help("Keep away the pods that do not tolerate them.")
}

pub fn version_field() -> Field {
    Field::new(Section::Basics, id::VERSION, "Kubernetes", FieldKind::Text)
}

pub fn window_field() -> Field {
    Field::new(
        Section::Maintenance,
        id::WINDOW,
        "Window",
        FieldKind::Window { any_time: true, weekly: true, length: true },
    )
}

/// The strictest of what the resource and its cluster allow. `own` is given each one's noun.
pub fn gate(context: &Context, own: impl Fn(&Resource, &str) -> Gate) -> Gate {
    let kind = context.resource.reference.kind();
    let cluster = match context.cluster() {
        Some(cluster) => own(cluster, "cluster"),
        None if kind == Kind::Group => {
            Gate::Closed("The group's cluster could not be read.".into())
        }
        None => Gate::Open,
    };
    match (own(&context.resource, kind.as_str()), cluster) {
        (closed @ Gate::Closed(_), _) | (_, closed @ Gate::Closed(_)) => closed,
        (Gate::Open, other) | (other, _) => other,
    }
}

pub fn busy(resource: &Resource, noun: &str) -> Gate {
    Gate::Wait(format!("The {noun} is busy ({}).", resource.status))
}

pub fn unknown_status(resource: &Resource, noun: &str) -> Gate {
    Gate::Closed(format!("Nodeyard does not know the {noun}'s status, \"{}\".", resource.status))
}

/// The cloud's own list of taints with the proposal's edits made. Every other entry stays exactly
/// as it came, in its place.
pub fn edited_taints(
    listed: &Json,
    proposal: &Proposal,
    read: impl Fn(&Json) -> Option<Taint>,
    spell_effect: impl Fn(&str) -> &str,
) -> Json {
    let mut entries = listed.as_array().cloned().unwrap_or_default();
    for edit in proposal.edits_of(id::TAINTS) {
        let is_edited = |entry: &Json| read(entry).is_some_and(|it| it.identity() == edit.key);
        match edit.to.as_ref().and_then(|value| value.as_text()) {
            None => entries.retain(|entry| !is_edited(entry)),
            Some(value) if entries.iter().any(is_edited) => {
                let edited = entries.iter_mut().filter(|entry| is_edited(entry));
                edited.for_each(|entry| entry["value"] = value.into());
            }
            Some(value) => {
                let Taint { key, value, effect } = Taint::from_identity(&edit.key, value);
                entries.push(json!({"key": key, "value": value, "effect": spell_effect(&effect)}));
            }
        }
    }
    entries.into()
}
