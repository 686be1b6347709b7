//! What a set of changes does to a group's nodes, at worst.
//!
//! A count that is not known stays unknown, and counts as larger than any known one.

mod headline;
mod moves;

use crate::{
    Act, EffectKind, Kind, Proposal, Resource, Rollout, Rules, Scale, State, Value, Values,
    change::Change,
    field::id,
    forecast::{Forecast, Reliance},
    node,
};
use moves::Moves;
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
    /// How much more than `before` is in use at the peak.
    pub peak: Capacity,
    pub cost: Option<Cost>,
    /// None where no node is touched, or their number is not known.
    pub forecast: Option<Forecast>,
    pub added: Option<u32>,
    pub removed: Option<u32>,
    /// Which nodes a smaller size removes, where the request names them.
    pub leaving: Vec<String>,
    /// Nodes that are restarted, recreated or have pods evicted.
    pub disturbed: Option<u32>,
    /// The fewest nodes serving at any moment, at worst. Only told when nodes are restarted or recreated.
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
    #[specta(type = Option<specta_typescript::Number>)]
    pub gpus: Option<f64>,
    /// GiB of boot disk.
    #[specta(type = Option<specta_typescript::Number>)]
    pub disk: Option<f64>,
}

/// What one node costs by the cloud's list prices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub monthly: f64,
    /// ISO 4217.
    pub currency: &'static str,
    /// The day from which the prices held, as `2026-04-30`.
    pub dated: &'static str,
}

/// The whole group, for a month.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Cost {
    #[specta(type = specta_typescript::Number)]
    pub before: f64,
    #[specta(type = specta_typescript::Number)]
    pub after: f64,
    pub currency: String,
    pub dated: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Hazard {
    Deletes,
    RemovesMachines,
    EndsEmpty,
    AllDown,
    NoExecuteTaint,
    Irreversible,
}

impl Hazard {
    pub fn explain(self) -> &'static str {
        match self {
            Hazard::Deletes => "Deleting cannot be undone.",
            Hazard::RemovesMachines => {
                "The named machines leave the group, with all that runs on them."
            }
            Hazard::Irreversible => "An upgrade cannot be undone.",
            Hazard::EndsEmpty => "The group may be left with no nodes.",
            Hazard::AllDown => "Every node of the group may be down at the same time.",
            Hazard::NoExecuteTaint => {
                "A NoExecute taint evicts every pod that does not tolerate it."
            }
        }
    }
}

impl Capacity {
    fn with(nodes: Option<u32>, amount: impl Fn(&str) -> Option<f64>) -> Self {
        Capacity {
            nodes,
            vcpu: amount(id::VCPU),
            ram: amount(id::RAM),
            gpus: amount(id::GPUS),
            disk: amount(id::DISK),
        }
    }

    fn of(nodes: Option<u32>, values: &Values) -> Self {
        Capacity::with(nodes, |field| total(nodes?, each(values, field)))
    }

    fn at_peak(forecast: Option<&Forecast>, moves: &Moves, old: &Values, new: &Values) -> Self {
        let known = forecast.map(Forecast::at_worst).zip(moves.before.zip(moves.after));
        let nodes = known.map(|(course, (before, _))| course.peak_nodes - before);
        Capacity::with(nodes, |field| {
            let (course, (before, after)) = known?;
            let old = each(old, field).or((before == 0).then_some(0.0))?;
            Some(course.peak_need(before, after, old, each(new, field)?))
        })
    }
}

fn each(values: &Values, field: &str) -> Option<f64> {
    values.get(field)?.as_number()
}

/// No nodes come to nothing, even where one node's share is unknown.
fn total(nodes: u32, each: Option<f64>) -> Option<f64> {
    if nodes == 0 { Some(0.0) } else { Some(each? * f64::from(nodes)) }
}

impl Cost {
    fn of(rules: &dyn Rules, proposal: &Proposal, moves: &Moves, outcome: &Values) -> Option<Cost> {
        let context = proposal.context;
        let (old, new) = (rules.price(&context.resource.values), rules.price(outcome));
        let Price { currency, dated, .. } = new.or(old)?;
        Some(Cost {
            before: total(moves.before?, old.map(|it| it.monthly))?,
            after: total(moves.after?, new.map(|it| it.monthly))?,
            currency: currency.into(),
            dated: dated.into(),
        })
    }
}

impl Impact {
    /// Of a step that writes nothing.
    pub fn none() -> Self {
        let unknown = Capacity::with(None, |_| None);
        Impact {
            kind: Kind::Group,
            fate: Fate::Stays,
            worst: EffectKind::Live,
            assumed: false,
            before: unknown,
            after: unknown,
            peak: unknown,
            cost: None,
            forecast: None,
            added: Some(0),
            removed: Some(0),
            leaving: vec![],
            disturbed: Some(0),
            fewest_up: None,
            hazards: vec![],
        }
    }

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
        let rolls = worst.rolls();
        let reliance = match worst {
            _ if effects().any(|effect| effect.all_at_once) => Reliance::Doubtful,
            EffectKind::RestartsOrRecreates => Reliance::Bounding,
            _ if effects().any(|effect| effect.assumed) => Reliance::Bounding,
            _ => Reliance::Confirmed,
        };
        let limits = together
            .map(|unavailable| Rollout { extra: 0, unavailable })
            .or_else(|| rules.limits(proposal));
        let ready = proposal.context.nodes().and_then(node::ready);
        let work = moves.work(rolls, ready).filter(|it| it.added + it.removed + it.rolled > 0);
        let forecast = work.map(|work| Forecast::of(work, limits, reliance));
        // With no word on the nodes' health, only "none" is a floor that can be promised.
        let fewest_up = forecast.as_ref().filter(|_| rolls).map(|it| it.at_worst().fewest_up);
        let fewest_up = fewest_up.filter(|fewest| ready.is_some() || *fewest == 0);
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
        let loses_floor = floorless(scale) && !floorless(resource.scale());
        let ends_empty = proposal.act != Act::Delete && (moves.after == Some(0) || capped);
        let no_execute =
            proposal.act != Act::Create && changes.iter().any(Change::adds_no_execute_taint);
        let is_cluster = resource.reference.kind() == Kind::Cluster;
        let staying = if is_cluster { nodes_of_groups(proposal) } else { staying };
        let hazards = [
            (Hazard::Deletes, proposal.act == Act::Delete),
            (
                Hazard::RemovesMachines,
                moves.by_name && moves.removed != Some(0) || !leaving.is_empty(),
            ),
            (Hazard::EndsEmpty, running && (ends_empty || loses_floor)),
            (Hazard::AllDown, running && !ends_empty && rolls && all_down),
            (Hazard::NoExecuteTaint, no_execute),
            (Hazard::Irreversible, is_cluster && proposal.touches(id::VERSION)),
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
            before: Capacity::of(moves.before, &resource.values),
            after: Capacity::of(moves.after, &outcome),
            peak: Capacity::at_peak(forecast.as_ref(), &moves, &resource.values, &outcome),
            cost: Cost::of(rules, proposal, &moves, &outcome),
            forecast,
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
        self.interrupts() || !self.hazards.is_empty()
    }

    /// Whether any node may be removed or disturbed. That it cannot be undone is no interruption.
    pub fn interrupts(&self) -> bool {
        let threatens_nodes = self.hazards.iter().any(|it| *it != Hazard::Irreversible);
        self.removed != Some(0) || self.disturbed != Some(0) || threatens_nodes
    }

    /// Whether this is worse in any way than what was reviewed.
    pub fn exceeds(&self, reviewed: &Impact) -> bool {
        let more = |now: Option<u32>, then: Option<u32>| {
            now.unwrap_or(u32::MAX) > then.unwrap_or(u32::MAX)
        };
        let fewer_up = self.worst.rolls() && self.fewest_up < reviewed.fewest_up;
        self.worst > reviewed.worst
            || more(self.added, reviewed.added)
            || more(self.removed, reviewed.removed)
            || more(self.disturbed, reviewed.disturbed)
            || fewer_up
            || self.hazards.iter().any(|hazard| !reviewed.hazards.contains(hazard))
    }
}

/// What disturbs a cluster disturbs the nodes of all its groups.
fn nodes_of_groups(cluster: &Proposal) -> Option<u32> {
    let groups = &cluster.context.neighbours;
    let size = |group: &Resource| group.fixed_size().or(group.size);
    groups.iter().map(size).sum::<Option<u32>>().filter(|_| !groups.is_empty())
}
