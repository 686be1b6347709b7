//! What Compute's operations tell: their outcome, their author, and why a node is stuck.

use crate::{
    Progress,
    activity::Told,
    google::{items, text},
    wire::{non_empty, one_line, sentence},
};
use nodeyard_model::{Node, NodeState};
use serde_json::Value as Json;

const NO_REASON: &str = "Google reports the node as invalid, and gives no reason.";

pub fn progress(operation: &Json) -> Progress {
    if operation["status"] != "DONE" {
        return Progress::Running;
    }
    if operation["error"].is_null() {
        return Progress::Ended;
    }
    let words = words(&operation["error"]["errors"]);
    Progress::Failed(format!("Google Cloud's operation failed: {}", sentence(&words)))
}

/// Of a list of errors or warnings.
fn words(list: &Json) -> String {
    let each = items(list).filter_map(|it| it["message"].as_str().or(it["code"].as_str()));
    each.collect::<Vec<_>>().join(" ")
}

pub fn told<'a>(id: &'a str, operation: &'a Json) -> Told<'a> {
    let title = match text(&operation["operationType"]).rsplit('.').next().unwrap_or_default() {
        "insert" => "Create node group",
        "patch" | "update" => "Update node group",
        "delete" => "Delete node group",
        "addNodes" => "Add nodes",
        "deleteNodes" => "Remove nodes",
        "setNodeTemplate" => "Change node template",
        "performMaintenance" => "Start maintenance",
        "simulateMaintenanceEvent" => "Simulate maintenance",
        "setIamPolicy" => "Change access",
        "" => "Change node group",
        other => other,
    };
    Told {
        id,
        title: title.into(),
        author: text(&operation["user"]),
        started: text(&operation["insertTime"]),
        ended: text(&operation["endTime"]),
        progress: progress(operation),
    }
}

pub fn may_be_stuck(node: &Node) -> bool {
    matches!(node.state, NodeState::NotReady | NodeState::Starting)
}

/// A node has no message of its own, so it takes that of the operation under way. Only an error or
/// a warning shows that a node which is still being created is stuck.
pub fn explain(nodes: &mut [Node], history: &[Json]) {
    let running = history.iter().find(|it| it["status"] != "DONE").unwrap_or(&Json::Null);
    let said = |words: &str| non_empty(&one_line(words));
    let fault =
        said(&words(&running["error"]["errors"])).or_else(|| said(&words(&running["warnings"])));
    for node in nodes.iter_mut().filter(|node| may_be_stuck(node)) {
        if fault.is_some() || node.state == NodeState::NotReady {
            node.state = NodeState::NotReady;
            let told = fault.clone().or_else(|| said(text(&running["statusMessage"])));
            let is_invalid = node.status.as_deref() == Some("INVALID");
            node.message = told.or(is_invalid.then(|| NO_REASON.into()));
        }
    }
}
