use std::{fs, net::TcpListener};

use nodeyard_sandbox::Error;

use super::*;

#[tokio::test]
async fn a_crash_loses_no_answered_write() {
    let bed = Bed::new().await;
    let (id, path) = bed.group("ingress").await;
    let started = bed.ok("PATCH", &path, resize(5)).await;

    // The file as `kill -9` would leave it, in the middle of the next line.
    let mut state = fs::read(bed.dir.path().join("state.jsonl")).unwrap();
    state.extend(b"{\"now\":12");
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("state.jsonl"), state).unwrap();

    let revived = Bed::start(dir, |_| {}).await;
    assert_eq!(revived.account("yc-prod").token, bed.account("yc-prod").token);
    assert!(revived.operation(&started).await["done"].is_null());
    revived.advance(200).await;
    assert_eq!(revived.operation(&started).await["done"], true);
    assert_eq!(revived.nodes(&id).await.len(), 5);

    // The first sandbox still holds the port, so the files name another.
    let address = revived.sandbox.manifest().url.trim_start_matches("http://");
    assert_ne!(revived.sandbox.manifest().url, bed.sandbox.manifest().url);
    for name in ["yc-staging", "selectel-data"] {
        assert!(fs::read_to_string(&revived.account(name).file).unwrap().contains(address));
    }
}

#[tokio::test]
async fn a_stop_closes_everything_and_a_restart_keeps_the_manifest() {
    let bed = Bed::new().await;
    assert!(matches!(Sandbox::start(paused(&bed.dir)).await, Err(Error::InUse(_))));
    let files = |bed: &Bed| {
        [bed.dir.path().join("sandbox.json"), bed.account("yc-prod").file.clone()]
            .map(|path| fs::read(path).unwrap())
    };
    let before = files(&bed);
    bed.control("faults", json!({"kind": "hang"})).await;
    let hanging = tokio::spawn(bed.request("GET", "/compute/v1/zones", Value::Null).send());
    while list(&bed.get("/sandbox/requests").await).is_empty() {}
    bed.sandbox.stop().await;
    assert!(hanging.await.unwrap().is_err());
    assert_eq!(files(&Bed::start(bed.dir, |_| {}).await), before);
}

#[tokio::test]
async fn a_bad_config_is_refused() {
    let dir = TempDir::new().unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    for (config, cause) in [
        (Config { only: Some("azure".into()), ..paused(&dir) }, "yandex, selectel"),
        (Config { speed: f64::NAN, ..paused(&dir) }, "speed"),
        (Config { groups: Some(100_001), ..paused(&dir) }, "at most"),
        (Config { port: Some(taken.local_addr().unwrap().port()), ..paused(&dir) }, "another port"),
    ] {
        assert!(Sandbox::start(config).await.err().unwrap().to_string().contains(cause));
    }
}

#[tokio::test]
async fn a_generated_fleet_has_exactly_its_groups_and_takes_writes() {
    let bed = Bed::start(TempDir::new().unwrap(), |config| config.groups = Some(200)).await;
    let groups = bed.get("/sandbox/groups").await;
    let of = |account: &'static str| {
        list(&groups).iter().filter(move |group| group["account"] == account)
    };
    assert_eq!(list(&groups).len(), 200);
    let shares = ["yc-prod", "yc-staging", "selectel-data"].map(|account| of(account).count());
    assert!(
        shares[0] > 0 && shares.iter().all(|share| share.abs_diff(shares[0]) <= 1),
        "{shares:?}"
    );
    let listed =
        bed.get(&format!("{K8S}/nodeGroups?folderId={}", bed.account("yc-prod").scope)).await;
    assert!(list(&listed["nodeGroups"]).iter().eq(of("yc-prod").map(|group| &group["json"])));

    let [first, second] = [0, 1].map(|index| text(&listed["nodeGroups"][index]["name"]));
    let (_, path) = bed.group(first).await;
    assert_eq!(bed.call("PATCH", &path, update("name", second.into())).await.0, 409);
    bed.ok("PATCH", &path, update("name", "renamed".into())).await;
    drop(bed.sandbox);
    let bed = Bed::start(bed.dir, |config| config.groups = Some(200)).await;
    assert_eq!(bed.get(&path).await["name"], "renamed");

    drop(bed.sandbox);
    let bed = Bed::start(bed.dir, |config| {
        (config.groups, config.only) = (Some(7), Some("selectel".into()))
    })
    .await;
    let (_, groups) = send(bed.bare("GET", "/sandbox/groups", Value::Null)).await;
    assert_eq!((bed.sandbox.manifest().accounts.len(), list(&groups).len()), (1, 7));
}
