use super::{SoleTenant, fields::*, nodes, values};
use crate::testing::{body, faulty_fields, propose, reference, with};
use nodeyard_model::{Aged, Context, Kind, Rules, Time, Value, field::id};
use serde_json::{Value as Json, json};

/// Its nodes are n0, n1 and so on, and the first `busy` hold a VM.
fn group(size: usize, busy: usize, changes: Json) -> Context {
    let raw = json!({"id": "7", "name": "g", "status": "READY", "size": size, "nodeTemplate": "t"});
    let group = values::group(reference(Kind::Group, "us-west1-a/g"), with(raw, changes)).unwrap();
    let node = |at| {
        let instances = Vec::from_iter((at < busy).then_some("vm"));
        nodes::node(
            &json!({"name": format!("n{at}"), "status": "READY", "instances": instances}),
            "p",
            "z",
        )
    };
    let (value, at) = ((0..size).map(node).collect(), Time::UNIX_EPOCH);
    Context { nodes: Some(Aged { value, at }), ..Context::of(group, at) }
}

fn resizes(context: &Context, size: &str) -> bool {
    faulty_fields(&SoleTenant, &propose(&SoleTenant, context, &[(id::SCALE, size)])).is_empty()
}

#[test]
fn growing_is_relative_and_shrinking_takes_only_nodes_known_to_be_empty() {
    let context = group(3, 2, json!({}));
    let request = |size| SoleTenant.request(&propose(&SoleTenant, &context, &[(id::SCALE, size)]));
    assert!(request("5").relative);
    assert_eq!(body(&request("5")), json!({"additionalNodeCount": 2}));
    assert_eq!(body(&request("2")), json!({"nodes": ["n2"]}));
    assert!(resizes(&context, "2") && !resizes(&context, "1") && !resizes(&context, "101"));
    assert!(!resizes(&Context { nodes: None, ..context }, "2"));
}

#[test]
fn a_group_that_migrates_within_itself_keeps_its_holdback_and_only_scales_out() {
    let migrating = |size, busy| group(size, busy, json!({"maintenancePolicy": MIGRATE}));
    assert!(resizes(&migrating(4, 2), "3") && !resizes(&migrating(4, 2), "2"));
    assert!(!resizes(&migrating(2, 0), "1") && !resizes(&migrating(22, 20), "21"));
    let context = migrating(2, 0);
    let request = SoleTenant.request(&propose(&SoleTenant, &context, &[(id::SCALE, "2-4")]));
    assert_eq!(body(&request)["autoscalingPolicy"]["mode"], "ONLY_SCALE_OUT");
}

#[test]
fn projects_that_come_back_as_numbers_cannot_be_told_unless_their_count_differs() {
    let shared = |map| {
        group(1, 0, json!({"shareSettings": {"shareType": SPECIFIC_PROJECTS, "projectMap": map}}))
    };
    let before = shared(json!({"a": {}}));
    let edit = propose(&SoleTenant, &before, &[(SHARED_WITH, "a,b")]).edits.remove(0);
    for (map, expected) in [
        (json!({"a": {}, "b": {}}), Some(true)),
        (json!({"1": {}, "2": {}}), None),
        (json!({"1": {}}), Some(false)),
        (json!({"a": {}, "c": {}}), Some(false)),
    ] {
        assert_eq!(SoleTenant.shows(&edit, &shared(map).resource), expected);
    }
}

#[test]
fn odd_values_are_shown_as_they_are_and_block_nothing() {
    let context = group(
        1,
        0,
        json!({"maintenanceWindow": {"startTime": "13:00-5"}, "maintenancePolicy": "NOVEL"}),
    );
    assert_eq!(context.resource.value(WINDOW_START), Some(&Value::text("13:00-5")));
    assert!(context.resource.unknown.contains(id::WINDOW) && resizes(&context, "2"));
}

#[test]
fn a_template_tells_its_size_only_if_it_names_a_node_type() {
    let size = |changes| {
        let raw = with(json!({"id": "1", "name": "t"}), changes);
        let template = values::template(reference(Kind::Template, "us-west1/t"), raw).unwrap();
        [id::VCPU, id::RAM].map(|field| template.value(field).and_then(Value::as_number))
    };
    assert_eq!(size(json!({"nodeType": "n2-node-80-640"})), [Some(80.0), Some(640.0)]);
    assert_eq!(size(json!({"nodeTypeFlexibility": {"cpus": "any"}})), [None, None]);
}

#[test]
fn a_node_being_created_is_stuck_only_if_the_running_operation_reports_a_fault() {
    use nodeyard_model::NodeState::{NotReady, Ready, Starting};
    let explained = |operation: Json| {
        let node = |status| nodes::node(&json!({"status": status}), "p", "z");
        let mut nodes = ["READY", "CREATING", "REPAIRING"].map(node);
        super::activity::explain(&mut nodes, &[operation]);
        nodes.map(|it| (it.state, it.message.unwrap_or_default()))
    };
    let says = |state, words: &str| (state, words.to_owned());
    assert_eq!(
        explained(json!({"status": "RUNNING", "statusMessage": "Waiting"})),
        [says(Ready, ""), says(Starting, ""), says(NotReady, "Waiting")]
    );
    let warned = |status| json!({"status": status, "warnings": [{"message": "No room"}]});
    assert_eq!(explained(warned("RUNNING"))[1], says(NotReady, "No room"));
    assert_eq!(explained(warned("DONE"))[1], says(Starting, ""));
}
