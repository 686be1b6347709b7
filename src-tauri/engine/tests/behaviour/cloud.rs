//! The sandbox, through its control API.

use crate::{profiles::Profile, world::until};
use nodeyard_engine::{
    ScopeChoice,
    accounts::{Keep, NewAccount, SignIn, Source},
};
use nodeyard_model::row::Row;
use nodeyard_sandbox::{Account, Config, Sandbox};
use reqwest::Method;
use serde_json::{Value, json};

/// The sandbox as other people and the weather see it.
pub struct Cloud {
    pub sandbox: Option<Sandbox>,
    pub url: String,
    pub account: Account,
    http: reqwest::Client,
}

impl Cloud {
    pub async fn start(config: Config, profile: &Profile) -> Cloud {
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

    pub async fn to_cluster_of(&self, group: &Row, action: &str, body: Value) {
        self.post(&format!("clusters/{}/{action}", group.cluster.as_ref().unwrap()), body).await;
    }

    pub async fn revoke(&self, revoked: bool) {
        self.post(&format!("accounts/{}", self.account.name), json!({"revoked": revoked})).await;
    }

    pub async fn json(&self, group: &Row) -> Value {
        self.get(&format!("groups/{}", group.id)).await["json"].take()
    }

    /// Every group of the account, of one provider.
    pub async fn groups(&self, provider: &str) -> Vec<Value> {
        let all = self.get("groups").await.as_array().unwrap().clone();
        all.into_iter()
            .filter(|it| it["account"] == self.account.name && it["provider"] == provider)
            .collect()
    }

    pub async fn has(&self, group: &Row, text: &str) -> bool {
        self.json(group).await.to_string().contains(text)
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
        let rehearsal = |it: &Value| it["path"].as_str().unwrap().contains("validateOnly");
        self.requests(|it| it["write"] == true && !rehearsal(it)).await
    }

    pub async fn effects(&self) -> usize {
        self.requests(|it| it["applied"] == true).await.len()
    }

    pub async fn until_held(&self) {
        // Any request is in flight for a moment, so only one that met a fault counts.
        let is_held = |it: &Value| it["inFlight"] == true && it["fault"].is_string();
        let held = async || self.requests(is_held).await.pop();
        until("a request is being held", held).await;
    }
}
