//! Success is read back: the cloud has finished without error, and the group reads as asked.

use crate::world::*;
use nodeyard_engine::{
    review::Wish,
    runs::{Decision, PhaseState},
};
use nodeyard_model::{State, run::RunState};
use serde_json::json;

behaviours! {
    async fn a_finished_run_leaves_the_cache_history_and_timeline_as_the_cloud_has_it(world) {
        let (before, wanted) = (size(&world.fixed), size(&world.fixed) + 2);
        let run = world.apply(&world.fixed, &[Wish::Size(wanted)]).await;

        assert_ended(&run, RunState::Done);
        assert!(run.lanes[0].steps[0].phases.iter().all(|phase| phase.state == PhaseState::Done));
        assert_eq!(run.lanes[0].timeline.present().count() as u32, wanted);
        let row = world.row(&world.fixed);
        assert_eq!((row.state, size(&row), row.nodes), (State::Ready, wanted, Some(wanted)));
        let history = world.engine.history(&row.reference).unwrap();
        let changes: Vec<_> = history.iter().flat_map(|entry| &entry.changes).collect();
        assert_eq!(changes.first().unwrap().after, Some(format!("{wanted} nodes")));
        assert_eq!(changes.last().unwrap().before, Some(format!("{before} nodes")));
    }

    async fn a_failed_operation_fails_the_run_with_the_clouds_words(world) {
        let failure = json!({"outcome": "fail", "message": "Quota of widgets exceeded"});
        world.cloud.to(&world.fixed, "next-operation", failure).await;
        let run = world.apply(&world.fixed, &[Wish::Size(9), set("labels", "a=b")]).await;

        assert_ended(&run, RunState::Failed);
        assert_mentions(&run.summary.note, "Quota of widgets exceeded");
        assert_eq!(world.cloud.writes().await.len(), 1);

        world.engine.redraft(run.summary.id).unwrap();
        assert_eq!(world.engine.form(&world.fixed.reference).unwrap().assessment.changes.len(), 2);
    }

    async fn an_operation_that_succeeds_without_effect_is_no_success(world) {
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "ignore"})).await;
        let run = world.apply(&world.fixed, &[set("labels", "a=b")]).await;

        assert_ended(&run, RunState::Failed);
        assert_mentions(&run.summary.note, "does not read as asked. Not made: ");
        assert_mentions(&run.summary.note, "a=b");
    }

    async fn new_values_are_no_success_while_the_cloud_still_works(world) {
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
        let run = world.begin(&world.fixed, &[set("labels", "a=b")]).await;
        until("the new value shows", async || world.row(&world.fixed).labels.get("a").cloned()).await;
        // Enough looks to outlast the cloud's first delay several times.
        world.cloud.delete("requests").await;
        until("it keeps looking", async || (world.cloud.requests_to(&world.fixed.id).await > 40).then_some(())).await;
        assert_ended(&world.engine.run(run).unwrap(), RunState::Running);

        world.cloud.to(&world.fixed, "release", json!({})).await;
        assert_ended(&world.finish(run).await, RunState::Done);
    }

    async fn a_change_with_no_operation_to_follow_is_read_back_all_the_same(world) {
        let denial = json!({"code": 7, "message": "Denied", "error": {"message": "Denied"}}).to_string();
        for path in ["/operations", "/tasks"] {
            world.cloud.post("faults", json!({"path": path, "kind": "status", "status": 403, "body": denial})).await;
        }
        let wanted = size(&world.fixed) + 1;
        assert_ended(&world.apply(&world.fixed, &[Wish::Size(wanted)]).await, RunState::Done);
        assert_eq!(world.cloud.get(&format!("groups/{}", world.fixed.id)).await["busy"], false);
        assert_eq!(world.cloud.node_count(&world.fixed).await, u64::from(wanted));
    }

    async fn a_refusal_fails_the_run_with_the_clouds_words(world) {
        let body = json!({"code": 3, "message": "Not on Sundays", "error": {"message": "Not on Sundays"}});
        world.fault_update("before", json!({"kind": "status", "status": 400, "body": body.to_string()})).await;
        let run = world.apply(&world.fixed, &[set("labels", "a=b")]).await;

        assert_ended(&run, RunState::Failed);
        assert_mentions(&run.summary.note, "Not on Sundays");
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    async fn a_run_outlasts_an_outage(world) {
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
        let run = world.begin(&world.fixed, &[set("labels", "a=b")]).await;
        world.until_accepted(run).await;
        world.cloud.post("faults", json!({"kind": "status", "status": 503})).await;
        let troubled = world.until_run(run, "the outage shows", |it| it.lanes[0].steps[0].trouble.is_some()).await;
        assert_ended(&troubled, RunState::Running);

        world.cloud.delete("faults").await;
        world.cloud.to(&world.fixed, "release", json!({})).await;
        assert_ended(&world.finish(run).await, RunState::Done);
    }

    async fn giving_up_on_a_write_is_neither_success_nor_failure(world) {
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
        let run = world.begin(&world.fixed, &[set("labels", "a=b")]).await;
        world.until_accepted(run).await;
        assert!(world.engine.decide(run, Decision::Stop).is_err());
        world.engine.decide(run, Decision::StopWatching).unwrap();

        let run = world.finish(run).await;
        assert_ended(&run, RunState::Stopped);
        assert_mentions(&run.summary.note, "may still carry it out");
    }
}
