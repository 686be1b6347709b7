//! What a pool's operations tell: their outcome, their stages, and why a machine is stuck.

use crate::{
    Progress,
    activity::{Told, instant, spoken},
    google::{items, links, text},
    wire::{self, Int, non_empty, one_line, sentence},
};
use nodeyard_model::{Node, NodeState, operation::OperationStage};
use serde_json::Value as Json;

const CANCELLED: u64 = 1;

pub fn id_of(operation: &Json) -> &str {
    links::last(text(&operation["name"]))
}

pub fn progress(operation: &Json) -> Progress {
    match &operation["error"] {
        _ if operation["done"] != true => Progress::Running,
        Json::Null => Progress::Ended,
        error => {
            let outcome = if error["code"] == CANCELLED { "was cancelled" } else { "failed" };
            let words = sentence(text(&error["message"]));
            Progress::Failed(format!("Google Cloud's operation {outcome}: {words}"))
        }
    }
}

/// The API names no author.
pub fn told(operation: &Json) -> Told<'_> {
    let metadata = &operation["metadata"];
    Told {
        id: id_of(operation),
        title: title(metadata),
        author: "",
        started: text(&metadata["createTime"]),
        ended: text(&metadata["endTime"]),
        progress: progress(operation),
    }
}

fn title(metadata: &Json) -> String {
    let words = [text(&metadata["type"]), text(&metadata["verb"])];
    match words.into_iter().find(|it| !it.is_empty() && !it.ends_with("UNSPECIFIED")) {
        Some("PLATFORM_UPGRADE") => "Upgrade the platform".into(),
        verb => format!("{} node pool", spoken(verb.unwrap_or("change"))),
    }
}

/// An operation that has a message and no stages counts as one stage, so that the message shows.
pub fn stages(operation: &Json) -> Vec<OperationStage> {
    let metadata = &operation["metadata"];
    let mut stages: Vec<_> = items(&metadata["progress"]["stages"]).map(stage).collect();
    let Some(message) = message(operation) else { return stages };
    if stages.is_empty() {
        stages.push(OperationStage {
            label: title(metadata),
            started_at: instant(text(&metadata["createTime"])),
            ended_at: instant(text(&metadata["endTime"])),
            failed: !operation["error"].is_null(),
            metrics: vec![],
        });
    }
    let current = stages.iter().rposition(|it| it.started_at.is_some()).unwrap_or(0);
    stages[current].metrics.push((OperationStage::MESSAGE.into(), message));
    stages
}

fn message(operation: &Json) -> Option<String> {
    non_empty(&one_line(text(&operation["metadata"]["statusMessage"])))
}

fn stage(json: &Json) -> OperationStage {
    let count = |metric: &Json| wire::decode::<Int>(&metric["intValue"]).unwrap_or_default().0;
    let metric = |metric: &Json| {
        let value = match (metric["stringValue"].as_str(), metric["doubleValue"].as_f64()) {
            (Some(words), _) => one_line(words),
            (_, Some(number)) => number.to_string(),
            _ => count(metric).to_string(),
        };
        (spoken(text(&metric["metric"])), value)
    };
    let counts_failures = |it: &Json| text(&it["metric"]).ends_with("_FAILED") && count(it) > 0;
    let started_at = instant(text(&json["startTime"]));
    let (failed, succeeded) = (json["state"] == "FAILED", json["state"] == "SUCCEEDED");
    OperationStage {
        label: spoken(text(&json["stage"])),
        started_at,
        // With no end given, a finished stage must still not read as running.
        ended_at: instant(text(&json["endTime"])).or(started_at.filter(|_| failed || succeeded)),
        failed: failed || !succeeded && items(&json["metrics"]).any(counts_failures),
        metrics: items(&json["metrics"]).map(metric).collect(),
    }
}

/// A running operation's message, once it counts a failure. Until then it only tells of progress.
pub fn trouble(operation: &Json) -> Option<String> {
    let is_stuck = operation["done"] != true && stages(operation).iter().any(|it| it.failed);
    message(operation).filter(|_| is_stuck)
}

/// Gives a fault to the machines whose address it names. No other is known to be at fault.
pub fn blame(nodes: &mut [Node], fault: &str) {
    let words = fault.split(|it: char| !it.is_ascii_digit() && it != '.');
    let addresses: Vec<_> = words.map(|it| it.trim_matches('.')).collect();
    for node in nodes.iter_mut().filter(|node| addresses.contains(&node.id.as_str())) {
        node.state = NodeState::NotReady;
        node.message = Some(one_line(fault));
    }
}
