//! The PATCH for a proposal. Its mask names exactly the edited paths, and each value travels inside
//! a whole copy of the object around it, so that nothing else changes whichever way the server
//! treats unmasked values.

use super::{fields::*, path_of, values, wire};
use crate::{planning, wire::decode};
use nodeyard_model::{Proposal, Request, Scale, Value, edit::part, field::id};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

pub const MASK: &str = "updateMask";
const MAINTENANCE: &str = "maintenancePolicy";

struct Patch<'a> {
    raw: &'a Json,
    mask: BTreeSet<&'static str>,
    body: Json,
}

/// With nothing to change it has no body, and is never sent: an empty mask resets every field.
pub fn update(proposal: &Proposal) -> Request {
    let resource = &proposal.context.resource;
    let mut patch = Patch { raw: &resource.raw, mask: BTreeSet::new(), body: json!({}) };
    let switches = matches!(
        proposal.scales(),
        None | Some(
            (Scale::Fixed { .. }, Scale::Auto { .. }) | (Scale::Auto { .. }, Scale::Fixed { .. })
        )
    );
    for edit in &proposal.edits {
        let after = proposal.after(&edit.field);
        let number = edit.to.as_ref().and_then(Value::as_number).unwrap_or_default();
        let (count, bytes) = (int64(number), int64(wire::bytes(number)));
        let text = json!(after.and_then(Value::as_text).unwrap_or_default());
        let map = json!(after.and_then(Value::as_map).cloned().unwrap_or_default());
        match (edit.field.as_str(), edit.key.as_str()) {
            (id::NAME, _) => patch.set("name", text),
            (DESCRIPTION, _) => patch.set("description", text),
            (GROUP_LABELS, _) => patch.set("labels", map),
            (id::LABELS, _) => patch.set("nodeLabels", map),
            (id::TAINTS, _) => patch.set("nodeTaints", taints(proposal)),
            (VM_LABELS, _) => patch.set("nodeTemplate.labels", map),
            (PLATFORM, _) => patch.set("nodeTemplate.platformId", text),
            (id::VCPU, _) => patch.set("nodeTemplate.resourcesSpec.cores", count),
            (CORE_FRACTION, _) => patch.set("nodeTemplate.resourcesSpec.coreFraction", count),
            (id::RAM, _) => patch.set("nodeTemplate.resourcesSpec.memory", bytes),
            (id::GPUS, _) => patch.set("nodeTemplate.resourcesSpec.gpus", count),
            (DISK_SIZE, _) => patch.set("nodeTemplate.bootDiskSpec.diskSize", bytes),
            (DISK_TYPE, _) => patch.set("nodeTemplate.bootDiskSpec.diskTypeId", text),
            (PREEMPTIBLE, _) => {
                patch.set("nodeTemplate.schedulingPolicy.preemptible", flag(proposal, PREEMPTIBLE))
            }
            (id::SCALE, _) if switches => {}
            (id::SCALE, part::SIZE) => patch.set("scalePolicy.fixedScale.size", count),
            (id::SCALE, part::MIN) => patch.set("scalePolicy.autoScale.minSize", count),
            (id::SCALE, part::MAX) => patch.set("scalePolicy.autoScale.maxSize", count),
            (INITIAL_SIZE, _) => patch.set("scalePolicy.autoScale.initialSize", count),
            (id::ROLLOUT, key) => patch.rollout(key, after),
            (id::AUTO_UPGRADE | AUTO_REPAIR, _) => patch.set(MAINTENANCE, maintenance(proposal)),
            _ => {}
        }
    }
    patch.into_request(path_of(&resource.reference))
}

impl Patch<'_> {
    fn set(&mut self, path: &'static str, value: Json) {
        self.mask.insert(path);
        let (mut target, mut source) = (&mut self.body, self.raw);
        let (parents, leaf) = path.rsplit_once('.').unwrap_or(("", path));
        for name in parents.split_terminator('.') {
            (target, source) = (&mut target[name], &source[name]);
        }
        // The template as a whole is not valid in a request, and its metadata has been cut out.
        if target.is_null() && source.is_object() && parents != "nodeTemplate" {
            *target = source.clone();
        }
        target[leaf] = value;
    }

    fn rollout(&mut self, key: &str, after: Option<&Value>) {
        let Some(rollout) = after.and_then(Value::as_rollout) else { return };
        // A group with no policy follows the defaults, and the untouched one must be kept.
        let both = !self.raw["deployPolicy"].is_object();
        if both || key == part::EXTRA {
            self.set("deployPolicy.maxExpansion", int64(rollout.extra.into()));
        }
        if both || key == part::UNAVAILABLE {
            self.set("deployPolicy.maxUnavailable", int64(rollout.unavailable.into()));
        }
    }

    fn into_request(mut self, path: String) -> Request {
        if self.mask.is_empty() {
            return Request::bare("PATCH", path);
        }
        if let Some(Json::Object(bounds)) = self.body.pointer_mut("/scalePolicy/autoScale") {
            for name in ["minSize", "maxSize", "initialSize"] {
                bounds.entry(name).or_insert(int64(0.0));
            }
        }
        self.body[MASK] = Vec::from_iter(self.mask).join(",").into();
        Request::json("PATCH", path, &self.body)
    }
}

fn int64(number: f64) -> Json {
    (number as u64).to_string().into()
}

fn flag(proposal: &Proposal, field: &str) -> Json {
    (proposal.after(field) == Some(&Value::Flag(true))).into()
}

fn taints(proposal: &Proposal) -> Json {
    let read = |entry: &Json| Some(values::taint(&decode(entry).ok()?));
    let listed = &proposal.context.resource.raw["nodeTaints"];
    planning::edited_taints(listed, proposal, read, values::spell_effect)
}

/// The policy is masked whole, so it carries the window along.
fn maintenance(proposal: &Proposal) -> Json {
    let mut policy =
        proposal.context.resource.raw[MAINTENANCE].as_object().cloned().unwrap_or_default();
    policy.insert("autoUpgrade".into(), flag(proposal, id::AUTO_UPGRADE));
    policy.insert("autoRepair".into(), flag(proposal, AUTO_REPAIR));
    // A reply may hold a window of no kind, which a request may not.
    policy.retain(|name, value| name != "maintenanceWindow" || *value != json!({}));
    policy.into()
}
