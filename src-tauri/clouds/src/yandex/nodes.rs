//! A node's state, from what Kubernetes and its virtual machine each report.

use super::wire::{self, gib};
use crate::{reading, wire::non_empty};
use nodeyard_model::{Node, NodeState};

const CORDON: &str = "node.kubernetes.io/unschedulable";

/// `position` names a node that has neither a machine nor a name yet.
pub fn node(position: usize, node: &wire::Node, zone: Option<String>, changing: bool) -> Node {
    let (machine, resources) = (&node.cloud_status, &node.spec.resources);
    let name = non_empty(&node.kubernetes_status.id);
    let words: Vec<_> =
        [&node.status.0, &machine.status.0].into_iter().filter_map(|it| non_empty(it)).collect();
    Node {
        details: vec![],
        id: non_empty(&machine.id).or(name.clone()).unwrap_or(format!("pending-{position}")),
        name,
        state: state(node, changing),
        status: non_empty(&words.join(", ")),
        message: non_empty(&machine.status_message),
        zone,
        address: None,
        machine: (resources.cores.0 > 0)
            .then(|| reading::machine(resources.cores.0 as f64, gib(resources.memory))),
    }
}

/// While its group is `changing`, a new machine is not ready yet rather than not ready.
fn state(node: &wire::Node, changing: bool) -> NodeState {
    let cordoned = node.kubernetes_status.taints.iter().any(|taint| taint.key == CORDON);
    let has_fault = !node.cloud_status.status_message.is_empty();
    match (node.status.0.as_str(), node.cloud_status.status.0.as_str()) {
        // A machine can be stuck on its way down or while stopped, too.
        (status, _) if has_fault && status != "READY" => NodeState::NotReady,
        (_, "DELETING_INSTANCE" | "DELETED") => NodeState::Deleting,
        (_, "STOPPING_INSTANCE") => NodeState::Stopping,
        ("STOPPED", _) | (_, "STOPPED") => NodeState::Stopped,
        ("READY", _) if cordoned => NodeState::Draining,
        ("READY", "RUNNING_OUTDATED") => NodeState::Outdated,
        ("READY", _) => NodeState::Ready,
        ("NOT_READY", "RUNNING_ACTUAL") if changing => NodeState::Starting,
        ("MISSING", _) | ("NOT_READY", "RUNNING_ACTUAL" | "RUNNING_OUTDATED") => {
            NodeState::NotReady
        }
        ("PROVISIONING" | "NOT_CONNECTED" | "NOT_READY", _) => NodeState::Starting,
        _ => NodeState::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::{NodeState::*, *};
    use serde_json::json;

    #[test]
    fn a_node_on_its_way_up_is_told_from_one_with_a_fault() {
        for (status, machine, message, taint, expected) in [
            ("READY", "RUNNING_ACTUAL", "", "", Ready),
            ("READY", "RUNNING_OUTDATED", "", "", Outdated),
            ("READY", "RUNNING_OUTDATED", "", CORDON, Draining),
            ("READY", "STOPPING_INSTANCE", "", CORDON, Stopping),
            ("NOT_READY", "DELETING_INSTANCE", "", "", Deleting),
            ("NOT_CONNECTED", "AWAITING_STARTUP_DURATION", "", "", Starting),
            ("NOT_READY", "STARTING_INSTANCE", "", "", Starting),
            ("PROVISIONING", "CREATING_INSTANCE", "No quota", "", NotReady),
            ("NOT_READY", "RUNNING_ACTUAL", "", "", NotReady),
            ("STOPPED", "STARTING_INSTANCE", "No quota", "", NotReady),
            ("MISSING", "", "", "", NotReady),
            ("STOPPED", "", "", "", Stopped),
            ("HIBERNATING", "RUNNING_ACTUAL", "", "", Unknown),
        ] {
            let node = json!({
                "status": status,
                "cloudStatus": {"status": machine, "statusMessage": message},
                "kubernetesStatus": {"taints": [{"key": taint}]},
            });
            let node = serde_json::from_value(node).unwrap();
            assert_eq!(state(&node, false), expected, "{status} {machine}");
            let joining = (status, machine) == ("NOT_READY", "RUNNING_ACTUAL");
            assert_eq!(state(&node, true), if joining { Starting } else { expected });
        }
    }
}
