use super::{Selectel, tasks::Task, values};
use crate::testing::{self, body, faulty_fields, propose, reference, with};
use nodeyard_model::{Act, Context, Gate, Kind, Proposal, Rules, Value, edit::diff_field, secret};
use serde_json::{Value as Json, json};

fn context(group_changes: Json, cluster_changes: Json) -> Context {
    let group = json!({
        "id": "g", "status": "ACTIVE", "nodes": [{"id": "1"}, {"id": "2"}, {"id": "3"}],
        "labels": {"a": "1"}, "taints": [{"key": "odd", "effect": "Novel", "extra": 1}],
        "autoscale_min_nodes": 0, "autoscale_max_nodes": 8, "volume_type": null,
    });
    let cluster = with(json!({"id": "c", "status": "ACTIVE"}), cluster_changes);
    testing::context(
        values::group(reference(Kind::Group, "c/g"), with(group, group_changes)).unwrap().resource,
        values::cluster(reference(Kind::Cluster, "c"), cluster).unwrap().resource,
    )
}

/// The body of each write, planned against the group as the one before leaves it.
fn writes(group_changes: Json, typed: &[(&str, &str)]) -> Vec<Json> {
    let mut context = context(group_changes, json!({}));
    let split = Selectel.split(&propose(&Selectel, &context, typed));
    let write = |edits: Vec<_>| {
        let proposal = Proposal::new(&Selectel, &context, &edits);
        let body = body(&Selectel.request(&proposal))["nodegroup"].take();
        context.resource.values = proposal.after;
        body
    };
    split.into_iter().map(write).collect()
}

#[test]
fn settings_go_before_the_resize_and_leave_the_untouched_set_alone() {
    assert_eq!(
        writes(json!({}), &[("scale", "5"), ("labels", "a-")]),
        [json!({"labels": {}, "taints": null}), json!({"desired": 5})]
    );
    let taints = json!([{"key": "odd", "effect": "Novel", "extra": 1}, {"key": "k", "value": "", "effect": "NoSchedule"}]);
    assert_eq!(
        writes(json!({}), &[("taints", "k:NoSchedule")]),
        [json!({"labels": null, "taints": taints})]
    );
}

#[test]
fn autoscaling_is_sent_whole_and_turning_it_off_resizes_only_if_needed() {
    let put = |on, max| json!({"labels": null, "taints": null, "enable_autoscale": on, "autoscale_min_nodes": 0, "autoscale_max_nodes": max});
    let auto = || json!({"enable_autoscale": true});
    assert_eq!(writes(json!({}), &[("scale", "0-4")]), [put(true, 4)]);
    assert_eq!(writes(auto(), &[("scale", "0-9")]), [put(true, 9)]);
    assert_eq!(writes(auto(), &[("scale", "3")]), [put(false, 8)]);
    assert_eq!(writes(auto(), &[("scale", "1")]), [put(false, 8), json!({"desired": 1})]);
}

#[test]
fn a_gpu_group_with_no_drivers_cannot_autoscale() {
    let context = context(json!({"nodegroup_type": "gpu"}), json!({}));
    assert_eq!(
        faulty_fields(&Selectel, &propose(&Selectel, &context, &[("scale", "1-2")])),
        ["scale"]
    );
}

#[test]
fn user_data_is_hidden_alike_in_a_listing_and_a_reading() {
    for told in [
        json!({"user_data": "c2VjcmV0"}),
        json!({"available_additional_info": {"user_data": true}}),
    ] {
        let group = context(told, json!({})).resource;
        assert_eq!(group.value("user_data"), Some(&Value::text(secret::in_cloud("user_data", ""))));
        assert!(!format!("{group:?}").contains("c2VjcmV0"));
    }
}

#[test]
fn a_window_ends_when_the_server_says_and_is_unknown_if_untold() {
    let times =
        json!({"maintenance_window_start": "23:00:00", "maintenance_window_end": "02:00:00"});
    let window = context(json!({}), times).cluster().unwrap().value("window").unwrap().to_string();
    assert_eq!(window, "Daily 23:00–02:00 UTC");
    assert!(context(json!({}), json!({})).cluster().unwrap().unknown.contains("window"));
}

#[test]
fn the_gate_opens_only_when_both_are_active() {
    let gate = |group, cluster| {
        Selectel.gate(&context(json!({"status": group}), json!({"status": cluster})), &Act::Update)
    };
    assert_eq!(gate("ACTIVE", "ACTIVE"), Gate::Open);
    assert!(matches!(gate("PENDING_SCALE_UP", "ACTIVE"), Gate::Wait(_)));
    assert!(matches!(gate("ACTIVE", "MAINTENANCE"), Gate::Wait(_)));
    assert!(matches!(gate("ERROR", "MAINTENANCE"), Gate::Closed(_)));
    assert!(matches!(gate("ACTIVE", "NOVEL"), Gate::Closed(_)));
}

#[test]
fn a_task_fits_by_its_type_and_by_its_group_if_it_names_one() {
    let context = context(json!({}), json!({}));
    let fits = |typed, kind, group: Option<&str>| {
        let task: Task =
            crate::wire::decode(&json!({"type": kind, "nodegroup_id": group})).unwrap();
        task.could_be(
            &context.resource.reference,
            &Selectel.request(&propose(&Selectel, &context, &[typed])),
        )
    };
    assert!(fits(("scale", "5"), "NODE_GROUP_RESIZE", Some("g")));
    assert!(fits(("labels", "b=2"), "UPDATE_NODEGROUP_LABELS", None));
    assert!(!fits(("scale", "5"), "NODE_GROUP_RESIZE", Some("other")));
    assert!(!fits(("scale", "5"), "UPDATE_NODEGROUP_LABELS", Some("g")));
    assert!(!fits(("scale", "1-5"), "NODE_GROUP_RESIZE", Some("g")));
}

#[test]
fn a_failed_group_can_be_deleted_unless_its_cluster_has_failed() {
    let gate = |cluster| {
        Selectel
            .gate(&context(json!({"status": "ERROR"}), json!({"status": cluster})), &Act::Delete)
    };
    assert_eq!(gate("ACTIVE"), Gate::Open);
    assert!(matches!(gate("ERROR"), Gate::Closed(_)));
}

#[test]
fn a_basic_cluster_takes_no_patch_upgrades() {
    for (told, faults) in
        [(json!({"zonal": true}), 1), (json!({"cluster_type": "BASIC"}), 1), (json!({}), 0)]
    {
        let context = context(json!({}), told);
        let cluster = Context::of(context.cluster().unwrap().clone(), context.read_at);
        let edits = diff_field("patch_upgrade", None, Some(&Value::Flag(true)));
        let proposal = Proposal::new(&Selectel, &cluster, &edits);
        assert_eq!(faulty_fields(&Selectel, &proposal).len(), faults);
    }
}

#[test]
fn an_action_follows_only_the_task_of_its_own_kind() {
    let context = context(json!({}), json!({}));
    let on_node = |id: &str| Act::Action { id: id.into(), nodes: vec!["2".into()] };
    let kinds = ["NODE_REINSTALL", "NODE_GROUP_RESIZE", "CLUSTER_RESIZE"];
    for (act, own) in [on_node("reinstall"), on_node("remove"), Act::Delete].into_iter().zip(kinds)
    {
        let request =
            Selectel.request(&Proposal { act, ..Proposal::new(&Selectel, &context, &[]) });
        for kind in kinds {
            let task: Task = crate::wire::decode(&json!({"type": kind})).unwrap();
            assert_eq!(task.could_be(&context.resource.reference, &request), kind == own);
        }
    }
}

#[test]
fn an_open_or_imminent_window_warns_and_an_unread_one_is_not_checked() {
    use nodeyard_model::check::Verdict::{NotChecked, Passed, Warning};
    // The context is read at midnight.
    for (start, end, verdict) in [
        ("23:00:00", "01:00:00", Warning),
        ("00:45:00", "02:45:00", Warning),
        ("01:15:00", "03:15:00", Passed),
        ("22:00:00", "00:00:00", Passed),
        ("", "", NotChecked),
    ] {
        let window = json!({"maintenance_window_start": start, "maintenance_window_end": end});
        let context = context(json!({}), window);
        let checks = Selectel.checks(&propose(&Selectel, &context, &[("scale", "5")]));
        assert_eq!(checks[0].verdict, verdict, "{start}");
    }
}

#[test]
fn a_partial_quota_reply_tells_only_what_it_could_read() {
    let zones = json!([{"zone": "a", "value": 4096, "used": 1024}, {"zone": "b", "value": 1}]);
    let reply = json!({
        "quotas": {"compute_ram": zones, "compute_cores": zones},
        "errors": [{"resource": "compute_cores", "zone": "a", "message": "down", "code": 500}],
    });
    let told = crate::wire::decode::<super::quotas::Report>(&reply).unwrap().told(Some("a"));
    let told = Vec::from_iter(told.iter().map(|it| (it.label.as_str(), it.used, it.limit)));
    assert_eq!(told, [("RAM in a", 1.0, 4.0)]);
}
