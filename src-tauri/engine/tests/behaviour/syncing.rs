//! Sync, on request and in the background.

use crate::{profiles::THEIRS, world::*};
use nodeyard_engine::{
    accounts::AccountStatus,
    fleet::{FleetView, GroupBy, Line, SortBy},
};
use serde_json::json;

fn view(sort: SortBy) -> FleetView {
    FleetView { query: String::new(), sort, descending: true, group_by: None, collapsed: vec![] }
}

fn ids(world: &World, view: &FleetView, hold: bool) -> Vec<String> {
    let lines = world.engine.fleet_page(view, 0, 100, hold).unwrap().lines.into_iter();
    lines
        .filter_map(|line| if let Line::Group { row, .. } = line { Some(row.id) } else { None })
        .collect()
}

behaviours! {
    #[all]
    async fn every_group_is_listed_however_small_the_pages(world) {
        world.cloud.post("quirks", json!({"maxPageSize": 2})).await;
        world.engine.add_account(world.cloud.new_account("paged")).await.unwrap();
        world.engine.sync(Some("paged"), false).await.unwrap();

        let own = world.cloud.groups(world.profile.provider).await;
        let rows = world.engine.rows("account:paged").unwrap();
        assert_eq!(rows.len(), own.len());
        for group in own {
            let row = rows.iter().find(|row| group["id"] == row.id).unwrap();
            let same = world.find(&row.reference.as_str().replacen("paged", world.profile.account, 1).into()).unwrap();
            assert_eq!((&row.cluster, row.scale, row.vcpu), (&same.cluster, same.scale, same.vcpu));
            assert!(row.cluster.as_ref().is_none_or(|cluster| group["cluster"] == *cluster) && row.scale.is_some());
        }
    }

    #[all]
    async fn a_sync_that_finds_nothing_new_only_renews_the_age(world) {
        world.sync().await;
        assert!(world.row(&world.fixed).synced_at > world.fixed.synced_at);
        assert_eq!(world.engine.history(&world.fixed.reference).unwrap().len(), 1);
    }

    #[all]
    async fn a_slow_listing_does_not_undo_a_newer_reading(world) {
        world.fault_listing(json!({"kind": "hang", "when": "after", "times": 1})).await;
        let overtake = async {
            world.cloud.until_held().await;
            let listed = (world.profile.listing)(&world.cloud.json(&world.fixed).await);
            let held = |it: &serde_json::Value| it["inFlight"] == true && it["path"].as_str().unwrap().contains(&listed);
            until("the listing is held", async || world.cloud.requests(held).await.pop()).await;
            world.meanwhile(&world.fixed, world.profile.harmless.other).await;
            world.engine.refresh_form(&world.fixed.reference).await.unwrap();
            world.cloud.delete("faults").await;
        };
        tokio::join!(world.sync(), overtake);
        assert!(world.cache_has(&world.fixed, THEIRS));
    }

    #[all]
    async fn the_background_finds_outside_changes_and_nodes(world) {
        world.engine.keep_running();
        world.meanwhile(&world.fixed, world.profile.harmless.other).await;
        until("the change shows", async || world.cache_has(&world.fixed, THEIRS).then_some(())).await;
        let all_known = async || world.engine.rows("").unwrap().iter().all(|row| row.nodes.is_some() || !row.lists_nodes).then_some(());
        until("every group's nodes are known", all_known).await;
    }

    #[all]
    async fn a_hung_scope_delays_no_other(world) {
        let mut settings = world.account().account.settings;
        let hung = "0123456789abcdef0123456789abcdef";
        settings.scopes.insert(0, nodeyard_engine::ScopeChoice { id: hung.into(), name: None });
        world.change_account(nodeyard_engine::accounts::Setting::Scopes(settings.scopes));
        // One hangs the new folder's listing, the other the new project's sign-in.
        for path in [hung, world.profile.sign_in] {
            world.cloud.post("faults", json!({"path": path, "kind": "hang"})).await;
        }
        world.engine.keep_running();
        world.cloud.until_held().await;

        world.meanwhile(&world.fixed, world.profile.harmless.other).await;
        until("the change shows", async || world.cache_has(&world.fixed, THEIRS).then_some(())).await;
        assert_eq!(world.account().status, AccountStatus::Loading);
    }

    #[all]
    async fn the_background_comes_back_after_an_outage(world) {
        world.engine.keep_running();
        world.go_offline().await;
        until("it is offline", async || (world.account().status == AccountStatus::Offline).then_some(())).await;
        world.go_online().await;
        until("it is back", async || (world.account().status == AccountStatus::Synced).then_some(())).await;
    }

    #[autoscaler]
    async fn rows_keep_their_places_while_held(world) {
        let by_nodes = view(SortBy::Nodes);
        world.cloud.to(&world.auto, "nodes", json!({"count": 1})).await;
        world.sync_nodes().await;
        let before = ids(&world, &by_nodes, false);
        world.cloud.to(&world.auto, "nodes", json!({"count": 99})).await;
        world.sync_nodes().await;

        assert_eq!(ids(&world, &by_nodes, true), before);
        assert_ne!(before[0], world.auto.id);
        assert_eq!(ids(&world, &by_nodes, false)[0], world.auto.id);
    }

    #[labels]
    async fn a_folded_heading_hides_its_rows_but_not_its_totals(world) {
        let key = world.fixed.cluster_ref.as_ref().unwrap().to_string();
        let folded = FleetView { group_by: Some(GroupBy::Cluster), collapsed: vec![key], ..view(SortBy::Name) };
        let shown = ids(&world, &folded, false);
        assert!(!shown.contains(&world.fixed.id) && shown.contains(&world.elsewhere.id));
        assert_eq!(world.engine.fleet_page(&folded, 0, 1, false).unwrap().summary.groups, world.account().groups);
    }
}
