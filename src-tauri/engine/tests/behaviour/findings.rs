//! Each finding has its reason, its fix cures it, and a dismissal lasts as long as the reason.

use crate::{profiles::*, world::*};
use nodeyard_engine::findings::{Finding, FindingFilter};
use nodeyard_model::{
    finding::FindingKind::{self, *},
    run::RunState,
};
use serde_json::json;

fn of_kind(kind: FindingKind) -> FindingFilter {
    FindingFilter { kind: Some(kind), ..FindingFilter::default() }
}

fn find(world: &World, kind: FindingKind, name: &str) -> Option<Finding> {
    let sections = world.engine.findings(&of_kind(kind), 100).unwrap().sections.into_iter();
    sections.flat_map(|it| it.findings).find(|it| it.subject.name == name)
}

async fn patch(world: &World, name: &str, patch: serde_json::Value) {
    world.cloud.to(&world.called(name), "patch", patch).await;
    world.sync_nodes().await;
}

/// The finding is there with this reason, and is gone once its fix has run.
async fn assert_cured(world: &World, kind: FindingKind, name: &str, reason: &str, fix: &str) {
    let finding = find(world, kind, name).unwrap_or_else(|| panic!("{name} has no {kind:?}"));
    assert_mentions(&finding.reason, reason);
    let remedy = finding.fix.unwrap_or_else(|| panic!("{kind:?} has no fix"));
    assert_eq!(remedy.label, fix);
    let writes = world.cloud.writes().await.len();
    let review = world.engine.review_errand(remedy.errand.into(), None).await.unwrap();
    assert_eq!(world.cloud.writes().await.len(), writes);
    assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
    world.sync_nodes().await;
    assert!(find(world, kind, name).is_none(), "{name} still has {kind:?}");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_old_version_or_revision_is_upgraded() {
    let world = World::with_nodes(yandex()).await;
    let old = json!({"versionInfo": {"currentVersion": "1.32", "versionDeprecated": true}});
    patch(&world, "ingress", old).await;
    assert_cured(&world, DeprecatedVersion, "ingress", "1.32 is deprecated", "Upgrade to 1.33")
        .await;
    assert_cured(&world, WaitingRevision, "ledger", "A newer build of 1.", "Install the revision")
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn what_cannot_be_changed_in_place_is_fixed_by_a_replacement() {
    let successor = async |world: &World, kind, name| {
        let fix = find(world, kind, name).unwrap().fix.unwrap();
        let review = world.engine.review_errand(fix.errand.into(), None).await.unwrap();
        assert_eq!(review.refusal, None);
        review.plan.subjects[0].assessment.changes.iter().map(|it| it.summary()).collect::<Vec<_>>()
    };
    // Its channel no longer offers the version that comes next.
    let world = World::with_nodes(yandex()).await;
    world.engine.refresh_form(&world.called("legacy-reports").reference).await.unwrap();
    assert_mentions(
        successor(&world, DeprecatedVersion, "legacy-reports").await,
        "Kubernetes + 1.32",
    );

    let world = World::with_nodes(selectel()).await;
    for group in [&world.fixed, &world.auto] {
        world.cloud.to(group, "patch", json!({"preemptible": true})).await;
    }
    world.sync_nodes().await;
    assert_mentions(successor(&world, OnlyPreemptible, "analytics").await, "Preemptible + Off");
}

#[tokio::test(flavor = "multi_thread")]
async fn an_autoscaler_at_its_maximum_gets_more_room() {
    for profile in [yandex(), selectel(), vkcloud(), vkcloud_first(), sole_tenant()] {
        let world = World::with_nodes(profile).await;
        let Some(nodeyard_model::Scale::Auto { max, .. }) = world.auto.scale else {
            unreachable!()
        };
        assert!(find(&world, AtMaximum, &world.auto.name).is_none());
        world.cloud.to(&world.auto, "nodes", json!({"count": max})).await;
        world.sync_nodes().await;
        let (reason, fix) =
            (format!("of {max} nodes"), format!("Raise the maximum to {}", max + max / 2));
        assert_cured(&world, AtMaximum, &world.auto.name, &reason, &fix).await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_unhealthy_group_is_found_with_the_clouds_own_reason() {
    let world = World::with_nodes(yandex()).await;
    assert_mentions(find(&world, Degraded, "payments-api").unwrap().reason, "1 node not ready: ");
    assert!(find(&world, Degraded, "legacy-reports").is_none(), "an old version is no ill health");
    let world = World::with_nodes(bare_metal()).await;
    assert_eq!(
        find(&world, Degraded, "vision-qa").unwrap().reason,
        world.called("vision-qa").attention[0]
    );
    let world = World::with_nodes(selectel()).await;
    let failed = world.engine.rows("state:failed").unwrap().remove(0);
    assert_mentions(find(&world, Failed, &failed.name).unwrap().reason, "reports an error");
}

#[tokio::test(flavor = "multi_thread")]
async fn auto_repair_is_turned_on_for_a_group_or_a_cluster() {
    let world = World::with_nodes(yandex()).await;
    patch(&world, "ingress", json!({"maintenancePolicy": {"autoRepair": false}})).await;
    assert_cured(&world, AutoRepairOff, "ingress", "off for this group", "Turn on auto-repair")
        .await;
    let world = World::with_nodes(selectel()).await;
    world.cloud.post("clusters/analytics/patch", json!({"enable_autorepair": false})).await;
    world.sync_nodes().await;
    assert_cured(&world, AutoRepairOff, "analytics", "off for this cluster", "Turn on auto-repair")
        .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn limits_that_allow_no_capacity_are_tightened() {
    let policy = json!({"upgradePolicy": {"parallelUpgradeConfig": {"concurrentNodes": 9, "minimumAvailableNodes": 0}}});
    let cases = [
        (
            yandex(),
            json!({"deployPolicy": {"maxExpansion": "0", "maxUnavailable": "6"}}),
            "Add nodes before removing any",
        ),
        (vkcloud(), json!({"parallel_upgrade_chunk": 90}), "Upgrade 20% at a time"),
        (bare_metal(), policy, "Upgrade one node at a time"),
    ];
    for (profile, reckless, fix) in cases {
        let world = World::with_nodes(profile).await;
        let name = &world.fixed.name;
        assert!(find(&world, ZeroCapacity, name).is_none());
        patch(&world, name, reckless).await;
        assert_cured(&world, ZeroCapacity, name, &format!("all {} nodes", size(&world.fixed)), fix)
            .await;
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_cluster_with_one_zone_or_only_preemptible_nodes_is_found() {
    let world = World::with_nodes(yandex()).await;
    assert!(
        find(&world, OneZone, "prod-main").is_none()
            && find(&world, OnlyPreemptible, "prod-main").is_none()
    );
    for name in ["api-workers", "ingress", "system"] {
        world.cloud.delete(&format!("groups/{}", world.called(name).id)).await;
    }
    let allocation = world.cloud.json(&world.auto).await["allocationPolicy"].take();
    patch(&world, "batch-spot", json!({"allocationPolicy": allocation})).await;
    let reason = find(&world, OneZone, "prod-main").unwrap().reason;
    assert_eq!(reason, format!("Every node of the cluster is in {}.", world.auto.zones[0]));
    assert_eq!(world.engine.rows("finding:one-zone cluster:prod-main").unwrap().len(), 2);

    assert!(find(&world, OnlyPreemptible, "prod-main").is_none());
    patch(
        &world,
        "gpu-inference",
        json!({"nodeTemplate": {"schedulingPolicy": {"preemptible": true}}}),
    )
    .await;
    assert_cured(
        &world,
        OnlyPreemptible,
        "prod-main",
        "is preemptible",
        "Give gpu-inference regular nodes",
    )
    .await;
}

#[tokio::test(flavor = "multi_thread")]
async fn empty_servers_are_found_once_their_nodes_are_known_and_given_back() {
    let world = World::new(sole_tenant(), false).await;
    assert!(find(&world, EmptyNodes, "sql-hosts").is_none());
    world.sync_nodes().await;
    assert_cured(
        &world,
        EmptyNodes,
        "licence-hosts",
        "No VMs run on 2 nodes: ",
        "Remove 2 empty nodes",
    )
    .await;
    assert_eq!(
        find(&world, EmptyNodes, "render-hosts").unwrap().fix,
        None,
        "its autoscaler removes them"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn many_findings_of_a_kind_are_fixed_in_one_review() {
    let world = World::with_nodes(yandex()).await;
    for name in ["ingress", "system"] {
        patch(&world, name, json!({"maintenancePolicy": {"autoRepair": false}})).await;
    }
    let filter = FindingFilter { query: "cluster:prod-main".into(), ..of_kind(AutoRepairOff) };
    let open = world.engine.findings(&filter, 0).unwrap().open;
    let fix = world.engine.fix_findings(&filter).unwrap();
    assert!(open >= 2 && (fix.fixed, fix.left) == (open, 0));
    let review =
        world.engine.review_errand(fix.errand.into(), Some(Default::default())).await.unwrap();
    assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
    assert_eq!(world.engine.findings(&filter, 0).unwrap().open, 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dismissal_outlives_a_restart_and_lapses_with_its_reason() {
    let mut world = World::with_nodes(yandex()).await;
    let scale_to = async |world: &World, count: u32| {
        world.cloud.to(&world.auto, "nodes", json!({"count": count})).await;
        world.sync_nodes().await;
    };
    let flagged = |world: &World| {
        world.engine.rows("finding:at-maximum name:gpu-inference").unwrap().len() == 1
    };
    let own = FindingFilter { subject: Some(world.auto.reference.clone()), ..of_kind(AtMaximum) };
    scale_to(&world, 8).await;
    assert!(flagged(&world) && world.row(&world.auto).needs_attention());
    assert_eq!(world.engine.toggle_findings(&own).unwrap(), 1);
    world.restart().await;
    world.sync_nodes().await;
    assert!(!flagged(&world));
    assert_eq!(world.engine.findings(&own, 0).unwrap().dismissed, 1);

    patch(&world, "gpu-inference", json!({"scalePolicy": {"autoScale": {"maxSize": "9"}}})).await;
    scale_to(&world, 9).await;
    assert!(flagged(&world), "its reason is another");
    world.engine.toggle_findings(&own).unwrap();
    scale_to(&world, 4).await;
    scale_to(&world, 9).await;
    assert!(flagged(&world), "it went away and came back");

    world.engine.toggle_findings(&own).unwrap();
    world.engine.toggle_findings(&FindingFilter { dismissed: true, ..own }).unwrap();
    assert!(flagged(&world), "it was restored");
}
