use super::*;

const CORES: &str = "compute.instanceCores.count";
const REGION: &str = "/compute/v1/projects/example-corp-prod/regions/europe-west3";

async fn limit(bed: &Bed, account: &str, id: &str, limit: i64) {
    bed.control("quotas", json!({"account": account, "id": id, "limit": limit})).await;
}

async fn cores_used(bed: &Bed) -> i64 {
    let folder = format!("/resource-manager/v1/folders/{}", bed.account("yc-prod").scope);
    let cloud = bed.get(&folder).await["cloudId"].take();
    let query = format!(
        "resource.id={}&resource.type=resource-manager.cloud&service=compute",
        text(&cloud)
    );
    let quotas = bed.get(&format!("/quota-manager/v1/quotaLimits?{query}")).await;
    let cores = list(&quotas["quotaLimits"]).iter().find(|quota| quota["quotaId"] == CORES);
    cores.unwrap()["usage"].as_i64().unwrap()
}

#[tokio::test]
async fn a_yandex_rollout_stalls_without_quota_and_goes_on_with_some() {
    let bed = Bed::only("yandex").await;
    bed.advance(100_000).await;
    let ((id, ingress), used) = (bed.group("ingress").await, cores_used(&bed).await);
    limit(&bed, "yc-prod", CORES, used + 5).await;
    let started = bed.ok("PATCH", &ingress, resize(6)).await;
    bed.advance(100_000).await;
    let nodes = bed.nodes(&id).await;
    assert_eq!((text(&nodes[4]["status"]), cores_used(&bed).await), ("READY", used + 4));
    assert!(text(&nodes[5]["cloudStatus"]["statusMessage"]).contains(CORES));
    assert!(bed.operation(&started).await["done"].is_null());

    bed.ok("PATCH", &bed.group("system").await.1, resize(2)).await;
    bed.advance(600).await;
    bed.advance(600).await;
    assert!(bed.operation(&started).await["response"].is_object());

    let started = bed
        .ok("PATCH", &ingress, update("nodeTemplate.schedulingPolicy.preemptible", true.into()))
        .await;
    bed.advance(100_000).await;
    assert!(bed.operation(&started).await["done"].is_null());
    limit(&bed, "yc-prod", CORES, used + 8).await;
    bed.advance(100_000).await;
    assert!(bed.operation(&started).await["response"].is_object());
    assert_eq!(bed.extremes(&id).await, (7, 4));
}

#[tokio::test]
async fn work_beyond_a_quota_fails_on_the_other_clouds() {
    let bed = Bed::new().await;
    let quotas = bed.get(REGION).await["quotas"].take();
    let c3 = list(&quotas).iter().find(|quota| quota["metric"] == "C3_CPUS").unwrap();
    assert_eq!(c3["usage"], 5.0 * 176.0);
    limit(&bed, "google-corp", "C3_CPUS", 6 * 176).await;
    let hosts = bed.group("sql-hosts").await.1;
    for code in [Value::Null, "QUOTA_EXCEEDED".into()] {
        let started =
            bed.ok("POST", &format!("{hosts}/addNodes"), json!({"additionalNodeCount": 1})).await;
        bed.advance(600).await;
        let ended =
            bed.get(&text(&started["selfLink"]).replace("https://www.googleapis.com", "")).await;
        assert_eq!((text(&ended["status"]), &ended["error"]["errors"][0]["code"]), ("DONE", &code));
    }

    let all = format!(
        "/selectel/ru-7/quota-manager/v1/projects/{}/quotas",
        bed.account("selectel-data").scope
    );
    assert_eq!(bed.call("GET", &all, Value::Null).await.0, 207);
    let used = bed.get(&format!("{all}?resource=compute_cores")).await["quotas"]["compute_cores"]
        [0]["used"]
        .take();
    limit(&bed, "selectel-data", "compute_cores", used.as_i64().unwrap() + 8).await;
    let etl = bed.group("etl").await.1;
    for (desired, status) in [(4, "ACTIVE"), (5, "ERROR")] {
        bed.ok("POST", &format!("{etl}/resize"), json!({"nodegroup": {"desired": desired}})).await;
        bed.advance(600).await;
        let group = bed.get(&etl).await["nodegroup"].take();
        assert_eq!((text(&group["status"]), list(&group["nodes"]).len()), (status, 4));
    }
    let unknown = json!({"account": "vk-prod", "id": CORES, "limit": 1});
    bed.refuses("POST", "/sandbox/quotas", unknown, 404, CORES).await;
}
