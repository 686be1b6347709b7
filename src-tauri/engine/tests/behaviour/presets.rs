//! Presets: saved from a group, edited in the form, shared as a file, and used on any cloud.

use crate::{profiles::yandex, world::*};
use nodeyard_engine::creating::Seed;
use nodeyard_model::{Kind, run::RunState};
use std::fs;

behaviours! {
    #[creation]
    async fn a_preset_saved_from_a_group_and_passed_on_as_a_file_creates_its_like(world) {
        let like = Seed::Like { resource: world.fixed.reference.clone() };
        let preset = world.engine.save_preset("Mine", world.profile.provider, &like).await.unwrap();
        world.engine.edit(&preset, world.harmless_entry()).await.unwrap();
        let file = world.dir.path().join("preset.json");
        world.engine.export_preset_to("Mine", &file).unwrap();
        world.engine.import_preset(&file, Some("Theirs")).unwrap();
        let [mine, theirs] = world.engine.presets().unwrap().try_into().unwrap();
        assert_eq!(mine.settings, theirs.settings);

        let place = world.engine.place_of(&world.fixed.reference).unwrap();
        let wishes = world.decisions();
        let review = world.engine.review_creation(Kind::Group, &place, &Seed::Preset { name: "Theirs".into() }, &wishes).await;
        let run = world.finish(world.start(&review.unwrap())).await;
        assert_ended(&run, RunState::Done);
        let new = world.find(run.lanes[0].resource.as_ref().unwrap()).unwrap();
        assert_eq!((new.vcpu, new.ram, &new.taints), (world.fixed.vcpu, world.fixed.ram, &world.fixed.taints));
        assert!(world.cloud.has(&new, world.profile.harmless.trace).await);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn size_labels_and_taints_carry_over_to_another_cloud_and_the_rest_is_named() {
    let world = World::new(yandex(), false).await;
    let like = Seed::Like { resource: world.fixed.reference.clone() };
    let form = world
        .engine
        .form(&world.engine.save_preset("Moved", "vkcloud", &like).await.unwrap())
        .unwrap();

    let fields: Vec<_> = form.sections.iter().flat_map(|it| &it.fields).collect();
    let original = world.values(&world.fixed.reference);
    for id in ["scale", "labels", "taints"] {
        assert_eq!(
            fields.iter().find(|it| it.field.id == id).unwrap().value.as_ref(),
            original.get(id)
        );
    }
    for label in ["Platform (standard-v3)", "RAM (32 GiB)", "Metadata", "Window"] {
        assert_mentions(&form.notes, label);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_file_that_is_no_preset_is_refused_with_its_cause_and_never_overwritten() {
    let world = World::new(yandex(), false).await;
    let file = world.dir.path().join("preset.json");
    let with = |values: &str| {
        format!(r#"{{"nodeyardPreset": 1, "name": "a", "provider": "yandex", "values": {values}}}"#)
    };
    for (text, cause) in [
        (with("{")[..40].to_owned(), "EOF"),
        (with("{}").replace(": 1", ": 2"), "newer Nodeyard"),
        (with("{}").replace("yandex", "azure"), "no provider"),
        (with(r#"{"metadata": {"kind": "map", "value": {}}}"#), "cannot set"),
        (with(r#"{"ram": {"kind": "text", "value": "8"}}"#), "wrong kind"),
    ] {
        fs::write(&file, text).unwrap();
        assert_mentions(world.engine.import_preset(&file, None).unwrap_err(), cause);
    }
    assert_eq!(world.engine.presets().unwrap().len(), 0);

    world.engine.save_preset("a", "yandex", &Seed::Blank).await.unwrap();
    let key = &world.cloud.account.file;
    let before = fs::read(key).unwrap();
    assert!(
        world.engine.export_preset_to("a", key).is_err()
            && world.engine.import_preset(key, None).is_err()
    );
    assert_eq!(fs::read(key).unwrap(), before);
}
