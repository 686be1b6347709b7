use super::*;

fn machines(addresses: &[&str]) -> Value {
    json!({"nodePoolConfig": {"nodeConfigs": addresses.iter().map(|address| json!({"nodeIp": address})).collect::<Value>()}})
}

async fn operation(bed: &Bed, started: &Value) -> Value {
    bed.get(&format!("/v1/{}", text(&started["name"]))).await
}

#[tokio::test]
async fn a_mask_clears_what_it_names_in_either_spelling() {
    let bed = Bed::only("bare_metal").await;
    let (_, pool) = bed.group("edge-workers").await;
    let mut expected = bed.get(&pool).await["nodePoolConfig"].clone();
    for (query, body, change) in [
        (
            "?updateMask=node_pool_config.labels",
            json!({"nodePoolConfig": {"taints": []}}),
            json!({"labels": null}),
        ),
        ("?update_mask=nodePoolConfig.taints", json!({}), json!({"taints": null})),
        (
            "",
            json!({"nodePoolConfig": {"kubeletConfig": {"registryBurst": 7}}}),
            json!({"kubeletConfig": {"registryBurst": 7}}),
        ),
    ] {
        bed.ok("PATCH", &format!("{pool}{query}"), body).await;
        bed.advance(60).await;
        json_patch::merge(&mut expected, &change);
        assert_eq!(bed.get(&pool).await["nodePoolConfig"], expected);
    }
}

#[tokio::test]
async fn bad_writes_are_refused_and_a_dry_run_changes_nothing() {
    let bed = Bed::only("bare_metal").await;
    let (_, pool) = bed.group("edge-workers").await;
    let before = bed.get(&pool).await;
    let patch = format!("{pool}?updateMask=node_pool_config.node_configs");
    for (body, status, cause) in [
        (json!({"etag": "old"}), 409, "ABORTED"),
        (json!({"size": 1}), 400, "unknown field"),
        (json!({}), 400, "at least one"),
        (machines(&["10.20.1.11", "10.20.1.11"]), 400, "twice"),
        (machines(&["10.20.1.11", "10.20.2.21"]), 400, "edge-storage"),
        (machines(&["10.20.1.11"]), 400, "upgrade_policy"),
    ] {
        bed.refuses("PATCH", &patch, body, status, cause).await;
    }
    bed.refuses("PATCH", &format!("{pool}?updateMask=state"), json!({}), 400, "update_mask").await;
    bed.refuses("DELETE", &format!("{pool}?etag=old"), Value::Null, 409, "ABORTED").await;
    let dry = bed
        .ok("PATCH", &format!("{patch}&validateOnly=true"), machines(&["10.9.0.1", "10.9.0.2"]))
        .await;
    assert_eq!(operation(&bed, &dry).await["done"], true);
    assert_eq!(bed.get(&pool).await, before);
    assert_eq!(bed.get(&format!("{pool}?view=BASIC")).await, json!({"name": before["name"]}));
}

#[tokio::test]
async fn a_new_pool_goes_through_stages_and_a_sick_one_heals() {
    let bed = Bed::only("bare_metal").await;
    let (_, sick) = bed.group("vision-qa").await;
    let pools = sick.rsplit_once('/').unwrap().0;
    let started = bed
        .ok("POST", &format!("{pools}?bare_metal_node_pool_id=new"), machines(&["10.9.0.1"]))
        .await;
    let stage = &operation(&bed, &started).await["metadata"]["progress"]["stages"][1];
    assert_eq!((text(&stage["stage"]), text(&stage["state"])), ("DEPLOY", "RUNNING"));
    bed.refuses("DELETE", &format!("{pools}/new"), Value::Null, 400, "in progress").await;

    assert_eq!(bed.get(&sick).await["state"], "DEGRADED");
    bed.ok("PATCH", &sick, machines(&["10.30.2.11", "10.30.2.13"])).await;
    bed.advance(600).await;
    assert_eq!(operation(&bed, &started).await["response"]["state"], "RUNNING");
    assert_eq!(bed.get(&sick).await["state"], "RUNNING");

    bed.control("quirks", json!({"unreachable": ["europe-west4"]})).await;
    let clusters = bed.get("/v1/projects/example-corp-prod/locations/-/bareMetalClusters").await;
    assert_eq!(
        (list(&clusters["bareMetalClusters"]).len(), list(&clusters["unreachable"]).len()),
        (1, 1)
    );
}
