use super::*;

async fn log_until(bed: &Bed, holds: impl Fn(&Value) -> bool) -> Value {
    let wait = async {
        loop {
            let log = bed.get("/sandbox/requests").await;
            if holds(&log[0]) {
                return log[0].clone();
            }
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(30), wait)
        .await
        .expect("the log never got there")
}

#[tokio::test]
async fn a_fault_skips_then_hits_then_ends() {
    let bed = Bed::new().await;
    let fault = json!({
        "method": "GET", "path": "zones", "skip": 1, "times": 1,
        "kind": "status", "status": 429, "body": "slow down", "headers": {"Retry-After": "7"},
    });
    bed.control("faults", fault).await;
    let zones = || bed.request("GET", "/compute/v1/zones", Value::Null).send();
    assert_eq!(zones().await.unwrap().status(), 200);
    bed.get("/compute/v1/diskTypes").await;
    let hit = zones().await.unwrap();
    assert!(hit.status() == 429 && hit.headers()["retry-after"] == "7");
    assert_eq!(hit.text().await.unwrap(), "slow down");
    assert_eq!(zones().await.unwrap().status(), 200);
}

#[tokio::test]
async fn a_lost_reply_has_its_effect_only_if_the_fault_comes_after() {
    let bed = Bed::new().await;
    let (id, path) = bed.group("ingress").await;
    for (kind, when) in
        [("drop", "before"), ("drop", "after"), ("truncate", "before"), ("truncate", "after")]
    {
        bed.control("faults", json!({"kind": kind, "when": when, "times": 1})).await;
        match bed.request("PATCH", &path, resize(5)).send().await {
            Ok(response) => assert!(kind == "truncate" && response.bytes().await.is_err()),
            Err(_) => assert_eq!(kind, "drop"),
        }
        assert_eq!(bed.get(&format!("/sandbox/groups/{id}")).await["busy"], when == "after");
        bed.advance(200).await;
    }
}

#[tokio::test]
async fn a_hang_lasts_until_faults_are_cleared() {
    let bed = Bed::new().await;
    let (_, path) = bed.group("ingress").await;
    for (when, lands) in [("before", false), ("after", true)] {
        bed.ok("DELETE", "/sandbox/requests", Value::Null).await;
        bed.control("faults", json!({"kind": "hang", "when": when})).await;
        let call = tokio::spawn(bed.request("PATCH", &path, resize(5)).send());
        log_until(&bed, |entry| entry["inFlight"] == true && entry["applied"] == lands).await;
        bed.ok("DELETE", "/sandbox/faults", Value::Null).await;
        assert_eq!(call.await.unwrap().is_ok(), lands);
        assert_eq!(log_until(&bed, |entry| entry["inFlight"] == false).await["applied"], lands);
    }
}

#[tokio::test]
async fn a_delayed_write_lands_after_its_caller_has_left() {
    let bed = Bed::new().await;
    let (_, path) = bed.group("ingress").await;
    bed.control("faults", json!({"kind": "delay", "ms": 200})).await;
    let call = tokio::spawn(bed.request("PATCH", &path, resize(5)).send());
    log_until(&bed, |entry| entry["write"] == true).await;
    call.abort();
    assert_eq!(log_until(&bed, |entry| entry["inFlight"] == false).await["applied"], true);
}

#[tokio::test]
async fn other_people_and_the_autoscaler_act_at_once() {
    let bed = Bed::new().await;
    let (ingress, _) = bed.group("ingress").await;
    bed.control(
        &format!("groups/{ingress}/patch"),
        json!({"scalePolicy": {"fixedScale": {"size": "7"}}}),
    )
    .await;
    assert_eq!(bed.nodes(&ingress).await.len(), 7);

    let (spark, path) = bed.group("spark").await;
    bed.control(&format!("groups/{spark}/nodes"), json!({"count": 9})).await;
    assert_eq!(list(&bed.get(&path).await["nodegroup"]["nodes"]).len(), 9);
    bed.control("clusters/analytics/patch", json!({"status": "MAINTENANCE"})).await;
    assert_eq!(bed.call("DELETE", &path, Value::Null).await.0, 409);
}

#[tokio::test]
async fn misuse_is_named() {
    let bed = Bed::new().await;
    let (id, _) = bed.group("ingress").await;
    for (path, body, cause) in [
        ("faults", json!({"kind": "status"}), "needs a status"),
        ("faults", json!({"kind": "explode"}), "explode"),
        ("clock", json!({"speed": -1}), "speed"),
        ("quirks", json!({"lagSecond": 1}), "lagSecond"),
        ("quirks", json!({"busyCode": 3}), "busyCode"),
        ("accounts/nobody", json!({"revoked": true}), "nobody"),
        ("groups/absent/nodes", json!({"count": 1}), "absent"),
        (&format!("groups/{id}/patch"), json!([]), "expected a map"),
    ] {
        let (status, reply) = bed.call("POST", &format!("/sandbox/{path}"), body).await;
        assert!(
            (400..500).contains(&status) && text(&reply["message"]).contains(cause),
            "{path}: {reply}"
        );
    }
}

#[tokio::test]
async fn every_provider_can_be_steered() {
    for (only, name, cluster) in [
        ("vkcloud", "checkout", "shop-msk"),
        ("vkcloud", "erp-batch", "legacy-erp"),
        ("sole_tenant", "licence-hosts", "europe-west3-b"),
        ("bare_metal", "edge-storage", "dc1-edge"),
    ] {
        let bed = Bed::only(only).await;
        let (id, path) = bed.group(name).await;
        let before = bed.get(&path).await;
        let grown = bed.control(&format!("groups/{id}/nodes"), json!({"count": 7})).await;
        assert_eq!((&grown["nodes"], text(&grown["cluster"])), (&json!(7), cluster));
        let after = bed.get(&path).await;
        assert_ne!(after, before);
        assert_eq!(after.get("node_group").unwrap_or(&after), &grown["json"]);
        bed.control(&format!("groups/{id}/patch"), json!({"novel": "kept"})).await;
        assert!(bed.get(&path).await.to_string().contains("kept"));
        bed.control(&format!("clusters/{cluster}/next-operation"), json!({"outcome": "fail"}))
            .await;

        bed.control(&format!("groups/{id}/next-operation"), json!({"outcome": "hang"})).await;
        bed.ok("DELETE", &path, Value::Null).await;
        bed.advance(9000).await;
        bed.get(&path).await;
        bed.control(&format!("groups/{id}/release"), json!({})).await;
        bed.advance(9000).await;
        assert_eq!(bed.call("GET", &path, Value::Null).await.0, 404);

        let generated = Bed::start(TempDir::new().unwrap(), |config| {
            (config.only, config.groups) = (Some(only.into()), Some(60))
        })
        .await;
        let groups = generated.get("/sandbox/groups").await;
        assert_eq!(list(&groups).len(), 60);
        for group in list(&groups) {
            let read = generated
                .get(&text(&group["url"]).replace(&generated.sandbox.manifest().url, ""))
                .await;
            assert_eq!(read.get("node_group").unwrap_or(&read), &group["json"]);
        }
    }
}
