//! A seeded property: any valid draft reads back as drafted, with every other field unchanged.
//!
//! Drafts are made as a user makes them, from what the form offers.

use crate::world::*;
use fastrand::Rng;
use nodeyard_engine::form::{FormAction, FormField, FormView};
use nodeyard_model::{Choice, Field, FieldKind, Rollout, Scale, Value, Values, run::RunState};
use std::collections::BTreeSet;

const TRIES: usize = 60;

fn word(rng: &mut Rng) -> String {
    format!("w{}", rng.u8(..4))
}

fn value(
    rng: &mut Rng,
    field: &Field,
    current: Option<&Value>,
    options: &[Choice],
) -> Option<Value> {
    let option = rng.choice(options).map(|it| it.value.clone());
    Some(match field.kind {
        FieldKind::Flag => Value::Flag(current != Some(&Value::Flag(true))),
        FieldKind::Number { .. } => option.unwrap_or_else(|| {
            let now = current.and_then(Value::as_number).unwrap_or_default();
            Value::Number(rng.choice([now + 1.0, now * 2.0, 1.0, 93.0]).unwrap())
        }),
        FieldKind::List | FieldKind::Choices { .. } => {
            let some = options.iter().filter(|_| rng.bool()).filter_map(|it| it.value.as_text());
            Value::List(some.map(Into::into).collect())
        }
        FieldKind::Scale { .. } if rng.bool() => Value::Scale(Scale::Fixed { size: rng.u32(1..8) }),
        FieldKind::Scale { .. } => {
            Value::Scale(Scale::Auto { min: rng.u32(1..4), max: rng.u32(4..12) })
        }
        FieldKind::Rollout => {
            Value::Rollout(Rollout { extra: rng.u32(..4), unavailable: rng.u32(..4) })
        }
        _ if current.is_some() && rng.u8(..5) == 0 => return None,
        _ => option.unwrap_or_else(|| {
            let texts = [
                word(rng),
                format!("{}-{{instance.index}}", word(rng)),
                format!("{}.example.com.", word(rng)),
            ];
            Value::Text(rng.choice(texts).unwrap())
        }),
    })
}

fn action(rng: &mut Rng, shown: &FormField) -> FormAction {
    let (field, seen) = (shown.field.id.to_owned(), shown.value.clone());
    let existing =
        seen.as_ref().and_then(Value::as_map).and_then(|map| rng.choice(map.keys())).cloned();
    let text = match shown.field.kind {
        kind if shown.field.sensitive => {
            let key = if kind.has_entries() { word(rng) } else { String::new() };
            return FormAction::SetSecret {
                field,
                key,
                text: Some(format!("secret {}", rng.u32(..)).into()),
            };
        }
        FieldKind::Map | FieldKind::Labels | FieldKind::Machines
            if existing.is_some() && rng.u8(..3) == 0 =>
        {
            format!("{}-", existing.unwrap())
        }
        FieldKind::Map | FieldKind::Labels => format!("{}={}", word(rng), word(rng)),
        FieldKind::Machines => format!("10.88.0.{} rack={}", rng.u8(1..5), word(rng)),
        FieldKind::Taints if rng.u8(..3) == 0 => format!("{}-", word(rng)),
        FieldKind::Taints => {
            format!("{}={}:{}", word(rng), word(rng), rng.choice(&shown.options).unwrap().value)
        }
        FieldKind::Window { .. } => {
            let days = rng.choice(["daily", "mon", "tue,sun"]).unwrap();
            format!("{days} {}:30+{}h", rng.u8(..24), rng.u8(1..24))
        }
        FieldKind::Table { columns } => {
            let mut rows = seen.as_ref().and_then(Value::as_rows).cloned().unwrap_or_default();
            let is_new = rows.is_empty();
            rows.resize(rows.len().max(1), Values::new());
            for column in columns {
                if is_new && column.required || rng.u8(..3) == 0 {
                    let cell =
                        value(rng, column, rows[0].get(column.id), &shown.columns[column.id]);
                    // A cell that holds its default reads back as empty.
                    let cell = cell.filter(|it| it.as_number().is_none_or(|number| number > 1.0));
                    rows[0].remove(column.id);
                    rows[0].extend(cell.map(|cell| (column.id.into(), cell)));
                }
            }
            return FormAction::Set { field, seen, value: Some(Value::Rows(rows)) };
        }
        _ => {
            return FormAction::Set {
                value: value(rng, &shown.field, seen.as_ref(), &shown.options),
                field,
                seen,
            };
        }
    };
    FormAction::Enter { field, text }
}

fn editable(form: &FormView) -> Vec<&FormField> {
    form.sections.iter().flat_map(|it| &it.fields).filter(|it| it.locked.is_none()).collect()
}

/// Drafts at random until the draft is valid and changes the field.
async fn draft(world: &World, rng: &mut Rng, id: &str) -> Option<FormView> {
    let group = &world.fixed.reference;
    for _ in 0..TRIES {
        let mut form = world.engine.edit(group, FormAction::Discard).await.unwrap();
        for turn in (0..rng.usize(1..4)).rev() {
            let fields = editable(&form);
            let wanted = fields.iter().find(|it| it.field.id == id).filter(|_| turn == 0);
            let shown = wanted.or(rng.choice(&fields)).unwrap();
            let action = action(rng, shown);
            form = world.engine.edit(group, action).await.unwrap_or(form);
        }
        if form.assessment.errors.is_empty()
            && form.assessment.changes.iter().any(|it| it.field == id)
        {
            return Some(form);
        }
    }
    None
}

behaviours! {
    #[all]
    async fn any_valid_draft_reads_back_as_drafted_with_all_else_unchanged(world) {
        let (group, mut rng) = (&world.fixed.reference, Rng::with_seed(u64::from(world.flipped)));
        world.cloud.to(&world.fixed, "patch", serde_json::json!({"futureField": "kept-as-it-is"})).await;
        // Read the other way, these make some removals impossible, which read-back then reports.
        let possible = serde_json::json!({"mergeLabels": false, "mergeProjectMap": false, "maskUpgradePolicy": true});
        world.cloud.post("quirks", possible).await;
        world.engine.refresh_form(group).await.unwrap();
        let ids: Vec<_> = editable(&world.engine.form(group).unwrap()).iter().map(|it| it.field.id).collect();

        let mut never_valid = BTreeSet::new();
        for id in ids.iter().cycle().take(ids.len().max(8)) {
            let Some(form) = draft(&world, &mut rng, id).await else {
                never_valid.insert(*id);
                continue;
            };
            let review = world.engine.review(group).await.unwrap();
            assert_eq!(review.refusal, None, "{:?}", form.assessment.changes);
            let run = world.finish(world.start(&review)).await;
            assert_eq!(run.summary.state, RunState::Done, "{:?} {:?}", run.summary, form.assessment.changes);

            world.sync().await;
            let read = world.engine.form(group).unwrap();
            for drafted in editable(&form).into_iter().filter(|it| !it.field.sensitive) {
                let Some(read) = editable(&read).into_iter().find(|it| it.field.id == drafted.field.id) else { continue };
                let [read, wanted] = [read, drafted].map(|it| nodeyard_model::edit::diff_field("", None, it.value.as_ref()));
                let unverified = run.summary.note.as_ref().is_some_and(|it| it.contains(drafted.field.label));
                assert!(read == wanted || unverified, "{}: {read:?} after {:?}", drafted.field.id, form.assessment.changes);
            }
            assert!(world.cloud.has(&world.fixed, "kept-as-it-is").await);
        }
        never_valid.retain(|id| !world.profile.beyond_chance.contains(id));
        assert_eq!(never_valid, BTreeSet::new());
    }
}
