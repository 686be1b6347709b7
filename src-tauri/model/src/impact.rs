//! What a set of changes does to a group's nodes, at worst.
//!
//! A count that is not known stays unknown, and counts as larger than any known one.

use crate::{EffectKind, Proposal, Scale, State, Value, change::Change, field::id, node, words};
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Impact {
    pub worst: EffectKind,
    /// No confirmed effect is as bad as the worst.
    pub assumed: bool,
    pub before: Capacity,
    pub after: Capacity,
    pub added: Option<u32>,
    pub removed: Option<u32>,
    /// Nodes that are restarted, recreated or have pods evicted.
    pub disturbed: Option<u32>,
    /// The fewest nodes serving at any moment. Only told when nodes are restarted or recreated.
    pub fewest_up: Option<u32>,
    /// Reasons why the change takes typed confirmation.
    pub hazards: Vec<Hazard>,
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
    EndsEmpty,
    AllDown,
    NoExecuteTaint,
}

impl Hazard {
    pub fn explain(self) -> &'static str {
        match self {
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
        let total = |field| Some(value(field)?.as_number()? * f64::from(nodes?));
        Capacity { nodes, vcpu: total(id::VCPU), ram: total(id::RAM) }
    }
}

impl Impact {
    pub fn of(proposal: &Proposal, changes: &[Change]) -> Self {
        let effects = || changes.iter().filter_map(|change| change.effect.as_ref());
        let worst = effects().map(|effect| effect.kind).max().unwrap_or(EffectKind::Live);
        let all_at_once = effects().any(|effect| effect.all_at_once);

        let live = proposal.context.node_count();
        let size = |scale| if let Scale::Fixed { size } = scale { Some(size) } else { None };
        let (old_scale, new_scale) = proposal.scales().unzip();
        let before = old_scale.and_then(size).or(live);
        let after = new_scale.and_then(size).or(before);
        let difference = |more: Option<u32>, fewer: Option<u32>| match more == fewer {
            true => Some(0),
            false => Some(more?.saturating_sub(fewer?)),
        };
        let staying = before.zip(after).map(|(before, after)| before.min(after));

        let rolls = worst >= EffectKind::Restarts;
        let fewest_up = match (rolls, all_at_once) {
            (false, _) => None,
            (true, true) => Some(0),
            (true, false) => fewest_up(proposal, staying),
        };

        let running = before != Some(0) && proposal.context.resource.state != State::Stopped;
        let ends_empty = proposal.touches(id::SCALE)
            && matches!(new_scale, Some(Scale::Fixed { size: 0 } | Scale::Auto { max: 0, .. }));
        let hazards = [
            (Hazard::EndsEmpty, running && ends_empty),
            (Hazard::AllDown, running && !ends_empty && rolls && fewest_up.unwrap_or(0) == 0),
            (Hazard::NoExecuteTaint, changes.iter().any(Change::adds_no_execute_taint)),
        ];

        Impact {
            worst,
            assumed: effects().any(|it| it.assumed)
                && !effects().any(|it| it.kind == worst && !it.assumed),
            before: Capacity::of(before, |field| proposal.before(field)),
            after: Capacity::of(after, |field| proposal.after(field)),
            added: difference(after, before),
            removed: difference(before, after),
            disturbed: if worst.disturbs() { staying } else { Some(0) },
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
        self.acts().into_iter().next().map(|(verb, nodes)| format!("{} {nodes}", verb.ordered))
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

fn fewest_up(proposal: &Proposal, staying: Option<u32>) -> Option<u32> {
    // When one write changes both, the cloud does not say which limits the rollout follows.
    let limit = |value: Option<&Value>| Some(value?.as_rollout()?.unavailable);
    let unavailable = limit(proposal.before(id::ROLLOUT))?.max(limit(proposal.after(id::ROLLOUT))?);
    let nodes = proposal.context.nodes()?;
    // A shrink may take the healthy nodes and leave the others.
    let down = nodes.len() as u32 - node::ready(nodes)?;
    Some(staying?.min(nodes.len() as u32).saturating_sub(down).saturating_sub(unavailable))
}
