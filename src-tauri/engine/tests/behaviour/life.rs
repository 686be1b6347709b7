//! Creating, cloning and deleting groups, and acting on their nodes.

use crate::{profiles::selectel, world::*};
use nodeyard_engine::{
    Code,
    creating::Seed,
    form::FormAction,
    review::{Review, Wish},
    runs::RunView,
};
use nodeyard_model::{
    Act, Kind, State,
    run::{Question, RunState},
};
use serde_json::json;

async fn creation(world: &World, seed: Seed) -> Review {
    let place = world.engine.place_of(&world.fixed.reference).unwrap();
    world.engine.review_creation(Kind::Group, &place, &seed, &world.decisions()).await.unwrap()
}

async fn deletion(world: &World) -> Review {
    world.review_act(&world.elsewhere, Act::Delete).await
}

async fn count(world: &World) -> usize {
    world.cloud.groups(world.profile.provider).await.len()
}

async fn assert_created_once(world: &World, run: &RunView, before: usize) {
    assert_ended(run, RunState::Done);
    assert_eq!(count(world).await, before + 1);
    assert_eq!(world.find(run.lanes[0].resource.as_ref().unwrap()).unwrap().state, State::Ready);
}

behaviours! {
    #[creation]
    async fn a_new_group_takes_few_decisions_and_shows_in_the_fleet(world) {
        let (before, place) = (count(&world).await, world.engine.place_of(&world.fixed.reference).unwrap());
        assert!(world.engine.places(Kind::Group).unwrap().iter().any(|it| it.place == place && it.unavailable.is_none()));
        let draft = world.engine.begin_draft(Kind::Group, &place, &Seed::Blank).await.unwrap();
        for wish in world.decisions() {
            let Wish::Field { id, text } = wish else { unreachable!() };
            world.engine.edit(&draft, FormAction::Enter { field: id, text }).await.unwrap();
        }
        world.restart().await;
        assert_eq!(world.engine.unfinished_drafts().unwrap()[0].reference, draft);

        let (review, twin) = (world.engine.review(&draft).await.unwrap(), world.engine.review(&draft).await.unwrap());
        let run = world.start(&review);
        assert_eq!(world.engine.apply(&twin.id, &typing(None)).unwrap_err().code, Code::Conflict);
        let run = world.finish(run).await;
        assert_created_once(&world, &run, before).await;
        assert_eq!(world.engine.unfinished_drafts().unwrap().len(), 0);
        assert_eq!(world.engine.runs(run.lanes[0].resource.as_ref()).unwrap().len(), 1);
    }

    #[creation]
    async fn a_clone_has_every_setting_of_its_original_or_says_which_it_lacks(world) {
        let review = creation(&world, Seed::Like { resource: world.fixed.reference.clone() }).await;
        let run = world.finish(world.start(&review)).await;
        assert_ended(&run, RunState::Done);

        let (mut original, mut clone) = (world.values(&world.fixed.reference), world.values(run.lanes[0].resource.as_ref().unwrap()));
        let fields = nodeyard_engine::fields(world.profile.provider, Kind::Group).unwrap();
        let told = format!("{:?}", review.plan.subjects[0].checks);
        for field in fields.iter().filter(|it| it.id != "name") {
            if field.write_only || original.remove(field.id) != clone.remove(field.id) {
                assert!(told.contains(field.label), "{} differs silently: {told}", field.id);
            }
        }
    }

    #[creation]
    async fn a_creation_whose_reply_is_lost_makes_one_group(world) {
        let before = count(&world).await;
        let run = world.start_into(&creation(&world, Seed::Blank).await, "after", json!({"kind": "drop"})).await;
        assert_created_once(&world, &world.finish(run).await, before).await;
    }

    #[creation]
    async fn a_crash_after_a_creation_is_sent_makes_one_group(world) {
        let before = count(&world).await;
        let run = world.start_into(&creation(&world, Seed::Blank).await, "after", json!({"kind": "hang"})).await;
        world.until_a_write_lands().await;
        let run = world.resume(run).await;
        assert_created_once(&world, &run, before).await;
    }

    #[creation]
    async fn an_unanswered_creation_is_sent_again_only_with_its_key(world) {
        let before = count(&world).await;
        let run = world.start_into(&creation(&world, Seed::Blank).await, "before", json!({"kind": "drop"})).await;
        let run = world.finish(run).await;

        let writes = world.cloud.writes().await;
        if has_key(&writes[0]) {
            assert_created_once(&world, &run, before).await;
        } else {
            assert_eq!((question(&run), writes.len(), run.can_redraft), (&Question::OutcomeUnknown, 1, false));
            world.engine.decide(run.summary.id, nodeyard_engine::runs::Decision::Stop).unwrap();
            assert!(!world.engine.run(run.summary.id).unwrap().can_redraft);
        }
    }

    #[creation]
    async fn a_name_that_is_taken_is_refused_before_anything_is_sent(world) {
        let place = world.engine.place_of(&world.fixed.reference).unwrap();
        let wishes = [world.decisions(), vec![set("name", &world.fixed.name)]].concat();
        match world.engine.review_creation(Kind::Group, &place, &Seed::Blank, &wishes).await {
            Ok(review) => assert_mentions(review.refusal, "is taken"),
            Err(error) => assert!(!world.fixed.named, "{error}"),
        }
    }

    #[creation]
    async fn deleting_takes_typed_confirmation_and_ends_when_the_group_is_gone(world) {
        let (before, review) = (count(&world).await, deletion(&world).await);
        assert_eq!(world.engine.apply(&review.id, &typing(None)).unwrap_err().code, Code::NeedsConfirmation);
        let run = world.finish(world.start(&review)).await;

        assert_ended(&run, RunState::Done);
        assert_eq!((count(&world).await, world.find(&world.elsewhere.reference)), (before - 1, None));
        assert_eq!(run.lanes[0].resource, None);
    }

    #[creation]
    async fn a_deletion_whose_reply_is_lost_is_not_sent_again(world) {
        let run = world.start_into(&deletion(&world).await, "after", json!({"kind": "drop"})).await;
        assert_ended(&world.finish(run).await, RunState::Done);
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[creation]
    async fn a_deletion_that_changes_nothing_is_no_success(world) {
        world.cloud.to(&world.elsewhere, "next-operation", json!({"outcome": "ignore"})).await;
        let run = world.finish(world.start(&deletion(&world).await)).await;
        assert_ended(&run, RunState::Failed);
        assert_mentions(&run.summary.note, "still exists");
    }

    #[creation]
    async fn a_gateways_404_is_not_a_deletion(world) {
        let review = deletion(&world).await;
        let page = json!({"kind": "status", "status": 404, "body": r#"{"message": "no Route matched"}"#});
        world.cloud.post("faults", page).await;
        let run = world.start(&review);
        let noticed = |it: &RunView| !it.driven || it.lanes[0].steps[0].trouble.is_some();
        assert_ended(&world.until_run(run, "the 404 is met", noticed).await, RunState::Waiting);
        assert!(world.find(&world.elsewhere.reference).is_some());
    }

    #[creation]
    async fn a_group_that_grew_after_review_is_not_deleted(world) {
        let review = deletion(&world).await;
        let grown = world.apply(&world.elsewhere, &[world.resize(&world.elsewhere, size(&world.elsewhere) + 1)]).await;
        assert_ended(&grown, RunState::Done);

        assert!(matches!(question(&world.finish(world.start(&review)).await), Question::ImpactGrew { .. }));
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[node_removal]
    async fn removing_named_nodes_takes_typed_confirmation_and_removes_just_those(world) {
        world.sync_nodes().await;
        let group = world.engine.group(&world.fixed.reference).unwrap();
        let eligible = group.actions.iter().find(|it| it.id == "remove").unwrap().nodes.clone().unwrap();
        let nodes = eligible[eligible.len() - 2..].to_vec();
        let act = Act::Action { id: "remove".into(), nodes: nodes.clone() };
        let review = world.review_act(&world.fixed, act).await;
        assert!(review.plan.confirmation.is_some());

        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        let left = world.engine.group(&world.fixed.reference).unwrap().nodes.unwrap();
        for node in group.nodes.unwrap() {
            assert_eq!(left.iter().any(|it| it.id == node.id), !nodes.contains(&node.id));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_namesake_of_a_reviewed_group_is_not_deleted() {
    let world = World::new(crate::profiles::sole_tenant(), false).await;
    let review = deletion(&world).await;
    assert_ended(&world.finish(world.start(&deletion(&world).await)).await, RunState::Done);
    let place = world.engine.place_of(&world.fixed.reference).unwrap();
    let wishes = [
        set("name", &world.elsewhere.name),
        set("zone", "europe-west3-b"),
        set("template", "sql-c3"),
    ];
    let namesake =
        world.engine.review_creation(Kind::Group, &place, &Seed::Blank, &wishes).await.unwrap();
    assert_ended(&world.finish(world.start(&namesake)).await, RunState::Done);

    assert_eq!(question(&world.finish(world.start(&review)).await), &Question::Replaced);
    assert_eq!(world.cloud.writes().await.len(), 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn of_several_nameless_groups_that_match_a_creation_the_user_picks() {
    let mut world = World::new(selectel(), false).await;
    let run = world
        .start_into(&creation(&world, Seed::Blank).await, "after", json!({"kind": "hang"}))
        .await;
    world.until_a_write_lands().await;
    world.restart().await;
    assert_ended(
        &world.finish(world.start(&creation(&world, Seed::Blank).await)).await,
        RunState::Done,
    );

    world.engine.resume_runs().unwrap();
    let asked = world.finish(run).await;
    let Question::WhichOne { candidates } = question(&asked) else { panic!("{:?}", asked.summary) };
    assert_eq!(candidates.len(), 2);
    assert!(world.engine.pick_created(run, &world.fixed.reference).is_err());
    world.engine.pick_created(run, &candidates[0]).unwrap();
    assert_eq!(world.finish(run).await.lanes[0].resource.as_ref(), Some(&candidates[0]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_reinstall_that_is_never_answered_is_not_sent_again() {
    let world = World::new(selectel(), false).await;
    let node = world.engine.group(&world.fixed.reference).unwrap().nodes.unwrap().remove(0);
    let act = Act::Action { id: "reinstall".into(), nodes: vec![node.title().into()] };
    let review = world.review_act(&world.fixed, act).await;
    let run =
        world.finish(world.start_into(&review, "before", json!({"kind": "drop"})).await).await;
    assert_eq!((question(&run), world.cloud.writes().await.len()), (&Question::OutcomeUnknown, 1));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_nickname_finds_confirms_and_never_reaches_the_cloud() {
    let mut world = World::new(selectel(), false).await;
    world.engine.set_nickname(&world.elsewhere.reference, " Кафка ").unwrap();
    world.restart().await;
    assert_eq!(world.engine.rows("кафка").unwrap()[0].id, world.elsewhere.id);
    assert_eq!(deletion(&world).await.plan.confirmation.unwrap().phrases[0], "Кафка");
    assert_eq!(world.cloud.writes().await.len(), 0);

    world.engine.set_nickname(&world.elsewhere.reference, "").unwrap();
    assert_eq!(world.row(&world.elsewhere).name, world.elsewhere.name);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shrink_that_would_now_take_other_machines_is_reviewed_again() {
    let world = World::new(crate::profiles::sole_tenant(), false).await;
    let review = world.review(&world.elsewhere, &[Wish::Size(1)]).await;
    assert!(review.plan.confirmation.is_some());
    let nodes = world.engine.group(&world.elsewhere.reference).unwrap().nodes.unwrap();
    let index = nodes
        .iter()
        .position(|it| review.plan.subjects[0].assessment.impact.leaving.contains(&it.id));
    let vms = json!({"vms": [{"name": "late", "cpus": 2, "memoryMb": 2048}]});
    world
        .cloud
        .to(&world.elsewhere, "patch-node", json!({"index": index.unwrap(), "patch": vms}))
        .await;

    assert_mentions(question(&world.finish(world.start(&review)).await), "would now remove");
    assert_eq!(world.cloud.writes().await.len(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_setting_that_a_creation_would_leave_out_is_refused() {
    let world = World::new(crate::profiles::sole_tenant(), false).await;
    let place = world.engine.place_of(&world.fixed.reference).unwrap();
    let wishes = [world.decisions(), vec![set("shared_with", "other-project")]].concat();
    let refused = world.engine.review_creation(Kind::Group, &place, &Seed::Blank, &wishes).await;
    assert_mentions(refused.unwrap_err(), "shared_with does not apply");
}
