//! Every call of Selectel, against the sandbox's strict reading of the same protocol.

use crate::{
    keystone::{SCRIPT, Site},
    support::{Server, login, offer, quota_verdicts, reply, sign_in},
};
use nodeyard_clouds::{ErrorKind, Login, Progress};
use nodeyard_model::{Act, Value, check::Verdict, secret};
use secrecy::ExposeSecret;
use serde_json::{Value as Json, json};

#[tokio::test]
async fn a_file_or_a_token_lists_groups_that_read_the_same_one_by_one() {
    for flipped in [false, true] {
        let site = Site::start("selectel", flipped).await;
        let account =
            site.open(if flipped { site.pasted("/identity/v3") } else { site.login() }).await;
        site.control("expire-tokens", json!({})).await;
        assert_eq!((account.groups().count(), account.gaps.len()), (7, 0));
        for listed in &account.found {
            let read = account.session().read(&listed.reference).await.unwrap();
            assert_eq!(read.resource.values, listed.values);
            assert!(listed.unknown.is_empty(), "{listed:?}");
            assert!(read.nodes.iter().flatten().all(|it| it.machine.is_some()));
        }
    }
}

#[tokio::test]
async fn every_editable_field_lands_and_changes_nothing_else() {
    for flipped in [false, true] {
        let site = Site::start("selectel", flipped).await;
        let account = site.open(site.login()).await;
        for (name, typed) in [
            ("etl", [("taints", "zz:NoSchedule"), ("scale", "5")]),
            ("etl", [("labels", "a=b"), ("scale", "0-9")]),
            ("spark", [("labels", "a=b"), ("scale", "4")]),
        ] {
            for attempt in account.change(name, &typed).await {
                let progress =
                    account.session().check(&account.named(name).reference, &attempt, None);
                assert_eq!(progress.await.unwrap(), Progress::Ended);
            }
        }
    }
}

#[tokio::test]
async fn a_window_moves_by_its_start_alone_and_review_names_every_group() {
    let site = Site::start("selectel", false).await;
    let account = site.open(site.login()).await;
    let cluster = &account.named("analytics").reference;
    let context = account.context(cluster).await;
    assert_eq!(account.faults(&account.propose(&context, &[], &[("window", "any")])), ["window"]);
    let moved = account.propose(&context, &[], &[("window", "daily 23:30+7h")]);
    let warning = &site.rules.checks(&moved)[0].detail;
    assert!(["etl", "spark"].iter().all(|it| warning.contains(&account.named(it).title())));

    assert_eq!(site.rules.shows(&moved.edits[0], &context.resource), Some(false));
    let body: Json = account.send(&moved).await.0.request.body.unwrap().parse().unwrap();
    assert_eq!(body, json!({"cluster": {"maintenance_window_start": "23:30:00"}}));
    site.advance(100_000).await;
    let after = account.context(cluster).await.resource;
    assert_eq!(site.rules.shows(&moved.edits[0], &after), Some(true));
    for on in ["off", "on"] {
        account.change("analytics", &[("auto_repair", on), ("patch_upgrade", on)]).await;
    }
}

#[tokio::test]
async fn a_new_group_is_found_while_it_is_made_and_can_be_deleted() {
    for flipped in [false, true] {
        let site = Site::start("selectel", flipped).await;
        let account = site.open(site.login()).await;
        let unborn = account.unborn(&account.named("analytics").reference).await;
        let (blank, _) = account.seeded(&unborn, None).await;
        assert_eq!(account.faults(&account.propose(&unborn, &blank, &[])), ["flavor"]);

        let script = secret::in_cloud("user_data", "");
        let typed = [
            ("vcpu", "3"),
            ("ram", "6.5"),
            ("local_disk", if flipped { "on" } else { "off" }),
            ("preemptible", "on"),
            ("scale", "1-6"),
            ("initial_size", "4"),
            ("affinity", "soft-affinity"),
            ("labels", "a=b"),
            ("taints", "k=v:NoSchedule"),
            ("user_data", &script),
        ];
        let creation = account.propose(&unborn, &blank, &typed);
        assert!(!creation.could_have_created(site.rules, account.named("spark")));
        let made = account.create(&creation).await;
        assert_eq!((made.node_count(), made.secrets[&script].expose_secret()), (Some(4), SCRIPT));
        assert_eq!(made.resource.value("ram"), Some(&Value::Number(6.5)));

        let group = &made.resource.reference;
        let attempt = account.act(group, Act::Delete).await;
        site.advance(100_000).await;
        assert_eq!(account.session().check(group, &attempt, None).await.unwrap(), Progress::Ended);
        assert_eq!(account.session().read(group).await.unwrap_err().kind, ErrorKind::NotFound);
    }
}

#[tokio::test]
async fn a_clone_reads_as_its_original_whatever_its_machine() {
    let site = Site::start("selectel", false).await;
    let account = site.open(site.login()).await;
    for name in ["etl", "spark", "training", "kafka", "flink", "monitoring"] {
        account.clone_exactly(name).await;
    }
}

#[tokio::test]
async fn giving_a_clone_its_own_vcpu_replaces_the_flavor_and_keeps_the_ram() {
    let site = Site::start("selectel", false).await;
    let account = site.open(site.login()).await;
    let unborn = account.unborn(&account.named("streaming").reference).await;
    for name in ["kafka", "monitoring"] {
        let (edits, _) = account.seeded(&unborn, Some(name)).await;
        let made = account.create(&account.propose(&unborn, &edits, &[("vcpu", "3")])).await;
        assert_eq!(made.resource.value("vcpu"), Some(&Value::Number(3.0)));
        assert_eq!(made.resource.value("ram"), account.named(name).value("ram"));
    }
}

#[tokio::test]
async fn a_clone_in_another_pool_moves_its_zone_and_disk_and_says_so() {
    let site = Site::start("selectel", false).await;
    let account = site.open(site.login()).await;
    let unborn = account.unborn(&account.named("analytics").reference).await;
    let (edits, notes) = account.seeded(&unborn, Some("kafka")).await;
    for told in ["SSH key pair", "Affinity", "another pool", "is not listed here"] {
        assert!(notes.concat().contains(told), "{told}: {notes:?}");
    }
    account.create(&account.propose(&unborn, &edits, &[])).await;
}

#[tokio::test]
async fn a_node_is_reinstalled_or_removed_under_a_task_of_its_own() {
    for flipped in [false, true] {
        let site = Site::start("selectel", flipped).await;
        let account = site.open(site.login()).await;
        let group = &account.named("etl").reference;
        let nodes = vec![account.context(group).await.nodes().unwrap()[1].id.clone()];
        let unless_replaced = if flipped { 3 } else { 2 };
        for (id, shows, left) in [("reinstall", None, 3), ("remove", Some(true), unless_replaced)] {
            let attempt =
                account.act(group, Act::Action { id: id.into(), nodes: nodes.clone() }).await;
            for (seconds, progress) in [(6, Progress::Running), (100_000, Progress::Ended)] {
                site.advance(seconds).await;
                assert_eq!(account.session().check(group, &attempt, None).await.unwrap(), progress);
            }
            let after = account.context(group).await;
            assert_eq!(site.rules.action_shows(id, &nodes, &after), shows);
            assert_eq!(after.node_count(), Some(left));
        }
    }
}

#[tokio::test]
async fn every_picker_is_filled() {
    let site = Site::start("selectel", false).await;
    let account = site.open(site.login()).await;
    let unborn = account.unborn(&account.named("analytics").reference).await;
    for name in ["flavors", "zones", "disk_types", "key_pairs"] {
        assert!(!account.session().lookup(&unborn, name).await.unwrap().is_empty(), "{name}");
    }
}

#[tokio::test]
async fn a_failing_part_of_a_pool_costs_only_that_part() {
    let site = Site::start("selectel", false).await;
    let whole = site.open(site.login()).await;
    let etl = &whole.named("etl").reference;
    site.fail("flavors").await;
    site.fail(&whole.named("analytics").id).await;

    let account = site.open(site.login()).await;
    assert!(matches!(&account.gaps[..], [gap] if gap.covers(etl)));
    assert_eq!(Vec::from_iter(&account.named("training").unknown), ["ram", "vcpu"]);
    assert!(account.named("analytics").unknown.contains("window"));
    let beside =
        etl.scope().unborn(etl.kind(), "new", Some(&account.named("ml-research").reference));
    assert_eq!(account.session().beside(&beside).await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_file_is_refused_with_nothing_sent_when_the_endpoint_names_another_host() {
    let server = || Server::answering(|_| reply(200, "{}"));
    let (named, other) = (server().await, server().await);
    let file = format!("OS_AUTH_URL={} OS_USERNAME=u OS_DOMAIN_NAME=1 OS_PASSWORD=p", named.url);
    let login = login(offer("selectel", &file));
    let login = Login { endpoint: Some(other.url.clone()), ..login };
    let error = sign_in("selectel", login).err().unwrap();
    assert!(error.kind == ErrorKind::Invalid && error.message.contains("nothing was sent"));
    assert_eq!((named.count(""), other.count("")), (0, 0));
}

#[tokio::test]
async fn quota_is_that_of_the_groups_zone_and_its_tasks_are_its_activity() {
    let site = Site::start("selectel", false).await;
    let account = site.open(site.login()).await;
    let (session, etl) = (account.session(), &account.named("etl").reference);
    let mut context = account.context(etl).await;
    for (limit, verdict) in [(1 << 30, Verdict::Passed), (1024, Verdict::Blocked)] {
        let quota = json!({"account": "selectel-data", "id": "compute_ram", "limit": limit});
        site.control("quotas", quota).await;
        context.quotas = Ok(session.quotas(&context).await.unwrap());
        let verdicts =
            quota_verdicts(site.rules, &account.propose(&context, &[], &[("scale", "9")]));
        let verdicts = Vec::from_iter(verdicts.into_iter().map(|it| it.1));
        assert_eq!(verdicts, [Verdict::Passed, verdict, Verdict::Passed]);
    }
    let unborn = account.unborn(&account.named("analytics").reference).await;
    let anywhere = session.quotas(&unborn).await.unwrap();
    assert!(context.quotas.iter().flatten().all(|it| anywhere.contains(it)));

    let spark = &account.named("spark").reference;
    let of_another = session.activity(spark).await.unwrap();
    account.change("etl", &[("labels", "a=b")]).await;
    let newest = session.activity(etl).await.unwrap().remove(0);
    assert_eq!((&*newest.title, newest.author, newest.error), ("Update labels", None, None));
    assert!(newest.ended_at.is_some());
    assert_eq!(session.activity(spark).await.unwrap(), of_another);
}
