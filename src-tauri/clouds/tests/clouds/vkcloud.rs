//! Every call of both generations of VK Cloud, against the sandbox's strict reading of them.

use crate::{
    keystone::{Account, Site},
    support::{Server, login, offer, reply, sign_in},
};
use axum::response::IntoResponse;
use nodeyard_clouds::{ErrorKind, Login};
use nodeyard_model::{Act, Gate, Kind, State, Value};
use serde_json::json;

fn clusters<'a>(account: &'a Account) -> Vec<&'a str> {
    let clusters = account.found.iter().filter(|it| it.reference.kind() == Kind::Cluster);
    let mut names: Vec<_> = clusters.filter_map(|it| it.name.as_deref()).collect();
    names.sort();
    names
}

#[tokio::test]
async fn a_file_or_a_token_lists_both_generations_and_they_read_the_same_one_by_one() {
    for flipped in [false, true] {
        let site = Site::start("vkcloud", flipped).await;
        let login = if flipped { site.pasted("/vkcloud/infra/identity/v3") } else { site.login() };
        let account = site.open(login).await;
        site.control("expire-tokens", json!({})).await;
        assert!(account.gaps.is_empty(), "{:?}", account.gaps);
        assert_eq!((clusters(&account).len(), account.groups().count()), (4, 6));
        for listed in &account.found {
            assert_eq!(&account.session().read(&listed.reference).await.unwrap().resource, listed);
            assert!(listed.unknown.is_empty(), "{listed:?}");
        }
        let checkout = account.named("checkout");
        assert_eq!((checkout.size, checkout.lists_nodes), (Some(4), false));
        assert_eq!(account.session().nodes(account.named("erp-workers")).await.unwrap().len(), 3);
    }
}

#[tokio::test]
async fn a_refused_listing_is_a_gap_until_clusters_are_named() {
    for flipped in [false, true] {
        let site = Site::start("vkcloud", flipped).await;
        let whole = site.open(site.login()).await;
        site.control("quirks", json!({"refuseClusterList": true})).await;

        let account = site.open(site.login()).await;
        assert_eq!(clusters(&account), ["legacy-crm", "legacy-erp"]);
        let [gap] = &account.gaps[..] else { panic!("{:?}", account.gaps) };
        assert!(gap.error.message.contains("Name them"));
        assert!(["search", "shop-msk"].iter().all(|it| gap.covers(&whole.named(it).reference)));
        assert!(!gap.covers(&whole.named("erp-workers").reference));

        let id = |name| whole.named(name).id.clone();
        let named = vec!["shop-msk".into(), id("shop-msk"), id("shop-web"), "typo".into()];
        let account = site.open(Login { clusters: named, ..site.login() }).await;
        assert_eq!(account.found, whole.found);
        let [gap] = &account.gaps[..] else { panic!("{:?}", account.gaps) };
        assert!(gap.error.kind == ErrorKind::NotFound && gap.error.message.contains("typo"));
    }
}

#[tokio::test]
async fn one_generation_failing_never_hides_the_other() {
    for (failing, left) in [
        ("container-infra", ["shop-msk", "shop-web"]),
        ("managed-k8s", ["legacy-crm", "legacy-erp"]),
    ] {
        let site = Site::start("vkcloud", false).await;
        site.fail(failing).await;
        let account = site.open(site.login()).await;
        assert_eq!((clusters(&account), account.gaps.len()), (left.into(), 1));
    }
}

#[tokio::test]
async fn every_editable_field_of_either_generation_lands_and_changes_nothing_else() {
    for flipped in [false, true] {
        let site = Site::start("vkcloud", flipped).await;
        let account = site.open(site.login()).await;
        let search = account.context(&account.named("search").reference).await;
        let mut flavors = search.lookup("flavors").iter().map(|it| &it.value);
        let flavor = flavors.find(|it| Some(*it) != search.resource.value("flavor")).unwrap();
        for (name, typed, size) in [
            ("search", &[("flavor", &*flavor.to_string()), ("upgrade_chunk", "50")][..], 5),
            ("search", &[("labels", "a=b"), ("taints", "k:NoSchedule"), ("scale", "0-9")], 5),
            ("search", &[("scale", "0-2"), ("taints", "k-")], 2),
            ("checkout", &[("scale", "0")], 0),
            ("erp-workers", &[("labels", "a=b"), ("taints", "k:NoSchedule"), ("scale", "5")], 5),
            ("erp-workers", &[("labels", "a-"), ("scale", "2-7")], 5),
            ("erp-batch", &[("scale", "9")], 9),
            ("erp-batch", &[("scale", "1")], 1),
        ] {
            account.change(name, typed).await;
            let after = account.context(&account.named(name).reference).await;
            assert_eq!(after.node_count(), Some(size), "{name}: {typed:?}");
        }
    }
}

#[tokio::test]
async fn a_removed_label_that_the_cloud_keeps_does_not_read_as_removed() {
    for merges in [false, true] {
        let site = Site::start("vkcloud", merges).await;
        let account = site.open(site.login()).await;
        account.change("search", &[("labels", "a=b")]).await;
        let group = &account.named("search").reference;
        let context = account.context(group).await;
        let removal = account.propose(&context, &[], &[("labels", "a-")]);
        account.send(&removal).await;
        site.advance(100_000).await;
        let after = account.context(group).await.resource;
        assert_eq!(site.rules.shows(&removal.edits[0], &after), Some(!merges));
    }
}

#[tokio::test]
async fn a_group_of_either_generation_is_changing_while_its_cluster_is() {
    let site = Site::start("vkcloud", false).await;
    let account = site.open(site.login()).await;
    for (name, sibling) in [("search", "checkout"), ("erp-workers", "erp-batch")] {
        let context = account.context(&account.named(name).reference).await;
        account.send(&account.propose(&context, &[], &[("scale", "4")])).await;
        site.advance(6).await;
        let sibling = account.context(&account.named(sibling).reference).await;
        assert_eq!(sibling.resource.state, State::Changing);
        assert!(matches!(site.rules.gate(&sibling, &Act::Update), Gate::Wait(_)));
    }
}

#[tokio::test]
async fn a_new_group_needs_only_a_name_and_a_flavor_and_can_be_deleted() {
    for flipped in [false, true] {
        let site = Site::start("vkcloud", flipped).await;
        let account = site.open(site.login()).await;
        let unborn = account.unborn(&account.named("shop-msk").reference).await;
        let (blank, _) = account.seeded(&unborn, None).await;
        assert_eq!(account.faults(&account.propose(&unborn, &blank, &[])), ["name", "flavor"]);

        let flavor = account.named("search").value("flavor").unwrap().to_string();
        let typed = [("name", "fresh"), ("flavor", &flavor), ("scale", "2-5")];
        let made = account.create(&account.propose(&unborn, &blank, &typed)).await.resource;
        assert_eq!((made.size, made.value("ram")), (Some(2), account.named("search").value("ram")));

        account.act(&made.reference, Act::Delete).await;
        site.advance(100_000).await;
        let error = account.session().read(&made.reference).await.unwrap_err();
        assert_eq!(error.kind, ErrorKind::NotFound);
    }
}

#[tokio::test]
async fn a_clone_reads_as_its_original_and_can_leave_the_first_generation() {
    let site = Site::start("vkcloud", false).await;
    let account = site.open(site.login()).await;
    account.clone_exactly("search").await;
    account.clone_exactly("checkout").await;

    let unborn = account.unborn(&account.named("shop-web").reference).await;
    let (edits, notes) = account.seeded(&unborn, Some("erp-workers")).await;
    assert!(notes.concat().contains("size limits"), "{notes:?}");
    let made = account.create(&account.propose(&unborn, &edits, &[])).await.resource;
    assert_eq!(made.value("name"), Some(&Value::text("erp-workers-copy")));
    assert_eq!(made.value("taints"), account.named("erp-workers").value("taints"));
}

fn signing_in_at(server: &Server) -> Login {
    let file = format!("OS_AUTH_URL={} OS_USERNAME=u OS_PASSWORD=pw OS_REGION_NAME=kz", server.url);
    login(offer("vkcloud", &file))
}

#[tokio::test]
async fn the_files_region_decides_which_generations_are_listed() {
    let server = Server::answering(|seen| {
        assert!(seen.body.contains(r#""name":"users""#));
        let service = |kind, region| {
            json!({"type": kind, "endpoints": [{"interface": "public", "region": region, "url": ""}]})
        };
        let catalog = [service("managed-k8s", "RegionOne"), service("container-infra", "kz")];
        ([("x-subject-token", "t")], reply(201, json!({"token": {"catalog": catalog}}))).into_response()
    })
    .await;
    let login = Login { region: Some("RegionOne".into()), ..signing_in_at(&server) };
    let scopes = sign_in("vkcloud", login).unwrap().listings("p").await.unwrap();
    assert_eq!(Vec::from_iter(scopes.iter().map(|it| it.id())), ["kz:p:gen1"]);
}

#[tokio::test]
async fn a_refused_sign_in_names_both_settings_that_it_needs() {
    let server = Server::answering(|_| reply(401, json!({"error": {"message": "No"}}))).await;
    let account = sign_in("vkcloud", signing_in_at(&server)).unwrap();
    let error = account.verify().await.unwrap_err();
    assert_eq!(error.kind, ErrorKind::SignedOut);
    assert!(error.message.contains("2FA") && error.message.contains("API access"), "{error}");
}
