//! What was reviewed is what happens.

use crate::{profiles::THEIRS, world::*};
use nodeyard_engine::{
    Code,
    form::FormAction,
    review::Wish,
    runs::{Decision, RunView},
};
use nodeyard_model::{
    Scale,
    run::{Question, RunState},
};
use serde_json::json;

/// Leaves a run reviewed but unsent, as a crash during its re-read would.
async fn stall_before_sending(world: &World, wishes: &[Wish]) -> u32 {
    let review = world.review(&world.fixed, wishes).await;
    let hang = json!({"method": "GET", "path": world.read_path(), "kind": "hang", "times": 1});
    world.cloud.post("faults", hang).await;
    let run = world.start(&review);
    world.cloud.until_held().await;
    run
}

behaviours! {
    #[all]
    async fn the_request_that_is_sent_is_the_one_shown(world) {
        let review = world.review(&world.fixed, &world.harmless()).await;
        world.finish(world.start(&review)).await;

        let shown = review.plan.steps().next().unwrap().preview.clone().unwrap();
        let sent = world.cloud.writes().await.remove(0);
        assert_eq!(sent["method"], shown.method);
        assert!(sent["path"].as_str().unwrap().contains(&shown.path), "{sent} {shown:?}");
        assert_eq!(sent["body"], serde_json::from_str::<serde_json::Value>(&shown.body.unwrap()).unwrap());
    }

    #[all]
    async fn other_peoples_changes_are_kept(world) {
        let review = world.review(&world.fixed, &world.harmless()).await;
        world.meanwhile(&world.fixed, world.profile.harmless.other).await;

        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        assert!(world.harmless_is_made().await && world.cloud.has(&world.fixed, THEIRS).await);
    }

    #[autoscaler]
    async fn the_autoscalers_size_is_kept(world) {
        let wishes = [Wish::Bounds { min: Some(2), max: Some(20) }];
        world.cloud.to(&world.auto, "nodes", json!({"count": 3})).await;
        let review = world.review(&world.auto, &wishes).await;
        world.cloud.to(&world.auto, "nodes", json!({"count": 6})).await;

        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        assert_eq!(world.cloud.node_count(&world.auto).await, 6);
        assert_eq!(world.row(&world.auto).scale, Some(Scale::Auto { min: 2, max: 20 }));
    }

    #[all]
    async fn an_edited_value_that_changed_sends_nothing_and_shows_all_three(world) {
        let review = world.review(&world.fixed, &world.harmless()).await;
        world.meanwhile(&world.fixed, world.profile.harmless.rival).await;
        let run = world.finish(world.start(&review)).await;

        let Question::Conflict { conflicts } = question(&run) else { panic!("{:?}", run.summary) };
        let [conflict] = conflicts.as_slice() else { panic!("{conflicts:?}") };
        assert!(conflict.original != conflict.theirs && conflict.theirs != conflict.yours);
        assert_eq!(conflict.yours, world.profile.harmless.trace);
        assert_eq!(world.cloud.writes().await.len(), 0);

        let group = &world.fixed.reference;
        assert_eq!(world.engine.redraft(run.summary.id).unwrap(), std::slice::from_ref(group));
        assert_ended(&world.engine.run(run.summary.id).unwrap(), RunState::Stopped);
        assert_eq!(world.engine.review(group).await.unwrap().refusal.unwrap().code, Code::Conflict);
        world.engine.edit(group, FormAction::KeepMine { field: conflict.field.clone(), key: conflict.key.clone() }).await.unwrap();
        let review = world.engine.review(group).await.unwrap();
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        assert!(world.harmless_is_made().await);
        assert_eq!(world.engine.form(group).unwrap().saved_at, None);
    }

    #[all]
    async fn a_group_that_was_deleted_after_review_gets_no_write(world) {
        let review = world.review(&world.fixed, &world.harmless()).await;
        world.cloud.delete(&format!("groups/{}", world.fixed.id)).await;
        let run = world.finish(world.start(&review)).await;

        assert_ended(&run, RunState::Failed);
        assert_mentions(&run.summary.note, "no longer exists");
        assert_eq!(world.cloud.writes().await.len(), 0);
    }

    #[labels_and_autoscaler]
    async fn a_change_that_now_disturbs_more_nodes_sends_nothing(world) {
        world.cloud.to(&world.auto, "nodes", json!({"count": 3})).await;
        let review = world.review(&world.auto, &[set("taints", "drain=now:NoExecute")]).await;
        world.cloud.to(&world.auto, "nodes", json!({"count": 5})).await;
        let run = world.finish(world.start(&review)).await;

        assert!(matches!(question(&run), Question::ImpactGrew { now, .. } if now.contains("5 nodes")));
        assert_eq!(world.cloud.writes().await.len(), 0);
    }

    #[all]
    async fn an_unsent_destructive_step_needs_a_new_review_after_a_restart(world) {
        let run = stall_before_sending(&world, &world.shrink()).await;
        let run = world.resume(run).await;

        assert_eq!(question(&run), &Question::ReviewExpired);
        assert_eq!(world.cloud.writes().await.len(), 0);
        assert_eq!(world.engine.resume_runs().unwrap(), [] as [u32; 0]);
    }

    #[all]
    async fn an_unsent_harmless_step_goes_on_after_a_restart(world) {
        let run = stall_before_sending(&world, &world.grow()).await;
        assert_ended(&world.resume(run).await, RunState::Done);
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[all]
    async fn a_review_starts_one_run_however_often_it_is_applied(world) {
        let review = world.review(&world.fixed, &world.harmless()).await;
        let run = world.start(&review);
        assert_eq!(world.engine.apply(&review.id, &Consent::default()).unwrap_err().code, Code::Conflict);
        world.finish(run).await;
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[labels]
    async fn a_second_write_waits_its_turn_and_can_be_withdrawn(world) {
        let reviews = [set("labels", "second=2"), set("labels", "third=3")];
        let second = world.review(&world.fixed, &reviews[..1]).await;
        let third = world.review(&world.fixed, &reviews[1..]).await;
        let first = world.begin_hanging().await;

        let (second, third) = (world.start(&second), world.start(&third));
        let says_why = |run: &RunView| run.summary.note.as_ref().is_some_and(|it| it.contains("Another run"));
        world.until_run(second, "the run says what it waits for", says_why).await;
        world.engine.decide(third, Decision::Stop).unwrap();
        world.release().await;

        assert_ended(&world.finish(first).await, RunState::Done);
        assert_ended(&world.finish(second).await, RunState::Done);
        assert_ended(&world.finish(third).await, RunState::Stopped);
        let labels = world.row(&world.fixed).labels;
        assert!(labels.contains_key("mark") && labels.contains_key("second") && !labels.contains_key("third"));
        assert_eq!(world.cloud.writes().await.len(), 2);
    }

    #[labels]
    async fn one_plan_changes_several_groups(world) {
        let groups = [&world.fixed, &world.auto, &world.elsewhere];
        let errand = editing(groups.map(|row| &row.reference), &world.harmless());
        let review = world.errand(errand, Default::default()).await;

        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        for group in groups {
            assert!(world.cloud.has(group, world.profile.harmless.trace).await);
        }
        assert_eq!(world.cloud.effects().await, 3);
    }

    #[all]
    async fn edits_that_need_several_writes_end_as_asked(world) {
        let wanted = size(&world.fixed) + 1;
        let run = world.apply(&world.fixed, &[world.grow(), world.harmless()].concat()).await;

        assert_ended(&run, RunState::Done);
        assert_eq!(world.cloud.node_count(&world.fixed).await, u64::from(wanted));
        assert!(world.harmless_is_made().await);
        assert_eq!(world.cloud.effects().await, run.plan.steps().count());
    }

    #[autoscaler]
    async fn the_scale_mode_switches_where_the_cloud_allows_and_is_refused_elsewhere(world) {
        let review = world.review(&world.auto, &[set("scale", "9")]).await;
        let fields = nodeyard_engine::fields(world.profile.provider, nodeyard_model::Kind::Group).unwrap();
        if fields.iter().any(|it| it.kind == nodeyard_model::FieldKind::Scale { switchable: true }) {
            assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
            assert_eq!(world.row(&world.auto).scale, Some(Scale::Fixed { size: 9 }));
            assert_eq!(world.cloud.node_count(&world.auto).await, 9);

            assert_ended(&world.apply(&world.auto, &[set("scale", "1-11")]).await, RunState::Done);
            assert_eq!(world.row(&world.auto).scale, Some(Scale::Auto { min: 1, max: 11 }));
            assert_eq!(world.cloud.node_count(&world.auto).await, 9);
        } else {
            assert_mentions(review.refusal, "cannot be switched");
        }
    }
}
