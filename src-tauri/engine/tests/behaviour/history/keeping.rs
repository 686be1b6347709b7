//! What history stores, for how long, and what it outlives.

use super::*;
use chrono::TimeDelta;
use nodeyard_engine::Engine;
use nodeyard_model::State;
use rusqlite::Connection;

fn data(world: &World) -> Connection {
    Connection::open(world.data_dir().join("nodeyard.db")).unwrap()
}

fn number(db: &Connection, sql: &str) -> i64 {
    db.query_row(sql, [], |row| row.get(0)).unwrap()
}

/// Opens a new folder that holds only a copy of the data file.
async fn without_the_cache(world: &mut World) {
    world.engine.close().await;
    let copy = world.dir.path().join("copy");
    std::fs::create_dir(&copy).unwrap();
    data(world).execute("VACUUM INTO ?", [copy.join("nodeyard.db").to_str()]).unwrap();
    world.engine = Engine::open_at_tempo(&copy, world.profile.tempo).unwrap();
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unchanged_sync_writes_nothing_to_the_data_file() {
    for profile in
        [selectel(), sole_tenant(), crate::profiles::bare_metal(), crate::profiles::vkcloud()]
    {
        let world = World::new(profile, false).await;
        world.sync_nodes().await;
        let db = data(&world);
        let before = number(&db, "PRAGMA data_version");
        world.sync_nodes().await;
        assert_eq!(number(&db, "PRAGMA data_version"), before, "{}", world.profile.provider);

        world.meanwhile(&world.fixed, world.profile.harmless.other).await;
        world.sync().await;
        assert_ne!(number(&db, "PRAGMA data_version"), before);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_cache_loses_no_past_and_hides_no_change() {
    let mut world = World::new(yandex(), false).await;
    world.sync_nodes().await;
    let (then, untouched) = (Utc::now(), history(&world, &world.auto).len());
    without_the_cache(&mut world).await;
    assert_eq!(world.engine.rows("").unwrap(), []);
    assert_eq!(row_at(&world, &world.fixed, then).unwrap().nodes, Some(6));

    label(&world, &world.fixed, "while", "lost").await;
    world.sign_in().await.unwrap();
    delete_elsewhere(&world, &world.elsewhere).await;
    assert_eq!(summaries(&history(&world, &world.fixed)[0]), ["Node labels + while=lost"]);
    assert_eq!(history(&world, &world.elsewhere)[0].happened, Happened::Deleted);
    assert_eq!(history(&world, &world.auto).len(), untouched);
    assert_eq!(row_at(&world, &world.auto, Utc::now()).unwrap().nodes, Some(4));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removed_account_leaves_the_fleet_undeleted_and_stays_in_its_past() {
    let world = World::new(yandex(), false).await;
    let then = Utc::now();
    world.engine.remove_account(world.profile.account).unwrap();
    assert!(row_at(&world, &world.fixed, then).is_some());
    assert_eq!(world.engine.rows_at("", Utc::now()).unwrap().rows, []);
    assert_eq!(world.engine.deleted_groups("", 10).unwrap().total, 0);

    world.engine.add_account(world.cloud.new_account(world.profile.account)).await.unwrap();
    world.sync().await;
    assert!(row_at(&world, &world.fixed, Utc::now()).is_some());
    assert_eq!(history(&world, &world.fixed).len(), 1);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_old_states_and_counts_are_pruned_and_never_runs() {
    let world = World::new(selectel(), false).await;
    let then = Utc::now();
    let run = world.apply(&world.fixed, &world.harmless()).await.summary.id;
    world.cloud.to(&world.auto, "nodes", json!({"count": 9})).await;
    delete_elsewhere(&world, &world.elsewhere).await;
    assert_eq!(history(&world, &world.auto).len(), 2);

    let age = TimeDelta::days(i64::from(world.engine.history_span().unwrap().retention_days) + 1);
    let micros = age.num_microseconds().unwrap();
    let shift = format!(
        "UPDATE history SET at = at - {micros}; UPDATE journal SET at = at - {micros};
         UPDATE runs SET started_at = started_at - {micros}"
    );
    data(&world).execute_batch(&shift).unwrap();
    label(&world, &world.fixed, "much", "later").await;
    world.sync().await;

    assert_eq!(history(&world, &world.auto).len(), 1);
    assert_eq!(history(&world, &world.fixed)[1].run, Some(run));
    assert_ended(&world.engine.run(run).unwrap(), RunState::Done);
    assert_eq!(world.engine.deleted_groups("", 10).unwrap().total, 1);
    let past = row_at(&world, &world.fixed, then - age).unwrap();
    assert_eq!(
        (past.labels, past.nodes, past.state),
        (world.fixed.labels.clone(), None, State::Unknown)
    );
    assert_mentions(world.engine.rows_at("", then - age).unwrap().notes, "kept for 180 days");
}

#[tokio::test(flavor = "multi_thread")]
async fn what_format_1_recorded_stays_whole_and_its_gaps_are_told() {
    let mut world = World::new(yandex(), false).await;
    let day = |ago: i64| Utc::now() - TimeDelta::days(ago);
    let scale =
        |size: u32| json!({"scale": {"kind": "scale", "value": {"mode": "fixed", "size": size}}});
    let old: Ref = world.fixed.reference.scope().resource(nodeyard_model::Kind::Group, "cat0old");
    let mut whole = json!(world.values(&world.elsewhere.reference));
    whole["name"]["value"] = "retired".into();
    let (fixed, none) = (world.fixed.reference.clone(), json!({}));
    let rows = [
        (&fixed, 9, "appeared", &none, &none),
        (&old, 9, "appeared", &none, &none),
        (&fixed, 7, "changed", &scale(2), &scale(4)),
        (&old, 5, "deleted", &whole, &none),
    ];

    let folder = world.dir.path().join("format-1");
    std::fs::create_dir(&folder).unwrap();
    let db = Connection::open(folder.join("nodeyard.db")).unwrap();
    db.execute_batch(include_str!("../../../src/store/data-1.sql")).unwrap();
    db.pragma_update(None, "user_version", 1).unwrap();
    let account = serde_json::to_string(&world.account().account).unwrap();
    db.execute("INSERT INTO accounts VALUES (?, ?, NULL)", [world.profile.account, &account])
        .unwrap();
    for (reference, ago, happened, before, after) in rows {
        let texts = [json!(happened), before.clone(), after.clone()].map(|it| it.to_string());
        let values =
            (reference.as_str(), day(ago).timestamp_micros(), &texts[0], &texts[1], &texts[2]);
        db.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, ?, ?)", values).unwrap();
    }
    drop(db);
    world.engine.close().await;
    world.engine = Engine::open_at_tempo(&folder, world.profile.tempo).unwrap();

    let kept = history(&world, &world.fixed);
    assert_eq!(
        (summaries(&kept[0]), kept[0].origin),
        (vec!["Scale 2 nodes → 4 nodes".into()], None)
    );
    assert_eq!(kept[1].happened, Happened::Appeared);
    let counts = |world: &World| {
        let points = world.engine.fleet_counts("", None).unwrap().points;
        points.iter().map(|it| (it.nodes, it.uncounted)).collect::<Vec<_>>()
    };
    assert_eq!(counts(&world), [(0, 1), (0, 2), (0, 1)]);
    let unsynced = world.engine.rows_at("", day(8)).unwrap();
    assert_eq!(unsynced.rows.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["retired"]);
    assert_mentions(unsynced.notes, "1 more group of that time cannot be shown");

    world.sign_in().await.unwrap();
    world.sync().await;
    assert_eq!(counts(&world)[..3], [(0, 1), (0, 2), (0, 1)]);
    let entries = history(&world, &world.fixed);
    assert_eq!(
        (summaries(&entries[0]), entries.len()),
        (vec!["Scale 4 nodes → 6 nodes".into()], 3)
    );
    for (ago, nodes) in [(8, 2), (1, 4)] {
        let past = row_at(&world, &world.fixed, day(ago)).unwrap();
        assert_eq!((size(&past), &past.labels), (nodes, &world.fixed.labels));
        assert_eq!((past.nodes, past.state, past.stale), (None, State::Unknown, true));
    }
    assert_mentions(
        world.engine.rows_at("", day(8)).unwrap().notes,
        "recorded 2 groups at that time, with no states",
    );

    // It kept no cluster, so the user says where.
    let deleted = world.engine.deleted_groups("retired", 10).unwrap().groups.remove(0);
    let source = side(&deleted.row, Some(deleted.last_at));
    assert_mentions(world.engine.create_again(&source, None).unwrap_err(), "Choose another");
    let place = world.engine.place_of(&world.elsewhere.reference).unwrap();
    let form =
        world.engine.form(&world.engine.create_again(&source, Some(place)).unwrap()).unwrap();
    assert_eq!((&*form.row.name, form.assessment.errors), ("retired", vec![]));
}

/// Opens a folder of format 1 that has seen `elsewhere` appear and change, and loses that group.
async fn deleted_across_the_upgrade(cached: fn(String) -> String) -> (World, Side) {
    let mut world = World::new(yandex(), false).await;
    world.engine.close().await;
    let (folder, group) = (world.dir.path().join("format-1"), world.elsewhere.clone());
    std::fs::create_dir(&folder).unwrap();
    let open = |name, tables| {
        let db = Connection::open(folder.join(name)).unwrap();
        db.execute_batch(tables).unwrap();
        db.pragma_update(None, "user_version", 1).unwrap();
        db
    };
    let (reference, then) = (group.reference.as_str(), Utc::now().timestamp_micros());

    let db = open("nodeyard.db", include_str!("../../../src/store/data-1.sql"));
    let account = serde_json::to_string(&world.account().account).unwrap();
    db.execute("INSERT INTO accounts VALUES (?, ?, NULL)", [world.profile.account, &account])
        .unwrap();
    let scale = json!({"scale": world.values(&group.reference)["scale"]}).to_string();
    for (happened, after) in [("\"appeared\"", "{}"), ("\"changed\"", &scale)] {
        let values = (reference, then, happened, after);
        db.execute("INSERT INTO history VALUES (NULL, ?, ?, ?, '{}', ?)", values).unwrap();
    }
    let sql = "SELECT resource FROM resources JOIN documents USING (id) WHERE ref = ?";
    let cache = Connection::open(world.data_dir().join("cache.db")).unwrap();
    let resource = cache.query_row(sql, [reference], |row| row.get(0)).unwrap();
    open("cache.db", "CREATE TABLE resources (read_at, nodes_at, nodes, resource)")
        .execute("INSERT INTO resources VALUES (?, NULL, NULL, ?)", (then, cached(resource)))
        .unwrap();

    world.engine = Engine::open_at_tempo(&folder, world.profile.tempo).unwrap();
    world.sign_in().await.unwrap();
    delete_elsewhere(&world, &group).await;
    let at = world.engine.last_alive(&group.reference).unwrap();
    (world, side(&group, at))
}

#[tokio::test(flavor = "multi_thread")]
async fn a_group_deleted_across_the_upgrade_is_whole_thanks_to_the_old_cache() {
    let (world, source) = deleted_across_the_upgrade(|resource| resource).await;
    let (was, row) =
        (&world.elsewhere, world.engine.deleted_groups("", 9).unwrap().groups.remove(0).row);
    assert_eq!((&row.name, &row.cluster, &row.labels), (&was.name, &was.cluster, &was.labels));
    let form = world.engine.form(&world.engine.create_again(&source, None).unwrap()).unwrap();
    assert_eq!(form.row.name, was.name);
    assert!(form.notes.iter().all(|it| !it.contains("only some")));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_group_that_history_holds_in_part_says_so_when_it_is_created_again() {
    let (world, source) = deleted_across_the_upgrade(|_| "{unreadable".into()).await;
    let place = world.engine.place_of(&world.fixed.reference).unwrap();
    let draft = world.engine.create_again(&source, Some(place)).unwrap();
    assert_mentions(world.engine.form(&draft).unwrap().notes, "only some of this group's settings");
}
