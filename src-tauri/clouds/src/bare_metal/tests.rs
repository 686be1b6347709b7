use super::{BareMetal, fields::*, values};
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
