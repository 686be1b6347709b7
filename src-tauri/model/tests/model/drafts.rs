use crate::fixture::*;
use nodeyard_model::{
    Proposal, Scale, Taint, Value, Values,
    draft::conflicts,
    edit::{apply, diff},
};
use proptest::{collection::btree_map, option, prelude::*};

fn values() -> impl Strategy<Value = Values> {
    let scale = prop_oneof![
        (0..3u32).prop_map(|size| Scale::Fixed { size }),
        (0..3u32, 0..3u32).prop_map(|(min, max)| Scale::Auto { min, max }),
    ];
    let taints = btree_map("[ab]:No(Schedule|Execute)", "[xy]?", 0..3);
    (option::of("[ab]"), scale, btree_map("[abc]", "[xy]?", 0..3), taints).prop_map(
        |(name, scale, labels, taints)| {
            let taints =
                taints.iter().map(|(key, value)| Taint::from_identity(key, value)).collect();
            let values = [
                ("name", name.map(Value::Text)),
                ("scale", Some(Value::Scale(scale))),
                ("labels", Some(Value::Map(labels))),
                ("taints", Some(Value::Taints(taints))),
            ];
            values.into_iter().filter_map(|(id, value)| Some((id.to_owned(), value?))).collect()
        },
    )
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn applying_a_diff_gives_its_target(before in values(), after in values()) {
        prop_assert_eq!(apply(&FIELDS, &before, &diff(&before, &after)), after);
    }

    #[test]
    fn without_a_conflict_both_peoples_changes_hold(base in values(), mine in values(), theirs in values()) {
        let edits = diff(&base, &mine);
        if conflicts(&FIELDS, &theirs, &edits).is_empty() {
            let merged = apply(&FIELDS, &theirs, &edits);
            for edit in edits.iter().chain(&diff(&base, &theirs)) {
                prop_assert!(edit.holds_in(&merged), "{edit:?} was lost");
            }
        }
    }
}

#[test]
fn a_part_that_is_edited_twice_keeps_its_first_original() {
    let edits = draft(&group(&[("ram", "8")], None), &[("ram", "16"), ("ram", "32")]).edits;
    assert_eq!(
        (edits.len(), &edits[0].from, &edits[0].to),
        (1, &Some(Value::Number(8.0)), &Some(Value::Number(32.0)))
    );
}

#[test]
fn undoing_half_a_scale_never_invents_a_size() {
    let context = group(&[("scale", "3")], Some(3));
    let mut draft = draft(&context, &[("scale", "1-5")]);
    draft.undo("scale", Some("mode"));
    assert_eq!(Proposal::new(&Plain, &context, &draft.edits).edits, []);
}
