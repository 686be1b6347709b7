//! Signing in, staying signed in, and keeping secrets.

use crate::world::*;
use nodeyard_engine::{
    Code,
    accounts::{AccountStatus, NewAccount, Source},
};
use nodeyard_model::run::RunState;
use serde_json::json;
use std::fs;

behaviours! {
    #[all]
    async fn an_account_finds_its_scopes_or_asks_for_an_id(world) {
        let found = world.engine.test_sign_in(&world.cloud.sign_in()).await.unwrap();
        assert_eq!(found.scopes[0].id, world.cloud.account.scope);
        assert!(found.scopes[0].name.is_some() && found.denied.is_none());

        world.cloud.post("quirks", json!({"denyDiscovery": true})).await;
        assert!(world.engine.test_sign_in(&world.cloud.sign_in()).await.unwrap().denied.is_some());
        world.engine.add_account(world.cloud.new_account("typed")).await.unwrap();
        let account = world.engine.sync(Some("typed"), false).await.unwrap().accounts.remove(0);
        assert_eq!((account.status, account.groups), (AccountStatus::Synced, world.account().groups));
    }

    #[all]
    async fn a_pasted_token_signs_in(world) {
        let mut new = world.cloud.new_account("pasted");
        new.sign_in.source = Source::Token { token: format!(" {}\n", world.cloud.account.token).into() };
        new.sign_in.password = None;
        new.sign_in.endpoint = Some(format!("{}{}", world.cloud.url, world.profile.token_endpoint));
        world.engine.add_account(new).await.unwrap();
        let account = world.engine.sync(Some("pasted"), false).await.unwrap().accounts.remove(0);
        assert_eq!(account.groups, world.account().groups);

        world.cloud.post("expire-tokens", json!({"all": true})).await;
        let account = world.engine.sync(Some("pasted"), false).await.unwrap().accounts.remove(0);
        assert_eq!((account.status, account.groups), (AccountStatus::SignedOut, world.account().groups));
    }

    #[all]
    async fn a_refused_credential_or_a_bad_file_adds_nothing(world) {
        let (whole, cut) = (fs::read(&world.cloud.account.file).unwrap(), world.dir.path().join("cut"));
        fs::write(&cut, &whole[..whole.len() / 4]).unwrap();
        let mut truncated = world.cloud.new_account("truncated");
        truncated.sign_in.source = Source::File { path: cut, profile: None };
        assert_eq!(world.engine.add_account(truncated).await.unwrap_err().code, Code::Invalid);

        let namesake = NewAccount { name: world.profile.account.to_uppercase(), ..world.cloud.new_account("") };
        assert_mentions(world.engine.add_account(namesake).await.unwrap_err(), "already an account");

        world.cloud.revoke(true).await;
        let refused = world.engine.add_account(world.cloud.new_account("revoked")).await;
        assert_eq!(refused.unwrap_err().code, Code::SignedOut);
        assert_eq!(world.engine.accounts().unwrap().len(), 1);
    }

    #[all]
    async fn a_file_is_told_for_its_own_clouds_whichever_cloud_was_chosen(world) {
        for chosen in nodeyard_engine::catalog().clouds {
            let found = nodeyard_engine::accounts::inspect_file(chosen.id, &world.cloud.account.file);
            assert_eq!(found.unwrap().cloud, world.cloud.account.cloud);
        }
    }

    #[all]
    async fn an_expired_token_renews_itself_once(world) {
        world.cloud.post("expire-tokens", json!({})).await;
        world.cloud.delete("requests").await;
        assert_eq!(world.sync().await.status, AccountStatus::Synced);
        assert_eq!(world.cloud.requests_to(world.profile.sign_in).await, 1);
    }

    #[all]
    async fn a_refused_sign_in_is_not_retried_and_keeps_drafts_and_runs(world) {
        let drafted = &world.elsewhere.reference;
        world.engine.edit(drafted, world.harmless_entry()).await.unwrap();
        let run = world.begin_hanging().await;

        world.cloud.delete("requests").await;
        world.cloud.revoke(true).await;
        let signed_out = |it: &nodeyard_engine::runs::RunView| {
            it.lanes[0].steps[0].trouble.as_ref().is_some_and(|error| error.code == Code::SignedOut)
        };
        world.until_run(run, "the run asks for a sign-in", signed_out).await;
        for _ in 0..3 {
            assert_eq!(world.sync().await.status, AccountStatus::SignedOut);
        }
        assert!(world.cloud.requests_to(world.profile.sign_in).await <= 2);

        world.cloud.revoke(false).await;
        world.release().await;
        world.sign_in().await.unwrap();
        assert_ended(&world.finish(run).await, RunState::Done);
        assert!(world.engine.form(drafted).unwrap().saved_at.is_some());
    }

    #[all]
    async fn removing_an_account_empties_the_fleet_and_keeps_its_runs(world) {
        let run = world.begin_hanging().await;
        assert_mentions(world.engine.remove_account(world.profile.account).unwrap_err(), "1 unfinished run");

        world.release().await;
        world.finish(run).await;
        world.engine.remove_account(world.profile.account).unwrap();
        assert_eq!(world.engine.rows("").unwrap(), []);
        assert_ended(&world.engine.run(run).unwrap(), RunState::Done);

        world.engine.add_account(world.cloud.new_account(world.profile.account)).await.unwrap();
        world.sync().await;
        assert!(world.cache_has(&world.fixed, world.profile.harmless.trace));
    }
}
