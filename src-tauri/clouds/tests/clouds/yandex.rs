//! Every call of Yandex Cloud, against the sandbox's strict reading of the same protocol.

use crate::support::{attempt, connect, control, offer};
use nodeyard_clouds::{Connection, Progress, Provider, Reading, Sent, Session, cloud, provider};
use nodeyard_model::{
    Act, Aged, Context, Edit, Gate, Kind, Proposal, Ref, Resource, Time, Values, change, edit,
    field, run::Attempt, secret, seed, typed,
};
use nodeyard_sandbox::{Config, Sandbox};
use secrecy::ExposeSecret;
use serde_json::{Value as Json, json};
use std::{collections::BTreeMap, sync::Arc};
use tempfile::TempDir;

type Typed<'a> = [(&'a str, &'a str)];

fn rules() -> &'static dyn Provider {
    provider("yandex").unwrap()
}

struct Yard {
    sandbox: Sandbox,
    _dir: TempDir,
}

impl Yard {
    async fn start(flipped: bool) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let config = Config { speed: 0.0, ..Config::new(dir.path()) };
        let yard = Yard { sandbox: Sandbox::start(config).await.unwrap(), _dir: dir };
        if flipped {
            yard.control("quirks/flip", json!({})).await;
            yard.control("quirks", json!({"maxPageSize": 2})).await;
        }
        yard
    }

    async fn control(&self, path: &str, body: Json) {
        control(&self.sandbox, path, body).await;
    }

    /// Signs in with the account's file or token, and lists all that it has.
    async fn open(&self, name: &str, pasted: bool) -> (Arc<dyn Connection>, Vec<Reading>) {
        let manifest = self.sandbox.manifest();
        let account = manifest.accounts.iter().find(|it| it.name == name).unwrap();
        let id = &account.cloud;
        let offer = match pasted {
            true => cloud(id).unwrap().read_token(&account.token).unwrap(),
            false => offer(id, &std::fs::read_to_string(&account.file).unwrap()),
        };
        let connection = connect(id, offer, None, &manifest.url);
        connection.verify().await.unwrap();
        assert_eq!(connection.discover().await.unwrap()[0].id, account.scope);
        let mut found = vec![];
        for scope in connection.listings(&account.scope).await.unwrap() {
            let listing = connection.session(id).list(&scope).await.unwrap();
            assert!(listing.gaps.is_empty(), "{:?}", listing.gaps);
            found.extend(listing.found);
        }
        (connection, found)
    }

    /// Sends the write and follows it to its end. Gives the resource that it was about.
    async fn write(&self, session: &dyn Session, proposal: &Proposal<'_>) -> Ref {
        let (context, group) = (proposal.context, &proposal.context.resource.reference);
        assert_eq!(change::assess(rules(), proposal).errors, [], "{}", proposal.title());
        assert_eq!(rules().gate(context, &proposal.act), Gate::Open);
        let mut request = rules().request(proposal);
        request.body = request.body.map(|body| {
            let mut body: Json = body.parse().unwrap();
            for (slot, stand_in, _) in secret::slots(&mut body) {
                *slot = revealed(context, &stand_in).into();
            }
            body.to_string()
        });
        let earlier = if proposal.creates() { None } else { session.operations(group).await.ok() };
        let attempt = Attempt { earlier, ..attempt(request) };
        let sent = session.send(group, &attempt).await;
        let Sent::Accepted { operation, created } = sent else {
            panic!("{:?}: {sent:?}", attempt.request)
        };
        assert_eq!(created.is_some(), proposal.creates());
        let again = session.send(group, &attempt).await;
        match proposal.creates() {
            true => assert!(matches!(again, Sent::Refused(_)), "{again:?}"),
            false => assert!(matches!(again, Sent::NotNow(_)), "{again:?}"),
        }
        self.control("clock", json!({"advanceSeconds": 100_000})).await;
        let progress = async |known| session.check(group, &attempt, known).await.unwrap();
        assert_eq!(progress(operation.as_deref()).await, Progress::Ended);
        if !proposal.creates() {
            assert_eq!(progress(None).await, Progress::Ended);
        }
        created.unwrap_or(group.clone())
    }

    /// Types over the edits, writes them and reads the result back.
    async fn apply(
        &self,
        session: &dyn Session,
        context: &Context,
        edits: &[Edit],
        typed: &Typed<'_>,
    ) -> Context {
        let mut values = Proposal::new(rules(), context, edits).after;
        for (id, text) in typed {
            let field = field::find(rules().fields(Kind::Group), id).unwrap();
            let value = typed::enter(field, values.remove(*id).as_ref(), text).unwrap();
            values.extend(value.map(|value| (id.to_string(), value)));
        }
        let edits = edit::diff(&context.resource.values, &values);
        let proposal = Proposal::complete(rules(), context, &edits);
        let result = context_of(session, &self.write(session, &proposal).await).await;
        let asked = settings(context, &seed::inputs(rules(), &proposal));
        let read = seed::inputs(rules(), &Proposal::new(rules(), &result, &[]));
        assert_eq!(settings(&result, &read), asked, "{typed:?}");
        result
    }

    async fn change(&self, session: &dyn Session, group: &Ref, typed: &Typed<'_>) -> Context {
        self.apply(session, &context_of(session, group).await, &[], typed).await
    }
}

/// What a test types into a sensitive field stands for itself.
fn revealed(context: &Context, stand_in: &str) -> String {
    context.secrets.get(stand_in).map_or(stand_in, |it| it.expose_secret()).into()
}

/// Every part of the values, with the sensitive ones in the open.
fn settings(context: &Context, values: &Values) -> BTreeMap<(String, String), String> {
    let part = |it: Edit| ((it.field, it.key), revealed(context, &it.to.unwrap().to_string()));
    edit::diff(&Values::new(), values).into_iter().map(part).collect()
}

/// With its cluster and every lookup.
async fn context_of(session: &dyn Session, group: &Ref) -> Context {
    let at = Time::UNIX_EPOCH;
    let Reading { resource, secrets, .. } = match group.is_unborn() {
        true => Resource::unborn(group.clone()).into(),
        false => session.read(group).await.unwrap(),
    };
    let value = session.read(resource.cluster.as_ref().unwrap()).await.unwrap().resource;
    let mut context =
        Context { secrets, cluster: Some(Aged { value, at }), ..Context::of(resource, at) };
    for name in rules().lookups(Kind::Group) {
        let value = session.lookup(&context, name).await.unwrap();
        context.lookups.insert(name.into(), Aged { value, at });
    }
    context
}

async fn unborn_in(session: &dyn Session, cluster: &Ref) -> Context {
    context_of(session, &cluster.scope().unborn(Kind::Group, "new", Some(cluster))).await
}

fn first(context: &Context, lookup: &str) -> String {
    context.lookup(lookup).first().unwrap_or_else(|| panic!("no {lookup}")).value.to_string()
}

fn named<'a>(found: &'a [Reading], name: &str) -> &'a Ref {
    let group = found.iter().find(|it| it.resource.name.as_deref() == Some(name));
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
async fn every_editable_field_lands_and_changes_nothing_else() {
    for flipped in [false, true] {
        let yard = Yard::start(flipped).await;
        let (connection, found) = yard.open("yc-prod", false).await;
        let (session, group) = (connection.session("yandex"), named(&found, "api-workers"));
        let context = context_of(session, group).await;
        let (subnets, groups) =
            (context.resource.values["subnets"].to_string(), first(&context, "security_groups"));
        let interface = format!(
            "subnets={},security_groups={groups},ipv4,ipv6,public_ip",
            subnets.replace(", ", "+")
        );
        let records = format!(
            "fqdn=a.example.,ttl=60,ptr,dns_zone={}; fqdn=b.example.,ipv6",
            first(&context, "dns_zones")
        );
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
            &[("interfaces", &interface), ("dns_records", &records)],
            &[("zones", "ru-central1-a,ru-central1-b"), ("dns_records", "")],
            &[("zones", "ru-central1-d")],
            &[("metadata", "enable-oslogin- note=kept")],
            &[("ssh_keys", "me:ssh-ed25519 A\nyou:ssh-ed25519 B"), ("variables", "v=1")],
            &[("ssh_keys", ""), ("metadata", "enable-oslogin=true"), ("variables", "v-")],
            &[("name_pattern", "api-{instance.index}"), ("workload_identity", "on")],
            &[("network_acceleration", "SOFTWARE_ACCELERATED"), ("scale", "2")],
            &[("placement_group", &first(&context, "placement_groups"))],
            &[
                ("placement_group", ""),
                ("preemptible", "off"),
                ("reserved_pool", "{pool_{instance.zone_id}}"),
            ],
            &[("reserved_pool", ""), ("name_pattern", ""), ("workload_identity", "off")],
            &[("auto_upgrade", "on"), ("window", "daily 23:30+2h")],
            &[("window", "mon,thu 01:30+3h; sat 22:00+24h")],
            &[("window", "any")],
            &[("scale", "0")],
        ] {
            yard.change(session, group, typed).await;
        }
        yard.change(session, named(&found, "batch-spot"), &[("scale", "30-35")]).await;
    }
}

#[tokio::test]
async fn a_new_group_needs_only_a_name_and_can_be_deleted() {
    for flipped in [false, true] {
        let yard = Yard::start(flipped).await;
        let (connection, found) = yard.open("yc-prod", false).await;
        let session = connection.session("yandex");
        let context = unborn_in(session, named(&found, "prod-main")).await;
        let blank = seed::draft(rules(), &context, None).edits;
        for typed in [
            &[("name", "plain")][..],
            &[
                ("name", "gpu"),
                ("scale", "1-3"),
                ("platform", "standard-v3-t4"),
                ("vcpu", "4"),
                ("ram", "16"),
                ("gpu_environment", "RUNC"),
                ("gpu_cluster", &first(&context, "gpu_clusters")),
                ("pod_mtu", "8910"),
                ("sysctls", "kernel.msg*"),
                ("ssh_keys", "me:ssh-ed25519 A"),
            ],
        ] {
            let made = yard.apply(session, &context, &blank, typed).await;
            let deletion = Proposal { act: Act::Delete, ..Proposal::new(rules(), &made, &[]) };
            assert!(session.read(&yard.write(session, &deletion).await).await.is_err());
        }
    }
}

#[tokio::test]
async fn a_clone_of_any_group_reads_back_as_its_original() {
    for flipped in [false, true] {
        let yard = Yard::start(flipped).await;
        let (connection, found) = yard.open("yc-prod", false).await;
        let session = connection.session("yandex");
        yard.control("clock", json!({"advanceSeconds": 100_000})).await;
        for Reading { resource, .. } in &found {
            let Some(cluster) = &resource.cluster else { continue };
            let original = context_of(session, &resource.reference).await;
            let inputs = |it: &Context| seed::inputs(rules(), &Proposal::new(rules(), it, &[]));
            let source = seed::Source {
                provider: "yandex",
                fields: rules().fields(Kind::Group),
                values: inputs(&original),
                resource: Some(resource),
            };
            let secrets = original.secrets.clone();
            let context = Context { secrets, ..unborn_in(session, cluster).await };
            let draft = seed::draft(rules(), &context, Some(source));
            let clone = yard.apply(session, &context, &draft.edits, &[]).await;

            let differences = edit::diff(&inputs(&original), &inputs(&clone));
            let fields: Vec<_> = differences.iter().map(|it| it.field.as_str()).collect();
            // A version that is no longer offered is the one thing that cannot be copied.
            if resource.value("version_deprecated").is_some() && !draft.notes.is_empty() {
                assert_eq!((fields, draft.notes.len()), (vec!["name", "version"], 1));
            } else {
                assert_eq!((fields, draft.notes), (vec!["name"], vec![]));
            }
        }
    }
}

#[tokio::test]
async fn a_group_takes_the_next_version_and_the_latest_revision() {
    for flipped in [false, true] {
        let yard = Yard::start(flipped).await;
        let (connection, found) = yard.open("yc-prod", false).await;
        let session = connection.session("yandex");
        let unborn = unborn_in(session, named(&found, "prod-main")).await;
        let blank = seed::draft(rules(), &unborn, None).edits;
        let old =
            yard.apply(session, &unborn, &blank, &[("name", "old"), ("version", "1.32")]).await;
        let version = field::find(rules().fields(Kind::Group), "version").unwrap();
        let next = &Proposal::new(rules(), &old, &[]).advice(rules(), version).options[0].value;
        yard.apply(session, &old, &[], &[("version", &next.to_string())]).await;

        let ledger = context_of(session, named(&found, "ledger")).await;
        let action = rules().actions(&ledger).remove(0);
        let shows = |context| rules().action_shows(action.id, &[], context);
        assert_eq!((shows(&ledger), &action.unavailable), (Some(false), &None));
        let act = Act::Action { id: action.id.into(), nodes: vec![] };
        let install = Proposal { act, ..Proposal::new(rules(), &ledger, &[]) };
        let ledger = context_of(session, &yard.write(session, &install).await).await;
        assert_eq!(rules().action_shows(action.id, &[], &ledger), Some(true));
        assert!(rules().actions(&ledger)[0].unavailable.is_some());
    }
}

mod oversight;
