//! Changes to many groups: stages and gates, the controls on them, parking and upgrading.

use crate::world::*;
use nodeyard_engine::{
    Code,
    errands::Errand,
    review::{Review, ReviewProgress, Wish},
    runs::{Decision, RunView},
};
use nodeyard_model::{
    Kind, Ref, Scale,
    plan::Manner,
    row::Row,
    run::{Question, RunState},
};
use serde_json::json;

fn three(world: &World) -> [&Row; 3] {
    [&world.fixed, &world.auto, &world.elsewhere]
}

fn refs(world: &World) -> Vec<Ref> {
    three(world).map(|row| row.reference.clone()).into()
}

/// One group to a stage, and the groups in the order in which they go.
async fn in_turn(world: &World, manner: Manner) -> (Review, Vec<Row>) {
    let errand = Errand::Edit { resources: refs(world), wishes: world.harmless().into() };
    let review = world.errand(errand, Manner { batch: 1, ..manner }).await;
    let order =
        review.plan.lanes().map(|lane| world.find(&review.plan.subject(lane).reference).unwrap());
    let order = order.collect();
    (review, order)
}

async fn changed(world: &World, groups: &[Row]) -> Vec<bool> {
    let mut changed = vec![];
    for group in groups {
        changed.push(world.cloud.has(group, world.profile.harmless.trace).await);
    }
    changed
}

behaviours! {
    #[all]
    async fn a_failing_canary_leaves_the_others_untouched_until_it_is_skipped(world) {
        let (review, order) = in_turn(&world, Manner::default()).await;
        let run = world.start_into(&review, "before", json!({"kind": "status", "status": 400})).await;
        assert_ended(&world.finish(run).await, RunState::Failed);
        assert_eq!(world.cloud.writes().await.len(), 1);

        assert_ended(&world.carry_on(run, &[&order[0]]).await, RunState::Done);
        assert_eq!(changed(&world, &order).await, [false, true, true]);
        let again = world.engine.review_errand(Errand::Rest { run, skip: vec![] }, None).await;
        assert_mentions(again.unwrap_err(), "has taken over");
    }

    #[yandex]
    async fn a_retry_sends_only_what_was_not_made(world) {
        let (review, order) = in_turn(&world, Manner::default()).await;
        world.cloud.to(&order[1], "next-operation", json!({"outcome": "fail"})).await;
        let run = world.start(&review);
        assert_ended(&world.finish(run).await, RunState::Failed);
        assert_eq!(changed(&world, &order).await, [true, false, false]);

        let retried = world.carry_on(run, &[]).await;
        assert_ended(&retried, RunState::Done);
        assert_eq!((retried.lanes.len(), world.cloud.writes().await.len()), (2, 4));
    }

    #[yandex]
    async fn a_canary_of_unknown_health_holds_the_rest_until_it_is_skipped(world) {
        let (review, order) = in_turn(&world, Manner { soak: 1, ..Manner::default() }).await;
        // A pause keeps the gates shut until the canary's status has changed.
        world.cloud.to(&order[0], "next-operation", json!({"outcome": "hang"})).await;
        let run = world.start(&review);
        world.until_accepted(run).await;
        world.engine.decide(run, Decision::Pause).unwrap();
        world.cloud.to(&order[0], "release", json!({})).await;
        assert_eq!(question(&world.finish(run).await), &Question::Paused);
        world.cloud.to(&order[0], "patch", json!({"status": "SOMETHING_NEW"})).await;
        world.engine.decide(run, Decision::Resume).unwrap();
        let view = world.until_run(run, "it stalls", |view| view.summary.stall.is_some()).await;
        assert_mentions(view.summary.stall, "not known");
        assert_eq!(changed(&world, &order).await, [true, false, false]);

        world.engine.skip(run, &order[0].reference).unwrap();
        assert_ended(&world.finish(run).await, RunState::Done);
    }

    #[selectel]
    async fn a_cluster_that_does_not_answer_passes_no_gate_even_in_a_run_that_takes_over(world) {
        world.engine.set_account_access(world.profile.account, true).unwrap();
        let (review, order) = in_turn(&world, Manner::default()).await;
        world.cloud.post("faults", json!({"path": "/api/v1/nodes", "kind": "status", "status": 503})).await;
        let stalls = |view: &RunView| view.summary.stall.as_ref().is_some_and(|it| it.contains("not known"));
        let run = world.start(&review);
        world.until_run(run, "it stalls", stalls).await;
        world.engine.decide(run, Decision::Stop).unwrap();

        let run = world.start(&world.engine.review_errand(Errand::Rest { run, skip: vec![] }, None).await.unwrap());
        world.until_run(run, "it stalls again", stalls).await;
        assert_eq!(changed(&world, &order).await, [true, false, false]);
        world.cloud.delete("faults").await;
        assert_ended(&world.finish(run).await, RunState::Done);
    }

    #[selectel]
    async fn a_write_that_was_never_answered_can_be_given_up_and_planned_again(world) {
        let errand = Errand::Edit { resources: refs(&world), wishes: vec![set("taints", "a=b:NoExecute")] };
        let run = world.start_into(&world.errand(errand, Manner::default()).await, "before", json!({"kind": "hang"})).await;
        world.cloud.until_held().await;
        world.restart().await;
        world.cloud.delete("faults").await;
        world.engine.resume_runs().unwrap();
        let view = world.finish(run).await;
        assert!(*question(&view) == Question::OutcomeUnknown && !view.can_carry_on);

        world.engine.decide(run, Decision::Stop).unwrap();
        assert_ended(&world.carry_on(run, &[]).await, RunState::Done);
        assert_eq!(world.cloud.effects().await, 3);
    }

    #[selectel]
    async fn a_parking_that_took_two_runs_is_restored_to_its_autoscaler(world) {
        let (group, before) = (vec![world.auto.reference.clone()], world.values(&world.auto.reference));
        let park = async || world.errand(Errand::Park { resources: group.clone() }, Manner::default()).await;
        world.cloud.post("faults", json!({"path": "/resize", "kind": "status", "status": 400, "times": 1})).await;
        assert_ended(&world.finish(world.start(&park().await)).await, RunState::Failed);
        assert_ended(&world.finish(world.start(&park().await)).await, RunState::Done);

        let restore = world.errand(Errand::Restore { resources: group.clone() }, Manner::default()).await;
        assert_ended(&world.finish(world.start(&restore)).await, RunState::Done);
        assert_eq!(world.values(&group[0]), before);
    }

    #[yandex]
    async fn a_review_tells_how_far_it_has_got_until_it_is_abandoned(world) {
        world.cloud.post("faults", json!({"method": "GET", "path": world.read_path(), "kind": "hang"})).await;
        let resources = refs(&world).into_iter().rev().collect();
        let errand = Errand::Edit { resources, wishes: world.harmless().into() };
        let held_up = ReviewProgress { read: 2, total: 3 };
        tokio::select! {
            _ = world.errand(errand, Manner::default()) => panic!("the last group was never read"),
            _ = until("two are read", async || world.engine.review_progress().filter(|it| *it == held_up)) => {}
        }
        assert_eq!(world.engine.review_progress(), None);
    }

    #[yandex]
    async fn each_stage_waits_for_approval_and_a_group_can_be_left_out(world) {
        let (review, order) = in_turn(&world, Manner { approval: true, ..Manner::default() }).await;
        let run = world.start(&review);
        let view = world.finish(run).await;
        assert!(matches!(question(&view), Question::Approval { .. }) && view.can_approve);
        assert_eq!(changed(&world, &order).await, [true, false, false]);

        world.engine.skip(run, &order[1].reference).unwrap();
        for _ in 0..2 {
            assert_ended(&world.finish(run).await, RunState::NeedsDecision);
            world.engine.decide(run, Decision::Approve).unwrap();
        }
        assert_ended(&world.finish(run).await, RunState::Done);
        assert_eq!(changed(&world, &order).await, [true, false, true]);
    }

    #[yandex]
    async fn a_pause_lets_the_step_end_starts_no_other_and_outlasts_a_restart(world) {
        let (review, order) = in_turn(&world, Manner::default()).await;
        world.cloud.to(&order[0], "next-operation", json!({"outcome": "hang"})).await;
        let run = world.start(&review);
        world.until_accepted(run).await;
        world.engine.decide(run, Decision::Pause).unwrap();
        assert_eq!(world.engine.skip(run, &order[0].reference).unwrap_err().code, Code::Conflict);
        world.cloud.to(&order[0], "release", json!({})).await;
        assert_eq!(question(&world.finish(run).await), &Question::Paused);

        world.restart().await;
        assert!(world.engine.resume_runs().unwrap().is_empty());
        assert_eq!(changed(&world, &order).await, [true, false, false]);
        world.engine.decide(run, Decision::Resume).unwrap();
        assert_ended(&world.finish(run).await, RunState::Done);
        assert_eq!(world.cloud.writes().await.len(), 3);
    }

    #[yandex]
    async fn an_approval_after_a_restart_does_not_stand_for_a_review(world) {
        let errand = Errand::Edit { resources: refs(&world), wishes: vec![set("taints", "a=b:NoExecute")] };
        let manner = Manner { approval: true, apart: false, ..Manner::default() };
        let run = world.start(&world.errand(errand, manner).await);
        world.finish(run).await;

        world.restart().await;
        assert!(!world.engine.run(run).unwrap().can_approve);
        assert_mentions(world.engine.decide(run, Decision::Approve), "Review the rest");
        assert_eq!(world.cloud.writes().await.len(), 1);
        assert_ended(&world.carry_on(run, &[]).await, RunState::Done);
        assert_eq!(world.cloud.writes().await.len(), 3);
    }

    #[yandex]
    async fn a_group_that_cannot_take_the_edit_is_skipped_with_the_reason(world) {
        let errand = Errand::Edit { resources: refs(&world), wishes: vec![Wish::Size(3)] };
        let review = world.engine.review_errand(errand, None).await.unwrap();
        assert_mentions(&review.plan.subjects[1].skipped, "autoscaler owns");
        assert_eq!(review.refusal, None);

        let reads = world.cloud.requests(|_| true).await.len();
        let at_once = Manner { canary: false, apart: false, ..review.plan.manner };
        let review = world.engine.replan(&review.id, at_once).await.unwrap();
        assert_eq!((review.plan.stages.len(), world.cloud.requests(|_| true).await.len()), (1, reads));
    }

    #[all]
    async fn parking_and_restoring_returns_every_group_to_its_settings(world) {
        let mut before = vec![];
        for row in three(&world) {
            before.push((world.values(&row.reference), world.cloud.node_count(row).await));
        }
        let review = world.engine.review_errand(Errand::Park { resources: refs(&world) }, None).await.unwrap();
        let stays: Vec<_> = review.plan.subjects.iter().map(|it| it.skipped.is_some()).collect();
        if review.plan.steps().next().is_none() {
            return assert_mentions(review.refusal, "cannot reach zero");
        }
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        for ((row, stays), (_, nodes)) in three(&world).into_iter().zip(&stays).zip(&before) {
            assert_eq!(world.cloud.node_count(row).await, if *stays { *nodes } else { 0 }, "{}", row.name);
            assert!(*stays || world.row(row).scale == Some(Scale::Fixed { size: 0 }));
        }

        world.restart().await;
        let review = world.engine.review_errand(Errand::Restore { resources: refs(&world) }, None).await.unwrap();
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        for (row, before) in three(&world).into_iter().zip(before) {
            assert_eq!((world.values(&row.reference), world.cloud.node_count(row).await), before);
        }
    }

    #[yandex]
    async fn an_upgrade_raises_the_master_first_and_each_group_by_one_minor(world) {
        let cluster = world.fixed.cluster_ref.clone().unwrap();
        let minor = |row: Row| row.version_numbers().unwrap()[1];
        let master = || world.engine.resources(Kind::Cluster).unwrap().into_iter().find(|it| it.reference == cluster).unwrap();
        let before = minor(world.row(&world.fixed));
        assert_eq!(minor(master()), before);

        let review = world.errand(Errand::Upgrade { resources: vec![world.fixed.reference.clone()] }, Manner::default()).await;
        let order: Vec<_> = review.plan.lanes().map(|it| &review.plan.subject(it).reference).collect();
        assert_eq!((order, review.plan.stages.len()), (vec![&cluster, &world.fixed.reference], 2), "{:?}", review.plan.subjects);
        assert_mentions(&review.plan.headline, "nodes are interrupted in 1.");
        assert_mentions(world.engine.apply(&review.id, &typing(None)), "cannot be undone");
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        assert_eq!((minor(master()), minor(world.row(&world.fixed))), (before + 1, before + 1));
    }

    #[yandex]
    async fn a_group_whose_next_version_is_gone_is_told_the_way_out(world) {
        let resources = vec![world.called("legacy-reports").reference];
        let review = world.errand(Errand::Upgrade { resources }, Manner::default()).await;
        assert_mentions(&review.plan.subjects[0].skipped, "does not offer it 1.31");
        assert_mentions(&review.plan.subjects[0].skipped, "Replace it with a new group");
    }

    #[selectel]
    async fn groups_that_share_their_clusters_version_upgrade_it_once(world) {
        let resources = vec![world.fixed.reference.clone(), world.auto.reference.clone()];
        let review = world.errand(Errand::Upgrade { resources }, Manner::default()).await;
        assert!(review.plan.subjects[0].assessment.impact.disturbed > Some(0), "{}", review.plan.headline);
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        let minor = |row: &Row| row.version_numbers().unwrap()[1];
        assert_eq!((minor(&world.row(&world.auto)), world.cloud.writes().await.len()), (minor(&world.auto) + 1, 1));
    }
}
