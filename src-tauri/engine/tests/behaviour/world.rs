//! A sandbox, an engine signed in to it, and the few verbs that the behaviours are written in.

use crate::profiles::Profile;
use nodeyard_engine::{
    Engine, ScopeChoice,
    accounts::{AccountView, Keep, NewAccount, Renewal, SignIn, Source},
    review::{Review, Wish},
    runs::RunView,
};
use nodeyard_model::{
    Ref, Scale,
    row::Row,
    run::{Question, RunId, RunState},
};
use nodeyard_sandbox::{Account, Config, Sandbox};
use reqwest::Method;
use serde_json::{Value, json};
use std::{path::PathBuf, sync::Arc, time::Duration};
use tempfile::TempDir;

pub use nodeyard_engine::review::Consent;

const TEMPO: f64 = 50.0;
const SPEED: f64 = 5000.0;

pub struct World {
    pub profile: &'static Profile,
    pub engine: Arc<Engine>,
    pub fixed: Row,
    pub auto: Row,
    pub elsewhere: Row,
    pub cloud: Cloud,
    pub dir: TempDir,
}

/// The sandbox as other people and the weather see it.
pub struct Cloud {
    sandbox: Option<Sandbox>,
    pub url: String,
    pub account: Account,
    http: reqwest::Client,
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

pub fn typing(phrase: Option<&str>) -> Consent {
    Consent { typed: phrase.map(Into::into), ..Consent::default() }
}

pub fn size(row: &Row) -> u32 {
    let Some(Scale::Fixed { size }) = row.scale else { panic!("{} is not fixed", row.name) };
    size
}

pub fn question(run: &RunView) -> &Question {
    let mut steps = run.lanes.iter().flat_map(|lane| &lane.steps);
    steps.find_map(|step| step.question.as_ref()).unwrap_or_else(|| panic!("{:?}", run.summary))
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
    pub async fn new(profile: &'static Profile, flipped: bool) -> World {
        let dir = TempDir::new().unwrap();
        let cloud = Cloud::start(config(&dir, profile), profile).await;
        if flipped {
            cloud.post("quirks/flip", json!({})).await;
        }
        let engine = Engine::open_at_tempo(&dir.path().join("data"), TEMPO).unwrap();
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
        World { profile, engine, fixed, auto, elsewhere, cloud, dir }
    }

    pub fn data_dir(&self) -> PathBuf {
        self.dir.path().join("data")
    }

    /// Stops the engine wherever it is, and opens the same folder again with no sign-in.
    pub async fn reopen(&mut self) {
        self.engine.close().await;
        self.engine = Engine::open_at_tempo(&self.data_dir(), TEMPO).unwrap();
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

    pub async fn go_offline(&mut self) {
        self.cloud.sandbox.take().unwrap().stop().await;
    }

    pub async fn go_online(&mut self) {
        let before = self.cloud.url.clone();
        self.cloud = Cloud::start(config(&self.dir, self.profile), self.profile).await;
        if self.cloud.url != before {
            // Another test's socket took the port meanwhile.
            self.sign_in().await.unwrap();
        }
    }

    pub async fn sync(&self) -> AccountView {
        self.engine.sync(None, false).await.unwrap().accounts.remove(0)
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

    pub async fn review(&self, group: &Row, wishes: &[Wish]) -> Review {
        self.engine.review_wishes(std::slice::from_ref(&group.reference), wishes).await.unwrap()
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

    /// Someone else sets a label.
    pub async fn label_elsewhere(&self, group: &Row, key: &str, value: &str) {
        self.cloud.to(group, "patch", json!({self.profile.labels: {key: value}})).await;
    }

    pub async fn label_in_cloud(&self, group: &Row, key: &str) -> Value {
        self.cloud.json(group).await[self.profile.labels][key].clone()
    }

    /// Faults the next label edit.
    pub async fn fault_update(&self, when: &str, mut fault: Value) {
        fault["method"] = self.profile.update.into();
        fault["when"] = when.into();
        if fault.get("times").is_none() {
            fault["times"] = 1.into();
        }
        self.cloud.post("faults", fault).await;
    }

    /// Faults every listing of the groups beside `fixed`.
    pub async fn fault_listing(&self, mut fault: Value) {
        fault["path"] = (self.profile.listing)(&self.cloud.json(&self.fixed).await).into();
        self.cloud.post("faults", fault).await;
    }
}

impl Cloud {
    async fn start(config: Config, profile: &Profile) -> Cloud {
        let sandbox = Sandbox::start(config).await.unwrap();
        let manifest = sandbox.manifest().clone();
        let account = manifest.accounts.into_iter().find(|it| it.name == profile.account).unwrap();
        // It speaks plain HTTP, so it need not spend time loading the system's certificates.
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Cloud { sandbox: Some(sandbox), url: manifest.url, account, http }
    }

    pub fn sign_in(&self) -> SignIn {
        SignIn {
            cloud: self.account.cloud.clone(),
            source: Source::File { path: self.account.file.clone(), profile: None },
            password: self.account.password.clone().map(Into::into),
            endpoint: Some(self.url.clone()),
            region: None,
        }
    }

    pub fn new_account(&self, name: &str) -> NewAccount {
        NewAccount {
            name: name.into(),
            sign_in: self.sign_in(),
            keep: Keep::Memory,
            scopes: vec![ScopeChoice { id: self.account.scope.clone(), name: None }],
            clusters: vec![],
            read_only: false,
            colour: None,
        }
    }

    async fn call(&self, method: Method, path: &str, body: Option<Value>) -> Value {
        let mut request = self.http.request(method, format!("{}/sandbox/{path}", self.url));
        if let Some(body) = body {
            request = request.json(&body);
        }
        let reply = request.send().await.unwrap();
        let (status, text) = (reply.status(), reply.text().await.unwrap());
        assert!(status.is_success(), "{path}: {text}");
        serde_json::from_str(&text).unwrap_or_default()
    }

    pub async fn get(&self, path: &str) -> Value {
        self.call(Method::GET, path, None).await
    }

    pub async fn post(&self, path: &str, body: Value) {
        self.call(Method::POST, path, Some(body)).await;
    }

    pub async fn delete(&self, path: &str) {
        self.call(Method::DELETE, path, None).await;
    }

    pub async fn to(&self, group: &Row, action: &str, body: Value) {
        self.post(&format!("groups/{}/{action}", group.id), body).await;
    }

    pub async fn revoke(&self, revoked: bool) {
        self.post(&format!("accounts/{}", self.account.name), json!({"revoked": revoked})).await;
    }

    pub async fn json(&self, group: &Row) -> Value {
        self.get(&format!("groups/{}", group.id)).await["json"].take()
    }

    pub async fn node_count(&self, group: &Row) -> u64 {
        self.get(&format!("groups/{}", group.id)).await["nodes"].as_u64().unwrap()
    }

    pub async fn requests(&self, keep: impl Fn(&Value) -> bool) -> Vec<Value> {
        self.get("requests")
            .await
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| keep(it))
            .cloned()
            .collect()
    }

    pub async fn requests_to(&self, path: &str) -> usize {
        self.requests(|it| it["path"].as_str().unwrap().contains(path)).await.len()
    }

    /// Every write that arrived, carried out or not.
    pub async fn writes(&self) -> Vec<Value> {
        self.requests(|it| it["write"] == true).await
    }

    pub async fn effects(&self) -> usize {
        self.requests(|it| it["applied"] == true).await.len()
    }

    pub async fn until_held(&self) {
        let held = async || self.requests(|it| it["inFlight"] == true).await.pop();
        until("a request is being held", held).await;
    }
}
