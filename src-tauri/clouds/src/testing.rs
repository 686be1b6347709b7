//! Builds proposals for the tests of the providers' pure halves.

use nodeyard_model::{
    Aged, Context, Kind, Proposal, Ref, Request, Resource, Rules, ScopeRef, Time, change,
    edit::diff_field, field, typed,
};
use serde_json::Value as Json;

pub fn reference(kind: Kind, path: &str) -> Ref {
    ScopeRef::new("account", "provider", "scope").resource(kind, path)
}

pub fn context(group: Resource, cluster: Resource) -> Context {
    let at = Time::UNIX_EPOCH;
    Context { cluster: Some(Aged { value: cluster, at }), ..Context::of(group, at) }
}

/// From pairs of a field's id and what a user types into it.
pub fn propose<'a>(
    rules: &'a dyn Rules,
    context: &'a Context,
    typed: &[(&str, &str)],
) -> Proposal<'a> {
    let edits = typed.iter().flat_map(|(id, text)| {
        let (field, before) =
            (field::find(rules.fields(Kind::Group), id).unwrap(), context.resource.value(id));
        diff_field(id, before, typed::enter(field, before, text).unwrap().as_ref())
    });
    Proposal::complete(rules, context, &edits.collect::<Vec<_>>())
}

pub fn faulty_fields(rules: &dyn Rules, proposal: &Proposal) -> Vec<String> {
    change::assess(rules, proposal).errors.into_iter().map(|error| error.field).collect()
}

pub fn body(request: &Request) -> Json {
    request.body.as_ref().unwrap().parse().unwrap()
}

/// `base` with these top-level keys replaced.
pub fn with(mut base: Json, changes: Json) -> Json {
    base.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    base
}
