//! A cluster goes up by exactly one minor version, once.

use crate::world::*;
use nodeyard_engine::review::{Review, Wish};
use nodeyard_model::{
    EffectKind, Kind, Ref,
    field::id,
    plan::Manner,
    run::{Question, RunState},
};
use serde_json::{Value, json};

/// The cluster of `fixed`, as each cloud has it.
struct Ladder {
    cluster: &'static str,
    next: &'static str,
    /// The next version without its patch number.
    next_minor: &'static str,
    effect: EffectKind,
    /// A patch that gives the cluster a version.
    set: fn(&str) -> Value,
    newest: &'static str,
}

fn ladder(world: &World) -> Ladder {
    match world.profile.provider {
        "yandex" => Ladder {
            cluster: "prod-main",
            next: "1.34",
            next_minor: "1.34",
            effect: EffectKind::Live,
            set: |it| json!({"master": {"version": it, "versionInfo": {"currentVersion": it}}}),
            newest: "1.34",
        },
        "selectel" => Ladder {
            cluster: "analytics",
            next: "1.34.3",
            next_minor: "1.34",
            effect: EffectKind::Recreates,
            set: |it| json!({"kube_version": it}),
            newest: "1.34.3",
        },
        _ => Ladder {
            cluster: "shop-msk",
            next: "1.35.1",
            next_minor: "1.35",
            effect: EffectKind::RestartsOrRecreates,
            set: |it| json!({"version": format!("v{it}")}),
            newest: "1.35.1",
        },
    }
}

fn cluster(world: &World, name: &str) -> Ref {
    world.engine.find_to_change(Kind::Cluster, name).unwrap()
}

async fn review_edit(world: &World, name: &str, wishes: &[Wish]) -> Review {
    world.errand(editing([&cluster(world, name)], wishes), Manner::default()).await
}

async fn review(world: &World, version: &str) -> Review {
    review_edit(world, ladder(world).cluster, &[set(id::VERSION, version)]).await
}

async fn review_next(world: &World) -> Review {
    review(world, ladder(world).next).await
}

/// The options of a cluster's version, and why it is locked.
async fn offer(world: &World, name: &str) -> (Vec<String>, Option<String>) {
    let cluster = cluster(world, name);
    world.engine.refresh_form(&cluster).await.unwrap();
    let fields = world.engine.form(&cluster).unwrap().sections.into_iter().flat_map(|it| it.fields);
    let version = fields.into_iter().find(|it| it.field.id == id::VERSION).unwrap();
    (version.options.iter().map(|it| it.value.to_string()).collect(), version.locked)
}

async fn assert_upgraded_once(world: &World) {
    let Ladder { cluster: name, next, .. } = ladder(world);
    assert_eq!(world.values(&cluster(world, name))[id::VERSION].to_string(), next);
    assert_eq!(world.cloud.effects().await, 1);
}

async fn someone_sets(world: &World, version: &str) {
    let Ladder { cluster, set, .. } = ladder(world);
    world.cloud.post(&format!("clusters/{cluster}/patch"), set(version)).await;
}

async fn order(world: &World, outcome: Value) {
    world.cloud.post(&format!("clusters/{}/next-operation", ladder(world).cluster), outcome).await;
}

behaviours! {
    #[upgrades]
    async fn the_next_minor_version_is_the_only_option_and_the_newest_has_none(world) {
        let Ladder { cluster, next, newest, .. } = ladder(&world);
        assert_eq!(offer(&world, cluster).await, (vec![next.to_owned()], None));
        for wrong in ["1.36", "1.31", "1.34.99", "latest"] {
            assert_mentions(&review(&world, wrong).await.plan.subjects[0].assessment.errors, "one minor version at a time");
        }

        someone_sets(&world, newest).await;
        let (options, locked) = offer(&world, cluster).await;
        assert!(options.is_empty());
        assert_mentions(locked, "newest version on offer");
    }

    #[upgrades]
    async fn an_upgrade_is_marked_irreversible_and_followed_to_its_end(world) {
        let review = review(&world, ladder(&world).next_minor).await;
        let subject = &review.plan.subjects[0];
        assert_eq!(subject.assessment.impact.worst, ladder(&world).effect);
        assert_mentions(&subject.checks, "Irreversible");

        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        assert_upgraded_once(&world).await;
        let group = world.cloud.get(&format!("groups/{}", world.fixed.id)).await;
        let was_rolled = group["extremes"]["fewestServing"] != group["nodes"];
        assert_eq!((was_rolled, &group["busy"]), (ladder(&world).effect.disturbs(), &json!(false)));
    }

    #[upgrades]
    async fn a_crash_before_the_reply_does_not_upgrade_twice(world) {
        let run = world.start_into(&review_next(&world).await, "after", json!({"kind": "hang"})).await;
        world.until_a_write_lands().await;
        assert_ended(&world.resume(run).await, RunState::Done);
        assert_upgraded_once(&world).await;
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[upgrades]
    async fn a_lost_request_is_repeated_only_if_it_names_its_version(world) {
        let review = review_next(&world).await;
        let is_relative = review.plan.steps().next().unwrap().preview.as_ref().unwrap().relative;
        assert_eq!(is_relative, world.profile.provider == "selectel");
        let run = world.finish(world.start_into(&review, "before", json!({"kind": "drop"})).await).await;
        if is_relative {
            assert!(matches!(question(&run), Question::OutcomeUnknown));
            assert_eq!(world.cloud.writes().await.len(), 1);
        } else {
            assert_ended(&run, RunState::Done);
            assert_upgraded_once(&world).await;
        }
    }

    #[upgrades]
    async fn a_cluster_that_someone_upgraded_after_the_review_is_not_taken_further(world) {
        someone_sets(&world, if world.profile.provider == "yandex" { "1.32" } else { "1.32.1" }).await;
        let review = review(&world, "1.33").await;
        someone_sets(&world, if world.profile.provider == "yandex" { "1.33" } else { "1.33.3" }).await;
        world.finish(world.start(&review)).await;
        assert_eq!(world.cloud.writes().await.len(), 0);
    }

    #[upgrades]
    async fn an_upgrade_that_fails_or_changes_nothing_is_no_success(world) {
        for outcome in ["ignore", "fail"] {
            order(&world, json!({"outcome": outcome, "message": "etcd is unwell"})).await;
            let run = world.finish(world.start(&review_next(&world).await)).await;
            assert_ended(&run, RunState::Failed);
            if outcome == "fail" && world.profile.explains_failures {
                assert_mentions(&run.lanes, "etcd is unwell");
            }
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_yandex_master_waits_for_a_group_that_it_would_leave_behind() {
    let world = World::new(crate::profiles::yandex(), false).await;
    assert_mentions(offer(&world, "prod-payments").await.1, "Upgrade legacy-reports first");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_first_generation_cluster_is_not_upgraded() {
    let world = World::new(crate::profiles::vkcloud_first(), false).await;
    let review = review_edit(&world, "legacy-erp", &[set(id::VERSION, "1.33")]).await;
    assert_mentions(review.plan.subjects[0].blockers().next(), "first-generation");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn selectel_takes_new_settings_and_the_upgrade_in_calls_of_their_own() {
    let world = World::new(crate::profiles::selectel(), false).await;
    let wishes = [set(id::VERSION, "1.34"), set("auto_repair", "off")];
    let review = review_edit(&world, "analytics", &wishes).await;
    assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
    let methods: Vec<_> =
        world.cloud.writes().await.iter().map(|it| it["method"].clone()).collect();
    assert_eq!(methods, ["PUT", "POST"]);
}
