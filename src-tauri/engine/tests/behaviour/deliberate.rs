//! Destruction is deliberate, and Nodeyard does not fight an autoscaler.

use crate::world::*;
use nodeyard_engine::{Code, accounts::Setting, form::FormAction, review::Wish};
use nodeyard_model::run::RunState;
use serde_json::json;

async fn takes_typed_confirmation(world: &World, group: &nodeyard_model::row::Row, wish: Wish) {
    let review = world.review(group, &[wish]).await;
    for typed in [None, Some("yes")] {
        assert_eq!(
            world.engine.apply(&review.id, &typing(typed)).unwrap_err().code,
            Code::NeedsConfirmation
        );
    }
    assert_eq!(world.cloud.writes().await.len(), 0);
    let run = world.engine.apply(&review.id, &typing(Some(&group.name))).unwrap().unwrap();
    assert_ended(&world.finish(run).await, RunState::Done);
}

fn make_read_only(world: &World) {
    world.change_account(Setting::ReadOnly(true));
}

behaviours! {
    #[autoscaler]
    async fn a_resize_to_zero_takes_typed_confirmation_and_keeps_the_group(world) {
        takes_typed_confirmation(&world, &world.elsewhere, Wish::Size(0)).await;
        assert_eq!(world.cloud.node_count(&world.elsewhere).await, 0);
    }

    #[autoscaler]
    async fn letting_the_autoscaler_empty_a_group_takes_typed_confirmation(world) {
        takes_typed_confirmation(&world, &world.auto, Wish::Bounds { min: Some(0), max: None }).await;
    }

    #[labels]
    async fn a_no_execute_taint_takes_typed_confirmation(world) {
        takes_typed_confirmation(&world, &world.fixed, set("taints", "drain=now:NoExecute")).await;
    }

    #[all]
    async fn a_sign_in_that_was_under_way_does_not_undo_read_only(world) {
        let slow = json!({ "path": world.profile.sign_in, "when": "after", "kind": "hang" });
        world.cloud.post("faults", slow).await;
        let meanwhile = async {
            world.cloud.until_held().await;
            make_read_only(&world);
            world.cloud.delete("faults").await;
        };
        tokio::join!(world.sign_in(), meanwhile).0.unwrap();
        assert!(world.account().account.settings.read_only);
    }

    #[all]
    async fn a_read_only_account_cannot_write_even_with_an_earlier_review(world) {
        let earlier = world.review(&world.fixed, &world.harmless()).await;
        make_read_only(&world);
        assert_mentions(world.review(&world.fixed, &world.harmless()).await.refusal, "read-only");
        assert_ended(&world.finish(world.start(&earlier)).await, RunState::Failed);
        assert_eq!(world.cloud.writes().await.len(), 0);
    }

    #[all]
    async fn a_draft_made_offline_survives_a_restart_and_needs_a_fresh_review(world) {
        let group = world.fixed.reference.clone();
        world.go_offline().await;
        world.engine.edit(&group, world.harmless_entry()).await.unwrap();
        let offline = world.engine.review(&group).await.unwrap();
        world.go_online().await;
        assert_eq!(world.engine.apply(&offline.id, &Consent::default()).unwrap_err().code, Code::Offline);

        world.restart().await;
        world.sync().await;
        assert_eq!(world.cloud.writes().await.len(), 0);
        let review = world.engine.review(&group).await.unwrap();
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
    }

    #[labels]
    async fn an_invalid_value_is_kept_in_the_draft_and_never_sent(world) {
        let group = &world.fixed.reference;
        let form = world.engine.edit(group, FormAction::Enter { field: "labels".into(), text: "ключ=b".into() }).await;
        assert_mentions(form.unwrap().assessment.errors, "ключ");
        let review = world.engine.review(group).await.unwrap();
        assert_eq!(world.engine.apply(&review.id, &Consent::default()).unwrap_err().code, Code::Invalid);
        assert_eq!(world.engine.form(group).unwrap().assessment.changes.len(), 1);
    }

    #[all]
    async fn a_field_that_is_fixed_or_only_shown_cannot_be_written(world) {
        let form = world.engine.form(&world.fixed.reference).unwrap();
        let locked = form.sections.iter().flat_map(|it| &it.fields).filter(|it| it.locked.is_some());
        let texts: Vec<_> = locked.filter(|it| it.field.kind == nodeyard_model::FieldKind::Text).collect();
        assert!(!texts.is_empty());
        for shown in texts {
            let review = world.review(&world.fixed, &[set(shown.field.id, "other")]).await;
            assert_mentions(review.refusal, "cannot be changed");
        }
    }

    #[autoscaler]
    async fn a_size_that_the_autoscaler_owns_is_refused(world) {
        let resize = editing([&world.auto.reference], &[Wish::Size(3)]);
        assert_mentions(world.engine.review_errand(resize, None).await.unwrap_err(), "autoscaler owns");
    }
}
