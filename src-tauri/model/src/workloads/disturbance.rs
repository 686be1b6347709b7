//! What a change does to a group's nodes, in the terms that pods care about.

use super::{ClusterNode, Emptying, Labels, ZONE_LABEL, matching::Mark};
use crate::{
    Act, Kind, Proposal, Rules, Taint, Value, Values,
    change::{self, Assessment},
    field::id,
    kubernetes::PREFER_NO_SCHEDULE,
    machines::split_labels,
};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Disturbance {
    pub emptying: Emptying,
    pub(super) is_cluster_wide: bool,
    /// The nodes that lose their pods, or may.
    pub(super) emptied: Emptied,
    /// How many nodes serve when the fewest do, if that is known.
    pub(super) fewest_up: Option<u32>,
    /// How many of its nodes the group has afterwards, if that is known.
    pub(super) left: Option<u32>,
    /// Nodes that take the place of all the present ones.
    pub(super) successors: Option<Successors>,
    /// None removes the label.
    labels: BTreeMap<String, Option<String>>,
    /// The same for single machines, by the cloud's ids.
    own_labels: BTreeMap<String, BTreeMap<String, Option<String>>>,
    pub(super) new_taints: Vec<Taint>,
    lifted_taints: Vec<Taint>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Emptied {
    None,
    /// By the cloud's ids. They are `returning` if they are only restarted or reinstalled.
    Named {
        ids: Vec<String>,
        returning: bool,
    },
    /// The cloud chooses which.
    Any,
    All,
}

#[derive(Clone, Debug)]
pub(super) struct Successors {
    pub count: Option<u32>,
    /// They are of another group.
    pub apart: bool,
    /// Their CPU, memory and GPUs as multiples of the present ones, where both are known.
    pub scales: Vec<(&'static str, f64)>,
    pub zones: Option<Vec<String>>,
}

impl Disturbance {
    /// None if no pod can be affected. `relief` is the group that replaces this one.
    pub fn of(
        rules: &dyn Rules,
        proposal: &Proposal,
        Assessment { changes, impact, .. }: &Assessment,
        emptying: Emptying,
        relief: Option<&Proposal>,
    ) -> Option<Self> {
        let before = &proposal.context.resource.values;
        let after = relief.unwrap_or(proposal).outcome(rules);
        let rolls = impact.worst.rolls();
        let leaving = changes.iter().filter(|it| it.field == id::MACHINES && it.after.is_none());
        let leaving: Vec<_> = leaving.filter_map(|it| it.key.clone()).collect();
        let emptied = match &proposal.act {
            Act::Create => return None,
            _ if relief.is_some() => Emptied::All,
            Act::Delete => Emptied::All,
            Act::Action { nodes, .. } if !nodes.is_empty() => {
                Emptied::Named { ids: nodes.clone(), returning: impact.removed == Some(0) }
            }
            _ if rolls => Emptied::All,
            _ if !leaving.is_empty() => Emptied::Named { ids: leaving, returning: false },
            _ if impact.removed == Some(0) => Emptied::None,
            _ if impact.after.nodes == Some(0) => Emptied::All,
            _ => Emptied::Any,
        };
        let all_go = relief.is_some() || proposal.act == Act::Delete;
        let scales = scales(before, &after);
        let reshaped = rolls && !all_go && scales.iter().any(|(_, scale)| *scale < 1.0);
        let successors = (relief.is_some() || reshaped).then(|| Successors {
            count: relief
                .map_or(impact.after.nodes, |it| change::assess(rules, it).impact.after.nodes),
            apart: relief.is_some(),
            scales,
            zones: after.get(id::ZONES).and_then(Value::as_list).cloned(),
        });
        let is_group = impact.kind == Kind::Group;
        let lowest = impact.forecast.as_ref().map(|it| it.at_worst().fewest_up);
        let [old_taints, new_taints] = [before, &after].map(taints);
        let [old_machines, new_machines] = [before, &after].map(|it| map(it, id::MACHINES));
        let own_labels = new_machines.into_iter().filter_map(|(address, labels)| {
            let old = split_labels(old_machines.get(&address)?);
            Some((address, relabelling(old, split_labels(&labels))))
        });
        let [old_labels, new_labels] = [before, &after].map(|it| map(it, id::LABELS));
        let unlabels = changes.iter().any(|it| {
            it.before.is_some()
                && it.after != it.before
                && [id::LABELS, id::MACHINES].contains(&&*it.field)
        });
        let disturbance = Disturbance {
            emptying,
            is_cluster_wide: !is_group,
            fewest_up: if all_go { Some(0) } else { lowest.filter(|_| is_group) },
            left: if all_go { Some(0) } else { impact.after.nodes.filter(|_| is_group) },
            successors,
            labels: if is_group { relabelling(old_labels, new_labels) } else { BTreeMap::new() },
            own_labels: own_labels.collect(),
            new_taints: new_taints.iter().filter(|it| !old_taints.contains(it)).cloned().collect(),
            lifted_taints: old_taints
                .iter()
                .filter(|it| !new_taints.contains(it))
                .cloned()
                .collect(),
            emptied,
        };
        let has_nodes = !is_group || impact.before.nodes != Some(0);
        let repels = disturbance.new_taints.iter().any(|it| it.effect != PREFER_NO_SCHEDULE);
        (has_nodes && (disturbance.emptied != Emptied::None || repels || is_group && unlabels))
            .then_some(disturbance)
    }

    /// The successors carry the cloud's label for their own group, whose id is yet to be known.
    pub fn marking(mut self, old: &Mark, name: Option<&str>) -> Self {
        let value = name.filter(|_| !old.unique).unwrap_or_default();
        self.labels.insert(old.key.into(), Some(value.into()));
        self
    }

    /// The node with the labels and taints that the change leaves it.
    pub(super) fn edited(&self, node: &ClusterNode, cloud_id: Option<&str>) -> ClusterNode {
        let mut node = node.clone();
        let own = cloud_id.and_then(|it| self.own_labels.get(it));
        for (key, value) in self.labels.iter().chain(own.into_iter().flatten()) {
            match value {
                Some(value) => node.labels.insert(key.clone(), value.clone()),
                None => node.labels.remove(key),
            };
        }
        node.taints.retain(|it| !self.lifted_taints.contains(it));
        node.taints.extend(self.new_taints.clone());
        node
    }
}

impl Successors {
    /// The one at this position, modelled on a present node that already has the new labels.
    pub fn node(&self, position: usize, like: &ClusterNode) -> ClusterNode {
        let mut node = ClusterNode { ready: true, cordoned: false, ..like.clone() };
        for (resource, scale) in &self.scales {
            node.allocatable.entry((*resource).into()).and_modify(|it| *it *= scale);
        }
        if self.apart {
            node.name = format!("new node {position}");
            node.labels.insert("kubernetes.io/hostname".into(), node.name.clone());
        }
        if let Some(zone) = self.zones.iter().flat_map(|it| it.iter().cycle()).nth(position) {
            node.labels.entry(ZONE_LABEL.into()).and_modify(|it| it.clone_from(zone));
        }
        node
    }
}

fn map(values: &Values, field: &str) -> Labels {
    values.get(field).and_then(Value::as_map).cloned().unwrap_or_default()
}

fn taints(values: &Values) -> Vec<Taint> {
    values.get(id::TAINTS).and_then(Value::as_taints).cloned().unwrap_or_default()
}

fn relabelling(old: Labels, new: Labels) -> BTreeMap<String, Option<String>> {
    let keys = old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key));
    keys.map(|key| (key.clone(), new.get(key).cloned())).collect()
}

fn scales(before: &Values, after: &Values) -> Vec<(&'static str, f64)> {
    let scale = |(field, resource)| {
        let old = before.get(field)?.as_number().filter(|it| *it > 0.0)?;
        Some((resource, after.get(field)?.as_number()? / old))
    };
    let parts = [(id::VCPU, "cpu"), (id::RAM, "memory"), (id::GPUS, "nvidia.com/gpu")];
    parts.into_iter().filter_map(scale).collect()
}
