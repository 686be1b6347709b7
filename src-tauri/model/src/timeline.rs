//! The states that a group's nodes were seen in during a run.
//!
//! Only observations are kept. Time in which nobody looked stays a gap.

use crate::{Context, Node, NodeState, Time, node, operation::OperationStage, window::Span};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use specta::Type;

/// Two looks further apart than this say nothing about the time between them.
const LONGEST_BLINK: TimeDelta = TimeDelta::seconds(30);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    pub seen_at: Option<Time>,
    /// When nobody looked.
    pub gaps: Vec<Span>,
    /// How many nodes served, for the time in which that was known.
    pub ready: Vec<Level>,
    /// In the order in which the nodes first appeared.
    pub tracks: Vec<Track>,
    /// As last reported, where the cloud reports any.
    pub stages: Vec<OperationStage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Track {
    /// As last seen.
    pub node: Node,
    pub gone: bool,
    pub stretches: Vec<Stretch>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Stretch {
    pub state: NodeState,
    pub from: Time,
    pub to: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Level {
    pub count: u32,
    pub from: Time,
    pub to: Time,
}

impl Timeline {
    /// Notes a reading. A look from before `awake_since` is followed by a gap, however short.
    pub fn see(&mut self, context: &Context, awake_since: Time) {
        match &context.nodes {
            Some(nodes) => self.record(nodes.at, &nodes.value, awake_since),
            None => drop(self.look(context.read_at, awake_since)),
        }
    }

    /// Whether this look follows the last without a gap.
    fn look(&mut self, at: Time, awake_since: Time) -> bool {
        let before = self.seen_at.replace(at);
        let unbroken = before.is_some_and(|last| last >= awake_since && at - last <= LONGEST_BLINK);
        self.gaps.extend(before.filter(|_| !unbroken).map(|start| Span { start, end: at }));
        unbroken
    }

    pub fn record(&mut self, at: Time, nodes: &[Node], awake_since: Time) {
        let before = self.seen_at;
        let unbroken = self.look(at, awake_since);
        if let Some(last) = self.ready.last_mut().filter(|it| unbroken && Some(it.to) == before) {
            last.to = at;
        }
        if let Some(count) = node::ready(nodes)
            && !self.ready.last().is_some_and(|last| last.to == at && last.count == count)
        {
            self.ready.push(Level { count, from: at, to: at });
        }

        for track in &mut self.tracks {
            if let Some(last) = track.stretches.last_mut().filter(|_| unbroken && !track.gone) {
                last.to = at;
            }
            track.gone = true;
        }
        for node in nodes {
            let known = self.tracks.iter().position(|track| track.node.id == node.id);
            let index = known.unwrap_or_else(|| {
                self.tracks.push(Track { node: node.clone(), gone: false, stretches: vec![] });
                self.tracks.len() - 1
            });
            let track = &mut self.tracks[index];
            if !track.stretches.last().is_some_and(|last| last.to == at && last.state == node.state)
            {
                track.stretches.push(Stretch { state: node.state, from: at, to: at });
            }
            // A node that is going down may lose its name before it leaves the list.
            let name = node.name.clone().or(track.node.name.take());
            track.node = Node { name, ..node.clone() };
            track.gone = false;
        }
    }

    /// Of the nodes that were seen waiting for a rollout, how many it has dealt with and how many not.
    pub fn rolled(&self) -> (usize, usize) {
        let due = self
            .tracks
            .iter()
            .filter(|it| it.stretches.iter().any(|it| it.state == NodeState::Outdated));
        let (done, left): (Vec<_>, Vec<_>) =
            due.partition(|it| it.gone || it.node.state == NodeState::Ready);
        (done.len(), left.len())
    }

    /// Why nothing moves, if a failed stage says so, or a node that was not broken before `since`.
    pub fn stall(&self, since: Time) -> Option<String> {
        let was_broken = |track: &Track| {
            track.stretches.first().is_some_and(|first| first.from < since)
                && track.stretches.iter().all(|it| it.state == NodeState::NotReady)
        };
        let suspects = self.tracks.iter().filter(|track| !track.gone && !was_broken(track));
        let mut broken =
            suspects.map(|it| &it.node).filter(|node| node.state == NodeState::NotReady);
        broken
            .find_map(|node| Some(format!("{}: {}", node.title(), node.message.as_ref()?)))
            .or_else(|| {
                let mut metrics =
                    self.stages.iter().filter(|it| it.failed).flat_map(|it| &it.metrics);
                metrics
                    .find(|(label, _)| label == OperationStage::MESSAGE)
                    .map(|(_, text)| text.clone())
            })
    }

    pub fn present(&self) -> impl Iterator<Item = &Node> {
        self.tracks.iter().filter(|track| !track.gone).map(|track| &track.node)
    }
}
