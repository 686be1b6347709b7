use std::collections::BTreeSet;

use super::*;

/// What a watcher saw between a write and its end.
#[derive(Default)]
struct Seen {
    fewest_ready: usize,
    most_nodes: usize,
    states: BTreeSet<String>,
    /// How many of the original machines remain.
    kept: usize,
    last: Vec<Value>,
}

async fn watch(bed: &Bed, name: &str, body: Value) -> Seen {
    let (id, path) = bed.group(name).await;
    let original: Vec<_> =
        bed.nodes(&id).await.iter().map(|node| node["cloudStatus"]["id"].clone()).collect();
    let started = bed.ok("PATCH", &path, body).await;
    let mut seen = Seen { fewest_ready: usize::MAX, ..Seen::default() };
    for _ in 0..500 {
        seen.last = bed.nodes(&id).await;
        let is_cordoned =
            |node: &Value| node["kubernetesStatus"]["taints"].to_string().contains("unschedulable");
        let ready =
            seen.last.iter().filter(|node| node["status"] == "READY" && !is_cordoned(node)).count();
        seen.fewest_ready = seen.fewest_ready.min(ready);
        seen.most_nodes = seen.most_nodes.max(seen.last.len());
        seen.states.extend(
            seen.last
                .iter()
                .flat_map(|node| [&node["status"], &node["cloudStatus"]["status"]])
                .map(|state| text(state).into()),
        );
        if bed.operation(&started).await["done"] == true {
            assert!(seen.last.iter().all(|node| node["cloudStatus"]["status"] == "RUNNING_ACTUAL"));
            seen.kept = seen
                .last
                .iter()
                .filter(|node| original.contains(&node["cloudStatus"]["id"]))
                .count();
            return seen;
        }
        bed.advance(10).await;
    }
    panic!("the operation never ended");
}

#[tokio::test]
async fn a_rollout_keeps_to_its_deploy_policy() {
    let bed = Bed::new().await;
    let (id, _) = bed.group("api-workers").await;
    for (expansion, unavailable, cores, kept) in
        [(2, 0, "16", 0..=0), (0, 2, "8", 6..=6), (2, 1, "4", 1..=5)]
    {
        let policy =
            json!({"deployPolicy": {"maxExpansion": expansion, "maxUnavailable": unavailable}});
        bed.control(&format!("groups/{id}/patch"), policy).await;
        let seen =
            watch(&bed, "api-workers", update("nodeTemplate.resourcesSpec.cores", json!(cores)))
                .await;
        assert_eq!(
            (seen.most_nodes, seen.fewest_ready, seen.last.len()),
            (6 + expansion, 6 - unavailable, 6)
        );
        assert!(kept.contains(&seen.kept), "{} machines were kept", seen.kept);
        assert!(seen.last.iter().all(|node| node["spec"]["resources"]["cores"] == cores));
        for state in ["RUNNING_OUTDATED", "STOPPING_INSTANCE", "NOT_CONNECTED", "NOT_READY"] {
            assert!(seen.states.contains(state), "no node was {state}");
        }
    }
}

#[tokio::test]
async fn a_resize_spreads_over_the_zones_and_touches_no_other_node() {
    let bed = Bed::new().await;
    let group = bed.get(&bed.group("api-workers").await.1).await;
    for (size, kept) in [(9, 6), (3, 3)] {
        assert_eq!(watch(&bed, "api-workers", resize(size)).await.kept, kept);
        let reply = bed
            .get(&format!(
                "/compute/v1/instanceGroups/{}/instances",
                text(&group["instanceGroupId"])
            ))
            .await;
        for zone in ["ru-central1-a", "ru-central1-b", "ru-central1-d"] {
            assert_eq!(
                list(&reply["instances"]).iter().filter(|vm| vm["zoneId"] == zone).count(),
                size as usize / 3
            );
        }
    }
}

#[tokio::test]
async fn a_taint_takes_every_node_down_or_none() {
    let bed = Bed::new().await;
    let taint = |key| update("nodeTaints", json!([{"key": key, "effect": "NO_SCHEDULE"}]));
    let seen = watch(&bed, "gpu-inference", taint("a")).await;
    assert_eq!((seen.fewest_ready, seen.kept, seen.last.len()), (0, 0, 4));
    bed.control("quirks", json!({"taintsRecreateNodes": false})).await;
    let seen = watch(&bed, "gpu-inference", taint("b")).await;
    assert_eq!((seen.fewest_ready, seen.kept), (4, 4));
}

#[tokio::test]
async fn an_operation_ends_as_ordered() {
    let bed = Bed::new().await;
    let (id, path) = bed.group("ingress").await;
    let before = bed.get(&path).await;
    let start = async |outcome: &str| {
        bed.control(
            &format!("groups/{id}/next-operation"),
            json!({"outcome": outcome, "message": "no room"}),
        )
        .await;
        bed.ok("PATCH", &path, resize(5)).await
    };

    let failing = start("fail").await;
    for (seconds, done) in [(35, Value::Null), (60, json!(true))] {
        bed.advance(seconds).await;
        let operation = bed.operation(&failing).await;
        assert_eq!((&operation["done"], text(&operation["error"]["message"])), (&done, "no room"));
    }
    let ignored = start("ignore").await;
    bed.advance(60).await;
    assert!(bed.operation(&ignored).await["response"].is_object());
    assert_eq!(bed.get(&path).await, before);

    let hung = start("hang").await;
    bed.advance(100_000).await;
    assert!(bed.operation(&hung).await["done"].is_null());
    assert_eq!(bed.nodes(&id).await[4]["cloudStatus"]["statusMessage"], "no room");
    bed.control(&format!("groups/{id}/release"), Value::Null).await;
    bed.advance(200).await;
    assert_eq!(bed.operation(&hung).await["done"], true);
    assert_eq!(bed.nodes(&id).await.iter().filter(|node| node["status"] == "READY").count(), 5);
}

#[tokio::test]
async fn the_default_fleet_has_one_long_rollout() {
    let bed = Bed::new().await;
    for (seconds, expected) in
        [(0, &["search-shards"][..]), (4 * 60 * 20, &["search-shards"]), (4 * 60 * 20, &[])]
    {
        bed.advance(seconds).await;
        let groups = bed.get("/sandbox/groups").await;
        let busy: Vec<_> = list(&groups)
            .iter()
            .filter(|group| group["busy"] == true)
            .map(|group| text(&group["name"]))
            .collect();
        assert_eq!(
            (list(&groups).iter().filter(|group| group["provider"] == "yandex").count(), &busy[..]),
            (17, expected)
        );
    }
}
