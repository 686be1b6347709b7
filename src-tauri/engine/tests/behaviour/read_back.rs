//! Success is read back: the cloud has finished without error, and the group reads as asked.

use crate::{
    profiles::{bare_metal, sole_tenant, vkcloud},
    world::*,
};
use nodeyard_engine::runs::{Decision, PhaseState};
use nodeyard_model::{
    State,
    run::{Question, RunState},
};
use serde_json::json;

behaviours! {
    #[all]
    async fn a_finished_run_leaves_the_cache_history_and_timeline_as_the_cloud_has_it(world) {
        let (before, wanted) = (size(&world.fixed), size(&world.fixed) + 2);
        let run = world.apply(&world.fixed, &[world.resize(&world.fixed, wanted)]).await;

        assert_ended(&run, RunState::Done);
        assert!(run.lanes[0].steps[0].phases.iter().all(|phase| phase.state == PhaseState::Done));
        let watched = run.lanes[0].timeline.present().count() as u32;
        assert_eq!(watched, if world.fixed.lists_nodes { wanted } else { 0 });
        let row = world.row(&world.fixed);
        assert_eq!((row.state, size(&row), row.nodes), (State::Ready, wanted, Some(wanted)));
        let history = world.engine.history(&row.reference).unwrap();
        let changes: Vec<_> = history.iter().flat_map(|entry| &entry.changes).filter(|it| it.field == "scale").collect();
        assert_eq!(changes.first().unwrap().after, Some(format!("{wanted} nodes")));
        assert_eq!(changes.last().unwrap().before, Some(format!("{before} nodes")));
    }

    #[all]
    async fn a_failed_operation_fails_the_run_with_the_clouds_words(world) {
        let failure = json!({"outcome": "fail", "message": "Quota of widgets exceeded"});
        world.cloud.to(&world.fixed, "next-operation", failure).await;
        let run = world.apply(&world.fixed, &[world.grow(), world.harmless()].concat()).await;

        assert_ended(&run, RunState::Failed);
        if world.profile.explains_failures {
            assert_mentions(&run.summary.note, "Quota of widgets exceeded");
        }
        assert_eq!(world.cloud.writes().await.len(), 1);

        world.engine.redraft(run.summary.id).unwrap();
        assert_eq!(world.engine.form(&world.fixed.reference).unwrap().assessment.changes.len(), 2);
    }

    #[all]
    async fn an_operation_that_succeeds_without_effect_is_no_success(world) {
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "ignore"})).await;
        let run = world.apply(&world.fixed, &world.harmless()).await;

        assert_ended(&run, RunState::Failed);
        assert_mentions(&run.summary.note, "does not read as asked. Not made: ");
        assert_mentions(&run.summary.note, world.profile.harmless.trace);
    }

    #[all]
    async fn new_values_are_no_success_while_the_cloud_still_works(world) {
        let run = world.begin_hanging().await;
        until("the new value shows", async || world.cache_has(&world.fixed, world.profile.harmless.trace).then_some(())).await;
        // Enough looks to outlast the cloud's first delay several times.
        world.cloud.delete("requests").await;
        let path = world.read_path();
        until("it keeps looking", async || (world.cloud.requests_to(&path).await > 30).then_some(())).await;
        assert_ended(&world.engine.run(run).unwrap(), RunState::Running);

        world.release().await;
        assert_ended(&world.finish(run).await, RunState::Done);
    }

    #[all]
    async fn a_change_with_no_operation_to_follow_is_read_back_all_the_same(world) {
        let denial = json!({"code": 7, "message": "Denied", "error": {"code": 403, "message": "Denied"}}).to_string();
        for path in ["/operations", "/tasks"] {
            world.cloud.post("faults", json!({"path": path, "kind": "status", "status": 403, "body": denial})).await;
        }
        let wanted = size(&world.fixed) + 1;
        assert_ended(&world.apply(&world.fixed, &[world.resize(&world.fixed, wanted)]).await, RunState::Done);
        assert_eq!(world.cloud.get(&format!("groups/{}", world.fixed.id)).await["busy"], false);
        assert_eq!(world.cloud.node_count(&world.fixed).await, u64::from(wanted));
    }

    #[all]
    async fn a_refusal_fails_the_run_with_the_clouds_words(world) {
        let body = json!({"code": 3, "message": "Not on Sundays", "error": {"code": 400, "message": "Not on Sundays"}});
        let run = world.finish(world.begin_into("before", json!({"kind": "status", "status": 400, "body": body.to_string()})).await).await;

        assert_ended(&run, RunState::Failed);
        assert_mentions(&run.summary.note, "Not on Sundays");
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[all]
    async fn a_run_outlasts_an_outage(world) {
        let run = world.begin_hanging().await;
        world.cloud.post("faults", json!({"kind": "status", "status": 503})).await;
        let troubled = world.until_run(run, "the outage shows", |it| it.lanes[0].steps[0].trouble.is_some()).await;
        assert_ended(&troubled, RunState::Running);

        world.cloud.delete("faults").await;
        world.release().await;
        assert_ended(&world.finish(run).await, RunState::Done);
    }

    #[all]
    async fn running_out_of_time_means_still_running_and_never_failed(world) {
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
        let review = world.review(&world.fixed, &world.harmless()).await;
        let run = world.engine.apply(&review.id, &Consent { timeout: Some(2), ..Consent::default() });
        let run = world.finish(run.unwrap().unwrap()).await;
        assert_eq!(question(&run), &Question::StillRunning { minutes: 2 });

        world.release().await;
        // At this tempo the two minutes are a moment, which can run out again on a busy machine.
        let look_again = async || {
            world.engine.decide(run.summary.id, Decision::CheckAgain).unwrap();
            Some(world.finish(run.summary.id).await).filter(|it| it.summary.question != run.summary.question)
        };
        assert_ended(&until("it stops asking", look_again).await, RunState::Done);
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[all]
    async fn a_time_out_also_ends_a_wait_for_an_answer_or_for_a_turn(world) {
        let second = world.review(&world.fixed, &world.grow()).await;
        let brief = Consent { timeout: Some(1), ..Consent::default() };
        world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
        let first = world.review(&world.fixed, &world.harmless()).await;
        let first = world.engine.apply(&first.id, &brief).unwrap().unwrap();
        world.until_accepted(first).await;
        world.cloud.post("faults", json!({"kind": "status", "status": 500})).await;
        let second = world.engine.apply(&second.id, &brief).unwrap().unwrap();

        let first = world.finish(first).await;
        assert_eq!((question(&first), first.can_redraft), (&Question::StillRunning { minutes: 1 }, false));
        assert_mentions(world.finish(second).await.summary.note, "Not sent within 1 min");
    }

    #[all]
    async fn giving_up_on_a_write_is_neither_success_nor_failure(world) {
        let run = world.begin_hanging().await;
        assert!(world.engine.decide(run, Decision::Stop).is_err());
        world.engine.decide(run, Decision::StopWatching).unwrap();

        let run = world.finish(run).await;
        assert_ended(&run, RunState::Stopped);
        assert_mentions(&run.summary.note, "may still carry it out");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_key_that_the_cloud_merges_back_is_reported_as_not_removed() {
    let world = World::new(crate::profiles::vkcloud(), true).await;
    let run = world.apply(&world.fixed, &[set("labels", "team-")]).await;
    assert_ended(&run, RunState::Failed);
    assert_mentions(&run.summary.note, "Not made: Node labels − team=shop");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_removal_that_rests_on_an_unconfirmed_fact_fails_if_the_fact_is_wrong() {
    let shared = vec![set("sharing", "SPECIFIC_PROJECTS"), set("shared_with", "corp-dev,corp-qa")];
    for (profile, before, removal) in [
        (
            vkcloud as fn() -> _,
            vec![set("labels", "a=1"), set("labels", "b=2")],
            set("labels", "b-"),
        ),
        (sole_tenant, shared, set("shared_with", "corp-dev")),
        (bare_metal, vec![set("concurrent_nodes", "2")], set("concurrent_nodes", "")),
    ] {
        for (flipped, ending) in [(false, RunState::Done), (true, RunState::Failed)] {
            let world = World::new(profile(), flipped).await;
            world.apply(&world.fixed, &before).await;
            let review = world.review(&world.fixed, std::slice::from_ref(&removal)).await;
            match &review.refusal {
                Some(refusal) if flipped => assert_mentions(refusal, "upgradePolicy"),
                _ => assert_ended(&world.finish(world.start(&review)).await, ending),
            }
        }
    }
}
