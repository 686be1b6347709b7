//! The course that a change takes through a group's nodes, from the provider's own limits.
//!
//! A rollout keeps the group within its wanted size plus the extra nodes allowed, and keeps all
//! but the allowed number of nodes serving. Each wave handles as many nodes as those two allow.

use crate::Rollout;
use serde::{Deserialize, Serialize};
use specta::Type;

/// Far more than any cloud allows in a group. It keeps sums in range, whatever is typed.
pub const MOST_NODES: u32 = 100_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Forecast {
    /// By the limits, or with none that apply, all at once.
    pub course: Course,
    /// The course at worst, where the limits are not known to govern this change, or where nodes
    /// that are removed may be replaced.
    pub worst: Option<Course>,
    /// The limits that `course` follows, if nodes are restarted or recreated.
    pub limits: Option<Rollout>,
    /// The cloud's documented behaviour leaves no room: the figures are what will happen, rather
    /// than bounds on it.
    pub exact: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Course {
    pub waves: Vec<Wave>,
    pub fewest_up: u32,
    pub peak_nodes: u32,
    /// Nodes that exist for a while beyond the wanted size.
    pub extra_nodes: u32,
}

/// The group during one wave.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Wave {
    /// Serving, and not yet changed or not to be changed.
    pub old: u32,
    /// Serving, and added or changed.
    pub new: u32,
    /// Starting, restarting or leaving.
    pub unavailable: u32,
}

/// What happens to how many nodes.
#[derive(Clone, Copy, Debug)]
pub struct Work {
    pub before: u32,
    pub added: u32,
    pub removed: u32,
    /// Of the nodes that stay, how many are restarted or recreated.
    pub rolled: u32,
    /// How many nodes do not serve as it is.
    pub down: u32,
}

/// How far the limits can be relied on for a change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reliance {
    Confirmed,
    /// They hold, but the cloud may do less than they allow.
    Bounding,
    /// They may not apply at all.
    Doubtful,
}

impl Forecast {
    pub fn of(work: Work, limits: Option<Rollout>, reliance: Reliance) -> Forecast {
        let limits = limits.map(|it| Rollout {
            extra: it.extra.min(MOST_NODES),
            unavailable: it.unavailable.min(MOST_NODES),
        });
        let limits = limits.filter(|it| work.rolled > 0 && it.extra + it.unavailable > 0);
        let at_once = Rollout { extra: limits.map_or(0, |it| it.extra), unavailable: work.rolled };
        let resizes = work.added + work.removed > 0;
        // With both kinds of allowance and few nodes, the cloud chooses which to use.
        let no_choice = |it: Rollout| {
            it.extra == 0 || it.unavailable == 0 || work.rolled >= it.extra + it.unavailable
        };
        let exact = match work.rolled {
            0 => reliance == Reliance::Confirmed && (work.added == 0 || work.removed == 0),
            _ => reliance == Reliance::Confirmed && !resizes && limits.is_some_and(no_choice),
        };
        let worst = match reliance {
            Reliance::Confirmed => None,
            // The cloud may replace the nodes that it is told to remove.
            _ if work.rolled == 0 && work.removed > 0 => {
                Some(Course::of(Work { added: work.added + work.removed, ..work }, at_once))
            }
            Reliance::Bounding => None,
            Reliance::Doubtful => limits.map(|_| Course::of(work, at_once)),
        };
        Forecast {
            course: Course::of(work, limits.unwrap_or(at_once)),
            worst,
            limits,
            exact: exact && work.down == 0,
        }
    }

    pub fn at_worst(&self) -> &Course {
        self.worst.as_ref().unwrap_or(&self.course)
    }
}

impl Course {
    fn of(work: Work, limits: Rollout) -> Course {
        let staying = work.before.saturating_sub(work.removed);
        let (mut waves, mut done) = (vec![], 0);
        while waves.is_empty() || done < work.rolled {
            let batch = (work.rolled - done).min(limits.extra + limits.unavailable);
            // In a rollout, nodes that leave are not a wave of their own.
            let leaving = if work.rolled == 0 { work.removed } else { 0 };
            let resized = if waves.is_empty() { work.added + leaving } else { 0 };
            waves.push(Wave {
                old: staying.saturating_sub(done + batch.min(limits.unavailable)),
                new: if waves.is_empty() { 0 } else { done + work.added },
                unavailable: batch + resized,
            });
            done += batch;
        }
        let extra_nodes = limits.extra.min(work.rolled);
        // Nodes that leave may linger while others join, up to the wanted size plus the extra ones.
        let (crowd, after) = (work.before + work.added, staying + work.added);
        let peak_nodes = crowd.max((crowd + work.rolled).min(after + limits.extra));
        Course {
            waves,
            // A shrink may take the healthy nodes and leave the others.
            fewest_up: staying.saturating_sub(work.down + limits.unavailable.min(work.rolled)),
            peak_nodes,
            extra_nodes,
        }
    }

    /// How much more than today of something is in use at the peak, when each node uses `old` of
    /// it before the change and `new` after.
    pub fn peak_need(&self, before: u32, after: u32, old: f64, new: f64) -> f64 {
        let mixes = [after, self.peak_nodes.saturating_sub(before)].map(|changed| {
            f64::from(changed) * new + f64::from(self.peak_nodes.saturating_sub(changed)) * old
        });
        (mixes[0].max(mixes[1]) - f64::from(before) * old).max(0.0)
    }
}
