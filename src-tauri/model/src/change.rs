//! Edits as people read them, and what a proposal amounts to.

use crate::{
    Act, Choice, Edit, Effect, EffectKind, Field, FieldKind, Proposal, Rules, Section, Taint,
    Value, Values, impact::Impact, kubernetes::NO_EXECUTE, secret,
};
use serde::{Deserialize, Serialize};
use specta::Type;

/// One line of a diff: a whole field, or one entry of a map or of the taints.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Change {
    pub field: String,
    /// Set for an entry.
    pub key: Option<String>,
    pub label: String,
    pub section: Section,
    /// None for an entry that is added.
    pub before: Option<String>,
    /// None for an entry that is removed.
    pub after: Option<String>,
    /// None in history, where the change has already happened.
    pub effect: Option<Effect>,
}

/// Something that must be corrected before a plan can run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct FieldError {
    pub field: String,
    pub label: String,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Assessment {
    pub changes: Vec<Change>,
    pub errors: Vec<FieldError>,
    pub impact: Impact,
}

impl Change {
    /// "RAM 32 GiB → 48 GiB", "Taints + gpu:NoSchedule".
    pub fn summary(&self) -> String {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => format!("{} {before} → {after}", self.label),
            (None, Some(after)) => format!("{} + {after}", self.label),
            (Some(before), None) => format!("{} − {before}", self.label),
            (None, None) => self.label.clone(),
        }
    }

    pub fn adds_no_execute_taint(&self) -> bool {
        let taint = self.key.as_ref().filter(|_| self.field == crate::field::id::TAINTS);
        self.after.is_some()
            && taint.is_some_and(|key| Taint::from_identity(key, "").effect == NO_EXECUTE)
    }
}

/// The differences between two sets of values, in the order of the fields.
pub fn describe(fields: &[Field], before: &Values, after: &Values) -> Vec<Change> {
    fields.iter().flat_map(|field| describe_field(field, before, after, &[])).collect()
}

fn describe_field(
    field: &Field,
    before: &Values,
    after: &Values,
    options: &[Choice],
) -> Vec<Change> {
    let (before, after) = (before.get(field.id), after.get(field.id));
    let change = |key, before, after| Change {
        field: field.id.into(),
        key,
        label: field.label.into(),
        section: field.section,
        before,
        after,
        effect: None,
    };
    let edits = crate::edit::diff_field(field.id, before, after);
    if field.kind.has_entries() {
        let of_entry = |edit: Edit| {
            let show = |value: Option<Value>| Some(entry(field, &edit.key, value?.as_text()?));
            change(Some(edit.key.clone()), show(edit.from), show(edit.to))
        };
        edits.into_iter().map(of_entry).collect()
    } else if edits.is_empty() {
        vec![]
    } else {
        let show = |value| Some(field.show_among(value, options));
        vec![change(None, show(before), show(after))]
    }
}

fn entry(field: &Field, key: &str, value: &str) -> String {
    match field.kind {
        FieldKind::Taints => Taint::from_identity(key, value).to_string(),
        FieldKind::Machines => format!("{key} {value}").trim_end().into(),
        _ if field.sensitive => format!("{key}={}", secret::MASK),
        _ => format!("{key}={value}"),
    }
}

pub fn assess(rules: &dyn Rules, proposal: &Proposal) -> Assessment {
    let (changes, errors) = match &proposal.act {
        Act::Create | Act::Update => assess_fields(rules, proposal),
        Act::Delete => (vec![], vec![]),
        Act::Action { id, nodes } => assess_action(rules, proposal, id, nodes),
    };
    Assessment { impact: Impact::of(rules, proposal, &changes), changes, errors }
}

fn assess_fields(rules: &dyn Rules, proposal: &Proposal) -> (Vec<Change>, Vec<FieldError>) {
    let (mut changes, mut errors) = (vec![], vec![]);
    for field in proposal.fields {
        let advice = proposal.advice(rules, field);
        if proposal.touches(field.id) {
            let (before, options) = (&proposal.context.resource.values, advice.all_options());
            let described = describe_field(field, before, &proposal.after, &options).into_iter();
            changes.extend(described.map(|change| match proposal.act {
                Act::Create => Change { before: None, ..change },
                _ => Change { effect: effect_of(&change, field, advice.effect.as_ref()), ..change },
            }));
        }
        let error =
            |message| FieldError { field: field.id.into(), label: field.label.into(), message };
        errors.extend(advice.errors.into_iter().map(error));
    }
    (changes, errors)
}

/// One entry may do more, or less, than its field does in general.
fn effect_of(change: &Change, field: &Field, declared: Option<&Effect>) -> Option<Effect> {
    let relabelled = change.before.is_some() && change.after.is_some();
    Some(match declared? {
        mild if change.adds_no_execute_taint() && !mild.kind.disturbs() => {
            Effect::from(EffectKind::EvictsPods)
                .because("Pods that do not tolerate a NoExecute taint are evicted at once.")
        }
        _ if field.kind == FieldKind::Machines && relabelled => EffectKind::Live.into(),
        declared => declared.clone(),
    })
}

fn assess_action(
    rules: &dyn Rules,
    proposal: &Proposal,
    id: &str,
    chosen: &[String],
) -> (Vec<Change>, Vec<FieldError>) {
    let error =
        |label: &str, message| FieldError { field: id.into(), label: label.into(), message };
    let Some(action) = proposal.action(rules) else {
        return (vec![], vec![error(id, "This group has no such action.".into())]);
    };
    let nodes = proposal.context.nodes().unwrap_or_default();
    let title = |id: &String| {
        nodes.iter().find(|it| it.id == *id).map_or(id.as_str(), |it| it.title()).to_owned()
    };
    let errors = action.objections(chosen, title).into_iter().map(|it| error(action.label, it));
    let change = |key: Option<&String>| Change {
        field: id.into(),
        key: key.cloned(),
        label: action.label.into(),
        section: Section::Basics,
        before: key.filter(|_| action.removes).map(title),
        after: key.filter(|_| !action.removes).map(title),
        effect: Some(action.effect.clone()),
    };
    let changes = match chosen {
        [] => vec![change(None)],
        nodes => nodes.iter().map(Some).map(change).collect(),
    };
    (changes, errors.collect())
}
