use super::{places, view};
use crate::{
    profiles,
    world::{World, assert_mentions},
};
use nodeyard_engine::{
    calendar::{CalendarEntry, CalendarKind, CalendarView, Gesture, Grip, WindowKey},
    errands::Errand,
    form::FormAction,
};
use nodeyard_model::{Ref, Value, Window};
use serde_json::json;

pub fn moving(entries: &[&CalendarEntry], minutes: i32) -> Gesture {
    let grip = |it: &&CalendarEntry| Grip {
        key: it.handle.clone().unwrap().key,
        start: it.pieces[0].start,
    };
    Gesture::Move { grips: entries.iter().map(grip).collect(), minutes }
}

pub fn creating(resource: &Ref, day: u8, minute: u32) -> Gesture {
    Gesture::Create {
        resources: vec![resource.clone()],
        day,
        minute,
        length: Some(120),
        daily: false,
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dragged_window_is_a_draft_that_is_sent_in_utc_with_its_policy_intact() {
    let world = World::with_nodes(profiles::yandex()).await;
    let (engine, group) = (&world.engine, &world.fixed.reference);
    let gesture = moving(&[&world.entry("api-workers")], -3 * 1440 + 90);
    let preview = engine.preview_gesture(&view(""), &gesture).unwrap();
    assert_eq!(
        (preview.local.as_str(), preview.utc.as_str()),
        ("Mon 01:30–05:30 MSK", "Sun 22:30–02:30 UTC")
    );
    assert!(world.week("").drafted.is_empty());

    engine.commit_gesture(&view(""), &gesture).unwrap();
    let entry = world.entry("api-workers");
    assert_eq!(
        (places(&entry.pieces), places(entry.was.as_ref().unwrap())),
        (vec![(0, "01:30–05:30")], vec![(3, "00:00–04:00")])
    );
    assert_eq!(world.week("").drafted, std::slice::from_ref(group));
    assert!(world.cloud.writes().await.is_empty());

    world.carry_out_all(Errand::Drafts { resources: vec![group.clone()] }).await;
    let policy = world.cloud.json(&world.fixed).await["maintenancePolicy"].take();
    let day = json!({"days": ["SUNDAY"], "startTime": {"hours": 22, "minutes": 30}, "duration": "14400s"});
    let window = json!({"weeklyMaintenanceWindow": {"daysOfWeek": [day]}});
    assert_eq!(
        policy,
        json!({"autoUpgrade": true, "autoRepair": true, "maintenanceWindow": window})
    );
    assert!(world.entry("api-workers").was.is_none());
}

#[tokio::test(flavor = "multi_thread")]
async fn several_windows_move_at_once_and_leave_the_rest_of_their_drafts_alone() {
    let world = World::with_nodes(profiles::yandex()).await;
    let (engine, group) = (&world.engine, &world.fixed.reference);
    engine.edit(group, world.harmless_entry()).await.unwrap();
    let both = |minutes| moving(&[&world.entry("api-workers"), &world.entry("ledger")], minutes);
    engine.commit_gesture(&view(""), &both(60)).unwrap();
    assert_eq!(places(&world.entry("ledger").pieces), [(5, "02:00–06:00")]);
    assert_eq!(engine.form(group).unwrap().assessment.changes.len(), 2);

    engine.commit_gesture(&view(""), &both(-60)).unwrap();
    assert!(world.week("").drafted.is_empty());
    engine.commit_gesture(&view(""), &both(30)).unwrap();
    engine
        .commit_gesture(
            &view(""),
            &Gesture::Undo { keys: vec![WindowKey::Cloud { resource: group.clone() }] },
        )
        .unwrap();
    assert_eq!(world.week("").drafted, std::slice::from_ref(&world.elsewhere.reference));
    assert_eq!(engine.form(group).unwrap().assessment.changes.len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clusters_window_names_every_group_that_it_takes_along() {
    let world = World::with_nodes(profiles::selectel()).await;
    let only_one = CalendarView { resources: vec![world.fixed.reference.clone()], ..view("") };
    let placing =
        world.engine.commit_gesture(&only_one, &moving(&[&world.entry("analytics")], -45)).unwrap();
    let mut groups = [world.fixed.name.clone(), world.auto.name.clone()];
    groups.sort();
    assert_eq!(placing.affected, groups);
    assert_eq!(placing.drafted, [world.fixed.cluster_ref.clone().unwrap()]);

    world.carry_out_all(Errand::Drafts { resources: placing.drafted }).await;
    assert_eq!(world.row(&world.auto).window.unwrap().to_string(), "Daily 01:15–03:15 UTC");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_window_that_is_fixed_at_creation_snaps_and_needs_a_successor() {
    let world = World::with_nodes(profiles::sole_tenant()).await;
    let engine = &world.engine;
    let mut placing = engine
        .commit_gesture(&view(""), &moving(&[&world.entry("licence-hosts")], 11 * 60))
        .unwrap();
    assert!(placing.windows[0].snapped && placing.local.ends_with("19:00–23:00 MSK"));
    assert_mentions(&placing.why, "00, 04, 08, 12, 16 or 20 UTC");
    assert!(
        placing.drafted.is_empty()
            && engine.form(&world.elsewhere.reference).unwrap().saved_at.is_none()
    );

    // The successor is yet to be created, so its window moves freely.
    let successor = placing.successors.remove(0);
    let unborn = engine.begin_successor(&successor.group, successor.edits).await.unwrap();
    let form = CalendarView { resources: vec![unborn.clone()], ..view("") };
    let entries = engine.calendar_week(&form).unwrap().entries;
    assert_eq!((entries.len(), entries[0].pieces[0].local.as_str()), (1, "19:00–23:00"));
    assert!(
        engine.commit_gesture(&form, &moving(&[&entries[0]], 240)).unwrap().successors.is_empty()
    );
    let fields = engine.form(&unborn).unwrap().sections.into_iter().flat_map(|it| it.fields);
    let window = fields.into_iter().find(|it| it.field.id == "window").unwrap();
    assert_eq!((window.text.as_str(), window.errors.len()), ("Daily 20:00–00:00 UTC", 0));

    let recurrent =
        engine.preview_gesture(&view(""), &creating(&world.fixed.reference, 1, 180)).unwrap();
    assert_mentions(&recurrent.windows[0].refusal, "recurrent maintenance");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_presets_window_is_edited_on_the_same_grid() {
    let world = World::with_nodes(profiles::yandex()).await;
    let (engine, preset) = (&world.engine, Ref::preset("yandex", "small"));
    let value = Some(Value::Window(Window::AnyTime));
    engine
        .edit(&preset, FormAction::Set { field: "window".into(), seen: None, value })
        .await
        .unwrap();
    let form = CalendarView { resources: vec![preset.clone()], ..view("") };
    for day in [0, 3] {
        engine.commit_gesture(&form, &creating(&preset, day, 60)).unwrap();
    }
    let week = engine.calendar_week(&form).unwrap();
    assert_eq!(places(&week.entries[0].pieces), [(0, "01:00–03:00"), (3, "01:00–03:00")]);
    assert_mentions(engine.export_preset("small").unwrap(), "weekly");
}

#[tokio::test(flavor = "multi_thread")]
async fn where_the_cloud_keeps_no_windows_a_drag_makes_a_change_window() {
    let world = World::with_nodes(profiles::vkcloud()).await;
    let engine = &world.engine;
    let placing =
        engine.commit_gesture(&view(""), &creating(&world.fixed.reference, 2, 60)).unwrap();
    assert_mentions(&placing.why, "only Nodeyard's runs");
    let entry = world.entry("search");
    assert_eq!(
        (entry.kind, places(&entry.pieces)),
        (CalendarKind::ChangeWindow, vec![(2, "01:00–03:00")])
    );

    engine.commit_gesture(&view(""), &moving(&[&entry], -120)).unwrap();
    assert_eq!(
        engine.schedule_view().unwrap().change_windows[0].when,
        "Tue 23:00–01:00 Europe/Moscow"
    );
    assert!(world.week("name:storefront").entries.is_empty());
    engine
        .commit_gesture(&view(""), &Gesture::Clear { keys: vec![entry.handle.unwrap().key] })
        .unwrap();
    assert_eq!(engine.schedule().unwrap().change_windows, []);
}
