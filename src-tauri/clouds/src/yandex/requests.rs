//! The request for a proposal. An update's mask names exactly the edited paths, and each value
//! travels inside a whole copy of the object around it, so that nothing else changes whichever way
//! the server treats unmasked values. A creation is the same edits made to nothing, with no mask.

use super::{
    KUBERNETES,
    fields::*,
    maintenance,
    network::{self, is_on, items},
    path_of, sensitive, values, wire,
};
use crate::{planning, taint_effect, wire::decode};
use nodeyard_model::{Act, Proposal, Ref, Request, Scale, Value, edit::part, field::id};
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

pub const MASK: &str = "updateMask";

struct Patch<'a> {
    raw: &'a Json,
    mask: BTreeSet<&'static str>,
    body: Json,
}

pub fn request(proposal: &Proposal) -> Request {
    let resource = &proposal.context.resource;
    let path = path_of(&resource.reference);
    match proposal.act {
        Act::Create => {
            let mut body = edited(proposal).body;
            body["clusterId"] = resource.cluster.as_ref().map(Ref::path).into();
            Request::json("POST", format!("{KUBERNETES}/nodeGroups"), &body)
        }
        Act::Update => edited(proposal).into_request(path),
        Act::Delete => Request::bare("DELETE", path),
        Act::Action { .. } => {
            let body = json!({MASK: "version", "version": {"latestRevision": true}});
            Request::json("PATCH", path, &body)
        }
    }
}

fn edited<'a>(proposal: &Proposal<'a>) -> Patch<'a> {
    let raw = &proposal.context.resource.raw;
    let mut patch = Patch { raw, mask: BTreeSet::new(), body: json!({}) };
    let can_scale = proposal.creates()
        || matches!(
            proposal.scales(),
            Some(
                (Scale::Fixed { .. }, Scale::Fixed { .. })
                    | (Scale::Auto { .. }, Scale::Auto { .. })
            )
        );
    for edit in &proposal.edits {
        let after = proposal.after(&edit.field);
        let number = edit.to.as_ref().and_then(Value::as_number).unwrap_or_default();
        let (count, bytes) = (int64(number), int64(wire::bytes(number)));
        let text = json!(after.and_then(Value::as_text).unwrap_or_default());
        let map = json!(after.and_then(Value::as_map).cloned().unwrap_or_default());
        let on = json!(is_on(after));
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
            (PREEMPTIBLE, _) => patch.set("nodeTemplate.schedulingPolicy.preemptible", on),
            (NAME_PATTERN, _) => patch.set("nodeTemplate.name", text),
            (RUNTIME, _) => patch.set("nodeTemplate.containerRuntimeSettings.type", text),
            (ACCELERATION, _) => patch.set_member("nodeTemplate.networkSettings", "type", text),
            (POD_MTU, _) => patch.set("nodeTemplate.containerNetworkSettings.podMtu", count),
            (GPU_CLUSTER, _) => patch.set("nodeTemplate.gpuSettings.gpuClusterId", text),
            (GPU_ENVIRONMENT, _) => patch.set("nodeTemplate.gpuSettings.gpuEnvironment", text),
            (PLACEMENT_GROUP, _) => {
                patch.set("nodeTemplate.placementPolicy.placementGroupId", text)
            }
            (RESERVED_POOL, _) => patch.set("nodeTemplate.reservedInstancePoolId", text),
            (METADATA | SSH_KEYS, _) => {
                patch.set("nodeTemplate.metadata", sensitive::metadata(proposal))
            }
            (id::ZONES | INTERFACES | DNS_RECORDS, _) => {
                let interfaces = network::written_interfaces(proposal);
                patch.set("nodeTemplate.networkInterfaceSpecs", interfaces);
                if network::moves(proposal) {
                    patch.set("allocationPolicy.locations", network::written_locations(proposal));
                }
            }
            (VARIABLES, _) => patch.set("variables", sensitive::variables(proposal)),
            (SYSCTLS, _) => patch.set("allowedUnsafeSysctls", items(after).into()),
            (WORKLOAD_IDENTITY, _) => patch.set_member("workloadIdentityFederation", "enabled", on),
            (id::VERSION, _) if proposal.creates() => patch.set("version", text),
            (id::VERSION, _) => patch.set("version", json!({"version": text})),
            (id::SCALE, _) if !can_scale => {}
            (id::SCALE, part::SIZE) => patch.set("scalePolicy.fixedScale.size", count),
            (id::SCALE, part::MIN) => patch.set("scalePolicy.autoScale.minSize", count),
            (id::SCALE, part::MAX) => patch.set("scalePolicy.autoScale.maxSize", count),
            (id::INITIAL_SIZE, _) => patch.set("scalePolicy.autoScale.initialSize", count),
            (id::ROLLOUT, key) => patch.rollout(key, after),
            (id::AUTO_UPGRADE | AUTO_REPAIR | id::WINDOW, _) => {
                patch.set("maintenancePolicy", maintenance::policy(proposal))
            }
            _ => {}
        }
    }
    patch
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

    /// For an object that can be masked only whole.
    fn set_member(&mut self, path: &'static str, member: &str, value: Json) {
        let listed = path.split('.').fold(self.raw, |parent, name| &parent[name]);
        let mut object = listed.as_object().cloned().unwrap_or_default();
        object.insert(member.into(), value);
        self.set(path, object.into());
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

    /// With nothing to change it has no body, and is never sent: an empty mask resets every field.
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

pub fn int64(number: f64) -> Json {
    (number as u64).to_string().into()
}

fn taints(proposal: &Proposal) -> Json {
    let read = |entry: &Json| Some(values::taint(&decode(entry).ok()?));
    let listed = &proposal.context.resource.raw["nodeTaints"];
    planning::edited_taints(listed, proposal, read, taint_effect::to_enum)
}
