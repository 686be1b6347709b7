//! A sandbox, an engine signed in to it, and the few verbs that the behaviours are written in.

use crate::{cloud::Cloud, profiles::Profile};
use nodeyard_engine::{
    Engine,
    accounts::{AccountView, Keep, Renewal, Setting, SignIn},
    errands::Errand,
    form::FormAction,
    review::{Review, Wish},
    runs::RunView,
};
use nodeyard_model::{
    Act, Ref, Scale, Values,
    plan::Manner,
    row::Row,
    run::{Question, RunId, RunState},
};
use nodeyard_sandbox::Config;
use serde_json::{Value, json};
use std::{path::PathBuf, sync::Arc, time::Duration};
use tempfile::TempDir;

pub use nodeyard_engine::review::Consent;

const SPEED: f64 = 5000.0;

pub struct World {
    pub profile: Profile,
    /// Whether the unconfirmed facts are the other way.
    pub flipped: bool,
    pub engine: Arc<Engine>,
    pub fixed: Row,
    pub auto: Row,
    pub elsewhere: Row,
    pub cloud: Cloud,
    pub dir: TempDir,
}

/// Waits for a condition, giving up only long after it should have come true.
pub async fn until<T>(what: &str, mut condition: impl AsyncFnMut() -> Option<T>) -> T {
    let wait = async {
        loop {
            if let Some(found) = condition().await {
                return found;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    let limit = Duration::from_secs(60);
    tokio::time::timeout(limit, wait).await.unwrap_or_else(|_| panic!("never saw that {what}"))
}

pub fn set(id: &str, text: &str) -> Wish {
    Wish::Field { id: id.into(), text: text.into() }
}

pub fn editing<'a>(resources: impl IntoIterator<Item = &'a Ref>, wishes: &[Wish]) -> Errand {
    Errand::Edit { resources: resources.into_iter().cloned().collect(), wishes: wishes.into() }
}

pub fn typing(phrase: Option<&str>) -> Consent {
    // At the tests' tempo, the usual time-out would be seconds.
    Consent { typed: phrase.map(Into::into), timeout: Some(100_000), ..Consent::default() }
}

pub fn size(row: &Row) -> u32 {
    let Some(Scale::Fixed { size }) = row.scale else { panic!("{} is not fixed", row.name) };
    size
}

/// Whether a logged write carries an idempotency key.
pub fn has_key(write: &Value) -> bool {
    write["idempotencyKey"].is_string() || write["path"].as_str().unwrap().contains("requestId=")
}

pub fn question(run: &RunView) -> &Question {
    run.summary
        .question
        .as_ref()
        .or_else(|| {
            run.lanes.iter().flat_map(|lane| &lane.steps).find_map(|step| step.question.as_ref())
        })
        .unwrap_or_else(|| panic!("{:?}", run.summary))
}

#[track_caller]
pub fn assert_ended(run: &RunView, state: RunState) {
    assert_eq!(run.summary.state, state, "{:?}", run.summary);
}

#[track_caller]
pub fn assert_mentions(text: impl std::fmt::Debug, words: &str) {
    assert!(format!("{text:?}").contains(words), "{text:?} does not mention {words:?}");
}

fn config(dir: &TempDir, profile: &Profile) -> Config {
    Config {
        speed: SPEED,
        only: Some(profile.provider.into()),
        ..Config::new(dir.path().join("cloud"))
    }
}

impl World {
    pub async fn new(profile: Profile, flipped: bool) -> World {
        let dir = TempDir::new().unwrap();
        let cloud = Cloud::start(config(&dir, &profile), &profile).await;
        if flipped {
            cloud.post("quirks/flip", json!({})).await;
        }
        // The fleet starts with a long upgrade under way, which must not end in the middle of a test.
        cloud.post("clock", json!({"advanceSeconds": 10_000})).await;
        let engine = Engine::open_at_tempo(&dir.path().join("data"), profile.tempo).unwrap();
        engine.add_account(cloud.new_account(profile.account)).await.unwrap();
        let report = engine.sync(None, false).await.unwrap();
        assert_eq!(report.accounts[0].problems, []);

        let (groups, rows) = (cloud.get("groups").await, engine.rows("").unwrap());
        let row = |name: &str| {
            let group = groups.as_array().unwrap().iter().find(|it| it["name"] == name).unwrap();
            rows.iter().find(|row| group["id"] == row.id).unwrap().clone()
        };
        let (fixed, auto, elsewhere) =
            (row(profile.fixed), row(profile.auto), row(profile.elsewhere));
        World { profile, flipped, engine, fixed, auto, elsewhere, cloud, dir }
    }

    /// With the nodes of every group read too.
    pub async fn with_nodes(profile: Profile) -> World {
        let world = World::new(profile, false).await;
        world.sync_nodes().await;
        world
    }

    /// Another copy of Nodeyard, signed in to the same account.
    pub async fn colleague(&self) -> Arc<Engine> {
        let folder = self.dir.path().join("theirs");
        let colleague = Engine::open_at_tempo(&folder, self.profile.tempo).unwrap();
        colleague.add_account(self.cloud.new_account(self.profile.account)).await.unwrap();
        colleague.sync(None, false).await.unwrap();
        colleague
    }

    pub fn data_dir(&self) -> PathBuf {
        self.dir.path().join("data")
    }

    /// Stops the engine wherever it is, and opens the same folder again with no sign-in.
    pub async fn reopen(&mut self) {
        self.engine.close().await;
        self.engine = Engine::open_at_tempo(&self.data_dir(), self.profile.tempo).unwrap();
    }

    pub async fn restart(&mut self) {
        self.reopen().await;
        self.sign_in().await.unwrap();
    }

    pub async fn sign_in(&self) -> nodeyard_engine::Result<()> {
        let SignIn { source, password, endpoint, .. } = self.cloud.sign_in();
        let renewal = Renewal { source: Some(source), password, endpoint, keep: Keep::Memory };
        self.engine.sign_in_again(self.profile.account, renewal).await.map(drop)
    }

    pub fn change_account(&self, setting: Setting) {
        self.engine.change_account(self.profile.account, vec![setting]).unwrap();
    }

    pub async fn go_offline(&mut self) {
        self.cloud.sandbox.take().unwrap().stop().await;
    }

    pub async fn go_online(&mut self) {
        let before = self.cloud.url.clone();
        self.cloud = Cloud::start(config(&self.dir, &self.profile), &self.profile).await;
        if self.cloud.url != before {
            // Another test's socket took the port meanwhile.
            self.sign_in().await.unwrap();
        }
    }

    pub async fn sync(&self) -> AccountView {
        self.engine.sync(None, false).await.unwrap().accounts.remove(0)
    }

    pub async fn sync_nodes(&self) {
        self.engine.sync(None, true).await.unwrap();
    }

    pub fn account(&self) -> AccountView {
        self.engine.accounts().unwrap().remove(0)
    }

    /// The group as the cache has it now.
    pub fn row(&self, group: &Row) -> Row {
        self.find(&group.reference).expect("the group is cached")
    }

    pub fn find(&self, reference: &Ref) -> Option<Row> {
        self.engine.rows("").unwrap().into_iter().find(|row| row.reference == *reference)
    }

    pub fn called(&self, name: &str) -> Row {
        self.engine.rows("").unwrap().into_iter().find(|row| row.name == name).expect(name)
    }

    pub async fn review(&self, group: &Row, wishes: &[Wish]) -> Review {
        self.errand(editing([&group.reference], wishes), Manner::default()).await
    }

    pub async fn review_act(&self, group: &Row, act: Act) -> Review {
        let resources = vec![group.reference.clone()];
        self.errand(Errand::Act { resources, act }, Manner::default()).await
    }

    pub async fn errand(&self, errand: Errand, manner: Manner) -> Review {
        self.engine.review_errand(errand, Some(manner)).await.unwrap()
    }

    /// Reviews what a halted run has left, and takes that as far as it goes.
    pub async fn carry_on(&self, run: RunId, skip: &[&Row]) -> RunView {
        let skip = skip.iter().map(|row| row.reference.clone()).collect();
        let review = self.engine.review_errand(Errand::Rest { run, skip }, None).await.unwrap();
        self.finish(self.start(&review)).await
    }

    /// Applies a review, confirming whatever it asks for.
    pub fn start(&self, review: &Review) -> RunId {
        let phrase = review.plan.confirmation.as_ref().map(|it| it.phrases[0].as_str());
        self.engine.apply(&review.id, &typing(phrase)).unwrap().expect("the plan has steps")
    }

    pub async fn begin(&self, group: &Row, wishes: &[Wish]) -> RunId {
        self.start(&self.review(group, wishes).await)
    }

    pub async fn apply(&self, group: &Row, wishes: &[Wish]) -> RunView {
        self.finish(self.begin(group, wishes).await).await
    }

    /// Waits until the run is over or needs a decision.
    pub async fn finish(&self, run: RunId) -> RunView {
        self.until_run(run, "the run stops", |view| !view.driven).await
    }

    pub async fn resume(&mut self, run: RunId) -> RunView {
        self.restart().await;
        assert_eq!(self.engine.resume_runs().unwrap(), [run]);
        self.finish(run).await
    }

    pub async fn until_run(
        &self,
        run: RunId,
        what: &str,
        holds: impl Fn(&RunView) -> bool,
    ) -> RunView {
        until(what, async || Some(self.engine.run(run).unwrap()).filter(&holds)).await
    }

    /// Waits until the cloud has accepted the run's first write.
    pub async fn until_accepted(&self, run: RunId) {
        let accepted = |view: &RunView| view.lanes[0].steps[0].accepted;
        self.until_run(run, "the write is accepted", accepted).await;
    }

    pub fn harmless(&self) -> [Wish; 1] {
        [set(self.profile.harmless.field, self.profile.harmless.text)]
    }

    /// The same, as it is typed into the form.
    pub fn harmless_entry(&self) -> FormAction {
        let harmless = &self.profile.harmless;
        FormAction::Enter { field: harmless.field.into(), text: harmless.text.into() }
    }

    pub async fn harmless_is_made(&self) -> bool {
        self.cloud.has(&self.fixed, self.profile.harmless.trace).await
    }

    /// Gives a fixed group that many nodes, however its provider counts them.
    pub fn resize(&self, group: &Row, wanted: u32) -> Wish {
        let values = self.values(&group.reference);
        let Some(machines) = values.get("machines").and_then(|it| it.as_map()) else {
            return Wish::Size(wanted);
        };
        let gone = machines.keys().skip(wanted as usize).map(|address| format!("{address}-"));
        let new = (machines.len() as u32..wanted).map(|index| format!("10.77.0.{}", index + 1));
        set("machines", &gone.chain(new).collect::<Vec<_>>().join("\n"))
    }

    /// What a new group beside `fixed` must be told.
    pub fn decisions(&self) -> Vec<Wish> {
        let named = self.fixed.named.then(|| set("name", "newcomer"));
        self.profile.decisions.iter().map(|(id, text)| set(id, text)).chain(named).collect()
    }

    pub fn grow(&self) -> [Wish; 1] {
        [self.resize(&self.fixed, size(&self.fixed) + 1)]
    }

    pub fn shrink(&self) -> [Wish; 1] {
        [self.resize(&self.fixed, size(&self.fixed) - 1)]
    }

    /// Matches the request that reads `fixed`, which is its cluster's where only that has a status.
    pub fn read_path(&self) -> String {
        let mut path = self.fixed.reference.path().rsplit('/');
        format!("/{}", path.nth(usize::from(self.profile.status.is_none())).unwrap())
    }

    /// The resource's inputs, as the cache has them.
    pub fn values(&self, reference: &Ref) -> Values {
        let details =
            self.engine.group(reference).unwrap().sections.into_iter().flat_map(|it| it.details);
        let inputs = details.filter(|it| it.field.is_input() && !it.of_cluster);
        inputs.filter_map(|it| Some((it.field.id.into(), it.value.canonical()?))).collect()
    }

    /// Whether the cached group's JSON holds the text.
    pub fn cache_has(&self, group: &Row, text: &str) -> bool {
        self.engine.group(&group.reference).unwrap().json.contains(text)
    }

    /// Someone else changes the group.
    pub async fn meanwhile(&self, group: &Row, patch: fn(&Profile, &Value) -> Value) {
        self.cloud.to(group, "patch", patch(&self.profile, &self.cloud.json(group).await)).await;
    }

    /// Starts the reviewed plan with a fault in the way of its first request.
    pub async fn start_into(&self, review: &Review, when: &str, mut fault: Value) -> RunId {
        let request = review.plan.steps().next().unwrap().preview.clone().unwrap();
        fault["method"] = request.method.into();
        fault["path"] = request.path.split('?').next().unwrap().rsplit('/').next().into();
        fault["when"] = when.into();
        if fault.get("times").is_none() {
            fault["times"] = 1.into();
        }
        self.cloud.post("faults", fault).await;
        self.start(review)
    }

    /// Starts the harmless edit into a fault.
    pub async fn begin_into(&self, when: &str, fault: Value) -> RunId {
        self.start_into(&self.review(&self.fixed, &self.harmless()).await, when, fault).await
    }

    /// Starts the harmless edit, which the cloud accepts and then works on until released.
    pub async fn begin_hanging(&self) -> RunId {
        self.cloud.to(&self.fixed, "next-operation", json!({"outcome": "hang"})).await;
        let run = self.begin(&self.fixed, &self.harmless()).await;
        self.until_accepted(run).await;
        run
    }

    pub async fn release(&self) {
        self.cloud.to(&self.fixed, "release", json!({})).await;
    }

    pub async fn until_a_write_arrives(&self) {
        until("a write arrives", async || self.cloud.writes().await.pop()).await;
    }

    pub async fn until_a_write_lands(&self) {
        until("a write lands", async || (self.cloud.effects().await == 1).then_some(())).await;
    }

    /// Faults every listing of the groups beside `fixed`.
    pub async fn fault_listing(&self, mut fault: Value) {
        fault["path"] = (self.profile.listing)(&self.cloud.json(&self.fixed).await).into();
        self.cloud.post("faults", fault).await;
    }
}
