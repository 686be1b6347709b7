//! Quotas: what a fleet uses of them, and what becomes of work that needs more than is free.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    cloud::Cloud,
    nodes::{Fate, Node, Phase},
    work::{Ending, Outcome, Stage, Work},
    world::{Cluster, Group, World},
};

/// A quota's id, and the zone or region in which it is counted, if any.
pub type Quota = (String, String);
pub type Amounts = BTreeMap<Quota, i64>;

/// A quota that a rollout may run into.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// What the other groups leave of it.
    available: i64,
    /// What a node takes before the change, and after.
    old: i64,
    new: i64,
    complaint: String,
}

fn add(total: &mut Amounts, amounts: Amounts, times: usize) {
    for (quota, amount) in amounts {
        let sum = total.entry(quota).or_default();
        *sum = sum.saturating_add(amount.saturating_mul(times as i64));
    }
}

impl World {
    /// The limit that a test has set, or else the cloud's own, which grows with a generated fleet.
    pub fn limit(&self, cloud: &dyn Cloud, account: &str, id: &str) -> i64 {
        let own = cloud.quota_limits().into_iter().find(|(own, _)| own == id);
        let own = own.map_or(i64::MAX, |(_, limit)| limit);
        let scale = 1 + self.generated_groups().unwrap_or(0) as i64;
        self.set_limit(account, id).unwrap_or(own.saturating_mul(scale))
    }

    fn set_limit(&self, account: &str, id: &str) -> Option<i64> {
        self.settings.limits.get(account)?.get(id).copied()
    }

    fn generated_groups(&self) -> Option<usize> {
        self.settings.recipe.as_ref()?.groups
    }

    pub fn usage(&self, cloud: &dyn Cloud, account: &str) -> Amounts {
        self.usage_beside(cloud, account, "")
    }

    fn usage_beside(&self, cloud: &dyn Cloud, account: &str, group: &str) -> Amounts {
        let mut total = Amounts::new();
        let is_own = |home: &&Cluster| home.account == account && home.provider == cloud.name();
        for home in self.clusters.values().filter(is_own) {
            let (stored, generated): (Vec<_>, Vec<_>) =
                home.members.iter().partition(|id| self.groups.get(id).is_some());
            for id in stored.into_iter().filter(|id| *id != group) {
                add(&mut total, self.used_by(cloud, &self.member(home, id)), 1);
            }
            // Generated members only ever become fewer, so their number tells them apart.
            let mut known = self.generated_usage.borrow_mut();
            let used = known.entry((home.id.clone(), generated.len())).or_insert_with(|| {
                let mut used = Amounts::new();
                for id in generated {
                    add(&mut used, self.used_by(cloud, &self.member(home, id)), 1);
                }
                used
            });
            add(&mut total, used.clone(), 1);
        }
        total
    }

    fn used_by(&self, cloud: &dyn Cloud, group: &Group) -> Amounts {
        let mut used = Amounts::new();
        let nodes: Vec<_> = group.nodes.iter().filter(|it| it.phase != Phase::Starved).collect();
        for alike in nodes.chunk_by(|a, b| a.outdated == b.outdated && a.detail == b.detail) {
            let share = cloud.node_share(self, group.version_of(alike[0]), &alike[0].detail);
            add(&mut used, share, alike.len());
        }
        used
    }

    /// The quotas that the work may run into. The group must be stored.
    fn rooms(&self, group: &Group, work: &Work) -> Vec<Room> {
        let Some(home) = self.clusters.get(&group.cluster) else { return Vec::new() };
        let (cloud, account) = (home.cloud(), &home.account);
        // Counting a generated fleet is slow, and its own limits are out of reach.
        if self.generated_groups().is_some() && !self.settings.limits.contains_key(account) {
            return Vec::new();
        }
        let mut after = group.json.clone();
        if !work.cancelled {
            work.make_changes(&mut after);
        }
        let [old, new] = [&work.before, &after].map(|it| cloud.node_share(self, it, &Value::Null));
        let others = self.usage_beside(cloud, account, &group.id);
        let room = |(quota, new): (Quota, i64)| {
            let limit = self.limit(cloud, account, &quota.0);
            Room {
                available: limit.saturating_sub(others.get(&quota).copied().unwrap_or(0)),
                old: old.get(&quota).copied().unwrap_or(0),
                new,
                complaint: cloud.quota_complaint(&quota, limit),
            }
        };
        let most = (group.nodes.len() + work.rollout.size + work.rollout.max_expansion) as i64;
        let may_bind = |room: &Room| {
            room.new > 0 && room.old.max(room.new).saturating_mul(most) > room.available
        };
        new.into_iter().map(room).filter(may_bind).collect()
    }

    /// Holds new work to its account's quotas.
    pub fn meter(&self, group: &Group, work: &mut Work) {
        let rooms = self.rooms(group, work);
        if self.home(&group.id).is_some_and(|home| home.cloud().waits_for_quota()) {
            work.rooms = rooms;
        } else if work.rollout.size > group.nodes.len() && work.outcome.is_none() {
            let size = work.rollout.size as i64;
            let short = rooms.into_iter().find(|it| it.new.saturating_mul(size) > it.available);
            work.outcome =
                short.map(|room| Outcome { outcome: Ending::Fail, message: Some(room.complaint) });
        }
    }

    /// Shows the quotas as they are now to the work on the chosen groups.
    pub fn meter_again(&mut self, is_chosen: fn(&Group) -> bool) {
        let waits =
            |group: &Group| self.home(&group.id).is_some_and(|it| it.cloud().waits_for_quota());
        let busy =
            self.groups.values().filter(|it| it.work.is_some() && is_chosen(it) && waits(it));
        for mut group in busy.cloned().collect::<Vec<_>>() {
            let Some(mut work) = group.work.take() else { continue };
            let rooms = self.rooms(&group, &work);
            if rooms != work.rooms {
                work.rooms = rooms;
                if work.stage == Stage::Rolling {
                    work.until = Some(self.clock.now());
                }
                group.work = Some(work);
                self.put(group);
            }
        }
    }
}

impl Group {
    pub fn is_starved(&self) -> bool {
        self.nodes.iter().any(|node| node.phase == Phase::Starved)
    }

    /// Holds back the machines that there is no room to start, and starts those that now fit.
    pub fn ration(&mut self, rooms: &[Room], time: f64) {
        let asks =
            |node: &Node| matches!(node.phase, Phase::Creating | Phase::Starting | Phase::Starved);
        let held = |room: &Room| {
            let running = self.nodes.iter().filter(|node| !asks(node));
            running
                .map(|node| if node.outdated { room.old } else { room.new })
                .fold(0, i64::saturating_add)
        };
        let mut free: Vec<_> =
            rooms.iter().map(|room| room.available.saturating_sub(held(room))).collect();
        let mut asking: Vec<_> = self.nodes.iter_mut().filter(|node| asks(node)).collect();
        asking.sort_by_key(|node| node.phase == Phase::Starved);
        for node in asking {
            let restarts = node.fate == Fate::Restart;
            let is_short = |(room, free): &(&Room, &i64)| {
                room.new > **free && !(restarts && room.new <= room.old)
            };
            if let Some((room, _)) = rooms.iter().zip(&free).find(is_short) {
                node.enter(Phase::Starved, &self.id, time);
                node.trouble = Some(room.complaint.clone());
                continue;
            }
            if node.phase == Phase::Starved {
                node.enter(
                    if restarts { Phase::Starting } else { Phase::Creating },
                    &self.id,
                    time,
                );
                node.trouble = None;
            }
            rooms
                .iter()
                .zip(&mut free)
                .for_each(|(room, free)| *free = free.saturating_sub(room.new));
        }
    }
}
