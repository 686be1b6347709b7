//! Replacing a group, draining before a removal, and going back.

use crate::world::*;
use nodeyard_engine::{
    Code,
    errands::Errand,
    form::FormAction,
    review::Review,
    runs::{Decision, RunView},
};
use nodeyard_model::{
    Act, Ref,
    calendar::Attachment,
    plan::{Manner, Purpose},
    row::Row,
    run::{Question, RunId, RunState},
};
use serde_json::json;

const ASKING: Manner = Manner { approval: true, ..Manner::USUAL };
const DRAINING: Manner = Manner { drain: true, ..Manner::USUAL };

fn give_access(world: &World) {
    world.engine.set_account_access(world.profile.account, true).unwrap();
}

async fn replacement(world: &World, group: &Row, manner: Manner) -> Review {
    let decisions =
        world.profile.decisions.iter().filter(|(id, _)| ["machines", "flavor"].contains(id));
    let wishes = decisions.map(|(id, text)| set(id, text)).chain(world.harmless()).collect();
    world.errand(Errand::Replace { group: group.reference.clone(), wishes }, manner).await
}

async fn up_to_approval(world: &World, group: &Row) -> RunView {
    let view = world.finish(world.start(&replacement(world, group, ASKING).await)).await;
    assert!(matches!(question(&view), Question::Approval { .. }), "{:?}", view.summary);
    view
}

fn successor(world: &World, run: &RunView) -> Row {
    world.find(run.lanes[0].resource.as_ref().unwrap()).unwrap()
}

async fn exists(world: &World, group: &Row) -> bool {
    world.cloud.groups(world.profile.provider).await.iter().any(|it| it["id"] == group.id)
}

/// How many pods were evicted, having checked that none was lost any other way.
async fn evictions(world: &World, group: &Row) -> usize {
    let record =
        world.cloud.get(&format!("clusters/{}/record", group.cluster.as_ref().unwrap())).await;
    assert_eq!((&record["stranded"], &record["violations"]), (&json!([]), &json!([])));
    record["evictions"].as_array().unwrap().len()
}

async fn cordons(world: &World, group: &Row) -> usize {
    let nodes = world.engine.cluster_view(&group.reference).await.unwrap().nodes.unwrap();
    let seen: Vec<_> = nodes.into_iter().filter_map(|it| it.kubernetes).collect();
    assert!(!seen.is_empty(), "the cluster shows none of the group's nodes");
    seen.iter().filter(|it| it.cordoned).count()
}

async fn budget(world: &World, at_least: u32) {
    let budget = json!({"name": "guard", "app": "vault", "minAvailable": at_least});
    world.cloud.to_cluster_of(&world.elsewhere, "budgets", budget).await;
}

/// Puts two pods on `elsewhere`, under a budget that can spare neither.
async fn guard_a_workload(world: &World) {
    let workload = json!({"name": "vault", "group": world.profile.elsewhere, "replicas": 2});
    world.cloud.to_cluster_of(&world.elsewhere, "workloads", workload).await;
    budget(world, 2).await;
}

async fn until_blocked(world: &World, run: RunId) -> String {
    let blocked =
        |view: &RunView| view.summary.stall.as_ref().is_some_and(|it| it.contains("blocked"));
    world.until_run(run, "the drain is blocked", blocked).await.summary.stall.unwrap()
}

async fn go_back(world: &World, run: RunId) -> Review {
    world.engine.review_errand(Errand::GoBack { run }, None).await.unwrap()
}

behaviours! {
    #[replaceable_in_a_cluster]
    async fn a_replacement_creates_first_and_deletes_only_empty_nodes(world) {
        give_access(&world);
        let old = &world.elsewhere;
        let nodes = world.cloud.node_count(old).await;
        let view = up_to_approval(&world, old).await;
        let (run, new) = (view.summary.id, successor(&world, &view));
        assert!(world.cloud.has(&new, world.profile.harmless.trace).await && exists(&world, old).await);
        assert!(world.profile.provider == "bare_metal" || world.cloud.node_count(&new).await == nodes);
        assert_eq!(cordons(&world, old).await as u64, nodes);

        // An autoscaler adds a node meanwhile, and a pod lands on it.
        world.cloud.to(old, "nodes", json!({"count": nodes + 1})).await;
        let drained = evictions(&world, old).await;
        world.cloud.to_cluster_of(old, "workloads", json!({"name": "late", "group": world.profile.elsewhere})).await;
        world.engine.decide(run, Decision::Approve).unwrap();
        assert_ended(&world.finish(run).await, RunState::Done);
        assert!(drained > 0 && evictions(&world, old).await > drained && !exists(&world, old).await);
        assert!(!world.engine.run(run).unwrap().can_go_back);
    }

    #[labels_and_autoscaler]
    async fn an_autoscaled_successor_begins_at_the_live_size(world) {
        let live = world.cloud.node_count(&world.auto).await + 1;
        world.cloud.to(&world.auto, "nodes", json!({"count": live})).await;
        if world.profile.fixed == "erp-workers" {
            let errand = Errand::Replace { group: world.auto.reference.clone(), wishes: vec![] };
            return assert_eq!(world.engine.review_errand(errand, None).await.unwrap_err().code, Code::Invalid);
        }
        let view = up_to_approval(&world, &world.auto).await;
        assert_eq!(world.cloud.node_count(&successor(&world, &view)).await, live);
        assert_eq!(successor(&world, &view).scale, world.auto.scale);
    }

    #[replaceable_in_a_cluster]
    async fn without_access_it_stops_before_the_delete_and_says_what_to_drain(world) {
        let review = replacement(&world, &world.elsewhere, Manner::default()).await;
        let view = world.finish(world.start(&review)).await;
        let Question::Approval { prompt } = question(&view) else { panic!("{:?}", view.summary) };
        assert_mentions(prompt, "has not drained");
        let nodes = world.engine.group(&world.elsewhere.reference).unwrap().nodes.unwrap_or_default();
        nodes.iter().for_each(|node| assert_mentions(prompt, node.title()));
        assert!(exists(&world, &world.elsewhere).await);
    }

    #[replaceable_in_a_cluster]
    async fn going_back_uncordons_the_old_group_and_drains_the_new_one_away(world) {
        give_access(&world);
        let old = &world.elsewhere;
        let view = up_to_approval(&world, old).await;
        let new = successor(&world, &view);
        let review = go_back(&world, view.summary.id).await;
        if !new.named {
            assert_eq!(review.plan.confirmation.as_ref().unwrap().phrases, [new.id.as_str()]);
        }
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        assert!(exists(&world, old).await && !exists(&world, &new).await);
        assert!(cordons(&world, old).await == 0 && evictions(&world, old).await > 0);
        assert_ended(&world.engine.run(view.summary.id).unwrap(), RunState::Stopped);
    }

    #[yandex]
    async fn a_successor_that_vanishes_keeps_the_old_group_alive_and_can_be_gone_back_on(world) {
        give_access(&world);
        let old = &world.elsewhere;
        let view = up_to_approval(&world, old).await;
        world.cloud.delete(&format!("groups/{}", successor(&world, &view).id)).await;
        world.engine.decide(view.summary.id, Decision::Approve).unwrap();
        assert_ended(&world.finish(view.summary.id).await, RunState::Failed);

        assert_ended(&world.finish(world.start(&go_back(&world, view.summary.id).await)).await, RunState::Done);
        assert!(exists(&world, old).await && cordons(&world, old).await == 0);
    }

    #[selectel]
    async fn a_node_that_the_cluster_lacks_is_named_in_review_and_takes_an_approval(world) {
        give_access(&world);
        let old = &world.elsewhere;
        let mut nodes = world.cloud.json(old).await["nodes"].take();
        let stray = json!({"id": "stray", "hostname": "stray", "ip": "10.250.0.1", "os_server_id": "stray"});
        nodes.as_array_mut().unwrap().push(stray);
        let mut group = world.cloud.json(old).await;
        group["nodes"] = nodes;
        let reply = json!({"method": "GET", "path": format!("nodegroups/{}", old.id), "kind": "status", "status": 200, "body": json!({"nodegroup": group}).to_string()});
        world.cloud.post("faults", reply).await;

        let deletion = Errand::Act { resources: vec![old.reference.clone()], act: Act::Delete };
        assert_mentions(world.errand(deletion, DRAINING).await.refusal, "1 node that the cluster does not list");
        let view = world.finish(world.start(&replacement(&world, old, Manner::default()).await)).await;
        assert_mentions(question(&view), "but for 1 node");
    }

    #[yandex]
    async fn going_back_is_refused_once_the_delete_has_left(world) {
        give_access(&world);
        let run = up_to_approval(&world, &world.elsewhere).await.summary.id;
        let review = go_back(&world, run).await;
        world.engine.decide(run, Decision::Approve).unwrap();
        assert_ended(&world.finish(run).await, RunState::Done);
        let typed = typing(Some(&review.plan.confirmation.as_ref().unwrap().phrases[0]));
        assert_mentions(world.engine.apply(&review.id, &typed).unwrap_err(), "has gone on");
    }

    #[yandex]
    async fn a_blocked_drain_names_pod_and_budget_and_needs_a_review_after_a_restart(world) {
        give_access(&world);
        let old = world.elsewhere.clone();
        guard_a_workload(&world).await;
        let run = world.start(&replacement(&world, &old, Manner::default()).await);
        let stall = until_blocked(&world, run).await;
        ["/vault-", "/guard", "Waited"].iter().for_each(|it| assert_mentions(&stall, it));
        assert_mentions(replacement(&world, &old, ASKING).await.refusal, "Already being replaced");

        assert_eq!(question(&world.resume(run).await), &Question::ReviewExpired);
        budget(&world, 1).await;
        assert_ended(&world.carry_on(run, &[]).await, RunState::Done);
        assert!(evictions(&world, &old).await >= 2 && !exists(&world, &old).await);
        assert_eq!(world.cloud.writes().await.len(), 2);
    }

    #[yandex]
    async fn a_saved_successor_carries_the_groups_draft_and_is_reviewed_as_a_replacement(world) {
        let old = &world.fixed.reference;
        world.engine.edit(old, world.harmless_entry()).await.unwrap();
        let new: Ref = world.engine.begin_successor(old, vec![]).await.unwrap();
        let scale = FormAction::Enter { field: "scale".into(), text: "2-20".into() };
        assert_eq!(world.engine.edit(&new, scale).await.unwrap().replaces.unwrap().reference, *old);

        let review = world.engine.review(&new).await.unwrap();
        let Purpose::Replacement { differences } = &review.plan.purpose else { panic!() };
        let differences: Vec<_> = differences.iter().map(|it| it.field.as_str()).collect();
        assert_eq!(differences, ["name", "scale", "labels"]);
        assert_eq!(review.plan.subjects[0].name, "api-workers-2");
        assert_eq!(review.plan.subjects[0].assessment.impact.after.nodes, Some(size(&world.fixed)));
    }

    #[yandex]
    async fn a_groups_freeze_stops_its_replacement_and_passes_to_its_successor(world) {
        let review = replacement(&world, &world.elsewhere, ASKING).await;
        crate::held::freeze(&world, "Audit", Attachment::to(&world.elsewhere.reference));
        let run = world.start(&review);
        assert!(matches!(question(&world.finish(run).await), Question::Frozen { .. }));
        assert_eq!(world.cloud.writes().await.len(), 0);

        let rest = world.engine.review_errand(Errand::Rest { run, skip: vec![] }, None).await.unwrap();
        let consent = Consent { freeze: Some("Audit".into()), ..typing(Some(world.profile.elsewhere)) };
        let view = world.finish(world.engine.apply(&rest.id, &consent).unwrap().unwrap()).await;
        assert_eq!(world.review(&successor(&world, &view), &[set("labels", "a=b")]).await.freezes.len(), 1);
    }

    #[sole_tenant]
    async fn a_group_in_no_cluster_is_deleted_only_once_it_holds_no_vms(world) {
        let run = world.start(&replacement(&world, &world.fixed, Manner::default()).await);
        let waits = |view: &RunView| view.summary.note.as_ref().is_some_and(|it| it.contains("There are VMs"));
        world.until_run(run, "it waits for the VMs", waits).await;
        assert_eq!(world.cloud.writes().await.len(), 1);
        world.cloud.to(&world.fixed, "move-vms", json!({})).await;
        assert_ended(&world.finish(run).await, RunState::Done);
        assert!(!exists(&world, &world.fixed).await);
    }

    #[replaceable_in_a_cluster]
    async fn a_deletion_can_drain_first_but_not_without_access(world) {
        let errand = Errand::Act { resources: vec![world.elsewhere.reference.clone()], act: Act::Delete };
        assert_mentions(world.errand(errand.clone(), DRAINING).await.refusal, "no access");
        give_access(&world);
        assert_ended(&world.finish(world.start(&world.errand(errand, DRAINING).await)).await, RunState::Done);
        assert!(evictions(&world, &world.elsewhere).await > 0);
    }

    #[yandex]
    async fn a_drain_that_is_stopped_can_be_uncordoned(world) {
        give_access(&world);
        let old = &world.elsewhere;
        guard_a_workload(&world).await;
        let errand = Errand::Act { resources: vec![old.reference.clone()], act: Act::Delete };
        let run = world.start(&world.errand(errand, DRAINING).await);
        until_blocked(&world, run).await;
        assert!(cordons(&world, old).await > 0);

        // The run that takes over is stopped by a freeze; the cordons are now its own.
        world.engine.decide(run, Decision::Stop).unwrap();
        let rest = world.engine.review_errand(Errand::Rest { run, skip: vec![] }, None).await.unwrap();
        crate::held::freeze(&world, "Incident", Attachment::Everything);
        let run = world.finish(world.start(&rest)).await.summary.id;
        world.engine.delete_freeze("Incident").unwrap();
        assert_ended(&world.finish(world.start(&go_back(&world, run).await)).await, RunState::Done);
        assert_eq!((cordons(&world, old).await, world.cloud.writes().await.len()), (0, 0));
    }

    #[yandex]
    async fn nodes_that_the_cloud_picks_cannot_be_drained_first(world) {
        give_access(&world);
        let errand = Errand::Edit { resources: vec![world.fixed.reference.clone()], wishes: world.shrink().into() };
        assert_mentions(world.errand(errand, DRAINING).await.refusal, "picks the nodes");
    }

    #[bare_metal]
    async fn a_named_machine_is_drained_before_it_leaves(world) {
        let errand = Errand::Edit { resources: vec![world.fixed.reference.clone()], wishes: world.shrink().into() };
        removes_drained(&world, errand, 1).await;
    }

    #[selectel]
    async fn named_nodes_are_all_drained_before_any_is_removed(world) {
        let nodes = world.engine.group(&world.fixed.reference).unwrap().nodes.unwrap();
        let act = Act::Action { id: "remove".into(), nodes: nodes[..2].iter().map(|it| it.id.clone()).collect() };
        removes_drained(&world, Errand::Act { resources: vec![world.fixed.reference.clone()], act }, 2).await;
    }
}

async fn removes_drained(world: &World, errand: Errand, writes: usize) {
    give_access(world);
    let everywhere = json!({"name": "wide", "group": world.profile.fixed, "replicas": 30, "cpuMillis": 10, "memoryMib": 10});
    world.cloud.to_cluster_of(&world.fixed, "workloads", everywhere).await;
    assert_ended(
        &world.finish(world.start(&world.errand(errand, DRAINING).await)).await,
        RunState::Done,
    );
    assert_eq!(world.cloud.effects().await, writes);
    assert!(evictions(world, &world.fixed).await > 0 && cordons(world, &world.fixed).await == 0);
}
