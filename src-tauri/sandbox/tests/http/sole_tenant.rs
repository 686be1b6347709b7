use super::*;

const PROJECT: &str = "/compute/v1/projects/example-corp-prod";

async fn nodes(bed: &Bed, group: &str) -> Vec<Value> {
    list(&bed.ok("POST", &format!("{group}/listNodes"), json!({})).await["items"]).to_vec()
}

async fn ended(bed: &Bed, started: &Value) -> Value {
    bed.advance(600).await;
    let path = text(&started["selfLink"]).trim_start_matches("https://www.googleapis.com");
    let operation = bed.ok("POST", &format!("{path}/wait"), json!({})).await;
    assert_eq!(operation["status"], "DONE");
    operation
}

#[tokio::test]
async fn a_request_id_buys_nodes_once_under_both_readings() {
    let bed = Bed::only("sole_tenant").await;
    let (_, sql) = bed.group("sql-hosts").await;
    for size in [5, 7] {
        let add =
            format!("{sql}/addNodes?alt=json&requestId=7c1f0a52-3b6e-4d19-9a40-5e2d8c7b6f0{size}");
        let body = json!({"additionalNodeCount": 2});
        let first = bed.ok("POST", &add, body.clone()).await;
        bed.refuses("POST", &format!("{sql}/addNodes"), body.clone(), 400, "resourceNotReady")
            .await;
        assert_eq!(bed.ok("POST", &add, body).await["name"] == first["name"], size == 5);
        ended(&bed, &first).await;
        assert_eq!(
            (bed.get(&sql).await["size"].clone(), nodes(&bed, &sql).await.len()),
            (json!(size), size)
        );
        bed.control("quirks/flip", json!({})).await;
    }
}

#[tokio::test]
async fn only_the_named_empty_node_goes_and_maintenance_can_be_started() {
    let bed = Bed::only("sole_tenant").await;
    let (_, sql) = bed.group("sql-hosts").await;
    let before = nodes(&bed, &sql).await;
    let naming = |index: usize| json!({"nodes": [before[index]["name"]]});
    let (delete, maintain) = (format!("{sql}/deleteNodes"), format!("{sql}/performMaintenance"));
    bed.refuses("POST", &delete, naming(0), 400, "VM instances").await;
    bed.refuses("POST", &maintain, naming(1), 400, "no maintenance").await;
    ended(&bed, &bed.ok("POST", &delete, naming(1)).await).await;
    assert_eq!(nodes(&bed, &sql).await, [before[0].clone(), before[2].clone()]);

    let started = bed.ok("POST", &maintain, naming(0)).await;
    assert_eq!(nodes(&bed, &sql).await[0]["upcomingMaintenance"]["maintenanceStatus"], "ONGOING");
    ended(&bed, &started).await;
    assert!(nodes(&bed, &sql).await[0]["upcomingMaintenance"].is_null());

    bed.control("quirks", json!({"refusalsInOperation": true})).await;
    let failed = ended(&bed, &bed.ok("DELETE", &sql, Value::Null).await).await;
    assert_eq!(failed["httpErrorStatusCode"], 400);
}

#[tokio::test]
async fn bad_calls_are_refused_with_their_cause() {
    let bed = Bed::only("sole_tenant").await;
    let (_, render) = bed.group("render-hosts").await;
    for (body, status, cause) in [
        (json!({"labels": {}}), 400, "unknown field"),
        (json!({"maintenancePolicy": "RESTART_IN_PLACE"}), 400, "cannot be patched"),
        (json!({"autoscalingPolicy": {"minNodes": 9}}), 400, "minNodes"),
        (json!({"shareSettings": {"shareType": "SPECIFIC_PROJECTS"}}), 400, "projectMap"),
        (json!({"fingerprint": "AAAA"}), 412, "conditionNotMet"),
    ] {
        bed.refuses("PATCH", &render, body, status, cause).await;
    }
    bed.refuses(
        "POST",
        &format!("{render}/addNodes"),
        json!({"additionalNodeCount": 1}),
        400,
        "autoscaled",
    )
    .await;
    assert_eq!(bed.call("POST", &format!("{render}/listNodes"), Value::Null).await.0, 411);
    ended(&bed, &bed.ok("PATCH", &render, json!({"autoscalingPolicy": {"minNodes": 0}})).await)
        .await;
    assert_eq!(
        bed.get(&render).await["autoscalingPolicy"],
        json!({"mode": "ON", "minNodes": 0, "maxNodes": 8})
    );
}

#[tokio::test]
async fn a_template_can_go_only_after_its_group() {
    let bed = Bed::only("sole_tenant").await;
    let templates = format!("{PROJECT}/regions/us-central1/nodeTemplates");
    ended(
        &bed,
        &bed.ok("POST", &templates, json!({"name": "t", "nodeType": "n2-node-80-640"})).await,
    )
    .await;
    let (template, groups) =
        (format!("{templates}/t"), format!("{PROJECT}/zones/us-central1-a/nodeGroups"));
    let (insert, body) =
        (format!("{groups}?initialNodeCount=1"), json!({"name": "g", "nodeTemplate": template}));
    bed.refuses("POST", &groups, body.clone(), 400, "initialNodeCount").await;
    ended(&bed, &bed.ok("POST", &insert, body.clone()).await).await;
    bed.refuses("POST", &insert, body, 409, "alreadyExists").await;
    bed.refuses("DELETE", &template, Value::Null, 400, "resourceInUseByAnotherResource").await;
    ended(&bed, &bed.ok("DELETE", &format!("{groups}/g"), Value::Null).await).await;
    bed.ok("DELETE", &template, Value::Null).await;
    let history = bed
        .get(&format!("{PROJECT}/aggregated/operations?filter=targetLink eq .*/nodeGroups/g"))
        .await;
    assert_eq!(list(&history["items"]["zones/us-central1-a"]["operations"]).len(), 2);
}

#[tokio::test]
async fn a_thousand_groups_take_two_pages_and_a_dead_zone_is_not_empty() {
    let bed = Bed::start(TempDir::new().unwrap(), |config| {
        (config.only, config.groups) = (Some("sole_tenant".into()), Some(1000))
    })
    .await;
    let all = format!("{PROJECT}/aggregated/nodeGroups");
    let first = bed.get(&all).await;
    let second = bed.get(&format!("{all}?pageToken={}", text(&first["nextPageToken"]))).await;
    let scopes =
        [&first, &second].into_iter().flat_map(|page| page["items"].as_object().unwrap().values());
    let names: std::collections::BTreeSet<_> = scopes
        .flat_map(|scope| list(&scope["nodeGroups"]))
        .map(|group| text(&group["name"]))
        .collect();
    assert_eq!((names.len(), &second["nextPageToken"]), (1000, &Value::Null));

    bed.control("quirks", json!({"unreachable": ["europe-west3-b"]})).await;
    bed.refuses("GET", &all, Value::Null, 503, "europe-west3-b").await;
    let partial = bed.get(&format!("{all}?returnPartialSuccess=true")).await;
    assert_eq!(partial["items"]["zones/europe-west3-b"]["warning"]["code"], "UNREACHABLE");
}
