//! Work in a cloud as the cloud itself describes it, whoever started it.

use crate::Time;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Operation {
    /// As [`crate::run::StepState::Accepted`] holds it.
    pub id: String,
    /// "Update node group".
    pub title: String,
    /// None where the cloud does not say.
    pub author: Option<String>,
    pub started_at: Time,
    /// None while it runs.
    pub ended_at: Option<Time>,
    pub error: Option<String>,
    /// It went out of sight while it ran, so nobody knows how it ended.
    pub lost: bool,
}

/// A part of an operation, for the clouds that report its parts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct OperationStage {
    /// "Preflight check".
    pub label: String,
    /// None until it starts.
    pub started_at: Option<Time>,
    pub ended_at: Option<Time>,
    pub failed: bool,
    /// Each a label and a value: "Nodes draining", "2".
    pub metrics: Vec<(String, String)>,
}

impl OperationStage {
    /// The label of the metric that holds the cloud's own words on the stage.
    pub const MESSAGE: &str = "Message";
}
