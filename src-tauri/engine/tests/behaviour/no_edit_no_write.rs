//! No edit, no write: and an edit changes that field alone.

use crate::world::*;
use nodeyard_engine::form::FormAction;
use nodeyard_model::run::RunState;
use serde_json::{Value, json};

/// The group in the cloud, without the parts that a write is expected to change.
async fn rest_of(world: &World, pointers: &[&str]) -> Value {
    let mut group = world.cloud.json(&world.fixed).await;
    for pointer in pointers.iter().chain(world.profile.volatile) {
        group.pointer_mut(pointer).map(Value::take);
    }
    group
}

behaviours! {
    #[all]
    async fn opening_and_saving_any_group_sends_nothing(world) {
        world.cloud.to(&world.fixed, "patch", world.profile.oddities.clone()).await;
        world.sync().await;
        for row in world.engine.rows("").unwrap() {
            let form = world.engine.form(&row.reference).unwrap();
            for shown in form.sections.iter().flat_map(|it| &it.fields).filter(|it| it.locked.is_none() && !it.field.sensitive) {
                let (field, value) = (shown.field.id.into(), shown.value.clone());
                world.engine.edit(&row.reference, FormAction::Set { field, seen: value.clone(), value }).await.unwrap();
            }
            let review = world.engine.review(&row.reference).await.unwrap();
            assert_eq!(review.plan.subjects[0].assessment.errors, []);
            assert_eq!(world.engine.apply(&review.id, &Consent::default()).unwrap(), None, "{}", row.name);
        }
        assert_eq!(world.cloud.writes().await, [] as [Value; 0]);
    }

    #[labels]
    async fn an_edit_that_is_put_back_leaves_no_draft(world) {
        let enter = |text: &str| FormAction::Enter { field: "labels".into(), text: text.into() };
        let group = &world.fixed.reference;
        assert!(world.engine.edit(group, enter("a=b")).await.unwrap().saved_at.is_some());
        assert!(world.engine.edit(group, enter("a-")).await.unwrap().saved_at.is_none());
    }

    #[all]
    async fn an_edit_leaves_unknown_fields_odd_values_and_other_keys(world) {
        world.cloud.to(&world.fixed, "patch", world.profile.oddities.clone()).await;
        let mut expected = rest_of(&world, &[]).await;
        let edit = (world.profile.harmless.same)(&world.profile, &expected);
        json_patch::merge(&mut expected, &edit);

        assert_ended(&world.apply(&world.fixed, &world.harmless()).await, RunState::Done);
        assert_eq!(rest_of(&world, &[]).await, expected);
        assert_eq!(world.cloud.writes().await.len(), 1);
    }

    #[labels]
    async fn a_taint_edit_leaves_the_other_taints_and_everything_else(world) {
        world.cloud.to(&world.fixed, "patch", world.profile.oddities.clone()).await;
        let key = world.profile.taints;
        let (before, odd) = (rest_of(&world, &[key, "/nodes"]).await, world.cloud.json(&world.fixed).await.pointer(key).unwrap()[0].clone());

        assert_ended(&world.apply(&world.fixed, &[set("taints", "gpu=a100:NoSchedule")]).await, RunState::Done);
        let taints = world.cloud.json(&world.fixed).await.pointer(key).unwrap().as_array().unwrap().clone();
        assert_eq!(taints.len(), 2);
        assert!(taints.contains(&odd), "{taints:?}");
        assert_eq!(rest_of(&world, &[key, "/nodes"]).await, before);
    }

    #[all]
    async fn a_resize_changes_only_the_size(world) {
        world.cloud.to(&world.fixed, "patch", world.profile.oddities.clone()).await;
        let before = rest_of(&world, world.profile.size).await;
        let sibling = world.cloud.json(&world.auto).await;
        let wanted = size(&world.fixed) + 2;

        assert_ended(&world.apply(&world.fixed, &[world.resize(&world.fixed, wanted)]).await, RunState::Done);
        assert_eq!(world.cloud.node_count(&world.fixed).await, u64::from(wanted));
        assert_eq!(rest_of(&world, world.profile.size).await, before);
        assert_eq!(world.cloud.json(&world.auto).await, sibling);
    }

    #[labels]
    async fn the_last_label_and_the_last_taint_can_be_removed(world) {
        let labels: Vec<_> = world.fixed.labels.keys().map(|key| format!("{key}-")).collect();
        let taint = format!("{}-", world.fixed.taints[0].key);
        let run = world.apply(&world.fixed, &[set("labels", &labels.join(",")), set("taints", &taint)]).await;

        assert_ended(&run, RunState::Done);
        let group = world.cloud.json(&world.fixed).await;
        for key in [world.profile.labels, world.profile.taints] {
            assert!([json!(null), json!({}), json!([])].contains(group.pointer(key).unwrap_or(&Value::Null)), "{group}");
        }
    }

    #[all]
    async fn a_change_that_someone_else_already_made_is_not_sent(world) {
        let review = world.review(&world.fixed, &world.harmless()).await;
        world.meanwhile(&world.fixed, world.profile.harmless.same).await;
        let run = world.finish(world.start(&review)).await;

        assert_ended(&run, RunState::Done);
        assert!(!run.summary.sent);
        assert_eq!(world.cloud.writes().await.len(), 0);
    }
}
