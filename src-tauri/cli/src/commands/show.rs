use super::list::freshness;
use crate::{
    output::{Output, in_words},
    table::{self, or_dash},
};
use nodeyard_engine::{
    Engine, Result,
    fleet::{Detail, DetailSection, GroupView},
};
use nodeyard_model::{Kind, Node, Value, row::Row};
use serde::Serialize;
use std::{collections::BTreeMap, sync::Arc};

/// Show one group's settings and nodes, from the cache
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  nodeyardctl show web\n  nodeyardctl show web --json | jq .raw"
)]
pub struct Show {
    /// A ref, or an id or name that matches exactly one group
    group: String,
}

/// The group's row of `list`, and more.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    #[serde(flatten)]
    row: &'a Row,
    settings: BTreeMap<&'static str, &'a Value>,
    node_list: &'a Option<Vec<Node>>,
    raw: Option<serde_json::Value>,
}

impl Show {
    pub fn run(self, engine: &Arc<Engine>, out: &Output) -> Result<()> {
        show(engine, out, Kind::Group, &self.group)
    }
}

pub fn show(engine: &Engine, out: &Output, kind: Kind, text: &str) -> Result<()> {
    let group = engine.group(&engine.find(kind, text)?.reference)?;
    let details = group.sections.iter().flat_map(|section| &section.details);
    let shown = Shown {
        row: &group.row,
        settings: details.map(|detail| (detail.field.id, &detail.value)).collect(),
        node_list: &group.nodes,
        raw: serde_json::from_str(&group.json).ok(),
    };
    out.answer(&shown, || lines(&group));
    Ok(())
}

fn lines(GroupView { row, sections, nodes, .. }: &GroupView) -> Vec<String> {
    let facts = [
        ("State", format!("{} ({})", row.state.as_str(), row.status)),
        ("Account", row.account.clone()),
        ("Cluster", or_dash(row.cluster.as_ref())),
        ("Id", row.id.clone()),
        ("Ref", row.reference.to_string()),
        ("Synced", freshness(row)),
    ];
    let facts = facts.into_iter().chain(row.attention.iter().map(|it| ("Attention", it.clone())));
    let mut lines = vec![row.name.clone()];
    lines.extend(table::indented(facts.map(|(label, text)| [label.into(), text])));
    for DetailSection { label, details, .. } in sections {
        lines.extend([String::new(), label.to_string()]);
        lines.extend(table::indented(details.iter().map(setting)));
    }
    if row.kind != Kind::Group {
        return lines;
    }
    lines.extend([String::new(), "Nodes".into()]);
    lines.extend(match nodes.as_deref() {
        None if !row.lists_nodes => vec!["  The cloud does not list them.".into()],
        None => vec!["  Not read yet. `nodeyardctl sync --nodes` reads them.".into()],
        Some([]) => vec!["  None".into()],
        Some(nodes) => table::indented(nodes.iter().map(node)),
    });
    lines
}

fn setting(detail: &Detail) -> [String; 2] {
    let owner = if detail.of_cluster { " (cluster)" } else { "" };
    [format!("{}{owner}", detail.field.label), detail.text.clone()]
}

fn node(node: &Node) -> [String; 5] {
    [
        node.name.as_ref().unwrap_or(&node.id).clone(),
        in_words(node.state),
        or_dash(node.zone.as_ref()),
        or_dash(node.address.as_ref()),
        node.message.clone().unwrap_or_default(),
    ]
}
