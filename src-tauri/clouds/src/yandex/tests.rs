use super::{Yandex, values};
use crate::testing::{self, body, faulty_fields, propose, reference, with};
use nodeyard_model::{Act, Advice, Context, EffectKind, Gate, Kind, Rules, State, Value, field};
use serde_json::{Value as Json, json};

const GIB: u64 = 1 << 30;

fn group() -> Json {
    json!({
        "id": "g1", "clusterId": "c1", "name": "web", "status": "RUNNING",
        "nodeTemplate": {
            "platformId": "standard-v3",
            "resourcesSpec": {"cores": "8", "memory": (32 * GIB).to_string(), "coreFraction": 100, "novel": 1},
            "bootDiskSpec": {"diskTypeId": "network-ssd", "diskSize": (96 * GIB).to_string()},
            "networkSettings": {},
            "metadata": {"ssh-keys": "hunter2"},
        },
        "scalePolicy": {"autoScale": {"maxSize": "9", "initialSize": "2"}},
        "deployPolicy": {"maxUnavailable": "1"},
        "maintenancePolicy": {"autoUpgrade": true, "maintenanceWindow": {"weeklyMaintenanceWindow": {
            "daysOfWeek": [{"days": ["SUNDAY", "MONDAY"], "startTime": {}, "duration": "5400s"}],
        }}},
        "nodeTaints": [{"key": "odd", "effect": 7, "novel": 1}, {"key": "old", "effect": "NO_SCHEDULE"}],
        "variables": [{"key": "token", "value": "hunter2"}],
    })
}

fn context(group_changes: Json, cluster_changes: Json) -> Context {
    let read = |kind, id, raw| values::read(reference(kind, id), raw).unwrap().resource;
    let cluster = with(json!({"id": "c1", "status": "RUNNING"}), cluster_changes);
    testing::context(
        read(Kind::Group, "g1", with(group(), group_changes)),
        read(Kind::Cluster, "c1", cluster),
    )
}

fn usual() -> Context {
    context(json!({}), json!({}))
}

fn sent(context: &Context, typed: &[(&str, &str)]) -> Json {
    body(&Yandex.request(&propose(&Yandex, context, typed)))
}

fn advice(context: &Context, typed: &[(&str, &str)], id: &str) -> Advice {
    let field = field::find(Yandex.fields(Kind::Group), id).unwrap();
    propose(&Yandex, context, typed).advice(&Yandex, field)
}

#[test]
fn omitted_defaults_are_read_and_sensitive_values_are_cut_out() {
    let group = usual().resource;
    let shown = |id| group.value(id).unwrap().to_string();
    assert_eq!(shown("scale"), "Autoscale 0–9");
    assert_eq!(shown("window"), "Mon 00:00–01:30, Sun 00:00–01:30 UTC");
    assert_eq!(shown("taints"), "odd:7, old:NoSchedule");
    assert_eq!(
        [shown("ram"), shown("auto_repair"), shown("metadata")],
        ["32", "Off", "ssh-keys=[hidden:metadata/ssh-keys]"]
    );
    assert_eq!(group.raw["variables"], json!([{"key": "token", "value": "[hidden]"}]));
    assert!(!format!("{group:?}").contains("hunter2"));
    assert!(group.values.keys().all(|id| field::find(Yandex.fields(Kind::Group), id).is_some()));
}

#[test]
fn a_malformed_group_names_the_path_and_not_the_value() {
    let raw = with(group(), json!({"nodeTemplate": {"metadata": "hunter2"}}));
    let error = values::read(reference(Kind::Group, "g1"), raw).unwrap_err();
    assert_eq!(error.message, "The group web cannot be read: nodeTemplate.metadata is not a map.");
}

#[test]
fn an_unknown_status_keeps_the_clouds_word() {
    let group = context(json!({"status": "HIBERNATING"}), json!({})).resource;
    assert_eq!((group.state, group.status.as_str()), (State::Unknown, "HIBERNATING"));
    assert!(group.attention[0].contains("HIBERNATING"));
}

#[test]
fn a_request_masks_the_edit_alone_inside_its_whole_object() {
    let spec =
        json!({"cores": "8", "memory": (48 * GIB).to_string(), "coreFraction": 100, "novel": 1});
    assert_eq!(
        sent(&usual(), &[("ram", "48")]),
        json!({"updateMask": "nodeTemplate.resourcesSpec.memory", "nodeTemplate": {"resourcesSpec": spec}})
    );
    let policy = with(group()["maintenancePolicy"].clone(), json!({"autoRepair": true}));
    assert_eq!(sent(&usual(), &[("auto_repair", "on")])["maintenancePolicy"], policy);
    assert_eq!(Yandex.request(&propose(&Yandex, &usual(), &[])).body, None);
}

#[test]
fn untouched_taints_are_sent_back_as_they_came() {
    assert_eq!(
        sent(&usual(), &[("taints", "old:NoSchedule- new=1:NoExecute")])["nodeTaints"],
        json!([{"key": "odd", "effect": 7, "novel": 1}, {"key": "new", "value": "1", "effect": "NO_EXECUTE"}])
    );
}

#[test]
fn new_bounds_take_the_initial_size_along() {
    assert_eq!(
        sent(&usual(), &[("scale", "4-9")]),
        json!({
            "updateMask": "scalePolicy.autoScale.initialSize,scalePolicy.autoScale.minSize",
            "scalePolicy": {"autoScale": {"minSize": "4", "maxSize": "9", "initialSize": "4"}},
        })
    );
}

#[test]
fn a_value_follows_only_where_one_choice_is_left() {
    let context = usual();
    let after = |typed: &[(&str, &str)]| {
        let proposal = propose(&Yandex, &context, typed);
        super::shape::FIELDS.map(|id| proposal.after(id).and_then(Value::as_number).unwrap())
    };
    assert_eq!(after(&[("platform", "standard-v3-t4"), ("vcpu", "16")]), [1.0, 16.0, 100.0, 64.0]);
    assert_eq!(after(&[("platform", "gpu-standard-v2"), ("gpus", "2")]), [2.0, 16.0, 100.0, 96.0]);
    assert_eq!(after(&[("vcpu", "6")]), [0.0, 6.0, 100.0, 32.0]);
}

#[test]
fn each_limit_blames_its_own_field() {
    let context = context(json!({}), json!({"releaseChannel": "RAPID"}));
    for (typed, blamed) in [
        (("vcpu", "6"), "ram"),
        (("vcpu", "7"), "vcpu"),
        (("ram", "33"), "ram"),
        (("core_fraction", "50"), "core_fraction"),
        (("gpus", "1"), "gpus"),
        (("disk_type", "network-ssd-io-m3"), "disk_size"),
        (("disk_type", "tape"), "disk_type"),
        (("disk_size", "5000"), "disk_size"),
        (("rollout", "0/0"), "rollout"),
        (("rollout", "101/1"), "rollout"),
        (("name", "Web"), "name"),
        (("initial_size", "10"), "initial_size"),
        (("group_labels", "Env=prod"), "group_labels"),
        (("auto_upgrade", "off"), "auto_upgrade"),
    ] {
        assert_eq!(
            faulty_fields(&Yandex, &propose(&Yandex, &context, &[typed])),
            [blamed],
            "{typed:?}"
        );
    }
}

#[test]
fn odd_values_and_unknown_platforms_block_nothing_else() {
    let template =
        json!({"platformId": "standard-v3", "resourcesSpec": {"cores": "3", "memory": "1"}});
    let odd = context(json!({"name": "Odd!", "nodeTemplate": template}), json!({}));
    for typed in
        [&[("labels", "a=b")][..], &[("ram", "6")], &[("platform", "standard-v9"), ("vcpu", "7")]]
    {
        assert_eq!(faulty_fields(&Yandex, &propose(&Yandex, &odd, typed)), [""; 0]);
    }
}

#[test]
fn advice_follows_the_machine_and_the_rollout() {
    let ram = advice(&usual(), &[], "ram");
    assert_eq!(ram.hint.unwrap(), "With 8 vCPU: 8 to 128 GiB, in steps of 8.");
    assert_eq!(ram.effect.unwrap().kind, EffectKind::Restarts);
    let expanding = advice(&usual(), &[("rollout", "2/1")], "ram");
    assert_eq!(expanding.effect.unwrap().kind, EffectKind::RestartsOrRecreates);
    assert!(advice(&usual(), &[], "gpus").hidden);
    assert!(!advice(&usual(), &[("platform", "gpu-standard-v2")], "gpus").hidden);
}

#[test]
fn the_gate_waits_only_for_what_ends_by_itself() {
    let gate = |group, cluster| {
        Yandex.gate(&context(json!({"status": group}), json!({"status": cluster})), &Act::Update)
    };
    assert_eq!(gate("RUNNING", "RUNNING"), Gate::Open);
    assert!(matches!(gate("RECONCILING", "RUNNING"), Gate::Wait(_)));
    assert!(matches!(gate("RUNNING", "RECONCILING"), Gate::Wait(_)));
    for (group, cluster) in [("DELETING", "RUNNING"), ("NEW", "RUNNING"), ("STOPPING", "STOPPED")] {
        assert!(matches!(gate(group, cluster), Gate::Closed(_)));
    }
    assert!(matches!(Yandex.gate(&Context { cluster: None, ..usual() }, &Act::Update), Gate::Closed(_)));
}
