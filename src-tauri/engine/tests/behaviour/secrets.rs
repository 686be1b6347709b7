//! Sensitive values reach the cloud and, when asked for, the user. They reach nothing else.

use crate::{
    profiles::{SECRET, SECRET_IN_BASE64, yandex},
    world::*,
};
use nodeyard_engine::{creating::Seed, form::FormAction, review::Wish};
use nodeyard_model::{
    Kind,
    run::{Question, RunState},
};
use serde_json::json;
use std::fs;

async fn plant(world: &World) -> (&'static str, &'static str) {
    let (field, key, patch) = world.profile.sensitive.clone().unwrap();
    world.cloud.to(&world.fixed, "patch", patch).await;
    world.sync().await;
    (field, key)
}

async fn rotate(world: &World) {
    let patch = json!({"nodeTemplate": {"metadata": {"token": "rotated-secret"}}});
    world.cloud.to(&world.fixed, "patch", patch).await;
}

/// Searches the data folder, and whatever else was shown.
fn assert_nowhere(world: &World, shown: impl std::fmt::Debug, secrets: &[&str]) {
    let files =
        fs::read_dir(world.data_dir()).unwrap().filter_map(|it| fs::read(it.unwrap().path()).ok());
    let seen =
        format!("{}{shown:?}", String::from_utf8_lossy(&files.flatten().collect::<Vec<_>>()));
    assert!(seen.contains(&world.fixed.id), "the search finds what is stored in the clear");
    for secret in secrets {
        assert!(!seen.contains(secret), "{secret} was found");
    }
}

fn metadata(key: &str, text: Option<&str>) -> Wish {
    Wish::Secret { id: "metadata".into(), key: key.into(), text: text.map(Into::into) }
}

behaviours! {
    #[sensitive_fields]
    async fn a_sensitive_value_is_never_stored_and_can_be_revealed(world) {
        let (field, key) = plant(&world).await;
        let group = &world.fixed.reference;
        assert_eq!(world.engine.reveal(group, field, key, false).await.unwrap(), SECRET);
        let run = world.apply(&world.fixed, &world.harmless()).await;
        assert_nowhere(&world, (world.engine.group(group), world.engine.form(group), run), &[SECRET, SECRET_IN_BASE64]);
    }

    #[sensitive_fields]
    async fn a_clone_carries_a_sensitive_value_that_no_plan_shows(world) {
        let (field, key) = plant(&world).await;
        let (place, seed) = (world.engine.place_of(&world.fixed.reference).unwrap(), Seed::Like { resource: world.fixed.reference.clone() });
        let review = world.engine.review_creation(Kind::Group, &place, &seed, &[]).await.unwrap();
        let run = world.finish(world.start(&review)).await;

        assert_ended(&run, RunState::Done);
        let clone = run.lanes[0].resource.clone().unwrap();
        assert_eq!(world.engine.reveal(&clone, field, key, false).await.unwrap(), SECRET);
        assert_nowhere(&world, (review, run), &[SECRET, SECRET_IN_BASE64]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn editing_one_sensitive_key_keeps_what_the_others_hold_by_then() {
    let world = World::new(yandex(), false).await;
    plant(&world).await;
    let review = world.review(&world.fixed, &[metadata("mine", Some("typed-secret"))]).await;
    rotate(&world).await;
    let run = world.finish(world.start(&review)).await;

    assert_ended(&run, RunState::Done);
    let held = world.cloud.json(&world.fixed).await["nodeTemplate"]["metadata"].take();
    assert_eq!((&held["mine"], &held["token"]), (&json!("typed-secret"), &json!("rotated-secret")));
    assert_nowhere(&world, (review, run), &[SECRET, "typed-secret", "rotated-secret"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_sensitive_value_that_someone_else_changed_is_a_conflict() {
    let world = World::new(yandex(), false).await;
    plant(&world).await;
    let same = world.review(&world.fixed, &[metadata("token", Some(SECRET))]).await;
    assert_eq!(same.plan.steps().count(), 0);

    let review = world.review(&world.fixed, &[metadata("token", Some("typed-secret"))]).await;
    rotate(&world).await;
    let run = world.finish(world.start(&review)).await;
    assert!(matches!(question(&run), Question::Conflict { .. }));
    assert_eq!(world.cloud.writes().await.len(), 0);

    let group = &world.fixed.reference;
    world.engine.redraft(run.summary.id).unwrap();
    world
        .engine
        .edit(group, FormAction::KeepMine { field: "metadata".into(), key: "token".into() })
        .await
        .unwrap();
    assert_ended(
        &world.finish(world.start(&world.engine.review(group).await.unwrap())).await,
        RunState::Done,
    );
    assert!(world.cloud.has(&world.fixed, "typed-secret").await);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_secret_that_the_cloud_quotes_is_cut_out_even_rewrapped_or_clipped() {
    let world = World::new(yandex(), false).await;
    let secret = format!("first-line\nsecond-line\nlong{}", "x".repeat(900));
    let complaint = format!("This is not allowed: {secret}");
    let edit = [metadata("mine", Some(&secret))];

    let body = json!({"code": 3, "message": complaint}).to_string();
    let refusal = json!({"kind": "status", "status": 400, "body": body});
    let refused = world
        .finish(world.start_into(&world.review(&world.fixed, &edit).await, "before", refusal).await)
        .await;
    world
        .cloud
        .to(&world.fixed, "next-operation", json!({"outcome": "fail", "message": complaint}))
        .await;
    for run in [refused, world.apply(&world.fixed, &edit).await] {
        assert_mentions(&run.summary.note, "is not allowed");
        assert_nowhere(&world, run, &["first-line", "second-line", "longxxx"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_clusters_registry_password_is_never_stored() {
    let world = World::new(crate::profiles::vkcloud_first(), false).await;
    world.cloud.post("clusters/legacy-erp/patch", json!({"registry_auth_password": SECRET})).await;
    world.sync().await;
    let cluster = world.engine.group(world.fixed.cluster_ref.as_ref().unwrap()).unwrap();
    assert!(cluster.json.contains("registry_auth_password"));
    assert_nowhere(&world, cluster, &[SECRET]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_secret_that_was_held_in_memory_is_asked_for_again_and_never_sent_as_a_stand_in() {
    let mut world = World::new(yandex(), false).await;
    let group = world.fixed.reference.clone();
    let set = FormAction::SetSecret {
        field: "metadata".into(),
        key: "mine".into(),
        text: Some("typed-secret".into()),
    };
    world.engine.edit(&group, set).await.unwrap();
    assert_eq!(
        world.engine.reveal(&group, "metadata", "mine", true).await.unwrap(),
        "typed-secret"
    );
    world.restart().await;

    assert_mentions(world.engine.review(&group).await.unwrap_err(), "enter it again");
    assert_nowhere(&world, world.engine.form(&group), &["typed-secret"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_node_that_quotes_a_sensitive_value_does_not_leak_it() {
    let world = World::new(yandex(), false).await;
    plant(&world).await;
    let hang =
        json!({"outcome": "hang", "message": format!("Stuck near {SECRET} and typed-secret")});
    world.cloud.to(&world.fixed, "next-operation", hang).await;
    let mut wishes = vec![metadata("mine", Some("typed-secret"))];
    wishes.extend(world.grow());
    let run = world.begin(&world.fixed, &wishes).await;
    let stalled = world.until_run(run, "it stalls", |it| it.summary.stall.is_some()).await;
    assert_mentions(&stalled.summary.stall, "Stuck near");
    assert_nowhere(&world, stalled, &[SECRET, "typed-secret"]);
}
