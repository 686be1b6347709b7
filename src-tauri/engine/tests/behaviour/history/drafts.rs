//! Drafts wait out the cloud's absence, and are sent only through a fresh review.

use super::*;
use nodeyard_engine::drafts::DraftStanding;

fn standings(world: &World) -> Vec<(String, DraftStanding)> {
    let drafts = world.engine.saved_drafts().unwrap().into_iter();
    drafts.map(|it| (it.subject.name, it.standing)).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn drafts_made_offline_outlive_a_restart_and_are_planned_again_when_the_cloud_is_back() {
    let mut world = World::new(yandex(), false).await;
    let rows = ["api-workers", "gpu-inference", "ledger", "ingress"];
    let [ready, rivalled, deleted, made] = rows.map(|name| world.called(name));
    world.go_offline().await;
    world.sync().await;
    for group in [&made, &deleted, &rivalled, &ready] {
        world.engine.draft_wishes(&group.reference, &world.harmless()).await.unwrap();
    }
    world.reopen().await;
    assert_eq!(standings(&world), rows.map(|name| (name.into(), DraftStanding::Waiting)));
    let offline = world.engine.review(&ready.reference).await.unwrap();
    assert!(world.engine.apply(&offline.id, &typing(None)).is_err());

    world.go_online().await;
    world.sign_in().await.unwrap();
    world.meanwhile(&rivalled, world.profile.harmless.rival).await;
    world.meanwhile(&made, world.profile.harmless.same).await;
    delete_elsewhere(&world, &deleted).await;
    world.engine.resume_runs().unwrap();
    let now: Vec<_> = standings(&world).into_iter().map(|(_, standing)| standing).collect();
    assert_eq!(
        now,
        [DraftStanding::Ready, DraftStanding::Conflict, DraftStanding::Gone, DraftStanding::Made]
    );
    assert!(world.engine.apply(&offline.id, &typing(None)).is_err(), "it was never a fresh review");
    assert_eq!(world.cloud.writes().await.len(), 0);

    world.finish(world.start(&world.engine.review(&ready.reference).await.unwrap())).await;
    assert!(world.harmless_is_made().await);
    world.engine.discard_draft(&deleted.reference).unwrap();
    assert_eq!(world.engine.tallies().unwrap().drafts, 2);
}
