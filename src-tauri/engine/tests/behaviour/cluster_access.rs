//! Reaching clusters by each cloud's own way, matching their nodes, and rehearsing in them.

use crate::{
    profiles,
    world::{World, assert_ended, assert_mentions, set, size},
};
use nodeyard_engine::{
    Code,
    errands::Errand,
    kubernetes::{ClusterView, Outcome, Standing, Way},
    review::Review,
};
use nodeyard_model::{
    Act, Kind, NodeState,
    check::{Check, Verdict},
    plan::Manner,
    row::Row,
    run::RunState,
};
use serde_json::{Value, json};

impl World {
    async fn open_cluster_of(&self, group: &Row) {
        let outcome = self.engine.set_access(&group.reference, Way::Cloud.into()).await;
        assert!(matches!(outcome, Ok(Outcome::On { .. })), "{outcome:?}");
    }

    async fn seen(&self, group: &Row) -> ClusterView {
        self.engine.cluster_view(&group.reference).await.unwrap()
    }

    async fn review_deletion(&self, group: &Row, drain: bool) -> Review {
        let errand = Errand::Act { resources: vec![group.reference.clone()], act: Act::Delete };
        self.engine
            .review_errand(errand, Some(Manner { drain, ..Manner::default() }))
            .await
            .unwrap()
    }

    async fn cluster_calls(&self) -> Vec<Value> {
        self.cloud.requests(|it| it["kubernetes"] == true).await
    }

    async fn name_in_sandbox(&self, group: &Row) -> Value {
        self.cloud.get(&format!("groups/{}", group.id)).await["name"].take()
    }
}

#[track_caller]
fn check<'a>(review: &'a Review, title: &str) -> &'a Check {
    let checks = &review.plan.subjects[0].checks;
    checks
        .iter()
        .find(|it| it.title == title)
        .unwrap_or_else(|| panic!("no {title} in {checks:#?}"))
}

/// The names of the nodes that are ready and run pods.
fn serving(view: &ClusterView) -> Vec<String> {
    let seen = view.nodes.iter().flatten().filter_map(|it| it.kubernetes.as_ref());
    seen.filter(|it| it.ready && it.pods > Some(0)).map(|it| it.name.clone()).collect()
}

behaviours! {
    #[labels]
    async fn access_is_optional_and_shows_each_group_its_own_nodes_and_workloads(world) {
        let group = &world.fixed;
        assert_eq!(world.seen(group).await.standing, Standing::Off);
        assert_eq!(check(&world.review_deletion(group, false).await, "Workloads").verdict, Verdict::NotChecked);
        assert_eq!(world.cluster_calls().await, [] as [Value; 0]);

        world.open_cluster_of(group).await;
        let (own, beside) = (serving(&world.seen(group).await), serving(&world.seen(&world.auto).await));
        assert_eq!(own.len() as u32, size(group));
        assert!(!beside.is_empty() && beside.iter().all(|it| !own.contains(it)));

        // Only now, as a glance at the pods does not wait for many pages.
        world.cloud.post("quirks", json!({"maxPageSize": 7})).await;
        let name = world.name_in_sandbox(group).await;
        world.cloud.to_cluster_of(group, "workloads", json!({"name": "till", "group": name, "replicas": 2, "localData": true})).await;
        world.cloud.to_cluster_of(group, "budgets", json!({"name": "till-guard", "app": "till", "maxUnavailable": 0})).await;
        world.cloud.post("expire-tokens", json!({})).await;
        let drained = world.review_deletion(group, true).await;
        assert_mentions(check(&drained, "Disruption budgets"), "till-guard allows no disruption of Deployment");
        assert_mentions(check(&drained, "Local data"), "/till (2 pods)");
        assert_eq!(check(&drained, "Local data").verdict, Verdict::Warning);
        assert_mentions(check(&world.review_deletion(group, false).await, "Budgets are no protection"), "till-guard");
        assert!(world.cluster_calls().await.iter().all(|it| it["method"] == "GET"));
        assert_eq!(world.cloud.writes().await, [] as [Value; 0]);
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_cloud_that_lists_no_nodes_gets_its_lanes_from_the_cluster() {
    let world = World::new(profiles::vkcloud(), false).await;
    world.open_cluster_of(&world.fixed).await;
    let run = world.apply(&world.fixed, &world.grow()).await;
    assert_ended(&run, RunState::Done);
    let tracks = &run.lanes[0].timeline.tracks;
    assert_eq!(tracks.len() as u32, size(&world.fixed) + 1);
    assert!(
        tracks
            .iter()
            .all(|it| it.node.state == NodeState::Ready && it.node.detail("Pods").is_some())
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn nothing_drains_on_a_guess_until_a_selector_is_confirmed() {
    let mut world = World::new(profiles::vkcloud(), false).await;
    let group = world.elsewhere.clone();
    world.open_cluster_of(&group).await;
    let own = serving(&world.seen(&group).await);
    world.cloud.post("quirks", json!({"nodesNameTheirGroup": false})).await;

    assert!(matches!(world.seen(&group).await.standing, Standing::Uncertain { .. }));
    assert_mentions(world.review_deletion(&group, true).await.refusal, "Confirm a selector");
    assert_eq!(world.review_deletion(&group, false).await.refusal, None);

    let selector = format!("kubernetes.io/hostname in ({})", own.join(", "));
    let unseen = world.engine.confirm_selector(&group.reference, &selector, &own[1..]).await;
    assert_eq!(unseen.unwrap_err().code, Code::Conflict);
    world.engine.confirm_selector(&group.reference, &selector, &own).await.unwrap();
    world.restart().await;
    assert_eq!(serving(&world.seen(&group).await), own);
    let run = world.start(&world.review_deletion(&group, true).await);
    assert_ended(&world.finish(run).await, RunState::Done);
    let patched =
        world.cloud.requests(|it| it["kubernetes"] == true && it["method"] == "PATCH").await;
    let patched: Vec<_> =
        patched.iter().map(|it| it["path"].as_str().unwrap().rsplit('/').next().unwrap()).collect();
    assert_eq!(patched, own);
    let evictions =
        world.cloud.requests(|it| it["kubernetes"] == true && it["method"] == "POST").await;
    assert_mentions(&evictions[0]["body"], "preconditions");
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_silent_or_refusing_cluster_holds_up_nothing_and_changes_no_fact() {
    let world = World::new(profiles::selectel(), false).await;
    let group = &world.fixed;
    world.open_cluster_of(group).await;
    let before = world.engine.group(&group.reference).unwrap().nodes;

    world.cloud.post("quirks", json!({"kubernetesRole": "nobody"})).await;
    let refused = world.seen(group).await;
    assert_mentions(&refused.standing, "403 Forbidden");
    assert_eq!(refused.nodes.map(|it| it.into_iter().map(|it| it.node).collect()), before);

    world.cloud.post("faults", json!({"kind": "hang", "path": "/api/v1/"})).await;
    let review = world.review(group, &world.shrink()).await;
    assert_eq!(check(&review, "Workloads").verdict, Verdict::NotChecked);
    assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
    assert_eq!(world.sync().await.problems, []);
    assert_eq!(world.row(group).nodes, Some(size(group) - 1));
    assert_eq!(world.cluster_calls().await.iter().filter(|it| it["inFlight"] == true).count(), 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn yandexs_seven_minutes_and_parallel_upgrades_on_bare_metal_are_told() {
    let world = World::new(profiles::yandex(), false).await;
    world.engine.set_account_access(world.profile.account, true).unwrap();
    let (group, name) = (&world.fixed, world.name_in_sandbox(&world.fixed).await);
    world
        .cloud
        .to_cluster_of(
            group,
            "workloads",
            json!({"name": "slow", "group": name, "graceSeconds": 900}),
        )
        .await;
    world
        .cloud
        .to_cluster_of(
            group,
            "budgets",
            json!({"name": "guard", "app": "slow", "maxUnavailable": 1}),
        )
        .await;
    let review = world.review(group, &[set("disk_size", "200")]).await;
    assert_mentions(check(&review, "Grace periods"), "/slow (15 minutes)");
    assert_mentions(check(&review, "Budgets are no protection"), "after 7 minutes");

    let world = World::new(profiles::bare_metal(), false).await;
    let (group, name) = (&world.fixed, world.name_in_sandbox(&world.fixed).await);
    world.open_cluster_of(group).await;
    world
        .cloud
        .to_cluster_of(
            group,
            "workloads",
            json!({"name": "till", "group": name, "replicas": size(group)}),
        )
        .await;
    world
        .cloud
        .to_cluster_of(
            group,
            "budgets",
            json!({"name": "guard", "app": "till", "maxUnavailable": 0}),
        )
        .await;
    assert_mentions(
        check(&world.review(group, &world.shrink()).await, "Disruption budgets"),
        "never forces",
    );
    let parallel = [
        set("concurrent_nodes", "2"),
        set("minimum_available_nodes", "1"),
        set("registry_burst", "77"),
    ];
    assert_mentions(
        check(&world.review(group, &parallel).await, "Budgets are no protection"),
        "in parallel",
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn an_upgrade_of_a_whole_cluster_is_rehearsed_on_the_nodes_of_all_its_groups() {
    let world = World::new(profiles::selectel(), false).await;
    world.open_cluster_of(&world.fixed).await;
    for (group, app) in [(&world.fixed, "till"), (&world.auto, "stock")] {
        let name = world.name_in_sandbox(group).await;
        let workload = json!({"name": app, "group": name});
        world.cloud.to_cluster_of(group, "workloads", workload).await;
        let budget = json!({"name": format!("{app}-guard"), "app": app, "maxUnavailable": 0});
        world.cloud.to_cluster_of(group, "budgets", budget).await;
    }
    let resources = vec![world.fixed.reference.clone(), world.auto.reference.clone()];
    let review = world.errand(Errand::Upgrade { resources }, Manner::default()).await;

    assert_eq!(review.plan.subjects[0].reference.kind(), Kind::Cluster);
    for budget in ["till-guard", "stock-guard"] {
        assert_mentions(check(&review, "Budgets are no protection"), budget);
    }
    assert!(world.cluster_calls().await.iter().all(|it| it["method"] == "GET"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_read_only_account_looks_into_its_cluster_but_cannot_drain_it() {
    let world = World::new(profiles::selectel(), false).await;
    let group = &world.elsewhere;
    world.open_cluster_of(group).await;
    let review = world.review_deletion(group, true).await;
    world.change_account(nodeyard_engine::accounts::Setting::ReadOnly(true));

    assert!(!serving(&world.seen(group).await).is_empty());
    assert_mentions(world.review_deletion(group, true).await.refusal, "read-only");
    assert_ended(&world.finish(world.start(&review)).await, RunState::Failed);
    assert!(world.cluster_calls().await.iter().all(|it| it["method"] == "GET"));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_clusters_own_setting_outranks_its_accounts_and_both_end_with_the_account() {
    let world = World::new(profiles::yandex(), false).await;
    let (engine, account) = (&world.engine, world.profile.account);
    let ways =
        || [&world.fixed, &world.elsewhere].map(|it| engine.access(&it.reference).unwrap().way);
    engine.set_account_access(account, true).unwrap();
    engine.set_access(&world.fixed.reference, Way::Off.into()).await.unwrap();
    assert_eq!(ways(), [Way::Off, Way::Cloud]);

    engine.remove_account(account).unwrap();
    engine.add_account(world.cloud.new_account(account)).await.unwrap();
    world.sync().await;
    assert_eq!(ways(), [Way::Off, Way::Off]);
}

#[test]
fn a_kubeconfig_that_is_not_there_is_said_to_be_missing() {
    let dir = tempfile::tempdir().unwrap();
    let refusal = nodeyard_clouds::kubernetes::contexts(Some(&dir.path().join("config")));
    assert_mentions(refusal.unwrap_err(), "config does not exist. Choose a kubeconfig.");
}
