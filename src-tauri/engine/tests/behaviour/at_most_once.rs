//! At most once: a crash or a lost reply at any moment loses nothing and repeats nothing.

use crate::world::*;
use nodeyard_engine::{Engine, runs::Decision};
use nodeyard_model::run::{Question, RunState};
use serde_json::{Value, json};

async fn assert_made_once(world: &World, run: &nodeyard_engine::runs::RunView) {
    assert_ended(run, RunState::Done);
    assert!(world.harmless_is_made().await);
    assert_eq!(world.cloud.effects().await, 1);
}

async fn survives_a_lost_reply(world: &World, fault: Value) {
    let run = world.begin_into("after", fault).await;
    assert_made_once(world, &world.finish(run).await).await;
    assert_eq!(world.cloud.writes().await.len(), 1);
}

behaviours! {
    #[all]
    async fn a_write_whose_reply_is_dropped_is_not_sent_again(world) {
        survives_a_lost_reply(&world, json!({"kind": "drop"})).await;
    }

    #[all]
    async fn a_write_whose_reply_is_cut_short_is_not_sent_again(world) {
        survives_a_lost_reply(&world, json!({"kind": "truncate"})).await;
    }

    #[all]
    async fn a_write_that_lands_behind_a_gateway_error_is_not_sent_again(world) {
        let page = json!({"kind": "status", "status": 504, "body": "<html>Timeout</html>", "contentType": "text/html"});
        survives_a_lost_reply(&world, page).await;
    }

    #[all]
    async fn a_write_that_never_arrived_is_made_once_with_the_same_key(world) {
        let run = world.begin_into("before", json!({"kind": "drop"})).await;
        assert_made_once(&world, &world.finish(run).await).await;

        let [lost, repeated] = world.cloud.writes().await.try_into().unwrap();
        for part in ["idempotencyKey", "path", "body"] {
            assert_eq!(lost[part], repeated[part]);
        }
    }

    #[all]
    async fn a_write_that_is_never_answered_ends_in_a_question(world) {
        let run = world.finish(world.begin_into("before", json!({"kind": "drop", "times": 100})).await).await;

        assert!(matches!(question(&run), Question::OutcomeUnknown));
        assert!(run.summary.sent);
        assert_eq!(world.cloud.writes().await.len(), 3);

        world.meanwhile(&world.fixed, world.profile.harmless.same).await;
        world.engine.decide(run.summary.id, Decision::CheckAgain).unwrap();
        assert_ended(&world.finish(run.summary.id).await, RunState::Done);
        assert_eq!(world.cloud.writes().await.len(), 3);
    }

    #[all]
    async fn a_crash_before_the_request_arrives_loses_nothing(world) {
        let run = world.begin_into("before", json!({"kind": "hang"})).await;
        world.until_a_write_arrives().await;
        let run = world.resume(run).await;
        assert_made_once(&world, &run).await;
    }

    #[all]
    async fn a_crash_before_the_reply_repeats_nothing(world) {
        let run = world.begin_into("after", json!({"kind": "hang"})).await;
        world.until_a_write_lands().await;
        let run = world.resume(run).await;
        assert_made_once(&world, &run).await;
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[all]
    async fn a_crash_while_the_cloud_works_repeats_nothing(world) {
        let run = world.begin_hanging().await;
        world.reopen().await;
        world.release().await;
        let run = world.resume(run).await;
        assert_made_once(&world, &run).await;
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[all]
    async fn an_unanswered_write_is_not_repeated_over_a_later_change(world) {
        let run = world.begin_into("before", json!({"kind": "hang"})).await;
        world.until_a_write_arrives().await;
        world.meanwhile(&world.fixed, world.profile.harmless.rival).await;

        assert!(matches!(question(&world.resume(run).await), Question::OutcomeUnknown));
        assert_eq!(world.cloud.writes().await.len(), 1);
        assert!(!world.harmless_is_made().await);
    }

    #[all]
    async fn an_unanswered_destructive_write_is_not_repeated_after_a_restart(world) {
        let review = world.review(&world.fixed, &world.shrink()).await;
        let run = world.start_into(&review, "before", json!({"kind": "hang"})).await;
        world.until_a_write_arrives().await;

        assert!(matches!(question(&world.resume(run).await), Question::OutcomeUnknown));
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[all]
    async fn growth_whose_reply_is_lost_adds_its_nodes_once(world) {
        let review = world.review(&world.fixed, &world.grow()).await;
        let run = world.start_into(&review, "after", json!({"kind": "drop"})).await;

        assert_ended(&world.finish(run).await, RunState::Done);
        assert_eq!(world.cloud.node_count(&world.fixed).await, u64::from(size(&world.fixed) + 1));
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[all]
    async fn unanswered_growth_is_sent_again_only_if_that_cannot_add_twice(world) {
        let review = world.review(&world.fixed, &world.grow()).await;
        let relative = review.plan.steps().next().unwrap().preview.as_ref().unwrap().relative;
        let run = world.finish(world.start_into(&review, "before", json!({"kind": "drop"})).await).await;

        let writes = world.cloud.writes().await;
        if relative && !has_key(&writes[0]) {
            assert_eq!((question(&run), writes.len()), (&Question::OutcomeUnknown, 1));
        } else {
            assert_ended(&run, RunState::Done);
            assert_eq!(world.cloud.node_count(&world.fixed).await, u64::from(size(&world.fixed) + 1));
        }
    }

    #[all]
    async fn a_throttled_write_is_made_later(world) {
        let body = json!({"code": 8, "message": "Too many requests", "error": {"message": "Too many requests"}});
        let run = world.begin_into("before", json!({"kind": "status", "status": 429, "body": body.to_string(), "times": 4})).await;
        assert_made_once(&world, &world.finish(run).await).await;
    }

    #[all]
    async fn a_run_has_one_owner_at_a_time(world) {
        let run = world.begin_hanging().await;

        let other = Engine::open(&world.data_dir()).unwrap();
        assert_eq!(other.resume_runs().unwrap(), [] as [u32; 0]);
        assert_eq!(world.engine.resume_runs().unwrap(), [] as [u32; 0]);
        world.engine.close().await;
        assert_eq!(other.resume_runs().unwrap(), [run]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_lost_write_is_not_taken_for_made_because_its_value_cannot_be_told() {
    let world = World::new(crate::profiles::bare_metal(), false).await;
    let review = world.review(&world.auto, &[set("registry_pull_qps", "0")]).await;
    let run =
        world.finish(world.start_into(&review, "before", json!({"kind": "drop"})).await).await;
    assert_ended(&run, RunState::Done);
    assert_eq!(world.cloud.effects().await, 1);
}
