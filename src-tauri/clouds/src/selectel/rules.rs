//! What Selectel allows, and the requests that do it: a PUT for settings, a resize for the size.

use super::{Selectel, fields, path_of, values};
use crate::planning;
use nodeyard_model::{
    Act, Advice, Context, Edit, Field, Gate, Kind, Proposal, Request, Rules, Scale, State, Value,
    edit::diff_field, field::id,
};
use serde_json::{Value as Json, json};

pub const RESIZE: &str = "/resize";

impl Rules for Selectel {
    fn fields(&self, kind: Kind) -> &[Field] {
        match kind {
            Kind::Group => &fields::GROUP,
            Kind::Cluster => &fields::CLUSTER,
            Kind::Template => &[],
        }
    }

    fn advise(&self, field: &Field, proposal: &Proposal) -> Advice {
        let mut advice = Advice::default();
        match (field.id, proposal.scales()) {
            (id::SCALE, Some((Scale::Fixed { .. }, Scale::Auto { .. }))) => {
                advice.errors.extend(autoscaler_missing(proposal).map(Into::into));
            }
            (id::SCALE, Some((_, Scale::Fixed { size: 0 }))) if proposal.touches(id::SCALE) => {
                advice.hint = Some("Selectel may refuse a size of 0.".into());
            }
            (id::SCALE, Some((_, Scale::Fixed { size })))
                if size < live_count(proposal.context) =>
            {
                advice.hint = Some("Selectel chooses which nodes to remove.".into());
            }
            _ => {}
        }
        advice
    }

    fn split(&self, proposal: &Proposal) -> Vec<Vec<Edit>> {
        let Some((before, after @ Scale::Fixed { .. })) = proposal.scales() else {
            return vec![proposal.edits.clone()];
        };
        // Turning the autoscaler off leaves the group at whatever size it has reached.
        let between = match before {
            Scale::Auto { .. } => Scale::Fixed { size: live_count(proposal.context) },
            fixed => fixed,
        };
        let change =
            |from, to| diff_field(id::SCALE, Some(&Value::Scale(from)), Some(&Value::Scale(to)));
        let settings = proposal.edits.iter().filter(|edit| edit.field != id::SCALE).cloned();
        let put = settings.chain(change(before, between)).collect();
        [put, change(between, after)]
            .into_iter()
            .filter(|edits: &Vec<_>| !edits.is_empty())
            .collect()
    }

    fn request(&self, proposal: &Proposal) -> Request {
        let path = path_of(&proposal.context.resource.reference);
        match proposal.scales() {
            Some((Scale::Fixed { size: now }, Scale::Fixed { size })) if size != now => {
                Request::json("POST", path + RESIZE, &json!({"nodegroup": {"desired": size}}))
            }
            _ => Request::json("PUT", path, &json!({"nodegroup": settings(proposal)})),
        }
    }

    fn gate(&self, context: &Context, _: &Act) -> Gate {
        planning::gate(context, |resource, noun| match resource.state {
            State::Ready => Gate::Open,
            State::Changing => planning::busy(resource, noun),
            State::Failed => Gate::Closed(format!("Selectel reports an error in the {noun}.")),
            _ => planning::unknown_status(resource, noun),
        })
    }
}

/// Labels and taints are each replaced whole, and `null` leaves one alone.
fn settings(proposal: &Proposal) -> Json {
    let raw = &proposal.context.resource.raw;
    let labels = proposal.after(id::LABELS).and_then(Value::as_map);
    let taints =
        || planning::edited_taints(&raw["taints"], proposal, values::taint, |effect| effect);
    let mut body = json!({
        "labels": labels.filter(|_| proposal.touches(id::LABELS)),
        "taints": proposal.touches(id::TAINTS).then(taints),
    });
    if let Some((before, after)) = proposal.scales()
        && before != after
        && let (_, Scale::Auto { min, max }) | (Scale::Auto { min, max }, _) = (before, after)
    {
        body["enable_autoscale"] = matches!(after, Scale::Auto { .. }).into();
        body["autoscale_min_nodes"] = min.into();
        body["autoscale_max_nodes"] = max.into();
    }
    body
}

fn live_count(context: &Context) -> u32 {
    let embedded = || context.resource.raw["nodes"].as_array().map_or(0, Vec::len) as u32;
    context.node_count().unwrap_or_else(embedded)
}

fn autoscaler_missing(proposal: &Proposal) -> Option<&'static str> {
    let drivers = proposal.before(fields::GPU_DRIVERS) == Some(&Value::Flag(true));
    match proposal.before(fields::GROUP_TYPE)?.as_text()? {
        "GPU" if !drivers => Some("Selectel does not autoscale a GPU group that has no drivers."),
        "DEDICATED" | "DEDICATED_GPU" => Some("Selectel does not autoscale dedicated servers."),
        _ => None,
    }
}
