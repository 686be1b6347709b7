use super::*;

#[tokio::test]
async fn page_tokens_need_encoding_and_outlast_a_deletion() {
    let bed = Bed::new().await;
    let path = format!("{K8S}/nodeGroups?folderId={}", bed.account("yc-prod").scope);
    let all = bed.get(&path).await;
    bed.control("quirks", json!({"maxPageSize": 2})).await;
    let first = bed.get(&path).await;
    let token = text(&first["nextPageToken"]);
    assert_eq!(bed.call("GET", &format!("{path}&pageToken={token}"), Value::Null).await.0, 400);

    bed.ok(
        "DELETE",
        &format!("/sandbox/groups/{}", text(&first["nodeGroups"][0]["id"])),
        Value::Null,
    )
    .await;
    let (_, second) =
        send(bed.request("GET", &path, Value::Null).query(&[("pageToken", token)])).await;
    assert_eq!(list(&second["nodeGroups"]), &list(&all["nodeGroups"])[2..4]);
    assert_eq!(bed.get(&format!("{path}&filter=name%3D%22absent%22")).await, json!({}));
    assert_eq!(bed.call("GET", &format!("{path}&clusterId=any"), Value::Null).await.0, 400);
}

#[tokio::test]
async fn a_mask_sets_resets_and_ignores() {
    let bed = Bed::new().await;
    let (_, path) = bed.group("api-workers").await;
    let mut expected = bed.get(&path).await;
    let body = json!({
        "updateMask": "nodeLabels,description,deployPolicy",
        "nodeLabels": {"only": "this"},
        "deployPolicy": {"maxExpansion": 0, "maxUnavailable": 2},
        "name": "ignored",
    });
    bed.ok("PATCH", &path, body).await;
    bed.advance(60).await;
    expected["nodeLabels"] = json!({"only": "this"});
    expected["deployPolicy"] = json!({"maxUnavailable": "2"});
    expected.as_object_mut().unwrap().remove("description");
    assert_eq!(bed.get(&path).await, expected);
}

#[tokio::test]
async fn no_mask_resets_all_that_is_left_out() {
    let bed = Bed::new().await;
    let (_, path) = bed.group("api-workers").await;
    let old = bed.get(&path).await;
    let body = json!({"nodeTemplate": {}, "scalePolicy": {"fixedScale": {}}, "allocationPolicy": old["allocationPolicy"]});
    bed.ok("PATCH", &path, body).await;
    let new = bed.get(&path).await;
    assert!(
        ["name", "nodeLabels", "nodeTaints", "variables"].iter().all(|field| new[field].is_null()),
        "{new}"
    );
    assert_eq!(new["scalePolicy"], json!({"fixedScale": {}}));
    assert_eq!(new["maintenancePolicy"]["maintenanceWindow"], json!({"anytime": {}}));
}

#[tokio::test]
async fn bad_updates_are_refused_with_their_cause_and_change_nothing() {
    let bed = Bed::new().await;
    let (_, path) = bed.group("api-workers").await;
    let before = bed.get(&path).await;
    let daily = |duration| json!({"maintenanceWindow": {"dailyMaintenanceWindow": {"startTime": {}, "duration": duration}}});
    for (body, cause) in [
        (json!({"updateMask": "name", "colour": "red"}), "colour: unknown field"),
        (json!({"updateMask": "name", "status": "RUNNING"}), "status: unknown field"),
        (json!({"updateMask": "node_labels"}), "update_mask"),
        (json!({"updateMask": "name, description"}), "update_mask"),
        (json!({"updateMask": "nodeLabels.tier"}), "update_mask"),
        (update("name", json!("Upper")), "name"),
        (update("name", json!("ingress")), "already exists"),
        (update("labels", json!({"env": "Prod"})), "not a valid value"),
        (update("nodeLabels", json!({"a b": "c"})), "not a valid key"),
        (update("nodeTaints", json!([{"key": "a", "effect": "NoSchedule"}])), "node_taints.effect"),
        (update("nodeTaints", json!([{"key": "a"}])), "effect"),
        (update("scalePolicy", json!({"fixedScale": {}, "autoScale": {}})), "exactly one"),
        (update("scalePolicy.autoScale.maxSize", json!("3")), "cannot be changed"),
        (update("scalePolicy.fixedScale.size", json!("-1")), "negative"),
        (resize(201), "Quota"),
        (update("deployPolicy", json!({})), "both be 0"),
        (update("maintenancePolicy", daily("3h")), "seconds"),
        (update("maintenancePolicy", daily("600s")), "1h to 24h"),
        (update("nodeTemplate.resourcesSpec.cores", json!("6")), "no machine"),
        (update("nodeTemplate.resourcesSpec.cores", json!(i64::MAX)), "no machine"),
        (update("nodeTemplate.bootDiskSpec.diskTypeId", json!("network-ssd-io-m3")), "93 GB"),
        (update("nodeTemplate.metadata", json!({"user-data": "x"})), "user-data"),
        (update("nodeTemplate.networkSettings", json!({})), "is required"),
        (update("allocationPolicy.locations", json!([{"zoneId": "ru-central1-a"}])), "subnet"),
        (
            update("allowedUnsafeSysctls", json!(["net.core.somaxconn"])),
            "after the group is created",
        ),
        (update("version", json!({"version": "1.34"})), "master"),
        (update("version", json!({"version": "1.32"})), "only go up"),
    ] {
        let (status, reply) = bed.call("PATCH", &path, body.clone()).await;
        assert!(status >= 400 && text(&reply["message"]).contains(cause), "{body}: {reply}");
    }
    assert_eq!(bed.get(&path).await, before);
}

#[tokio::test]
async fn a_reply_becomes_a_new_group_only_once_it_is_stripped() {
    let bed = Bed::new().await;
    let groups = format!("{K8S}/nodeGroups");
    for name in [
        "api-workers",
        "gpu-inference",
        "ingress",
        "batch-spot",
        "ledger",
        "legacy-reports",
        "indexers",
    ] {
        let mut copy = bed.get(&bed.group(name).await.1).await;
        copy["name"] = format!("{name}-copy").into();
        for field in ["id", "createdAt", "status", "instanceGroupId", "nodeVersion", "versionInfo"]
        {
            copy.as_object_mut().unwrap().remove(field);
        }
        for field in ["v4AddressSpec", "networkSettings"] {
            assert_eq!(bed.call("POST", &groups, copy.clone()).await.0, 400);
            copy["nodeTemplate"].as_object_mut().unwrap().remove(field);
        }
        let started = bed.ok("POST", &groups, copy.clone()).await;
        let path = format!("{groups}/{}", text(&started["metadata"]["nodeGroupId"]));
        assert_eq!(bed.get(&path).await["status"], "PROVISIONING");
        bed.advance(200).await;
        assert_eq!(bed.operation(&started).await["response"]["scalePolicy"], copy["scalePolicy"]);

        bed.ok("DELETE", &path, Value::Null).await;
        bed.advance(200).await;
        assert_eq!(bed.call("GET", &path, Value::Null).await.0, 404);
    }
}

#[tokio::test]
async fn a_busy_group_takes_only_a_repeat_of_its_own_write() {
    let bed = Bed::new().await;
    let (_, path) = bed.group("ingress").await;
    let key = uuid::Uuid::new_v4().to_string();
    let keyed = || send(bed.request("PATCH", &path, resize(5)).header("idempotency-key", &key));
    let (first, repeat) = (keyed().await, keyed().await);
    assert_eq!((first.0, &first.1["id"]), (200, &repeat.1["id"]));
    assert_eq!(bed.call("PATCH", &path, resize(6)).await.1["code"], 9);
    bed.control("quirks/flip", Value::Null).await;
    let (status, reply) = keyed().await;
    assert_eq!((status, &reply["code"]), (409, &json!(10)));
    let applied: Vec<_> = list(&bed.get("/sandbox/requests").await)
        .iter()
        .map(|entry| entry["applied"] == true)
        .collect();
    assert_eq!(applied, [true, false, false, false]);
}

#[tokio::test]
async fn patched_in_oddities_survive_an_update() {
    let bed = Bed::new().await;
    let (id, path) = bed.group("ingress").await;
    let taint = json!({"key": "new", "effect": "NO_MERCY", "since": 3});
    let odd = json!({"future": [1], "status": "HIBERNATING", "nodeTaints": [taint], "nodeTemplate": {"resourcesSpec": 7}});
    bed.control(&format!("groups/{id}/patch"), odd).await;
    let mut expected = bed.get(&path).await;
    expected["nodeTaints"] = json!([taint, {"key": "more", "effect": "NO_SCHEDULE"}]);
    bed.ok("PATCH", &path, update("nodeTaints", expected["nodeTaints"].clone())).await;
    bed.advance(600).await;
    assert_eq!(bed.get(&path).await, expected);
}

#[tokio::test]
async fn a_malformed_group_is_still_answered_for() {
    let bed = Bed::new().await;
    let (id, path) = bed.group("api-workers").await;
    let whole = bed.get(&path).await;
    for junk in [json!(null), json!("x"), json!([1]), json!(i64::MIN)] {
        let patch: Value =
            whole.as_object().unwrap().keys().map(|key| (key.clone(), junk.clone())).collect();
        bed.control(&format!("groups/{id}/patch"), patch).await;
        for body in [
            resize(2),
            update("nodeTemplate.name", json!("{instance.index}")),
            update("version", json!({"latestRevision": true})),
        ] {
            assert!(bed.call("PATCH", &path, body).await.0 < 500);
            bed.nodes(&id).await;
            bed.advance(5000).await;
        }
        assert_eq!(bed.get(&format!("/sandbox/groups/{id}")).await["busy"], false);
    }
}

#[tokio::test]
async fn a_group_can_go_up_only_after_its_master() {
    let bed = Bed::new().await;
    let (_, path) = bed.group("system").await;
    let cluster = format!("{K8S}/clusters/{}", text(&bed.get(&path).await["clusterId"]));
    let to = |path: &str, version: &str| update(path, json!({"version": version}));
    bed.refuses("PATCH", &path, to("version", "1.34"), 400, "master").await;
    bed.refuses("PATCH", &cluster, to("masterSpec.version", "1.35"), 400, "next minor").await;
    let started = bed.ok("PATCH", &cluster, to("masterSpec.version", "1.34")).await;
    bed.refuses("PATCH", &path, resize(4), 400, "in progress").await;
    bed.advance(600).await;
    assert_eq!(bed.operation(&started).await["response"]["master"]["version"], "1.34");
    bed.ok("PATCH", &path, to("version", "1.34")).await;
}

#[tokio::test]
async fn a_group_must_suit_what_it_is_placed_in() {
    let bed = Bed::new().await;
    let ((_, api), (_, system)) = (bed.group("api-workers").await, bed.group("system").await);
    let first = async |kind: &str| {
        let listing = format!("/compute/v1/{kind}?folderId={}", bed.account("yc-prod").scope);
        bed.get(&listing).await[kind][0]["id"].clone()
    };
    let spread =
        update("nodeTemplate.placementPolicy.placementGroupId", first("placementGroups").await);
    bed.refuses("PATCH", &api, spread.clone(), 400, "at most 5").await;
    bed.refuses(
        "PATCH",
        &api,
        update("nodeTemplate.reservedInstancePoolId", first("reservedInstancePools").await),
        400,
        "zone",
    )
    .await;
    bed.ok("PATCH", &system, spread).await;
    assert_eq!(
        send(bed.bare("GET", "/endpoints", Value::Null)).await.1["endpoints"][0]["id"],
        "iam"
    );
}
