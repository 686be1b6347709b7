//! The kinds of write, and the actions that a provider offers beside its fields.

use crate::Effect;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Act {
    Create,
    Update,
    Delete,
    /// One of the provider's actions, on the nodes with these ids or else on the whole resource.
    Action {
        id: String,
        nodes: Vec<String>,
    },
}

/// Something done to a resource that is not a field, such as reinstalling a node.
#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Action {
    pub id: &'static str,
    /// A verb: "Reinstall".
    pub label: &'static str,
    pub help: &'static str,
    pub effect: Effect,
    /// Ids of the nodes that it can be done to; none if it is done to the whole resource.
    pub nodes: Option<Vec<String>>,
    /// The nodes leave the group.
    pub removes: bool,
    /// The cloud takes one node to a request.
    pub one_by_one: bool,
    /// Why it cannot be done now.
    pub unavailable: Option<String>,
}

impl Act {
    pub fn nodes(&self) -> &[String] {
        if let Act::Action { nodes, .. } = self { nodes } else { &[] }
    }
}

impl Action {
    /// Why it cannot be done to the chosen nodes.
    pub fn objections(&self, chosen: &[String], title: impl Fn(&String) -> String) -> Vec<String> {
        match (&self.unavailable, &self.nodes) {
            (Some(why), _) => vec![why.clone()],
            (None, None) if chosen.is_empty() => vec![],
            (None, None) => vec!["This is done to the whole group, not to single nodes.".into()],
            (None, Some(_)) if chosen.is_empty() => vec!["Choose at least one node.".into()],
            (None, Some(eligible)) => {
                let refused = chosen.iter().filter(|node| !eligible.contains(node));
                refused
                    .map(|it| format!("This cannot be done to {}. {}", title(it), self.help))
                    .collect()
            }
        }
    }
}
