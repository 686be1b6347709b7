use super::{BareMetal, activity, fields::*, values};
use crate::testing::{self, body, faulty_fields, propose, reference};
use nodeyard_model::{Context, Kind, NodeState, Rules, Scale, Value, Values, field::id};
use serde_json::{Value as Json, json};

fn pool() -> Json {
    json!({
        "name": "projects/1/locations/us-west1/bareMetalClusters/c/bareMetalNodePools/p",
        "uid": "u", "etag": "e", "state": "RUNNING",
        "annotations": {"baremetal.cluster.gke.io/version": "1", "team": "a"},
        "nodePoolConfig": {"novel": 1, "nodeConfigs": [
            {"nodeIp": "10.0.0.9", "rack": 7}, {"nodeIp": "10.0.0.1"},
            {"nodeIp": "10.0.0.2"}, {"nodeIp": "10.0.0.3"},
        ]},
        "upgradePolicy": {"parallelUpgradeConfig": {"concurrentNodes": 2}},
    })
}

fn context() -> Context {
    let cluster = json!({"name": "c", "uid": "c", "state": "RUNNING"});
    let cluster = values::cluster(reference(Kind::Cluster, "us-west1/c"), cluster).unwrap();
    let pool = values::pool(reference(Kind::Group, "us-west1/c/p"), pool(), &Json::Null).unwrap();
    testing::context(pool.resource, cluster.resource)
}

#[test]
fn a_patch_keeps_what_it_does_not_edit_and_carries_the_etag() {
    let context = context();
    let typed = [(id::MACHINES, "10.0.0.3-\n10.0.0.4 a=b"), (ANNOTATIONS, "team-")];
    let request = BareMetal.request(&propose(&BareMetal, &context, &typed));
    assert!(request.path.ends_with("/p?updateMask=annotations,node_pool_config.node_configs"));
    let machines = json!([
        {"nodeIp": "10.0.0.9", "rack": 7}, {"nodeIp": "10.0.0.1"}, {"nodeIp": "10.0.0.2"},
        {"nodeIp": "10.0.0.4", "labels": {"a": "b"}},
    ]);
    let annotations = json!({"baremetal.cluster.gke.io/version": "1"});
    assert_eq!(
        body(&request),
        json!({"etag": "e", "annotations": annotations, "nodePoolConfig": {"nodeConfigs": machines}})
    );
}

#[test]
fn shrinking_rechecks_the_upgrade_policy_and_changes_it_first() {
    let context = context();
    let shrink = (id::MACHINES, "10.0.0.3-");
    assert_eq!(
        faulty_fields(&BareMetal, &propose(&BareMetal, &context, &[shrink])),
        [CONCURRENT_NODES]
    );
    let both = propose(&BareMetal, &context, &[shrink, (CONCURRENT_NODES, "1")]);
    assert!(faulty_fields(&BareMetal, &both).is_empty());
    assert_eq!(BareMetal.split(&both)[0][0].field, CONCURRENT_NODES);
    assert_eq!(both.outcome(&BareMetal)[id::SCALE], Value::Scale(Scale::Fixed { size: 3 }));
}

#[test]
fn a_clone_names_what_it_cannot_carry() {
    let context = context();
    let notes = BareMetal.adapt(&context, Some(&context.resource), &mut Values::new());
    assert!(notes.concat().contains("nodePoolConfig.novel"), "{notes:?}");
}

#[test]
fn machines_show_their_clusters_drains_and_a_bare_name_is_no_pool() {
    let place = || reference(Kind::Group, "us-west1/c/p");
    let drains = json!({"maintenanceStatus": {"machineDrainStatus": {
        "drainingMachines": [{"nodeIp": "10.0.0.9"}], "drainedMachines": [{"nodeIp": "10.0.0.1"}],
    }}});
    let nodes = values::pool(place(), pool(), &drains).unwrap().nodes.unwrap();
    let states: Vec<_> = nodes.iter().map(|node| node.state).collect();
    assert_eq!(states[..3], [NodeState::Draining, NodeState::Stopped, NodeState::Listed]);
    let error = values::pool(place(), json!({"name": "p"}), &drains).unwrap_err();
    assert!(error.message.contains("nodePoolConfig is missing"), "{error}");
}

#[test]
fn a_kubelet_change_follows_the_upgrade_limits_with_all_at_once_beside_them() {
    let context = context();
    let proposal = propose(&BareMetal, &context, &[(PULL_RATE, "9")]);
    let forecast = nodeyard_model::change::assess(&BareMetal, &proposal).impact.forecast.unwrap();
    assert_eq!((forecast.course.waves.len(), forecast.course.fewest_up), (2, 2));
    assert_eq!(forecast.worst.unwrap().fewest_up, 0);

    let mut guarded = context.clone();
    guarded.resource.values.insert(MINIMUM_AVAILABLE.into(), Value::Number(3.0));
    assert_eq!(BareMetal.limits(&propose(&BareMetal, &guarded, &[])).unwrap().unavailable, 1);
}

#[test]
fn a_fault_marks_only_the_machine_that_it_names() {
    let mut raw = pool();
    raw["status"] = json!({"errorMessage": "10.0.0.10 cannot reach 10.0.0.2."});
    let nodes = values::pool(reference(Kind::Group, "l/c/p"), raw, &Json::Null).unwrap().nodes;
    let marked = nodes.iter().flatten().filter(|it| it.state == NodeState::NotReady);
    assert_eq!(Vec::from_iter(marked.map(|it| it.id.as_str())), ["10.0.0.2"]);
}

#[test]
fn an_operations_message_is_a_fault_only_once_it_counts_a_failure() {
    let operation = |failed: &str| {
        let metrics = json!([{"metric": "NODES_FAILED", "intValue": failed}]);
        let stage = json!({"stage": "UPDATE", "state": "RUNNING", "metrics": metrics});
        json!({"metadata": {"statusMessage": "At 10.0.0.1", "progress": {"stages": [stage]}}})
    };
    assert_eq!(activity::trouble(&operation("0")), None);
    assert_eq!(activity::trouble(&operation("1")).unwrap(), "At 10.0.0.1");
}
