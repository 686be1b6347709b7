use crate::fixture::*;
use chrono::TimeDelta;
use nodeyard_model::{NodeState::*, Time, timeline::Timeline};

#[test]
fn a_timeline_keeps_what_was_seen_and_leaves_the_rest_a_gap() {
    let mut timeline = Timeline::default();
    for (second, nodes) in [
        (0, vec![node("old", Outdated)]),
        (5, vec![node("old", Outdated), node("new", Starting)]),
        (10, vec![node("old", Draining), node("new", Ready)]),
        (15, vec![node("new", Ready)]),
        (600, vec![node("new", Ready)]),
    ] {
        timeline.record(Time::UNIX_EPOCH + TimeDelta::seconds(second), &nodes, Time::MIN_UTC);
    }
    let stretches = |track: usize| {
        let stretches = timeline.tracks[track].stretches.iter();
        stretches.map(|it| (it.state, it.from.timestamp(), it.to.timestamp())).collect::<Vec<_>>()
    };
    assert_eq!(stretches(0), [(Outdated, 0, 10), (Draining, 10, 15)]);
    assert_eq!(stretches(1), [(Starting, 5, 10), (Ready, 10, 15), (Ready, 600, 600)]);
    let ready = timeline.ready.iter().map(|it| (it.count, it.from.timestamp(), it.to.timestamp()));
    assert_eq!(ready.collect::<Vec<_>>(), [(1, 0, 15), (1, 600, 600)]);
    let gaps = timeline.gaps.iter().map(|it| (it.start.timestamp(), it.end.timestamp()));
    assert_eq!(gaps.collect::<Vec<_>>(), [(15, 600)]);
    assert_eq!(timeline.present().map(|it| it.id.as_str()).collect::<Vec<_>>(), ["new"]);
}
