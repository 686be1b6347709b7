//! What can be done with a run: ordering, reverting, cancelling and telling others about it.

use crate::{profiles::yandex, world::*};
use nodeyard_engine::{
    Code, Engine,
    review::Wish,
    runs::{Decision, RunView},
};
use nodeyard_model::{check::Verdict, estimate::Basis, run::RunState};
use serde_json::json;
use std::sync::Arc;

fn waits_for(run: u32) -> impl Fn(&RunView) -> bool {
    move |view| view.summary.note.as_ref().is_some_and(|it| it.contains(&format!("run {run},")))
}

/// Another copy of Nodeyard, whose write to the fixed group hangs.
async fn colleague_at_work(world: &World) -> Arc<Engine> {
    let colleague = world.colleague().await;
    world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
    let growth = editing([&world.fixed.reference], &world.grow());
    let review = colleague.review_errand(growth, None).await.unwrap();
    colleague.apply(&review.id, &typing(None)).unwrap();
    colleague
}

behaviours! {
    #[labels]
    async fn waiting_runs_go_in_order_unless_one_is_moved_up(world) {
        let mut reviews = vec![];
        for text in ["second=2", "third=3"] {
            reviews.push(world.review(&world.fixed, &[set("labels", text)]).await);
        }
        let first = world.begin_hanging().await;
        let second = world.start(&reviews[0]);
        let waiting = world.until_run(second, "the second waits for the first", waits_for(first)).await;
        assert!(waiting.summary.until.is_some());
        world.until_run(second, "only a write under way is ahead", |it| !it.can_move_up).await;
        let third = world.start(&reviews[1]);
        let behind = world.until_run(third, "the third waits for the second", waits_for(second)).await;
        assert!(behind.can_move_up);
        assert!(behind.summary.until > waiting.summary.until);

        world.engine.move_up(third).unwrap();
        world.until_run(second, "the second waits for the third", waits_for(third)).await;
        world.release().await;
        let (second, third) = (world.finish(second).await.summary, world.finish(third).await.summary);
        assert_eq!((second.state, third.state), (RunState::Done, RunState::Done));
        assert!(third.ended_at < second.ended_at);
    }

    #[all]
    async fn a_revert_goes_back_through_review_and_says_what_cannot_come_back(world) {
        world.cloud.post("quirks", json!({"mergeLabels": false})).await;
        let (group, before) = (&world.fixed.reference, world.values(&world.fixed.reference));
        let run = world.apply(&world.fixed, &[world.shrink(), world.harmless()].concat()).await;
        assert!(run.can_revert);
        let writes = world.cloud.writes().await.len();

        assert_eq!(world.engine.revert(run.summary.id).unwrap(), std::slice::from_ref(group));
        let review = world.engine.review(group).await.unwrap();
        assert_mentions(&review.plan.subjects[0].checks, "1 node that the run removed");
        assert_eq!(world.cloud.writes().await.len(), writes);
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        assert_eq!(world.values(group), before);
    }

    #[all]
    async fn a_revert_does_not_undo_what_someone_else_did_since(world) {
        let run = world.apply(&world.fixed, &world.harmless()).await;
        world.meanwhile(&world.fixed, world.profile.harmless.rival).await;
        world.engine.revert(run.summary.id).unwrap();
        assert_eq!(world.engine.review(&world.fixed.reference).await.unwrap().refusal.unwrap().code, Code::Conflict);
    }

    #[all]
    async fn a_duration_is_a_guess_until_a_run_has_been_watched(world) {
        let basis = async |group| world.review(group, &[world.resize(group, size(&world.row(group)) + 1)]).await.plan.subjects[0].estimate.unwrap().basis;
        assert_eq!(basis(&world.fixed).await, Basis::Guess);
        let run = world.apply(&world.fixed, &world.grow()).await;
        assert_mentions(&run.lanes[0].result, &format!("{} ", size(&world.fixed) + 1));
        assert_eq!(basis(&world.fixed).await, Basis::Group { runs: 1 });
        assert_eq!(basis(&world.elsewhere).await, Basis::Cloud { runs: 1 });
    }

    #[autoscaler]
    async fn new_bounds_alone_add_no_nodes_yet(world) {
        let run = world.apply(&world.auto, &[Wish::Bounds { min: None, max: Some(20) }]).await;
        assert_mentions(&run.lanes[0].result, "no nodes added yet");
    }

    #[all]
    async fn cancelling_is_offered_only_where_the_cloud_can(world) {
        let run = world.begin_hanging().await;
        let can = ["yandex", "bare_metal"].contains(&world.profile.provider);
        assert_eq!(world.engine.run(run).unwrap().can_cancel, can);
        let outcome = world.engine.cancel(run).await;
        assert_eq!(world.cloud.requests_to(":cancel").await > 0, can, "{outcome:?}");
        world.engine.decide(run, Decision::StopWatching).ok();
    }

    #[all]
    async fn a_revert_leaves_a_value_that_someone_else_set_first(world) {
        let ours = world.review(&world.fixed, &world.harmless()).await;
        world.apply(&world.fixed, &world.harmless()).await;
        let needless = world.finish(world.start(&ours)).await;
        assert_ended(&needless, RunState::Done);
        assert!(!needless.can_revert);
        assert!(world.engine.revert(needless.summary.id).is_err());
    }

    #[operations]
    async fn an_operation_that_goes_out_of_sight_is_neither_running_nor_done(world) {
        let group = &world.fixed.reference;
        let _colleague = colleague_at_work(&world).await;
        let running = until("it shows as running", async || {
            world.engine.witness(group).await.unwrap();
            world.engine.operations(Some(group)).unwrap().into_iter().find(|it| it.operation.ended_at.is_none())
        }).await;
        world.cloud.delete(&format!("groups/{}", world.fixed.id)).await;
        world.engine.witness(group).await.ok();
        world.engine.witness(group).await.unwrap();
        let mut operations = world.engine.operations(Some(group)).unwrap().into_iter().map(|it| it.operation);
        let after = operations.find(|it| it.id == running.operation.id).unwrap();
        assert!(after.ended_at.is_some() && (after.lost || after.error.is_some()), "{after:?}");
    }

    #[operations]
    async fn someone_elses_operation_is_followed_and_ours_is_not_listed_twice(world) {
        let group = &world.fixed.reference;
        world.engine.witness(group).await.unwrap();
        let earlier = world.engine.operations(Some(group)).unwrap().len();
        world.apply(&world.fixed, &world.harmless()).await;
        world.engine.witness(group).await.unwrap();
        assert_eq!(world.engine.operations(Some(group)).unwrap().len(), earlier);

        let _colleague = colleague_at_work(&world).await;
        world.engine.keep_running();

        let find = |running: bool| {
            let operations = world.engine.operations(Some(group)).unwrap();
            let newest = operations.first().filter(|_| operations.len() > earlier)?;
            (newest.operation.ended_at.is_none() == running).then(|| newest.operation.id.clone())
        };
        let id = until("it shows as running", async || find(true)).await;
        world.release().await;
        until("it shows as ended", async || find(false)).await;
        assert!(world.engine.operation_timeline(group, &id).unwrap().present().count() as u32 >= size(&world.fixed));
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stall_shows_the_clouds_cause() {
    let world = World::new(yandex(), false).await;
    let hang = json!({"outcome": "hang", "message": "Quota of cores exceeded"});
    world.cloud.to(&world.fixed, "next-operation", hang).await;
    let run = world.begin(&world.fixed, &world.grow()).await;
    let stalled = world.until_run(run, "it stalls", |it| it.summary.stall.is_some()).await;
    assert_mentions(&stalled.summary.stall, "Quota of cores exceeded");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_as_markdown_keeps_peoples_text_as_text() {
    let world = World::new(yandex(), false).await;
    let review = world.review(&world.fixed, &[set("description", "a | [b](c) <i>")]).await;
    let consent = Consent { reason: Some("# INC-1\n@all".into()), ..typing(None) };
    let run = world.finish(world.engine.apply(&review.id, &consent).unwrap().unwrap()).await;

    let markdown = world.engine.run_as_markdown(run.summary.id).unwrap();
    for line in
        ["- **State:** done", r"- **Reason:** \# INC-1 \@all", r"| a \| \[b\](c) \<i\> | Live |"]
    {
        assert!(markdown.contains(line), "{markdown}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn new_limits_are_sent_first_so_that_they_govern_the_rollout() {
    let world = World::new(yandex(), false).await;
    let review = world.review(&world.fixed, &[set("ram", "48"), set("rollout", "1/0")]).await;
    assert_mentions(&review.plan.headline, "in 6 waves; at least 6 stay up");
    assert_ended(&world.finish(world.start(&review)).await, RunState::Done);

    let [limits, ram] = world.cloud.writes().await.try_into().unwrap();
    assert_eq!(
        limits["body"]["updateMask"],
        "deployPolicy.maxExpansion,deployPolicy.maxUnavailable"
    );
    assert_eq!(ram["body"]["updateMask"], "nodeTemplate.resourcesSpec.memory");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_run_that_has_timed_out_can_still_be_cancelled() {
    let world = World::new(yandex(), false).await;
    world.cloud.to(&world.fixed, "next-operation", json!({"outcome": "hang"})).await;
    let review = world.review(&world.fixed, &world.grow()).await;
    let brief = Consent { timeout: Some(1), ..Consent::default() };
    let run = world.finish(world.engine.apply(&review.id, &brief).unwrap().unwrap()).await;
    assert_ended(&run, RunState::NeedsDecision);
    assert!(run.can_cancel);

    world.engine.cancel(run.summary.id).await.unwrap();
    assert!(world.cloud.requests_to(":cancel").await > 0);
    assert_ne!(world.engine.run(run.summary.id).unwrap().summary.state, RunState::Stopped);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_quota_blocks_only_when_no_work_under_way_can_free_it() {
    let world = World::new(yandex(), false).await;
    let verdict = async || {
        let review = world.review(&world.fixed, &[world.resize(&world.fixed, 20)]).await;
        review.plan.subjects[0].checks.iter().find(|it| it.title == "VM quota").unwrap().verdict
    };
    let none =
        json!({"account": world.profile.account, "id": "compute.instances.count", "limit": 1});
    world.cloud.post("quotas", none).await;
    assert_eq!(verdict().await, Verdict::Blocked);
    world.begin_hanging().await;
    assert_eq!(verdict().await, Verdict::Warning);
}

#[tokio::test(flavor = "multi_thread")]
async fn huge_numbers_are_refused_and_not_forecast() {
    let world = World::new(yandex(), false).await;
    for huge in [world.resize(&world.fixed, u32::MAX), set("rollout", "4294967295/4294967295")] {
        let review = world.review(&world.fixed, &[huge, set("ram", "48")]).await;
        assert!(review.refusal.is_some());
    }
}
