//! The calendar over the sandbox's fleets, seen from Moscow unless a test says otherwise.

mod editing;
mod problems;

use crate::{
    profiles,
    world::{Consent, World, assert_ended, assert_mentions, typing},
};
use chrono::{TimeDelta, Utc};
use nodeyard_engine::{
    Engine,
    calendar::{CalendarEntry, CalendarKind, CalendarView, CalendarWeek, Unplaced},
    errands::Errand,
};
use nodeyard_model::{
    Draft,
    calendar::{Attachment, ChangeWindow, Hours},
    run::RunState,
};
use serde_json::json;

fn view(query: &str) -> CalendarView {
    CalendarView {
        query: query.into(),
        zone: Some("Europe/Moscow".into()),
        ..CalendarView::default()
    }
}

impl World {
    fn week(&self, query: &str) -> CalendarWeek {
        self.engine.calendar_week(&view(query)).unwrap()
    }

    fn entry(&self, title: &str) -> CalendarEntry {
        let found =
            self.week("").entries.into_iter().find(|it| it.title == title && it.handle.is_some());
        found.unwrap_or_else(|| panic!("{title} is not on the grid"))
    }

    fn shelved(&self, why: Unplaced) -> Vec<String> {
        let shelves = self.week("").shelves.into_iter().filter(|it| it.why == why);
        shelves.flat_map(|it| it.first).map(|it| it.name).collect()
    }

    async fn carry_out_all(&self, errand: Errand) {
        let review = self.engine.review_errand(errand, None).await.unwrap();
        assert_eq!(review.refusal, None);
        assert_ended(&self.finish(self.start(&review)).await, RunState::Done);
    }

    async fn carry_out_drafts(&self, drafts: Vec<Draft>) {
        self.carry_out_all(Errand::Prepared { drafts }).await;
    }

    /// Someone else changes a Yandex group's maintenance policy.
    async fn set_policy(&self, name: &str, policy: serde_json::Value) {
        self.cloud.to(&self.called(name), "patch", json!({"maintenancePolicy": policy})).await;
        self.sync().await;
    }
}

fn places(pieces: &[nodeyard_model::calendar::week::WeekPiece]) -> Vec<(u8, &str)> {
    pieces.iter().map(|it| (it.day, it.local.as_str())).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn any_time_no_maintenance_and_not_loaded_are_told_apart() {
    let mut world = World::with_nodes(profiles::yandex()).await;
    let before = Utc::now();
    let week = world.week("cluster:prod-main");
    assert_eq!(places(&world.entry("api-workers").pieces), [(3, "00:00–04:00")]);
    assert_eq!((week.heat.peak, week.heat.nodes, week.heat.unknown_groups), (10, 35, 0));
    assert!(week.upcoming.is_sorted_by_key(|it| it.start) && week.upcoming[0].end > before);
    assert!(world.shelved(Unplaced::AnyTime).contains(&"batch-spot".into()));

    world.set_policy("ingress", json!({"autoUpgrade": false})).await;
    let unknown =
        json!({"weeklyMaintenanceWindow": null, "lunarMaintenanceWindow": {"phase": "FULL"}});
    world.set_policy("system", json!({"maintenanceWindow": unknown})).await;
    // A cache that has read the window before would keep it.
    world.engine = Engine::open(&world.dir.path().join("fresh")).unwrap();
    world.engine.add_account(world.cloud.new_account("fresh")).await.unwrap();
    world.sync_nodes().await;
    assert!(world.entry("ingress").idle);
    assert!(world.shelved(Unplaced::NoMaintenance).contains(&"ingress".into()));
    assert_eq!(world.shelved(Unplaced::NotLoaded), ["system"]);
    let heat = world.week("cluster:prod-main").heat;
    assert_eq!((heat.peak, heat.nodes, heat.unknown_groups), (6, 32, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lane_shares_an_entry_among_groups_with_one_window_and_pages() {
    let world = World::with_nodes(profiles::yandex()).await;
    let policy = world.cloud.json(&world.fixed).await["maintenancePolicy"].take();
    world.set_policy("ingress", policy).await;

    let lanes = world.engine.calendar_lanes(&view(""), 0, 2).unwrap();
    assert_eq!(
        lanes.iter().map(|it| it.title.as_str()).collect::<Vec<_>>(),
        ["prod-main", "prod-payments"]
    );
    assert_eq!(lanes[0].caption, "5 groups · 35 nodes · 1 any time · control plane any time");
    let shared = lanes[0].entries.iter().find(|it| it.title == "2 groups").unwrap();
    assert!(shared.troubled);
    let moved = world.engine.commit_gesture(&view(""), &editing::moving(&[shared], 60)).unwrap();
    assert_eq!(moved.drafted, [world.fixed.reference.clone(), world.called("ingress").reference]);
    assert!(world.engine.calendar_lanes(&view(""), 99, 2).unwrap().is_empty());
}

#[tokio::test(flavor = "multi_thread")]
async fn announced_maintenance_is_shown_for_its_node() {
    let world = World::with_nodes(profiles::sole_tenant()).await;
    let announced = world.row(&world.fixed).upkeep.announced.remove(0).span;
    assert_eq!(
        ((announced.start - Utc::now()).num_hours(), (announced.end - announced.start).num_hours()),
        (143, 6)
    );
    let date = Some(announced.start.date_naive().to_string());
    let week = world
        .engine
        .calendar_week(&CalendarView { date, zone: Some("UTC".into()), ..view("") })
        .unwrap();
    let entry = week.entries.iter().find(|it| it.kind == CalendarKind::Announced).unwrap();
    assert_eq!((entry.title.as_str(), entry.pieces[0].start), ("sql-hosts", announced.start));
    assert!(entry.handle.is_none());
}

#[tokio::test(flavor = "multi_thread")]
async fn finished_and_held_runs_are_on_the_calendar() {
    let world = World::with_nodes(profiles::vkcloud()).await;
    let done = world.apply(&world.fixed, &world.harmless()).await.summary;
    let opens = Utc::now() + TimeDelta::hours(3);
    let hours = Hours::parse(&format!(
        "{}-{}",
        opens.format("%H:00"),
        (opens + TimeDelta::hours(1)).format("%H:00")
    ));
    let on = vec![Attachment::to(&world.fixed.reference)];
    world
        .engine
        .save_change_window(
            ChangeWindow { name: "soon".into(), zone: "UTC".into(), hours: hours.unwrap(), on },
            None,
        )
        .unwrap();
    let review = world.review(&world.fixed, &world.grow()).await;
    let held = world
        .engine
        .apply(&review.id, &Consent { in_window: true, ..typing(None) })
        .unwrap()
        .unwrap();
    let window = world
        .until_run(held, "it is held", |it| it.summary.held.is_some())
        .await
        .summary
        .held
        .unwrap();

    let run_on = |at: nodeyard_model::Time, query: &str, id| {
        let view = CalendarView {
            date: Some(at.date_naive().to_string()),
            zone: Some("UTC".into()),
            ..view(query)
        };
        let entries = world.engine.calendar_week(&view).unwrap().entries;
        entries.into_iter().find(|it| it.run.as_ref().is_some_and(|run| run.id == id))
    };
    assert_eq!(run_on(done.started_at, "", done.id).unwrap().run.unwrap().state, RunState::Done);
    assert_eq!(run_on(window.start, "", held).unwrap().pieces[0].start, window.start);
    assert!(run_on(done.started_at, "name:storefront", done.id).is_none());
    assert_mentions(world.problems(""), "A held change needs Nodeyard open");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clusters_own_window_is_shown_and_cannot_be_edited() {
    let world = World::with_nodes(profiles::yandex()).await;
    let entries = world.week("name:ledger").entries;
    let own = entries.iter().find(|it| it.kind == CalendarKind::ControlPlane).unwrap();
    assert_eq!(
        (own.title.as_str(), places(&own.pieces)),
        ("prod-payments", vec![(4, "01:00–03:00")])
    );
    assert!(own.handle.is_none());
    let gesture = editing::creating(own.resource.as_ref().unwrap(), 0, 0);
    assert_mentions(
        world.engine.commit_gesture(&view(""), &gesture),
        "no window that Nodeyard can edit",
    );
}
