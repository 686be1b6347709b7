//! A node's life, and the rollout that brings a group's nodes to what was asked for.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{ids, world::Group};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Creating,
    Booting,
    Joining,
    Ready,
    Draining,
    Stopping,
    Starting,
    Deleting,
    Stopped,
    /// Will never become ready; the node's `trouble` says why.
    Stuck,
    /// Waits for quota to be made or started; the node's `trouble` says which.
    Starved,
}

impl Phase {
    /// Typical length in simulated seconds; `None` lasts until something else happens.
    fn seconds(self) -> Option<f64> {
        match self {
            Self::Creating | Self::Draining => Some(50.0),
            Self::Booting => Some(40.0),
            Self::Joining | Self::Starting => Some(25.0),
            Self::Stopping | Self::Deleting => Some(15.0),
            Self::Ready | Self::Stopped | Self::Stuck | Self::Starved => None,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Node {
    /// Unique in its group. The clouds derive ids, names and addresses from it.
    pub serial: u64,
    pub zone: String,
    pub phase: Phase,
    pub until: Option<f64>,
    /// Still runs the template from before the current work.
    pub outdated: bool,
    pub fate: Fate,
    pub trouble: Option<String>,
    pub created: String,
    /// What only its own cloud knows of it, such as its VMs.
    #[serde(default)]
    pub detail: Value,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    Stay,
    /// Awaits its turn to be restarted in place.
    Queued,
    Restart,
    Leave,
}

impl Node {
    pub fn enter(&mut self, phase: Phase, group: &str, time: f64) {
        let jitter = 0.8 + 0.4 * ids::rng(group, self.serial * 16 + phase as u64).f64();
        self.phase = phase;
        self.until = phase.seconds().map(|seconds| time + seconds * jitter);
    }

    /// Runs the new template, or is on its way to.
    fn is_current(&self) -> bool {
        matches!(self.fate, Fate::Queued | Fate::Restart)
            || (self.fate == Fate::Stay && !self.outdated)
    }

    fn take_down(&mut self, fate: Fate, group: &str, time: f64) {
        self.fate = fate;
        self.enter(
            if self.phase == Phase::Ready { Phase::Draining } else { Phase::Deleting },
            group,
            time,
        );
    }
}

/// What a change does to running nodes, mildest first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Disruption {
    #[default]
    None,
    Restart,
    Recreate,
    /// Every node is deleted, undrained, before any is made.
    Wipe,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Rollout {
    pub size: usize,
    pub zones: Vec<String>,
    pub disruption: Disruption,
    pub max_expansion: usize,
    pub max_unavailable: usize,
    /// How many nodes must serve for a queued one to be restarted.
    #[serde(default)]
    pub min_available: usize,
    /// The nodes that the write picks out, by serial.
    #[serde(default)]
    pub picked: Vec<(u64, Fate)>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Extremes {
    peak_nodes: usize,
    fewest_serving: usize,
}

impl Group {
    /// The extremes so far, this instant included. A node that drains no longer serves.
    pub fn extremes(&self) -> Extremes {
        let now = Extremes {
            peak_nodes: self
                .count(|node| node.phase != Phase::Starved || node.fate == Fate::Restart),
            fewest_serving: self.count(|node| node.phase == Phase::Ready),
        };
        let past = self.extremes.unwrap_or(now);
        Extremes {
            peak_nodes: past.peak_nodes.max(now.peak_nodes),
            fewest_serving: past.fewest_serving.min(now.fewest_serving),
        }
    }

    pub fn note_extremes(&mut self) {
        self.extremes = Some(self.extremes());
    }

    /// The version of the group that a node runs.
    pub fn version_of(&self, node: &Node) -> &Value {
        self.work.as_ref().filter(|_| node.outdated).map_or(&self.json, |work| &work.before)
    }

    /// Adds a ready node to the emptiest zone.
    pub fn add_node(&mut self, zones: &[String], created: String) -> &mut Node {
        let zone =
            zones.iter().min_by_key(|zone| self.current_in(zone)).cloned().unwrap_or_default();
        self.nodes_made += 1;
        self.nodes.push_mut(Node {
            serial: self.nodes_made,
            zone,
            phase: Phase::Ready,
            until: None,
            outdated: false,
            fate: Fate::Stay,
            trouble: None,
            created,
            detail: Value::Null,
        })
    }

    /// Adds or removes nodes at once.
    pub fn set_node_count(&mut self, count: usize, zones: &[String], created: &str) {
        self.nodes.truncate(count);
        while self.nodes.len() < count {
            self.add_node(zones, created.to_owned());
        }
    }

    fn count(&self, test: impl Fn(&Node) -> bool) -> usize {
        self.nodes.iter().filter(|node| test(node)).count()
    }

    fn current_in(&self, zone: &str) -> usize {
        self.count(|node| node.zone == zone && node.is_current())
    }
}

impl Rollout {
    pub fn begin(&self, group: &mut Group, time: f64) {
        for node in &mut group.nodes {
            node.outdated = self.disruption != Disruption::None;
            if self.disruption == Disruption::Wipe {
                node.fate = Fate::Leave;
                node.enter(Phase::Stopping, &group.id, time);
            }
            match self.picked.iter().find(|(serial, _)| *serial == node.serial) {
                Some((_, Fate::Queued)) => node.fate = Fate::Queued,
                Some((_, fate)) => node.take_down(*fate, &group.id, time),
                None => {}
            }
        }
    }

    /// Turns a rollout that has begun round: the nodes that it changed are now the outdated ones.
    pub fn reverse(&mut self, group: &mut Group) {
        self.disruption = self.disruption.min(Disruption::Recreate);
        group.nodes.retain(|node| node.phase != Phase::Starved || node.fate == Fate::Restart);
        for node in &mut group.nodes {
            let was_picked = self.picked.contains(&(node.serial, Fate::Queued));
            match node.fate {
                Fate::Queued => node.fate = Fate::Stay,
                Fate::Stay if was_picked => node.fate = Fate::Queued,
                _ => {}
            }
            let is_changed = !node.outdated && node.phase != Phase::Starved;
            node.outdated = is_changed && self.disruption != Disruption::None;
        }
    }

    /// Moves on the nodes whose phase ends by `time`, then starts whatever the limits allow.
    pub fn step(&self, group: &mut Group, time: f64) {
        let ended = |node: &Node| node.until.is_some_and(|until| until <= time);
        group.nodes.retain(|node| !(ended(node) && node.phase == Phase::Deleting));
        for node in group.nodes.iter_mut().filter(|node| ended(node)) {
            let next = match (node.phase, node.fate) {
                (Phase::Creating | Phase::Starting, _) => Phase::Booting,
                (Phase::Booting, _) => Phase::Joining,
                (Phase::Draining, _) => Phase::Stopping,
                (Phase::Stopping, Fate::Leave) => Phase::Deleting,
                (Phase::Stopping, _) => Phase::Starting,
                _ => Phase::Ready,
            };
            node.outdated &= next != Phase::Starting;
            if next == Phase::Ready {
                node.fate = Fate::Stay;
            }
            node.enter(next, &group.id, time);
        }
        if self.disruption == Disruption::Wipe && group.nodes.iter().any(|node| node.outdated) {
            return;
        }
        self.shrink(group, time);
        self.grow(group, time);
        self.retire(group, time);
        self.restart_queued(group, time);
    }

    fn restart_queued(&self, group: &mut Group, time: f64) {
        while let Some(index) = group.nodes.iter().position(|node| node.fate == Fate::Queued) {
            let is_allowed = group.count(|node| node.fate == Fate::Restart) < self.max_unavailable
                && group.count(|node| node.phase == Phase::Ready) > self.min_available;
            // Limits that no node can meet would hold the work for ever.
            if !is_allowed && group.nodes.iter().any(|node| node.until.is_some()) {
                return;
            }
            group.nodes[index].take_down(Fate::Restart, &group.id, time);
        }
    }

    fn shrink(&self, group: &mut Group, time: f64) {
        while group.count(Node::is_current) > self.size {
            let current = group.nodes.iter().enumerate().filter(|(_, node)| node.is_current());
            let choice = current
                .max_by_key(|(_, node)| (node.phase != Phase::Ready, group.current_in(&node.zone)));
            let Some((index, _)) = choice else { return };
            group.nodes[index].take_down(Fate::Leave, &group.id, time);
        }
    }

    fn grow(&self, group: &mut Group, time: f64) {
        // With both limits at zero nothing could ever move.
        let expansion = self.max_expansion.max(usize::from(self.max_unavailable == 0));
        let id = group.id.clone();
        while group.count(Node::is_current) < self.size && group.nodes.len() < self.size + expansion
        {
            group.add_node(&self.zones, ids::now()).enter(Phase::Creating, &id, time);
        }
    }

    fn retire(&self, group: &mut Group, time: f64) {
        for index in 0..group.nodes.len() {
            let node = &group.nodes[index];
            let is_ready = node.phase == Phase::Ready;
            let can_spare =
                group.count(|node| node.phase == Phase::Ready) + self.max_unavailable > self.size;
            if !node.outdated || node.fate != Fate::Stay || (is_ready && !can_spare) {
                continue;
            }
            let restart = is_ready
                && self.disruption == Disruption::Restart
                && group.count(|node| node.fate == Fate::Restart) < self.max_unavailable
                && group.count(Node::is_current) < self.size;
            group.nodes[index].take_down(
                if restart { Fate::Restart } else { Fate::Leave },
                &group.id,
                time,
            );
        }
    }
}
