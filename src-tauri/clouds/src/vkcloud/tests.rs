use super::{VkCloud, creating, values};
use crate::testing::{self, body, faulty_fields, propose, with};
use nodeyard_model::{
    Act, Context, EffectKind, Gate, Kind, Proposal, Rules, ScopeRef, State, Value, change,
    impact::Hazard,
};
use serde_json::{Value as Json, json};

fn second(scale: Json, status: &str) -> Context {
    let scope = ScopeRef::new("account", "vkcloud", "r:p");
    let cluster = json!({"id": "c", "status": status});
    let cluster = values::cluster(scope.resource(Kind::Cluster, "c"), cluster).unwrap();
    let group = json!({"id": "g", "name": "ODD", "scale_spec": scale, "labels": null});
    let group = values::group(scope.resource(Kind::Group, "c/g"), group, &cluster).unwrap();
    testing::context(group.resource, cluster)
}

fn first(changes: Json) -> Context {
    let scope = ScopeRef::new("account", "vkcloud", "r:p:gen1");
    let cluster = json!({"uuid": "c", "status": "UPDATE_COMPLETE", "new_status": "RUNNING"});
    let cluster = values::cluster(scope.resource(Kind::Cluster, "c"), cluster).unwrap();
    let group =
        json!({"uuid": "g", "state": "RUNNING", "node_count": 3, "min_nodes": 1, "max_nodes": 5});
    let reference = scope.resource(Kind::Group, "c/g");
    let group = values::first_group(reference, with(group, changes), &cluster).unwrap();
    testing::context(group.resource, cluster)
}

#[test]
fn bounds_go_with_the_present_size_clamped_and_warn_when_that_moves_it() {
    let auto = json!({"auto_scale": {"max_size": 9, "size": 4}});
    for scale in [auto, json!({"fixed_scale": {"size": 4}})] {
        let context = second(scale, "RUNNING");
        for (typed, size) in [("1-8", 4), ("0-2", 2), ("6-8", 6)] {
            let proposal = propose(&VkCloud, &context, &[("scale", typed)]);
            let sent = body(&VkCloud.request(&proposal));
            assert_eq!(sent.as_object().unwrap().len(), 1);
            assert_eq!(sent["scale_spec"]["auto_scale"]["size"], size);
            assert_eq!(VkCloud.checks(&proposal).len(), usize::from(size != 4));
            assert!(faulty_fields(&VkCloud, &proposal).is_empty());
            assert_eq!(change::assess(&VkCloud, &proposal).impact.after.nodes, Some(size));
        }
    }
}

#[test]
fn a_group_takes_its_clusters_state_and_has_a_size_only_when_that_is_known() {
    let read = |scale, status| {
        let group = second(scale, status).resource;
        (group.state, group.size, group.unknown.contains("scale"))
    };
    let fixed = || json!({"fixed_scale": {"size": 4}});
    assert_eq!(read(fixed(), "RUNNING"), (State::Ready, Some(4), false));
    assert_eq!(read(fixed(), "RECONCILING"), (State::Changing, None, false));
    assert_eq!(read(json!({"auto_scale": {}}), "FAILED"), (State::Failed, Some(0), false));
    assert_eq!(read(json!({}), "NOVEL"), (State::Unknown, None, true));
}

#[test]
fn a_new_flavor_is_shown_at_its_worst() {
    let context = second(json!({"fixed_scale": {"size": 4}}), "RUNNING");
    let impact = change::assess(&VkCloud, &propose(&VkCloud, &context, &[("flavor", "f")])).impact;
    assert_eq!((impact.worst, impact.assumed), (EffectKind::Restarts, true));
    assert_eq!((impact.hazards, impact.after.vcpu), (vec![Hazard::AllDown], None));
}

#[test]
fn a_first_generation_resize_is_a_delta_that_is_never_repeated() {
    let context = first(json!({}));
    let request = VkCloud.request(&propose(&VkCloud, &context, &[("scale", "1")]));
    assert_eq!((body(&request), request.relative), (json!({"delta": -2}), true));
}

#[test]
fn a_first_generation_patch_widens_the_limits_first_and_spells_its_flag_as_text() {
    let context = first(json!({}));
    let op = |path, value: Json| json!({"op": "replace", "path": path, "value": value});
    let first_write = |typed| {
        let edits = VkCloud.split(&propose(&VkCloud, &context, &[("scale", typed)])).remove(0);
        body(&VkCloud.request(&Proposal::new(&VkCloud, &context, &edits)))
    };
    assert_eq!(first_write("8"), json!([op("/max_nodes", 8.into())]));
    let flag = op("/autoscaling_enabled", "true".into());
    assert_eq!(
        first_write("6-9"),
        json!([op("/max_nodes", 9.into()), op("/min_nodes", 6.into()), flag])
    );
}

#[test]
fn the_first_generation_takes_nothing_but_scale_labels_and_taints() {
    let context = first(json!({}));
    let typed = [("flavor", "f"), ("upgrade_chunk", "9"), ("labels", "a=b"), ("scale", "9")];
    let proposal = propose(&VkCloud, &context, &typed);
    assert_eq!(faulty_fields(&VkCloud, &proposal), ["flavor", "upgrade_chunk"]);
    for act in [Act::Create, Act::Delete] {
        assert!(matches!(VkCloud.gate(&context, &act), Gate::Closed(_)));
    }
    assert!(matches!(
        VkCloud.gate(&first(json!({"state": "SHUTOFF"})), &Act::Update),
        Gate::Closed(_)
    ));
}

#[test]
fn a_copys_name_is_made_to_fit() {
    let context = second(json!({}), "RUNNING");
    for (name, fitted) in [
        ("Batch_Workers-copy", "batch-workers-copy"),
        ("a-long-name-for-gp-workers-copy", "a-long-name-for-gp-copy"),
    ] {
        let mut values = [("name".into(), Value::text(name))].into();
        VkCloud.adapt(&context, None, &mut values);
        assert_eq!((&values["name"], creating::name_fault(fitted)), (&Value::text(fitted), None));
    }
    for bad in ["ab", "master", "1ab", "a--b", "ab-", "aB1", "a23456789012345678901234x"] {
        assert!(creating::name_fault(bad).is_some(), "{bad}");
    }
}

#[test]
fn the_chunk_is_a_share_of_the_nodes_rounded_up() {
    for (size, chunk, at_once) in [(9, "20", 2), (10, "20", 2), (3, "1", 1), (7, "100", 7)] {
        let context = second(json!({"fixed_scale": {"size": size}}), "RUNNING");
        let limits = VkCloud.limits(&propose(&VkCloud, &context, &[("upgrade_chunk", chunk)]));
        assert_eq!(limits.map(|it| (it.extra, it.unavailable)), Some((0, at_once)));
    }
}
