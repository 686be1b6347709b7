//! What a set of changes does to a group's nodes, at worst.
//!
//! A count that is not known stays unknown, and counts as larger than any known one.

use crate::{
    Act, EffectKind, Kind, Proposal, Rules, Scale, State, Value, change::Change, field::id, node,
    words,
};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Impact {
    pub kind: Kind,
    pub fate: Fate,
    pub worst: EffectKind,
    /// No confirmed effect is as bad as the worst.
    pub assumed: bool,
    pub before: Capacity,
    pub after: Capacity,
    pub added: Option<u32>,
    pub removed: Option<u32>,
    /// Which nodes a smaller size removes, where the request names them.
    pub leaving: Vec<String>,
    /// Nodes that are restarted, recreated or have pods evicted.
    pub disturbed: Option<u32>,
    /// The fewest nodes serving at any moment. Only told when nodes are restarted or recreated.
    pub fewest_up: Option<u32>,
    /// Reasons why the change takes typed confirmation.
    pub hazards: Vec<Hazard>,
}

/// What becomes of the resource itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Fate {
    Created,
    Stays,
    Deleted,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Capacity {
    pub nodes: Option<u32>,
    #[specta(type = Option<specta_typescript::Number>)]
    pub vcpu: Option<f64>,
    /// GiB.
    #[specta(type = Option<specta_typescript::Number>)]
    pub ram: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Hazard {
    Deletes,
    RemovesMachines,
    EndsEmpty,
    AllDown,
    NoExecuteTaint,
}

impl Hazard {
    pub fn explain(self) -> &'static str {
        match self {
            Hazard::Deletes => "Deleting cannot be undone.",
            Hazard::RemovesMachines => {
                "The named machines leave the group, with all that runs on them."
            }
            Hazard::EndsEmpty => "The group may be left with no nodes.",
            Hazard::AllDown => "Every node of the group may be down at the same time.",
            Hazard::NoExecuteTaint => {
                "A NoExecute taint evicts every pod that does not tolerate it."
            }
        }
    }
}

impl Capacity {
    fn of<'a>(nodes: Option<u32>, value: impl Fn(&str) -> Option<&'a Value>) -> Self {
        let total = |field| match nodes? {
            0 => Some(0.0),
            nodes => Some(value(field)?.as_number()? * f64::from(nodes)),
        };
        Capacity { nodes, vcpu: total(id::VCPU), ram: total(id::RAM) }
    }
}

impl Impact {
    pub fn of(rules: &dyn Rules, proposal: &Proposal, changes: &[Change]) -> Self {
        let effects = || changes.iter().filter_map(|change| change.effect.as_ref());
        let worst = effects().map(|effect| effect.kind).max().unwrap_or(EffectKind::Live);
        let confirmed = effects().any(|it| it.kind == worst && !it.assumed);
        let outcome = proposal.outcome(rules);
        let scale = outcome.get(id::SCALE).and_then(Value::as_scale);
        let moves = Moves::of(rules, proposal, changes, scale);
        let staying = moves.before.zip(moves.removed).map(|(all, gone)| all.saturating_sub(gone));

        let one_by_one = proposal.action(rules).is_some_and(|action| action.one_by_one);
        let together = moves.chosen.map(|chosen| if one_by_one { 1 } else { chosen });
        let rolls = worst >= EffectKind::Restarts;
        let fewest_up = match (rolls, effects().any(|effect| effect.all_at_once)) {
            (false, _) => None,
            (true, true) => Some(0),
            (true, false) => fewest_up(proposal, staying, together),
        };
        let all_down = match together {
            Some(together) => Some(together) >= staying,
            None => fewest_up.unwrap_or(0) == 0,
        };

        let resource = &proposal.context.resource;
        let running = moves.before != Some(0) && resource.state != State::Stopped;
        let leaving = rules.leaving(proposal);
        let capped =
            proposal.touches(id::SCALE) && matches!(scale, Some(Scale::Auto { max: 0, .. }));
        let floorless = |scale| matches!(scale, Some(Scale::Auto { min: 0, .. }));
        let loses_floor =
            floorless(scale) && !floorless(proposal.before(id::SCALE).and_then(Value::as_scale));
        let ends_empty = proposal.act != Act::Delete && (moves.after == Some(0) || capped);
        let no_execute =
            proposal.act != Act::Create && changes.iter().any(Change::adds_no_execute_taint);
        let hazards = [
            (Hazard::Deletes, proposal.act == Act::Delete),
            (
                Hazard::RemovesMachines,
                moves.by_name && moves.removed != Some(0) || !leaving.is_empty(),
            ),
            (Hazard::EndsEmpty, running && (ends_empty || loses_floor)),
            (Hazard::AllDown, running && !ends_empty && rolls && all_down),
            (Hazard::NoExecuteTaint, no_execute),
        ];

        Impact {
            kind: resource.reference.kind(),
            fate: match proposal.act {
                Act::Create => Fate::Created,
                Act::Delete => Fate::Deleted,
                Act::Update | Act::Action { .. } => Fate::Stays,
            },
            worst,
            assumed: effects().any(|it| it.assumed) && !confirmed,
            before: Capacity::of(moves.before, |field| proposal.before(field)),
            after: Capacity::of(moves.after, |field| outcome.get(field)),
            added: moves.added,
            removed: moves.removed,
            leaving,
            disturbed: if worst.disturbs() { moves.chosen.or(staying) } else { Some(0) },
            fewest_up,
            hazards: hazards.into_iter().filter_map(|(hazard, on)| on.then_some(hazard)).collect(),
        }
    }

    /// Whether running work is, or may be, interrupted.
    pub fn is_destructive(&self) -> bool {
        self.removed != Some(0) || self.disturbed != Some(0) || !self.hazards.is_empty()
    }

    /// Whether this is worse in any way than what was reviewed.
    pub fn exceeds(&self, reviewed: &Impact) -> bool {
        let more = |now: Option<u32>, then: Option<u32>| {
            now.unwrap_or(u32::MAX) > then.unwrap_or(u32::MAX)
        };
        let fewer_up = self.worst >= EffectKind::Restarts && self.fewest_up < reviewed.fewest_up;
        self.worst > reviewed.worst
            || more(self.added, reviewed.added)
            || more(self.removed, reviewed.removed)
            || more(self.disturbed, reviewed.disturbed)
            || fewer_up
            || self.hazards.iter().any(|hazard| !reviewed.hazards.contains(hazard))
    }

    /// One plain sentence: "Restarts 12 nodes and adds 2 nodes; at least 11 stay up."
    pub fn headline(&self) -> String {
        let noun = self.kind.as_str();
        let nodes = |count: u32| words::count(count, "node");
        match (self.fate, self.added, self.removed) {
            (Fate::Created, None, _) => {
                return format!("Creates the {noun}; the autoscaler sets its size.");
            }
            (Fate::Created, Some(0), _) => return format!("Creates the {noun}."),
            (Fate::Created, Some(added), _) => {
                return format!("Creates the {noun} with {}.", nodes(added));
            }
            (Fate::Deleted, _, None) => return format!("Deletes the {noun} and all its nodes."),
            (Fate::Deleted, _, Some(0)) => return format!("Deletes the {noun}."),
            (Fate::Deleted, _, Some(removed)) => {
                return format!("Deletes the {noun} and its {}.", nodes(removed));
            }
            (Fate::Stays, ..) => {}
        }
        let acts: Vec<_> =
            self.acts().into_iter().map(|(verb, nodes)| format!("{} {nodes}", verb.told)).collect();
        if acts.is_empty() {
            return "No node is added, removed or restarted.".into();
        }
        let assumed = if self.assumed && self.disturbed != Some(0) { "at worst, " } else { "" };
        let outcome = match (self.fewest_up, self.after.nodes) {
            _ if self.hazards.contains(&Hazard::AllDown) => "; all may be down at once".into(),
            (Some(1), _) => "; at least 1 stays up".into(),
            (Some(up @ 2..), _) => format!("; at least {up} stay up"),
            (_, Some(nodes)) if self.added != self.removed => {
                format!("; the group will have {nodes}")
            }
            _ => String::new(),
        };
        words::capitalised(&format!("{assumed}{}{outcome}.", words::list(&acts, "and")))
    }

    /// The worst act as an order, for the button: "Recreate 12 nodes".
    pub fn order(&self) -> Option<String> {
        match self.fate {
            Fate::Created => Some(format!("Create {}", self.kind.as_str())),
            Fate::Deleted => Some(format!("Delete {}", self.kind.as_str())),
            Fate::Stays => {
                self.acts().first().map(|(verb, nodes)| format!("{} {nodes}", verb.ordered))
            }
        }
    }

    fn acts(&self) -> Vec<(Verb, String)> {
        let verb = |told, ordered| Verb { told, ordered };
        let disturbance = match self.worst {
            EffectKind::EvictsPods => verb("evicts pods from", "Evict pods from"),
            EffectKind::Restarts => verb("restarts", "Restart"),
            EffectKind::RestartsOrRecreates => verb("restarts or replaces", "Restart or replace"),
            _ => verb("recreates", "Recreate"),
        };
        let some = "an unknown number of nodes";
        let acts = [
            (disturbance, self.disturbed, "every node"),
            (verb("removes", "Remove"), self.removed, some),
            (verb("adds", "Add"), self.added, some),
        ];
        let counted = acts.into_iter().filter(|(_, nodes, _)| *nodes != Some(0));
        counted
            .map(|(verb, nodes, unknown)| {
                (verb, nodes.map_or(unknown.into(), |n| words::count(n, "node")))
            })
            .collect()
    }
}

struct Verb {
    told: &'static str,
    ordered: &'static str,
}

/// How the number of nodes changes.
struct Moves {
    before: Option<u32>,
    after: Option<u32>,
    added: Option<u32>,
    removed: Option<u32>,
    /// The nodes that go are named ones.
    by_name: bool,
    /// How many nodes an action on named ones leaves in place and acts on.
    chosen: Option<u32>,
}

impl Moves {
    fn of(
        rules: &dyn Rules,
        proposal: &Proposal,
        changes: &[Change],
        scale: Option<Scale>,
    ) -> Moves {
        let size = |scale| if let Scale::Fixed { size } = scale { Some(size) } else { None };
        let before = match proposal.context.resource.reference.kind() {
            Kind::Group => {
                let old_scale = proposal.before(id::SCALE).and_then(Value::as_scale);
                old_scale.and_then(size).or(proposal.context.node_count())
            }
            Kind::Cluster | Kind::Template => Some(0),
        };
        let named = |added: usize, removed: usize| {
            let (added, removed) = (added as u32, removed as u32);
            let after = before.map(|before| (before + added).saturating_sub(removed));
            Moves {
                before,
                after,
                added: Some(added),
                removed: Some(removed),
                by_name: true,
                chosen: None,
            }
        };
        let machines = || changes.iter().filter(|change| change.field == id::MACHINES);
        let after = match &proposal.act {
            Act::Action { nodes, .. } if proposal.action(rules).is_some_and(|it| it.removes) => {
                return named(0, nodes.len());
            }
            Act::Action { nodes, .. } if !nodes.is_empty() => {
                return Moves { chosen: Some(nodes.len() as u32), ..named(0, 0) };
            }
            _ if machines().next().is_some() => {
                let added = machines().filter(|change| change.before.is_none());
                return named(added.count(), machines().filter(|it| it.after.is_none()).count());
            }
            Act::Delete => Some(0),
            Act::Create if scale.is_some() => scale.and_then(size).or(rules.size_after(proposal)),
            _ => scale.and_then(size).or(rules.size_after(proposal)).or(before),
        };
        let beyond = |more: Option<u32>, fewer: Option<u32>| match more {
            _ if more == fewer => Some(0),
            Some(0) => Some(0),
            _ => Some(more?.saturating_sub(fewer?)),
        };
        let (added, removed) = (beyond(after, before), beyond(before, after));
        Moves { before, after, added, removed, by_name: false, chosen: None }
    }
}

fn fewest_up(proposal: &Proposal, staying: Option<u32>, chosen: Option<u32>) -> Option<u32> {
    // When one write changes both, the cloud does not say which limits the rollout follows.
    let limit = |value: Option<&Value>| Some(value?.as_rollout()?.unavailable);
    let limits =
        || Some(limit(proposal.before(id::ROLLOUT))?.max(limit(proposal.after(id::ROLLOUT))?));
    let unavailable = chosen.or_else(limits)?;
    let nodes = proposal.context.nodes()?;
    // A shrink may take the healthy nodes and leave the others.
    let down = nodes.len() as u32 - node::ready(nodes)?;
    Some(staying?.min(nodes.len() as u32).saturating_sub(down).saturating_sub(unavailable))
}
