//! Edits as people read them, and what a proposal amounts to.

use crate::{
    Edit, Effect, EffectKind, Field, FieldKind, Proposal, Rules, Section, Taint, Value, Values,
    impact::Impact, kubernetes::NO_EXECUTE,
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
    fields.iter().flat_map(|field| describe_field(field, before, after)).collect()
}

fn describe_field(field: &Field, before: &Values, after: &Values) -> Vec<Change> {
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
    if field.kind.has_entries() && !field.sensitive {
        let of_entry = |edit: Edit| {
            let show = |value: Option<Value>| Some(entry(field, &edit.key, value?.as_text()?));
            change(Some(edit.key.clone()), show(edit.from), show(edit.to))
        };
        edits.into_iter().map(of_entry).collect()
    } else if edits.is_empty() {
        vec![]
    } else {
        vec![change(None, Some(field.show(before)), Some(field.show(after)))]
    }
}

fn entry(field: &Field, key: &str, value: &str) -> String {
    match field.kind {
        FieldKind::Taints => Taint::from_identity(key, value).to_string(),
        _ => format!("{key}={value}"),
    }
}

pub fn assess(rules: &dyn Rules, proposal: &Proposal) -> Assessment {
    let (mut changes, mut errors) = (vec![], vec![]);
    for field in proposal.fields {
        let advice = proposal.advice(rules, field);
        errors.extend(advice.errors.into_iter().map(|message| FieldError {
            field: field.id.into(),
            label: field.label.into(),
            message,
        }));
        for change in describe_field(field, &proposal.context.resource.values, &proposal.after) {
            let effect = match &advice.effect {
                Some(mild) if change.adds_no_execute_taint() && !mild.kind.disturbs() => {
                    Some(Effect::from(EffectKind::EvictsPods).because(
                        "Pods that do not tolerate a NoExecute taint are evicted at once.",
                    ))
                }
                declared => declared.clone(),
            };
            changes.push(Change { effect, ..change });
        }
    }
    Assessment { impact: Impact::of(proposal, &changes), changes, errors }
}
