//! Google's sign-ins and both of its providers, against the sandbox's strict reading.

use crate::support::{attempt, control, login, offer, sign_in};
use nodeyard_clouds::{
    Connection, ErrorKind, Listing, Login, Offer, Progress, Provider, Sent, Session, cloud,
    provider,
};
use nodeyard_model::{
    Act, Aged, Context, Edit, Gate, Kind, Proposal, Ref, Resource, ScopeRef, Time, Value, change,
    edit, field, run::Attempt, seed, typed,
};
use nodeyard_sandbox::{Config, Sandbox};
use serde_json::{Value as Json, json};
use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};
use tempfile::TempDir;

const SOLE_TENANT: &str = "sole_tenant";
const BARE_METAL: &str = "bare_metal";

type Typed<'a> = &'a [(&'a str, &'a str)];

struct Project {
    sandbox: Sandbox,
    dir: TempDir,
    connection: Arc<dyn Connection>,
    rules: &'static dyn Provider,
    scope: ScopeRef,
    writes: AtomicU32,
}

/// The sandbox's files name it as their issuer, so they need no endpoint.
fn connect(offer: Offer, endpoint: Option<&str>) -> Arc<dyn Connection> {
    sign_in("google", Login { endpoint: endpoint.map(Into::into), ..login(offer) }).unwrap()
}

impl Project {
    async fn start(id: &str, flipped: bool, groups: Option<usize>) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let config =
            Config { only: Some(id.into()), speed: 0.0, groups, ..Config::new(dir.path()) };
        let sandbox = Sandbox::start(config).await.unwrap();
        let account = &sandbox.manifest().accounts[0];
        let key = offer("google", &std::fs::read_to_string(&account.file).unwrap());
        let (connection, scope) = (connect(key, None), ScopeRef::new("test", id, &account.scope));
        let (rules, writes) = (provider(id).unwrap(), AtomicU32::new(1));
        let project = Project { sandbox, dir, connection, rules, scope, writes };
        if flipped {
            project.control("quirks/flip", json!({})).await;
            project.control("quirks", json!({"maxPageSize": 2})).await;
        }
        project
    }

    async fn control(&self, path: &str, body: Json) -> Json {
        control(&self.sandbox, path, body).await
    }

    fn session(&self) -> &dyn Session {
        self.connection.session(self.scope.provider())
    }

    async fn list(&self) -> Listing {
        self.session().list(&self.scope).await.unwrap()
    }

    async fn named(&self, name: &str) -> Context {
        let mut all = self.list().await.found.into_iter().map(|it| it.resource);
        self.context(&all.find(|it| it.title() == name).expect(name).reference).await
    }

    async fn context(&self, reference: &Ref) -> Context {
        let (session, at) = (self.session(), Time::UNIX_EPOCH);
        let mut context = Context::of(Resource::unborn(reference.clone()), at);
        if !reference.is_unborn() {
            context.resource = session.read(reference).await.unwrap().resource;
        }
        if context.resource.lists_nodes && reference.kind() == Kind::Group {
            context.nodes =
                Some(Aged { value: session.nodes(&context.resource).await.unwrap(), at });
        }
        if let Some(cluster) = &context.resource.cluster {
            context.cluster =
                Some(Aged { value: session.read(cluster).await.unwrap().resource, at });
        }
        for name in self.rules.lookups(reference.kind()) {
            let value = session.lookup(&context, name).await.unwrap();
            assert!(!value.is_empty(), "{name}");
            context.lookups.insert(name.into(), Aged { value, at });
        }
        let all = self.list().await.found.into_iter().map(|it| it.resource);
        context.neighbours = all
            .filter(|it| it.reference.kind() == Kind::Group && it.reference != *reference)
            .collect();
        context
    }

    fn propose<'a>(&self, context: &'a Context, base: &[Edit], typed: Typed) -> Proposal<'a> {
        let Proposal { fields, after: mut values, .. } = Proposal::new(self.rules, context, base);
        for (id, text) in typed {
            let before = values.remove(*id);
            let value = typed::enter(field::find(fields, id).unwrap(), before.as_ref(), text);
            values.extend(value.unwrap().map(|value| (id.to_string(), value)));
        }
        Proposal::complete(self.rules, context, &edit::diff(&context.resource.values, &values))
    }

    /// Carries out one write, and gives the resource that it was about.
    async fn write(&self, proposal: &Proposal<'_>) -> Ref {
        let (session, target) = (self.session(), &proposal.context.resource.reference);
        assert_eq!(change::assess(self.rules, proposal).errors, []);
        assert_eq!(self.rules.gate(proposal.context, &proposal.act), Gate::Open);
        let number = self.writes.fetch_add(1, Ordering::Relaxed);
        let attempt = Attempt {
            key: self.rules.honours_keys().then(|| format!("00000000-0000-4000-8000-{number:012}")),
            earlier: session.operations(target).await.ok(),
            ..attempt(self.rules.request(proposal))
        };
        let sent = session.send(target, &attempt).await;
        let Sent::Accepted { operation, created } = sent else { panic!("{attempt:?}: {sent:?}") };
        assert_eq!(created.is_some(), proposal.creates());
        if attempt.request.relative {
            let again = session.send(target, &attempt).await;
            assert!(matches!(again, Sent::Accepted { .. }), "{again:?}");
        }
        self.control("clock", json!({"advanceSeconds": 5000})).await;
        let progress = async |known| session.check(target, &attempt, known).await.unwrap();
        assert_eq!(progress(operation.as_deref()).await, Progress::Ended, "{attempt:?}");
        if !proposal.creates() {
            assert_eq!(progress(None).await, Progress::Ended, "{attempt:?}");
        }
        created.unwrap_or(target.clone())
    }

    /// Carries out every write of a proposal, and finds its outcome and nothing else in the result.
    async fn apply(&self, proposal: &Proposal<'_>) -> Context {
        assert_eq!(change::assess(self.rules, proposal).errors, []);
        let whole = || vec![proposal.edits.clone()];
        let mut context = proposal.context.clone();
        for edits in if proposal.creates() { whole() } else { self.rules.split(proposal) } {
            let written = self.write(&Proposal::new(self.rules, &context, &edits)).await;
            context = self.context(&written).await;
        }
        for missed in edit::diff(&context.resource.values, &proposal.outcome(self.rules)) {
            let field = field::find(proposal.fields, &missed.field).unwrap();
            let follows = field.is_input() || ["vcpu", "ram", "scale"].contains(&field.id);
            let shown = self.rules.shows(&missed, &context.resource);
            assert!(!follows || shown != Some(false), "{missed:?}");
        }
        context
    }

    async fn change(&self, name: &str, typed: Typed<'_>) -> Context {
        self.apply(&self.propose(&self.named(name).await, &[], typed)).await
    }

    async fn create(&self, kind: Kind, like: Option<&Context>, typed: Typed<'_>) -> Context {
        let cluster = like.and_then(|it| it.resource.cluster.as_ref());
        let unborn = self.context(&self.scope.unborn(kind, "new", cluster)).await;
        let source = like.map(|it| seed::Source {
            provider: self.scope.provider(),
            fields: self.rules.fields(kind),
            values: seed::inputs(self.rules, &Proposal::new(self.rules, it, &[])),
            resource: Some(&it.resource),
        });
        let draft = seed::draft(self.rules, &unborn, source);
        assert!(
            draft.notes.iter().all(|it| it.starts_with("Left out: Machines")),
            "{:?}",
            draft.notes
        );
        self.apply(&self.propose(&unborn, &draft.edits, typed)).await
    }

    async fn act(&self, context: &Context, act: Act) {
        self.write(&Proposal { act, ..Proposal::new(self.rules, context, &[]) }).await;
    }

    async fn delete(&self, name: &str) {
        let context = self.named(name).await;
        self.act(&context, Act::Delete).await;
        let error = self.session().read(&context.resource.reference).await.unwrap_err();
        assert_eq!(error.kind, ErrorKind::NotFound);
    }
}

#[tokio::test]
async fn every_way_to_sign_in_lists_what_reads_the_same_one_by_one() {
    for (id, flipped) in
        [(SOLE_TENANT, false), (BARE_METAL, false), (SOLE_TENANT, true), (BARE_METAL, true)]
    {
        let project = Project::start(id, flipped, None).await;
        let manifest = project.sandbox.manifest();
        let user =
            std::fs::read_to_string(project.dir.path().join("google-corp-user.json")).unwrap();
        let pasted = cloud("google").unwrap().read_token(&manifest.accounts[0].token).unwrap();
        let others = [connect(offer("google", &user), None), connect(pasted, Some(&manifest.url))];
        for connection in others.iter().chain([&project.connection]) {
            connection.verify().await.unwrap();
            assert!(
                connection.discover().await.unwrap().iter().any(|it| it.id == project.scope.id())
            );
            assert!(
                connection.listings(project.scope.id()).await.unwrap().contains(&project.scope)
            );
            project.control("expire-tokens", json!({})).await;
            let Listing { found, gaps } =
                connection.session(id).list(&project.scope).await.unwrap();
            assert!(gaps.is_empty() && found.len() == 6, "{gaps:?}");
            for listed in found.into_iter().map(|it| it.resource) {
                let read = connection.session(id).read(&listed.reference).await.unwrap().resource;
                assert!(read.unknown.is_empty() && read == listed, "{read:?}");
            }
        }
    }
}

#[test]
fn files_are_told_apart_and_other_credential_types_are_refused_by_name() {
    let gcloud = offer("google", "[core]\r\naccount = ops@example.com\r\nproject = yard\r\n");
    assert!(!gcloud.holds_secret);
    assert_eq!(gcloud.identity.zip(gcloud.scope), Some(("ops@example.com".into(), "yard".into())));
    for (file, expected) in [
        (r#"{"type": "external_account"}"#, "type external_account cannot"),
        (r#"{"type": "authorized_user", "client_id": "a"}"#, "client_secret is missing"),
        (r#"{"type": "service_acc"#, "cut short"),
        ("[core]\nproject = yard", "no account"),
        ("[core]\naccount = a & b", "not an account's name"),
        ("hello", "neither JSON nor"),
    ] {
        let error = cloud("google").unwrap().read_file(file).unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
}

#[tokio::test]
async fn a_disabled_api_holds_nothing_and_an_unreachable_place_is_a_gap() {
    for (id, service, flipped) in [
        (SOLE_TENANT, "compute", false),
        (SOLE_TENANT, "compute", true),
        (BARE_METAL, "gkeonprem", false),
    ] {
        let project = Project::start(id, flipped, None).await;
        let all: Vec<_> =
            project.list().await.found.into_iter().map(|it| it.resource.reference).collect();
        let group = all.iter().find(|it| it.kind() == Kind::Group).unwrap();
        project.control("quirks", json!({"unreachable": [group.path().split('/').next()]})).await;
        let Listing { found, gaps } = project.list().await;
        assert!(found.len() < all.len());
        for reference in &all {
            let listed = found.iter().any(|it| it.resource.reference == *reference);
            assert_ne!(listed, gaps.iter().any(|it| it.covers(reference)), "{reference}");
        }
        project.control("quirks", json!({"disabledServices": [service]})).await;
        let Listing { found, gaps } = project.list().await;
        assert!(found.is_empty() && gaps.is_empty());
    }
}

#[tokio::test]
async fn a_thousand_groups_take_three_requests_to_list() {
    let project = Project::start(SOLE_TENANT, false, Some(1000)).await;
    let found = project.list().await.found;
    let groups = found.iter().filter(|it| it.resource.reference.kind() == Kind::Group);
    assert_eq!(groups.filter(|it| it.resource.value("vcpu").is_some()).count(), 1000);
    let log = project.control("requests", Json::Null).await;
    let calls = log.as_array().unwrap().iter().filter(|it| it["method"] == "GET");
    assert_eq!(calls.count(), 3);
}

#[tokio::test]
async fn a_rate_limit_that_comes_as_403_is_throttling() {
    let body = json!({"error": {"code": 403, "errors": [{"reason": "rateLimitExceeded"}]}});
    let server =
        crate::support::Server::answering(move |_| crate::support::reply(403, &body)).await;
    let connection = connect(cloud("google").unwrap().read_token("t").unwrap(), Some(&server.url));
    assert_eq!(connection.discover().await.unwrap_err().kind, ErrorKind::Throttled);
}

#[tokio::test]
async fn a_template_and_a_group_are_created_edited_cloned_and_deleted() {
    for flipped in [false, true] {
        let project = Project::start(SOLE_TENANT, flipped, None).await;
        let template = [
            ("name", "fresh"),
            ("description", "Licensed"),
            ("region", "europe-west3"),
            ("node_type", "n1-node-96-624"),
            ("cpu_overcommit", "on"),
            ("affinity_labels", "use=sql"),
            ("disks", "type=local-ssd,count=16,size=375"),
            ("accelerators", "type=nvidia-tesla-t4,count=4"),
        ];
        let template = project.create(Kind::Template, None, &template).await;
        project.create(Kind::Template, Some(&template), &[]).await;
        let group = [
            ("name", "hosts"),
            ("zone", "europe-west3-a"),
            ("template", "fresh"),
            ("maintenance_policy", "RESTART_IN_PLACE"),
            ("window", "daily 08:00"),
        ];
        project.create(Kind::Group, None, &group).await;
        let used = project.rules.gate(&project.named("fresh").await, &Act::Delete);
        assert_eq!(used, Gate::Closed("The template is used by hosts.".into()));

        let edits: [Typed; 7] = [
            &[("scale", "4"), ("template", "render-c2")],
            &[
                ("scale", "2"),
                ("sharing", "SPECIFIC_PROJECTS"),
                ("shared_with", "example-corp-dev"),
            ],
            &[("scale", "3-5")],
            &[("scale_out_only", "on")],
            &[("scale", "0-6"), ("sharing", "ORGANIZATION")],
            &[("scale", "5")],
            &[("sharing", "LOCAL")],
        ];
        for typed in edits {
            project.change("hosts", typed).await;
        }
        for name in ["hosts", "sql-hosts", "render-hosts", "licence-hosts"] {
            project.create(Kind::Group, Some(&project.named(name).await), &[]).await;
        }
        project.delete("hosts").await;
        project.delete("fresh").await;
    }
}

#[tokio::test]
async fn only_empty_nodes_are_removed_and_only_announced_maintenance_is_started() {
    for flipped in [false, true] {
        let project = Project::start(SOLE_TENANT, flipped, None).await;
        for id in ["maintain", "remove"] {
            let group = project.named("sql-hosts").await;
            assert!(matches!(project.rules.gate(&group, &Act::Delete), Gate::Closed(_)));
            let action = project.rules.actions(&group).into_iter().find(|it| it.id == id).unwrap();
            let nodes = action.nodes.unwrap();
            assert_eq!(nodes.len(), if id == "remove" { 2 } else { 1 });
            project.act(&group, Act::Action { id: id.into(), nodes: nodes.clone() }).await;
            let after = project.named("sql-hosts").await;
            assert_eq!(project.rules.action_shows(id, &nodes, &after), Some(true));
        }
    }
}

#[tokio::test]
async fn a_pool_is_cloned_edited_in_every_field_and_deleted() {
    for flipped in [false, true] {
        let project = Project::start(BARE_METAL, flipped, None).await;
        let original = project.named("edge-workers").await;
        let typed = [("name", "more"), ("machines", "10.9.0.1-4")];
        project.create(Kind::Group, Some(&original), &typed).await;
        let edits: [Typed; 5] = [
            &[
                ("display_name", "More"),
                ("labels", "a=b"),
                ("taints", "k:NoExecute"),
                ("annotations", "x/y=z"),
            ],
            &[
                ("machines", "10.9.0.5-8 rack=r2"),
                ("concurrent_nodes", "4"),
                ("minimum_available_nodes", "3"),
            ],
            &[("machines", "10.9.0.1-4-\n10.9.0.5 rack-"), ("concurrent_nodes", "1")],
            &[("registry_pull_qps", "0"), ("registry_burst", "7"), ("parallel_image_pulls", "on")],
            &[
                ("display_name", ""),
                ("registry_burst", ""),
                ("parallel_image_pulls", "off"),
                ("labels", "a-"),
            ],
        ];
        for typed in edits {
            project.change("more", typed).await;
        }
        project.delete("more").await;
    }
}

#[tokio::test]
async fn a_rehearsal_changes_nothing_and_a_stale_etag_is_not_now() {
    for flipped in [false, true] {
        let project = Project::start(BARE_METAL, flipped, None).await;
        project.control("quirks", json!({"checkPatchEtags": true})).await;
        project.control("clock", json!({"speed": 1000})).await;
        let (pool, storage) =
            (project.named("edge-workers").await, project.named("edge-storage").await);
        let (session, reference) = (project.session(), &pool.resource.reference);
        let rename =
            project.rules.request(&project.propose(&pool, &[], &[("display_name", "New")]));
        let deletion = Proposal { act: Act::Delete, ..project.propose(&pool, &[], &[]) };
        for request in [&rename, &project.rules.request(&deletion)] {
            assert_eq!(session.rehearse(reference, request).await.unwrap().outcome, Ok(()));
        }
        let taken =
            storage.resource.value("machines").and_then(Value::as_map).unwrap().keys().next();
        let theft = project.propose(&pool, &[], &[("machines", taken.unwrap())]);
        assert!(change::assess(project.rules, &theft).errors[0].message.contains("edge-storage"));
        let refusal = session.rehearse(reference, &project.rules.request(&theft)).await;
        assert_eq!(refusal.unwrap().outcome.unwrap_err().kind, ErrorKind::Invalid);
        assert_eq!(session.read(reference).await.unwrap().resource, pool.resource);

        project.change("edge-workers", &[("labels", "a=b")]).await;
        let sent = session.send(reference, &attempt(rename)).await;
        assert!(matches!(sent, Sent::NotNow(_)), "{sent:?}");
    }
}

mod oversight;
