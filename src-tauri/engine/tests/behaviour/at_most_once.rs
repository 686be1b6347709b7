//! At most once: a crash or a lost reply at any moment loses nothing and repeats nothing.

use crate::world::*;
use nodeyard_engine::{Engine, review::Wish, runs::Decision};
use nodeyard_model::run::{Question, RunState};
use serde_json::{Value, json};

fn label() -> [Wish; 1] {
    [set("labels", "once=only")]
}

async fn assert_made_once(world: &World, run: &nodeyard_engine::runs::RunView) {
    assert_ended(run, RunState::Done);
    assert_eq!(world.label_in_cloud(&world.fixed, "once").await, "only");
    assert_eq!(world.cloud.effects().await, 1);
}

async fn survives_a_lost_reply(world: &World, fault: Value) {
    world.fault_update("after", fault).await;
    assert_made_once(world, &world.apply(&world.fixed, &label()).await).await;
    assert_eq!(world.cloud.writes().await.len(), 1);
}

behaviours! {
    async fn a_write_whose_reply_is_dropped_is_not_sent_again(world) {
        survives_a_lost_reply(&world, json!({"kind": "drop"})).await;
    }

    async fn a_write_whose_reply_is_cut_short_is_not_sent_again(world) {
        survives_a_lost_reply(&world, json!({"kind": "truncate"})).await;
    }

    async fn a_write_that_lands_behind_a_gateway_error_is_not_sent_again(world) {
        let page = json!({"kind": "status", "status": 504, "body": "<html>Timeout</html>", "contentType": "text/html"});
        survives_a_lost_reply(&world, page).await;
    }

    async fn a_write_that_never_arrived_is_made_once_with_the_same_key(world) {
        world.fault_update("before", json!({"kind": "drop"})).await;
        assert_made_once(&world, &world.apply(&world.fixed, &label()).await).await;

        let [lost, repeated] = world.cloud.writes().await.try_into().unwrap();
        assert_eq!((&lost["idempotencyKey"], &lost["body"]), (&repeated["idempotencyKey"], &repeated["body"]));
    }

    async fn a_write_that_is_never_answered_ends_in_a_question(world) {
        world.fault_update("before", json!({"kind": "drop", "times": 100})).await;
        let run = world.apply(&world.fixed, &label()).await;

        assert!(matches!(question(&run), Question::OutcomeUnknown));
        assert!(run.summary.sent);
        assert_eq!(world.cloud.writes().await.len(), 3);

        world.label_elsewhere(&world.fixed, "once", "only").await;
        world.engine.decide(run.summary.id, Decision::CheckAgain).unwrap();
        assert_ended(&world.finish(run.summary.id).await, RunState::Done);
        assert_eq!(world.cloud.writes().await.len(), 3);
    }

    async fn a_crash_before_the_request_arrives_loses_nothing(world) {
        world.fault_update("before", json!({"kind": "hang"})).await;
        let run = world.begin(&world.fixed, &label()).await;
        until("the write is held", async || world.cloud.writes().await.pop()).await;
        let run = world.resume(run).await;
        assert_made_once(&world, &run).await;
    }

    async fn a_crash_before_the_reply_repeats_nothing(world) {
        world.fault_update("after", json!({"kind": "hang"})).await;
        let run = world.begin(&world.fixed, &label()).await;
        until("the write lands", async || (world.cloud.effects().await == 1).then_some(())).await;
        let run = world.resume(run).await;
        assert_made_once(&world, &run).await;
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    async fn a_crash_while_the_cloud_works_repeats_nothing(world) {
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
        let run = world.begin(&world.fixed, &label()).await;
        world.until_accepted(run).await;
        world.reopen().await;
        world.cloud.to(&world.fixed, "release", json!({})).await;
        let run = world.resume(run).await;
        assert_made_once(&world, &run).await;
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    async fn an_unanswered_write_is_not_repeated_over_a_later_change(world) {
        world.fault_update("before", json!({"kind": "hang"})).await;
        let run = world.begin(&world.fixed, &label()).await;
        until("the write is held", async || world.cloud.writes().await.pop()).await;
        world.label_elsewhere(&world.fixed, "theirs", "2").await;

        assert!(matches!(question(&world.resume(run).await), Question::OutcomeUnknown));
        assert_eq!(world.cloud.writes().await.len(), 1);
        assert_eq!(world.label_in_cloud(&world.fixed, "theirs").await, "2");
    }

    async fn an_unanswered_destructive_write_is_not_repeated_after_a_restart(world) {
        world.fault_update("before", json!({"kind": "hang"})).await;
        let run = world.begin(&world.fixed, &[set("taints", "drain=now:NoExecute")]).await;
        until("the write is held", async || world.cloud.writes().await.pop()).await;

        assert!(matches!(question(&world.resume(run).await), Question::OutcomeUnknown));
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    async fn a_throttled_write_is_made_later(world) {
        let body = json!({"code": 8, "message": "Too many requests", "error": {"message": "Too many requests"}});
        world.fault_update("before", json!({"kind": "status", "status": 429, "body": body.to_string(), "times": 4})).await;
        assert_made_once(&world, &world.apply(&world.fixed, &label()).await).await;
    }

    async fn a_run_has_one_owner_at_a_time(world) {
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
        let run = world.begin(&world.fixed, &label()).await;
        world.until_accepted(run).await;

        let other = Engine::open(&world.data_dir()).unwrap();
        assert_eq!(other.resume_runs().unwrap(), [] as [u32; 0]);
        assert_eq!(world.engine.resume_runs().unwrap(), [] as [u32; 0]);
        world.engine.close().await;
        assert_eq!(other.resume_runs().unwrap(), [run]);
    }
}
