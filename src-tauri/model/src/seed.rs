//! What a new resource starts from: the provider's defaults, another group, or a preset.
//!
//! Nothing is dropped silently: whatever does not carry over is named in the draft's notes.

use crate::{
    Context, Draft, Field, Proposal, Resource, Rules, Value, Values, edit,
    field::{self, id},
    proposal::fits,
    words,
};

/// These mean the same on every cloud.
const PORTABLE: [&str; 3] = [id::SCALE, id::LABELS, id::TAINTS];

/// A group or a preset to start from.
pub struct Source<'a> {
    pub provider: &'a str,
    pub fields: &'a [Field],
    /// Only inputs that apply to it: see [`inputs`].
    pub values: Values,
    /// None for a preset.
    pub resource: Option<&'a Resource>,
}

/// The settings of a resource, or of a draft, that a new one could be given.
pub fn inputs(rules: &dyn Rules, proposal: &Proposal) -> Values {
    let applies = |field: &&Field| field.is_input() && !rules.advise(field, proposal).hidden;
    let value = |field: &Field| Some((field.id.into(), proposal.after(field.id)?.canonical()?));
    proposal.fields.iter().filter(applies).filter_map(value).collect()
}

/// A draft for the unborn resource of `context`.
pub fn draft(rules: &dyn Rules, context: &Context, source: Option<Source>) -> Draft {
    let unborn = &context.resource.reference;
    let fields = rules.fields(unborn.kind());
    let is_preset = unborn.preset_name().is_some();
    let (mut values, mut notes) = (Values::new(), vec![]);
    let mut exact = false;

    if let Some(source) = source {
        let same_cloud = source.provider == unborn.provider();
        exact = same_cloud && source.resource.is_some();
        let mut left_out = vec![];
        for field in source.fields {
            let Some(value) = source.values.get(field.id) else { continue };
            let own =
                field::find(fields, field.id).filter(|own| own.is_input() && fits(own.kind, value));
            let carries = own.is_some()
                && (same_cloud || PORTABLE.contains(&field.id))
                // A machine is in one group only, and a preset is shared as a file.
                && field.id != id::MACHINES
                && !(is_preset && field.sensitive);
            match value {
                _ if field.id == id::NAME => {
                    let copy = Value::text(format!("{value}-copy"));
                    values.extend((own.is_some() && !is_preset).then(|| (id::NAME.into(), copy)));
                }
                _ if carries => drop(values.insert(field.id.into(), value.clone())),
                Value::Flag(false) => {}
                _ => left_out.push(format!("{} ({})", field.label, field.show(Some(value)))),
            }
        }
        notes.extend((!left_out.is_empty()).then(|| format!("Left out: {}.", left_out.join("; "))));
        if let Some(resource) = source.resource {
            notes.extend(unreadable(source.fields, resource));
        }
        notes.extend(rules.adapt(context, source.resource.filter(|_| same_cloud), &mut values));
    }

    for (id, default) in rules.defaults(context) {
        // In a clone, what the original leaves unset stays unset.
        let needed = field::find(fields, &id).is_some_and(|field| field.required);
        if needed || !exact {
            values.entry(id).or_insert(default);
        }
    }
    Draft { edits: edit::diff(&Values::new(), &values), notes, ..Draft::on(&context.resource) }
}

fn unreadable(fields: &[Field], resource: &Resource) -> Option<String> {
    let untold = |field: &&Field| {
        field.write_only || field.is_input() && resource.unknown.contains(field.id)
    };
    let labels: Vec<_> = fields.iter().filter(untold).map(|field| field.label.to_owned()).collect();
    (!labels.is_empty()).then(|| {
        let (labels, name) = (words::list(&labels, "and"), resource.title());
        format!("The cloud does not return the {labels} of {name}. Set what the new group needs.")
    })
}
