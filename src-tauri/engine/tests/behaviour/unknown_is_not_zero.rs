//! Unknown is not zero: a failed or partial listing deletes nothing, and old data shows its age.

use crate::{profiles::THEIRS, world::*};
use nodeyard_engine::{Code, accounts::AccountStatus};
use nodeyard_model::State;
use nodeyard_model::history::Happened;
use serde_json::{Value, json};

async fn keeps_the_fleet_and_names_the_cause(world: &World, fault: Value, cause: &str) {
    let before = world.engine.rows("").unwrap().len();
    world.fault_listing(fault).await;
    let account = world.sync().await;

    assert_eq!(account.status, AccountStatus::Partial, "{account:?}");
    assert_mentions(&account.problems, cause);
    assert_eq!(world.engine.rows("").unwrap().len(), before);
    let row = world.row(&world.fixed);
    assert!(row.stale);
    assert_eq!((row.synced_at, row.scale), (world.fixed.synced_at, world.fixed.scale));

    world.cloud.delete("faults").await;
    assert_eq!(world.sync().await.status, AccountStatus::Synced);
    assert!(!world.row(&world.fixed).stale);
}

behaviours! {
    #[all]
    async fn an_html_error_page_deletes_nothing(world) {
        let page = "<html><title>Bad Gateway</title></html>";
        let fault = json!({"kind": "status", "status": 502, "body": page, "contentType": "text/html"});
        keeps_the_fleet_and_names_the_cause(&world, fault, "HTML").await;
    }

    #[all]
    async fn a_login_page_in_place_of_a_listing_deletes_nothing(world) {
        let fault = json!({"kind": "status", "status": 200, "body": "<html>Sign in</html>", "contentType": "text/html"});
        keeps_the_fleet_and_names_the_cause(&world, fault, "HTML").await;
    }

    #[all]
    async fn a_stray_404_deletes_nothing(world) {
        let fault = json!({"kind": "status", "status": 404, "body": "no route"});
        keeps_the_fleet_and_names_the_cause(&world, fault, "404").await;
    }

    #[all]
    async fn a_listing_that_is_cut_short_deletes_nothing(world) {
        let fault = json!({"kind": "status", "status": 200, "body": "{\"nodeGroups\": [{\"id"});
        keeps_the_fleet_and_names_the_cause(&world, fault, "JSON").await;
    }

    #[all]
    async fn a_group_that_a_listing_skips_stays_while_the_cloud_still_has_it(world) {
        let empty = json!({"clusters": [], "nodegroups": [], "node_groups": []}).to_string();
        world.fault_listing(json!({"kind": "status", "status": 200, "body": empty, "times": 1})).await;
        world.cloud.delete("requests").await;
        world.sync().await;
        assert_eq!(world.row(&world.fixed).scale, world.fixed.scale);
        assert!(world.cloud.requests_to(&world.read_path()).await > 0);
    }

    #[all]
    async fn a_deleted_group_leaves_the_fleet_and_stays_in_history(world) {
        world.cloud.delete(&format!("groups/{}", world.fixed.id)).await;
        world.sync().await;
        assert_eq!(world.find(&world.fixed.reference), None);
        assert_eq!(world.engine.history(&world.fixed.reference).unwrap()[0].happened, Happened::Deleted);
        assert!(!world.row(&world.auto).stale);
    }

    #[all]
    async fn one_malformed_group_is_named_and_the_others_still_sync(world) {
        world.cloud.to(&world.fixed, "patch", world.profile.malformed.clone()).await;
        world.meanwhile(&world.auto, world.profile.harmless.other).await;
        let account = world.sync().await;

        assert_mentions(&account.problems, &world.fixed.name);
        assert!(world.row(&world.fixed).stale);
        assert!(!world.row(&world.auto).stale && world.cache_has(&world.auto, THEIRS));
    }

    #[all]
    async fn an_unknown_status_is_shown_and_passes_no_gate(world) {
        match world.profile.status {
            Some(member) => world.cloud.to(&world.fixed, "patch", json!({member: "HIBERNATING"})).await,
            None => {
                let path = format!("clusters/{}/patch", world.fixed.cluster.as_ref().unwrap());
                world.cloud.post(&path, json!({"status": "HIBERNATING"})).await;
            }
        }
        assert_eq!(world.sync().await.problems, []);
        let row = world.row(&world.fixed);
        assert_eq!((row.state, row.status.as_str()), (State::Unknown, "HIBERNATING"));

        let review = world.review(&world.fixed, &world.harmless()).await;
        assert_mentions(world.engine.apply(&review.id, &Consent::default()).unwrap_err(), "HIBERNATING");
    }

    #[autoscaler]
    async fn a_count_is_the_clouds_or_unknown(world) {
        let real = world.cloud.node_count(&world.auto).await as u32;
        assert!([None, Some(real)].contains(&world.auto.nodes));
        world.sync_nodes().await;
        assert_eq!(world.row(&world.auto).nodes, Some(real));
    }

    #[all]
    async fn offline_the_fleet_opens_with_its_age_and_no_credential(world) {
        let before = world.engine.rows("").unwrap().len();
        world.go_offline().await;
        assert_eq!(world.sync().await.status, AccountStatus::Offline);
        world.reopen().await;

        assert_eq!(world.engine.rows("").unwrap().len(), before);
        let group = world.engine.group(&world.fixed.reference).unwrap();
        assert!(group.row.stale && !group.sections.is_empty());
        assert_eq!(group.row.synced_at, world.fixed.synced_at);
    }

    #[all]
    async fn a_name_is_not_trusted_while_a_scope_has_never_synced_whole(world) {
        let mut settings = world.account().account.settings;
        settings.scopes.push(nodeyard_engine::ScopeChoice { id: "0123456789abcdef".into(), name: None });
        world.change_account(nodeyard_engine::accounts::Setting::Scopes(settings.scopes));
        world.sync().await;

        assert_eq!(world.engine.find_to_change(nodeyard_model::Kind::Group, &world.fixed.name).unwrap_err().code, Code::Conflict);
        assert_eq!(world.engine.find_to_change(nodeyard_model::Kind::Group, &world.fixed.id).unwrap(), world.fixed.reference);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_api_that_is_switched_off_under_known_groups_is_a_problem() {
    let world = World::new(crate::profiles::sole_tenant(), false).await;
    world.cloud.post("quirks", json!({"disabledServices": ["compute"]})).await;
    assert_eq!(world.sync().await.status, AccountStatus::Partial);
    assert!(world.row(&world.fixed).stale);
}
