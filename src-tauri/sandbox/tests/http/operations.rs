use super::*;

fn kubelet() -> Value {
    json!({"nodePoolConfig": {"kubeletConfig": {"registryBurst": 7}}})
}

#[tokio::test]
async fn a_cancelled_yandex_rollout_is_rolled_back_if_the_cancel_is_honoured() {
    for (honoured, method, other) in
        [(true, "GET", "POST"), (true, "POST", "GET"), (false, "GET", "POST")]
    {
        let bed = Bed::only("yandex").await;
        bed.control(
            "quirks",
            json!({"honourCancel": honoured, "cancelNeedsPost": method == "POST"}),
        )
        .await;
        let (id, group) = bed.group("api-workers").await;
        let before = bed.get(&group).await;
        let started =
            bed.ok("PATCH", &group, update("nodeTemplate.resourcesSpec.cores", "16".into())).await;
        bed.advance(200).await;
        let cancel = format!("/operations/{}:cancel", text(&started["id"]));
        bed.refuses(other, &cancel, Value::Null, 404, "cancel").await;
        let reply = bed.ok(method, &cancel, Value::Null).await;
        assert!(reply["done"].is_null() && (reply["error"]["code"] == 1) == honoured);
        let outdated = |node: &Value| node["spec"]["resources"]["cores"] == "16";
        assert!(bed.nodes(&id).await.iter().any(outdated));

        bed.advance(10_000).await;
        let (ended, nodes) = (bed.operation(&started).await, bed.nodes(&id).await);
        assert!(ended["done"] == true && (ended["error"]["code"] == 1) == honoured);
        assert_eq!(bed.get(&group).await == before, honoured);
        assert!(nodes.len() == 6 && nodes.iter().all(|node| node["status"] == "READY"));
    }
}

#[tokio::test]
async fn a_kubelet_change_goes_through_the_machines_and_may_be_cancelled() {
    for (flipped, serving, waiting) in [(false, 3, "3"), (true, 0, "0")] {
        let bed = Bed::only("bare_metal").await;
        bed.control(
            "quirks",
            json!({"kubeletChangeAllAtOnce": flipped, "honourPoolCancel": flipped}),
        )
        .await;
        let (id, pool) = bed.group("edge-workers").await;
        let operation = format!("/v1/{}", text(&bed.ok("PATCH", &pool, kubelet()).await["name"]));
        let metrics =
            bed.get(&operation).await["metadata"]["progress"]["stages"][1]["metrics"].take();
        assert!(
            list(&metrics)
                .contains(&json!({"metric": "NODES_PENDING_UPGRADE", "intValue": waiting}))
        );
        bed.ok("POST", &format!("{operation}:cancel"), json!({})).await;
        bed.advance(10_000).await;
        let ended = bed.get(&operation).await;
        assert!(ended["done"] == true && (ended["error"]["code"] == 1) == flipped);
        let update = &ended["metadata"]["progress"]["stages"][1];
        assert!(text(&update["startTime"]) < text(&update["endTime"]));
        let burst = bed.get(&pool).await["nodePoolConfig"]["kubeletConfig"]["registryBurst"].take();
        assert_eq!(
            (bed.extremes(&id).await, burst),
            ((4, serving), json!(if flipped { 20 } else { 7 }))
        );
        bed.control(&format!("groups/{id}/reset-extremes"), json!({})).await;
        assert_eq!(bed.extremes(&id).await, (4, 4));
    }
}

#[tokio::test]
async fn a_flavor_change_follows_the_chunk_or_takes_every_node() {
    for (all_at_once, serving) in [(false, 3), (true, 0)] {
        let bed = Bed::only("vkcloud").await;
        bed.control("quirks", json!({"flavorChangeAllAtOnce": all_at_once})).await;
        let (id, group) = bed.group("search").await;
        let flavor =
            bed.get("/vkcloud/compute/v2.1/flavors/detail").await["flavors"][2]["id"].take();
        let change = json!({"vm_engine": {"nova_engine": {"flavor_id": flavor}}, "parallel_upgrade_chunk": 30});
        bed.ok("PATCH", &group, change).await;
        bed.advance(10_000).await;
        assert_eq!(bed.extremes(&id).await, (5, serving));
    }
}

#[tokio::test]
async fn a_write_with_the_ready_token_is_the_cis() {
    let bed = Bed::new().await;
    let started = bed.ok("PATCH", &bed.group("ingress").await.1, resize(5)).await;
    let author = bed.get(&format!("/iam/v1/serviceAccounts/{}", text(&started["createdBy"]))).await;
    assert_eq!(author["name"], "terraform-ci");

    let past = bed.get(&format!("{}/operations", bed.group("ledger").await.1)).await;
    let user = text(&past["operations"][0]["createdBy"]);
    bed.refuses("GET", &format!("/iam/v1/serviceAccounts/{user}"), Value::Null, 404, user).await;
    let user = bed.get(&format!("/iam/v1/userAccounts/{user}")).await;
    assert_eq!(user["yandexPassportUserAccount"]["login"], "platform-on-call");

    let grow = format!("{}/addNodes", bed.group("sql-hosts").await.1);
    let started = bed.ok("POST", &grow, json!({"additionalNodeCount": 1})).await;
    assert!(text(&started["user"]).starts_with("terraform-ci@"));
}
