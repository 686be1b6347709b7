//! Every call of Yandex Cloud, against the sandbox's strict reading of the same protocol.

use crate::support::{attempt, connect, offer};
use nodeyard_clouds::{Connection, Progress, Reading, Sent, Session, cloud, provider};
use nodeyard_model::{
    Context, Kind, Proposal, Ref, Time, change, edit::diff_field, field, run::Attempt, typed,
};
use nodeyard_sandbox::{Config, Sandbox};
use serde_json::{Value as Json, json};
use std::sync::Arc;
use tempfile::TempDir;

struct Yard {
    manifest: Json,
    _sandbox: Sandbox,
    dir: TempDir,
}

impl Yard {
    async fn start(flipped: bool) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let sandbox = Sandbox::start(Config::new(dir.path())).await.unwrap();
        let manifest = std::fs::read_to_string(dir.path().join("sandbox.json")).unwrap();
        let yard = Yard { manifest: manifest.parse().unwrap(), _sandbox: sandbox, dir };
        yard.control("clock", json!({"speed": 0})).await;
        if flipped {
            yard.control("quirks/flip", json!({})).await;
            yard.control("quirks", json!({"maxPageSize": 2})).await;
        }
        yard
    }

    fn url(&self) -> &str {
        self.manifest["url"].as_str().unwrap()
    }

    async fn control(&self, path: &str, body: Json) {
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request = client.post(format!("{}/sandbox/{path}", self.url())).json(&body);
        request.send().await.unwrap().error_for_status().unwrap();
    }

    /// Signs in with the account's file or token, and lists all that it has.
    async fn open(&self, name: &str, pasted: bool) -> (Arc<dyn Connection>, Vec<Reading>) {
        let mut accounts = self.manifest["accounts"].as_array().unwrap().iter();
        let account = accounts.find(|it| it["name"] == name).unwrap();
        let text = |key: &str| account[key].as_str().unwrap();
        let (id, file) = (text("cloud"), self.dir.path().join(text("file")));
        let offer = match pasted {
            true => cloud(id).unwrap().read_token(text("token")).unwrap(),
            false => offer(id, &std::fs::read_to_string(file).unwrap()),
        };
        let connection = connect(id, offer, None, self.url());
        connection.verify().await.unwrap();
        assert_eq!(connection.discover().await.unwrap()[0].id, text("scope"));
        let mut found = vec![];
        for scope in connection.listings(text("scope")).await.unwrap() {
            let listing = connection.session(id).list(&scope).await.unwrap();
            assert!(listing.gaps.is_empty(), "{:?}", listing.gaps);
            found.extend(listing.found);
        }
        (connection, found)
    }

    /// Sends each write of the edit, follows it to its end and reads it back.
    async fn change(&self, session: &dyn Session, group: &Ref, typed: &[(&str, &str)]) {
        let rules = provider(group.provider()).unwrap();
        let fresh =
            async || Context::of(session.read(group).await.unwrap().resource, Time::UNIX_EPOCH);
        let context = fresh().await;
        let edits = typed.iter().flat_map(|(id, text)| {
            let (field, before) =
                (field::find(rules.fields(Kind::Group), id).unwrap(), context.resource.value(id));
            diff_field(id, before, typed::enter(field, before, text).unwrap().as_ref())
        });
        let proposal = Proposal::complete(rules, &context, &edits.collect::<Vec<_>>());
        assert_eq!(change::assess(rules, &proposal).errors, []);
        for edits in rules.split(&proposal) {
            let request = rules.request(&Proposal::new(rules, &fresh().await, &edits));
            let attempt =
                Attempt { earlier: session.operations(group).await.ok(), ..attempt(request) };
            assert_eq!(session.check(group, &attempt, None).await.unwrap(), Progress::NoTrace);
            let sent = session.send(group, &attempt).await;
            let Sent::Accepted { operation, .. } = sent else { panic!("{typed:?}: {sent:?}") };
            let again = session.send(group, &attempt).await;
            assert!(matches!(again, Sent::NotNow(_)), "{typed:?}: {again:?}");
            self.control("clock", json!({"advanceSeconds": 100_000})).await;
            for known in [operation.as_deref(), None] {
                assert_eq!(session.check(group, &attempt, known).await.unwrap(), Progress::Ended);
            }
        }
        assert_eq!(fresh().await.resource.values, proposal.after);
    }
}

fn named<'a>(found: &'a [Reading], name: &str) -> &'a Ref {
    let role = |it: &Reading| it.resource.value("labels")?.as_map()?.get("role").cloned();
    let group =
        found.iter().find(|it| it.resource.name.clone().or(role(it)).as_deref() == Some(name));
    &group.unwrap().resource.reference
}

#[tokio::test]
async fn every_way_to_sign_in_lists_groups_that_read_the_same_one_by_one() {
    for (flipped, pasted) in [(false, false), (true, true)] {
        let (yard, mut groups) = (Yard::start(flipped).await, 0);
        for account in ["yc-prod", "yc-staging"] {
            let (connection, found) = yard.open(account, pasted).await;
            yard.control("expire-tokens", json!({})).await;
            for Reading { resource, .. } in found {
                let session = connection.session(resource.reference.provider());
                assert_eq!(
                    session.read(&resource.reference).await.unwrap().resource.values,
                    resource.values
                );
                assert!(resource.unknown.is_empty(), "{resource:?}");
                if resource.reference.kind() == Kind::Group {
                    let nodes = session.nodes(&resource).await.unwrap();
                    assert!(
                        nodes.iter().all(|node| node.zone.is_some() && node.machine.is_some()),
                        "{nodes:?}"
                    );
                    groups += 1;
                }
            }
        }
        assert_eq!(groups, 17);
    }
}

#[tokio::test]
async fn every_editable_yandex_field_lands_and_changes_nothing_else() {
    for flipped in [false, true] {
        let yard = Yard::start(flipped).await;
        let (connection, found) = yard.open("yc-prod", false).await;
        let (session, group) = (connection.session("yandex"), named(&found, "api-workers"));
        for typed in [
            &[
                ("name", "api"),
                ("description", "New"),
                ("group_labels", "a=b"),
                ("vm_labels", "c=d"),
            ][..],
            &[
                ("description", ""),
                ("labels", "e=f"),
                ("auto_upgrade", "off"),
                ("auto_repair", "off"),
            ],
            &[("platform", "standard-v2"), ("vcpu", "4"), ("core_fraction", "50"), ("ram", "6")],
            &[("platform", "standard-v3-t4"), ("preemptible", "on")],
            &[("disk_type", "network-ssd-io-m3"), ("disk_size", "186"), ("rollout", "0/3")],
            &[("taints", "zz=1:NoExecute")],
            &[("scale", "0")],
        ] {
            yard.change(session, group, typed).await;
        }
        yard.change(session, named(&found, "batch-spot"), &[("scale", "30-35")]).await;
    }
}
