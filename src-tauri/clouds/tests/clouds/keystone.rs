//! An account of a cloud that signs in through Keystone, in a sandbox whose clock the test moves.

use crate::support::{attempt, control, login, offer, sign_in};
use base64::{Engine, prelude::BASE64_STANDARD};
use nodeyard_clouds::{Connection, Gap, Login, Provider, Sent, Session, cloud, provider};
use nodeyard_model::{
    Act, Aged, Context, Edit, Gate, Kind, Proposal, Ref, Resource, State, Time, Value, change,
    edit::diff_field,
    field,
    run::Attempt,
    secret,
    seed::{self, Source},
    typed,
};
use nodeyard_sandbox::{Config, Sandbox};
use serde_json::{Value as Json, json};
use std::sync::Arc;
use tempfile::TempDir;

/// What every sensitive value of a request is filled with.
pub const SCRIPT: &str = "#!/bin/sh\necho 'привет'\n";

pub type Typed<'a> = &'a [(&'a str, &'a str)];

pub struct Site {
    pub rules: &'static dyn Provider,
    sandbox: Sandbox,
    _dir: TempDir,
}

pub struct Account<'a> {
    site: &'a Site,
    connection: Arc<dyn Connection>,
    pub found: Vec<Resource>,
    pub gaps: Vec<Gap>,
}

impl Site {
    pub async fn start(id: &str, flipped: bool) -> Self {
        let dir = tempfile::tempdir().unwrap();
        let config = Config { only: Some(id.into()), speed: 0.0, ..Config::new(dir.path()) };
        let sandbox = Sandbox::start(config).await.unwrap();
        let site = Site { rules: provider(id).unwrap(), sandbox, _dir: dir };

        if flipped {
            site.control("quirks/flip", json!({})).await;
            site.control("quirks", json!({"maxPageSize": 1})).await;
        }
        site
    }

    pub async fn control(&self, path: &str, body: Json) {
        control(&self.sandbox, path, body).await;
    }

    pub async fn fail(&self, path: &str) {
        self.control("faults", json!({"path": path, "kind": "status", "status": 500})).await;
    }

    pub async fn advance(&self, seconds: u32) {
        self.control("clock", json!({"advanceSeconds": seconds})).await;
    }

    fn account(&self) -> &nodeyard_sandbox::Account {
        &self.sandbox.manifest().accounts[0]
    }

    /// With the account's file.
    pub fn login(&self) -> Login {
        let file = std::fs::read_to_string(&self.account().file).unwrap();
        let password = self.account().password.clone().map(Into::into);
        Login { password, ..login(offer(self.rules.info().id, &file)) }
    }

    pub fn pasted(&self, keystone_path: &str) -> Login {
        let offer = cloud(self.rules.info().id).unwrap().read_token(&self.account().token).unwrap();
        Login {
            endpoint: Some(format!("{}{keystone_path}", self.sandbox.manifest().url)),
            ..login(offer)
        }
    }

    /// Signs in, and lists all that the account has.
    pub async fn open(&self, login: Login) -> Account<'_> {
        let connection = sign_in(self.rules.info().id, login).unwrap();
        connection.verify().await.unwrap();
        assert_eq!(connection.discover().await.unwrap()[0].id, self.account().scope);
        let mut account = Account { site: self, connection, found: vec![], gaps: vec![] };
        for scope in account.connection.listings(&self.account().scope).await.unwrap() {
            match account.session().list(&scope).await {
                Ok(listing) => {
                    account.found.extend(listing.found.into_iter().map(|it| it.resource));
                    account.gaps.extend(listing.gaps);
                }
                Err(error) => {
                    account.gaps.push(Gap { under: format!("{}/", scope.as_str()).into(), error })
                }
            }
        }
        account
    }
}

fn aged<T>(value: T) -> Aged<T> {
    Aged { value, at: Time::UNIX_EPOCH }
}

impl Account<'_> {
    pub fn session(&self) -> &dyn Session {
        self.connection.session(self.site.rules.info().id)
    }

    pub fn groups(&self) -> impl Iterator<Item = &Resource> {
        self.found.iter().filter(|it| it.reference.kind() == Kind::Group)
    }

    /// By its name, or else its `role` label.
    pub fn named(&self, name: &str) -> &Resource {
        let role = |it: &Resource| it.value("labels")?.as_map()?.get("role").cloned();
        self.found.iter().find(|it| it.name.clone().or(role(it)).as_deref() == Some(name)).unwrap()
    }

    pub async fn context(&self, reference: &Ref) -> Context {
        let session = self.session();
        let mut context = Context::of(Resource::unborn(reference.clone()), Time::UNIX_EPOCH);
        if !reference.is_unborn() {
            let reading = session.read(reference).await.unwrap();
            (context.resource, context.secrets) = (reading.resource, reading.secrets);
            context.nodes = reading.nodes.map(aged);
        }
        if let Some(cluster) = &context.resource.cluster {
            context.cluster = Some(aged(session.read(cluster).await.unwrap().resource));
        }
        let cluster = Some(self.site.rules.lock_unit(reference));
        let others = self.groups().filter(|it| it.cluster == cluster && it.reference != *reference);
        context.neighbours = others.cloned().collect();
        for name in self.site.rules.lookups(reference.kind()) {
            let options = session.lookup(&context, name).await;
            context.lookups.extend(options.map(|it| (name.into(), aged(it))));
        }
        context
    }

    pub async fn unborn(&self, cluster: &Ref) -> Context {
        self.context(&cluster.scope().unborn(Kind::Group, "new", Some(cluster))).await
    }

    /// The edits of a new group, blank or like another, and the notes that come with them.
    pub async fn seeded(&self, unborn: &Context, like: Option<&str>) -> (Vec<Edit>, Vec<String>) {
        let rules = self.site.rules;
        let original = match like {
            Some(name) => Some(self.context(&self.named(name).reference).await),
            None => None,
        };
        let source = original.as_ref().map(|it| Source {
            provider: rules.info().id,
            fields: rules.fields(Kind::Group),
            values: seed::inputs(rules, &Proposal::new(rules, it, &[])),
            resource: Some(&it.resource),
        });
        let draft = seed::draft(rules, unborn, source);
        (draft.edits, draft.notes)
    }

    pub fn propose<'a>(&self, context: &'a Context, base: &[Edit], typed: Typed) -> Proposal<'a> {
        let rules = self.site.rules;
        let shown = Proposal::new(rules, context, base);
        let edits = typed.iter().flat_map(|(id, text)| {
            let (field, before) = (field::find(shown.fields, id).unwrap(), shown.after(id));
            diff_field(id, before, typed::enter(field, before, text).unwrap().as_ref())
        });
        Proposal::complete(rules, context, &[base, &edits.collect::<Vec<_>>()].concat())
    }

    pub fn faults(&self, proposal: &Proposal) -> Vec<String> {
        change::assess(self.site.rules, proposal).errors.into_iter().map(|it| it.field).collect()
    }

    /// Gives the attempt, and what the reply says that it creates.
    pub async fn send(&self, proposal: &Proposal<'_>) -> (Attempt, Option<Ref>) {
        let (rules, target) = (self.site.rules, &proposal.context.resource.reference);
        assert_eq!(change::assess(rules, proposal).errors, []);
        assert_eq!(rules.gate(proposal.context, &proposal.act), Gate::Open);
        let mut request = rules.request(proposal);
        request.body = request.body.map(|body| {
            let mut body = body.parse().unwrap();
            for (slot, _, in_base64) in secret::slots(&mut body) {
                assert!(in_base64);
                *slot = BASE64_STANDARD.encode(SCRIPT).into();
            }
            body.to_string()
        });
        let earlier = self.session().operations(target).await.ok();
        let attempt = Attempt { earlier, ..attempt(request) };
        match self.session().send(target, &attempt).await {
            Sent::Accepted { created, .. } => (attempt, created),
            other => panic!("{:?}: {other:?}", attempt.request),
        }
    }

    /// Sends each write of the edit to its end, checks that nothing else changed, and gives them.
    pub async fn change(&self, name: &str, typed: Typed<'_>) -> Vec<Attempt> {
        let (rules, target) = (self.site.rules, &self.named(name).reference);
        let context = self.context(target).await;
        let proposal = self.propose(&context, &[], typed);
        let mut attempts = vec![];
        for edits in rules.split(&proposal) {
            let fresh = self.context(target).await;
            attempts.push(self.send(&Proposal::new(rules, &fresh, &edits)).await.0);
            self.site.advance(100_000).await;
        }
        let after = self.context(target).await.resource;
        assert_eq!((after.state, after.values), (State::Ready, proposal.outcome(rules)));
        attempts
    }

    /// Finds the new group while it is still being made, and reads it back once it is.
    pub async fn create(&self, creation: &Proposal<'_>) -> Context {
        let (rules, unborn) = (self.site.rules, &creation.context.resource.reference);
        let earlier = self.session().beside(unborn).await.unwrap();
        let (_, named) = self.send(creation).await;
        self.site.advance(6).await;
        let mut found = self.session().beside(unborn).await.unwrap();
        assert!(found.iter().all(|it| it.cluster == unborn.unborn_cluster()));
        found.retain(|it| earlier.iter().all(|old| old.id != it.id));
        let [new] = &found[..] else { panic!("{found:?}") };
        assert!(creation.could_have_created(rules, new) && new.state == State::Changing, "{new:?}");
        assert!(named.is_none_or(|it| it == new.reference));

        self.site.advance(100_000).await;
        let made = self.context(&new.reference).await;
        for edit in &creation.edits {
            assert_ne!(rules.shows(edit, &made.resource), Some(false), "{edit:?}");
        }
        made
    }

    pub async fn act(&self, target: &Ref, act: Act) -> Attempt {
        let context = self.context(target).await;
        self.send(&Proposal { act, ..Proposal::new(self.site.rules, &context, &[]) }).await.0
    }

    /// Clones a group beside itself, and checks that every setting but the name is the same.
    pub async fn clone_exactly(&self, name: &str) {
        let original = self.named(name);
        let unborn = self.unborn(original.cluster.as_ref().unwrap()).await;
        let (edits, _) = self.seeded(&unborn, Some(name)).await;
        let clone = self.create(&self.propose(&unborn, &edits, &[])).await.resource;
        let fields = self.site.rules.fields(Kind::Group).iter();
        for field in fields.filter(|it| it.is_input() && it.id != "name") {
            let value = |it: &Resource| it.value(field.id).and_then(Value::canonical);
            assert_eq!(value(&clone), value(original), "{} of {name}", field.id);
        }
    }
}
