//! History: who changed what, and how things were.

mod drafts;
mod keeping;

use crate::{
    profiles::{THEIRS, selectel, sole_tenant, yandex},
    world::*,
};
use chrono::Utc;
use nodeyard_engine::{
    errands::Errand,
    history::{FeedFilter, HistoryEntry, Side},
};
use nodeyard_model::{
    Act, Ref, Scale, Time,
    change::Change,
    history::{ChangeOrigin, Happened},
    plan::Manner,
    row::Row,
    run::{Question, RunState},
};
use serde_json::json;

fn history(world: &World, group: &Row) -> Vec<HistoryEntry> {
    world.engine.history(&group.reference).unwrap()
}

fn summaries(entry: &HistoryEntry) -> Vec<String> {
    entry.changes.iter().map(Change::summary).collect()
}

fn row_at(world: &World, group: &Row, at: Time) -> Option<Row> {
    let rows = world.engine.rows_at("", at).unwrap().rows;
    rows.into_iter().find(|it| it.reference == group.reference)
}

fn side(group: &Row, at: Option<Time>) -> Side {
    Side { group: group.reference.clone(), at }
}

async fn label(world: &World, group: &Row, key: &str, value: &str) {
    let patch = world.profile.label(&world.cloud.json(group).await, key, value);
    world.cloud.to(group, "patch", patch).await;
}

async fn delete_elsewhere(world: &World, group: &Row) {
    world.cloud.delete(&format!("groups/{}", group.id)).await;
    world.sync().await;
}

behaviours! {
    #[all]
    async fn a_change_is_marked_as_made_here_or_elsewhere(world) {
        let run = world.apply(&world.fixed, &world.grow()).await.summary.id;
        let ours = history(&world, &world.fixed);
        let (first_seen, ours) = ours.split_last().unwrap();
        assert_eq!((first_seen.happened, first_seen.origin), (Happened::Appeared, None));
        assert!(ours.iter().any(|it| it.changes.iter().any(|change| change.field == "scale")));
        assert!(ours.iter().all(|it| (it.origin, it.run) == (Some(ChangeOrigin::Here), Some(run))), "{ours:#?}");

        world.meanwhile(&world.fixed, world.profile.harmless.other).await;
        world.sync().await;
        let theirs = history(&world, &world.fixed).remove(0);
        assert_eq!((theirs.origin, theirs.run), (Some(ChangeOrigin::Elsewhere), None));
        assert_mentions(summaries(&theirs), THEIRS);
    }

    #[autoscaler]
    async fn the_autoscalers_work_is_marked_and_charted(world) {
        world.sync_nodes().await;
        let before = world.row(&world.auto).nodes.unwrap();
        let then = Utc::now();
        world.cloud.to(&world.auto, "nodes", json!({"count": before + 1})).await;
        world.sync_nodes().await;

        let entry = history(&world, &world.auto).remove(0);
        assert_eq!(entry.origin, Some(ChangeOrigin::Autoscaler));
        assert_eq!(summaries(&entry), [format!("Nodes {before} → {}", before + 1)]);
        assert_eq!(row_at(&world, &world.auto, then).unwrap().nodes, Some(before));

        let points = world.engine.group_counts(&world.auto.reference, Some(then)).unwrap().points;
        assert_eq!(points.iter().map(|it| it.nodes).collect::<Vec<_>>(), [before, before + 1]);
        let fleet = world.engine.fleet_counts("", Some(then)).unwrap().points;
        let total: u32 = world.engine.rows("").unwrap().iter().filter_map(|it| it.nodes).sum();
        assert_eq!((fleet[0].nodes, fleet.last().unwrap().nodes), (total - 1, total));
    }

    #[creation]
    async fn a_group_that_was_seen_losing_its_nodes_to_a_deletion_keeps_its_size(world) {
        let group = &world.elsewhere;
        let review = world.review_act(group, Act::Delete).await;
        world.cloud.post("clock", json!({"speed": 0})).await;
        world.until_accepted(world.start(&review)).await;
        until("the group is gone", async || {
            world.cloud.post("clock", json!({"advanceSeconds": 5})).await;
            world.sync().await;
            world.find(&group.reference).is_none().then_some(())
        })
        .await;
        let deleted = world.engine.deleted_groups("", 10).unwrap().groups.remove(0);
        assert_eq!(deleted.row.scale, group.scale);
    }

    #[creation]
    async fn a_deleted_group_can_be_created_again_as_it_was(world) {
        let (group, values) = (&world.elsewhere, world.values(&world.elsewhere.reference));
        let review = world.review_act(group, Act::Delete).await;
        let deleting = world.finish(world.start(&review)).await.summary.id;
        let deleted = world.engine.deleted_groups("", 10).unwrap().groups.remove(0);
        assert_eq!((&deleted.row.name, &deleted.row.cluster), (&group.name, &group.cluster));
        assert_eq!(deleted.deletion.run, Some(deleting));

        let draft = world.engine.create_again(&side(group, Some(deleted.last_at)), None).unwrap();
        world.engine.refresh_form(&draft).await.unwrap();
        let run = world.finish(world.start(&world.engine.review(&draft).await.unwrap())).await;
        assert_ended(&run, RunState::Done);
        let feed = world.engine.feed(&FeedFilter::default(), None, 50).unwrap().entries;
        let created = feed.iter().find(|it| it.happened == Happened::Appeared).unwrap();
        assert_eq!(created.run, Some(run.summary.id));
        let again = world.values(&created.subject.reference);
        for field in ["name", "scale", "labels", "taints", "zones", "machines", "vcpu"] {
            assert_eq!(again.get(field), values.get(field), "{field}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn what_another_does_during_our_run_is_not_credited_to_it() {
    let mut world = World::new(yandex(), false).await;
    world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
    let run = world.begin_into("after", json!({"kind": "hang"})).await;
    until("the write has landed", async || world.harmless_is_made().await.then_some(())).await;
    // One reading then shows both changes.
    world.restart().await;
    world.meanwhile(&world.fixed, world.profile.harmless.other).await;
    world.sync().await;

    let entries = history(&world, &world.fixed);
    let told: Vec<_> = entries[..2].iter().map(|it| (it.run, summaries(it).concat())).collect();
    let theirs = format!("Node labels + other={THEIRS}");
    assert_eq!(told, [(None, theirs), (Some(run), "Node labels + mark=my-mark".into())]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_write_that_the_cloud_refused_explains_no_change() {
    let world = World::new(yandex(), false).await;
    let run = world.begin_into("before", json!({"kind": "status", "status": 400})).await;
    assert_ended(&world.finish(run).await, RunState::Failed);
    world.meanwhile(&world.fixed, world.profile.harmless.same).await;
    world.sync().await;
    assert_eq!(history(&world, &world.fixed)[0].origin, Some(ChangeOrigin::Elsewhere));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_write_to_a_group_that_was_then_left_out_explains_no_later_change() {
    let world = World::new(yandex(), false).await;
    let resources = [&world.fixed, &world.auto].map(|it| it.reference.clone()).into();
    let errand = Errand::Edit { resources, wishes: world.harmless().into() };
    let review = world.errand(errand, Manner::default()).await;
    let first = review.plan.subject(review.plan.lanes().next().unwrap());
    let group = &world.find(&first.reference).unwrap();
    let unanswered = json!({"kind": "status", "status": 500, "times": 100});
    let run = world.start_into(&review, "before", unanswered).await;
    assert_eq!(question(&world.finish(run).await), &Question::OutcomeUnknown);
    world.engine.skip(run, &group.reference).unwrap();
    world.finish(run).await;
    world.sync().await;

    world.meanwhile(group, world.profile.harmless.same).await;
    world.sync().await;
    assert_eq!(history(&world, group)[0].origin, Some(ChangeOrigin::Elsewhere));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_change_made_elsewhere_names_its_author_where_the_cloud_does() {
    for (profile, names_authors) in [(yandex(), true), (sole_tenant(), true), (selectel(), false)] {
        let mut world = World::new(profile, false).await;
        let colleague = world.colleague().await;
        let own = std::mem::replace(&mut world.engine, colleague);
        assert_ended(&world.apply(&world.fixed, &world.grow()).await, RunState::Done);
        world.engine = own;
        world.sync().await;

        let entry = history(&world, &world.fixed).remove(0);
        let latest = world.engine.operations(Some(&world.fixed.reference)).unwrap().remove(0);
        assert_eq!(entry.origin, Some(ChangeOrigin::Elsewhere));
        assert_eq!(entry.authors, Vec::from_iter(latest.operation.author));
        assert_eq!(!entry.authors.is_empty(), names_authors);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_autoscaler_is_not_mistaken_for_whoever_edited_a_label_or_failed() {
    for fails in [false, true] {
        let mut world = World::new(yandex(), false).await;
        world.sync_nodes().await;
        let nodes = world.row(&world.auto).nodes.unwrap();
        let colleague = world.colleague().await;
        let own = std::mem::replace(&mut world.engine, colleague);
        if fails {
            world.cloud.to(&world.auto, "next-operation", json!({"outcome": "fail"})).await;
        }
        let ended = if fails { RunState::Failed } else { RunState::Done };
        assert_ended(&world.apply(&world.auto, &world.harmless()).await, ended);
        world.engine = own;
        world.cloud.to(&world.auto, "nodes", json!({"count": nodes + 1})).await;
        world.sync_nodes().await;
        world.engine.witness(&world.auto.reference).await.unwrap();

        let operation =
            world.engine.operations(Some(&world.auto.reference)).unwrap().remove(0).operation;
        assert_eq!((operation.author.is_some(), operation.error.is_some()), (true, fails));
        let entries = history(&world, &world.auto);
        assert_eq!(summaries(&entries[0]), [format!("Nodes {nodes} → {}", nodes + 1)]);
        assert_eq!(
            (entries[0].origin, entries[0].authors.len()),
            (Some(ChangeOrigin::Autoscaler), 0)
        );
        assert_eq!(entries[1].authors.is_empty(), fails);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_fleet_at_any_time_is_what_was_listed_then() {
    let mut world = World::new(yandex(), false).await;
    let mut random = fastrand::Rng::with_seed(6);
    let essence = |rows: Vec<Row>| -> Vec<_> {
        let of = |it: Row| {
            (it.reference, it.name, it.cluster, it.state, it.nodes, it.scale, it.labels, it.taints)
        };
        rows.into_iter().map(of).collect()
    };
    let mut moments = vec![];
    for turn in 0..16 {
        let rows = world.engine.rows("").unwrap();
        let group = &rows[random.usize(..rows.len())];
        match (random.u8(..6), group.scale) {
            (0, _) => world.cloud.delete(&format!("groups/{}", group.id)).await,
            (1, _) => {
                world.cloud.to(group, "patch", json!({"name": format!("renamed-{turn}")})).await
            }
            (2, _) => {
                world
                    .cloud
                    .to(group, "patch", json!({"nodeLabels": null, "nodeTaints": null}))
                    .await
            }
            (3 | 4, Some(Scale::Auto { .. })) => {
                world.cloud.to(group, "nodes", json!({"count": turn})).await
            }
            _ => label(&world, group, "turn", &turn.to_string()).await,
        }
        world.sync_nodes().await;
        moments.push((Utc::now(), essence(world.engine.rows("").unwrap())));
    }

    world.go_offline().await;
    world.reopen().await;
    for (at, listed) in moments {
        let past = world.engine.rows_at("", at).unwrap();
        assert_eq!((essence(past.rows), past.notes), (listed, vec![]));
    }
    let before = world.engine.rows_at("", Time::UNIX_EPOCH).unwrap();
    assert_eq!(before.rows, []);
    assert_mentions(before.notes, "History begins later");
}

#[tokio::test(flavor = "multi_thread")]
async fn what_came_since_the_last_look_is_told_apart() {
    let mut world = World::new(yandex(), false).await;
    let unseen = |world: &World, query: &str| {
        let filter = FeedFilter { unseen: true, query: query.into(), ..FeedFilter::default() };
        world.engine.feed(&filter, None, 10).unwrap().entries
    };
    assert_eq!(unseen(&world, "").len(), 0, "the first sync is no news");
    label(&world, &world.fixed, "first", "1").await;
    world.sync().await;
    world.engine.mark_seen(unseen(&world, "")[0].id).unwrap();
    label(&world, &world.auto, "second", "2").await;
    delete_elsewhere(&world, &world.elsewhere).await;
    world.apply(&world.fixed, &world.harmless()).await;

    world.reopen().await;
    let names =
        |query| unseen(&world, query).into_iter().map(|it| it.subject.name).collect::<Vec<_>>();
    assert_eq!(names(""), ["api-workers", "ledger", "gpu-inference"]);
    assert_eq!(names("cluster:prod-payments"), ["ledger"]);
    assert_eq!(world.engine.tallies().unwrap().unseen, 2, "our own is not counted");
}

#[tokio::test(flavor = "multi_thread")]
async fn two_groups_or_two_moments_are_set_side_by_side_and_one_can_go_back() {
    let world = World::new(yandex(), false).await;
    let (then, values) = (Utc::now(), world.values(&world.fixed.reference));
    label(&world, &world.fixed, "new", "one").await;
    delete_elsewhere(&world, &world.elsewhere).await;
    let differences = |left, right| {
        let lines = world.engine.compare(&left, &right).unwrap().lines.into_iter();
        lines.filter(|it| it.differs).map(|it| (it.field, it.left, it.right)).collect::<Vec<_>>()
    };

    let moments = differences(side(&world.fixed, Some(then)), side(&world.fixed, None));
    assert_eq!(moments, [("labels".into(), None, Some("new=one".into()))]);
    let groups = differences(side(&world.fixed, None), side(&world.auto, None));
    assert!(groups.contains(&(
        "scale".into(),
        Some("6 nodes".into()),
        Some("Autoscale 2–8".into())
    )));
    assert!(
        groups.iter().all(|(field, ..)| field != "nodes"),
        "an unknown count differs from none"
    );
    let gone = world.engine.compare(&side(&world.elsewhere, None), &side(&world.fixed, None));
    assert_mentions(gone.unwrap_err(), "ledger is not in the fleet now");

    let fleet = world.engine.compare_fleet("", then, None, 10).unwrap();
    let told: Vec<_> =
        fleet.differences.iter().map(|it| (&*it.subject.name, it.happened)).collect();
    assert_eq!(told, [("api-workers", Happened::Changed), ("ledger", Happened::Deleted)]);

    let comparison =
        world.engine.compare(&side(&world.fixed, Some(then)), &side(&world.fixed, None));
    let back = Errand::Prepared { drafts: Vec::from_iter(comparison.unwrap().way_back) };
    world.finish(world.start(&world.engine.review_errand(back, None).await.unwrap())).await;
    assert_eq!(world.values(&world.fixed.reference), values);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_group_is_drafted_again_offline_and_its_secrets_are_named_as_left_out() {
    let mut world = World::new(yandex(), false).await;
    delete_elsewhere(&world, &world.fixed).await;
    world.go_offline().await;
    world.reopen().await;

    let group: Ref = world.engine.find_in_history("api-workers").unwrap();
    let at = world.engine.last_alive(&group).unwrap();
    let form =
        world.engine.form(&world.engine.create_again(&Side { group, at }, None).unwrap()).unwrap();
    assert_eq!((&*form.row.name, form.row.cluster.as_deref()), ("api-workers", Some("prod-main")));
    assert_mentions(form.notes, "Metadata and Variables. History keeps no sensitive values.");
    assert_eq!(form.assessment.errors, []);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_namesake_is_a_deletion_and_a_creation_rather_than_a_change() {
    let world = World::new(crate::profiles::bare_metal(), false).await;
    let then = Utc::now();
    world.engine.draft_wishes(&world.fixed.reference, &world.harmless()).await.unwrap();
    world.cloud.to(&world.fixed, "patch", json!({"uid": "another"})).await;
    world.sync().await;

    let happened: Vec<_> = history(&world, &world.fixed).iter().map(|it| it.happened).collect();
    assert_eq!(happened, [Happened::Appeared, Happened::Deleted, Happened::Appeared]);
    assert_eq!(row_at(&world, &world.fixed, then).unwrap().id, world.fixed.id);
    assert_eq!(world.engine.deleted_groups("", 10).unwrap().groups[0].row.id, world.fixed.id);
    assert_mentions(&world.engine.saved_drafts().unwrap()[0].note, "its name is now another's");
}
