//! Scripted servers, the sandbox's controls, and the ways to sign in.

use aws_lc_rs::{encoding::AsDer, rsa};
use axum::{
    Router,
    extract::Request,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use nodeyard_clouds::{Connection, Http, Login, Offer, cloud};
use nodeyard_model::{
    Proposal, Rules, ScopeRef, Time, change, check::Verdict, quota, run::Attempt,
};
use nodeyard_sandbox::Sandbox;
use parking_lot::Mutex;
use serde_json::{Value as Json, json};
use std::{
    sync::{Arc, LazyLock},
    time::Duration,
};

pub static KEY: LazyLock<Json> = LazyLock::new(|| {
    let der = rsa::KeyPair::generate(rsa::KeySize::Rsa2048).unwrap().as_der().unwrap();
    let encoded = BASE64_STANDARD.encode(der.as_ref());
    let pem =
        format!("A notice\n-----BEGIN PRIVATE KEY-----\n{encoded}\n-----END PRIVATE KEY-----\n");
    json!({"id": "key1", "service_account_id": "robot", "private_key": pem})
});

#[derive(Clone)]
pub struct Seen {
    /// "GET /path?query".
    pub line: String,
    pub body: String,
}

pub struct Server {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    pub async fn answering(answer: impl Fn(&Seen) -> Response + Send + Sync + 'static) -> Self {
        Server::start(move |seen| std::future::ready(answer(&seen))).await
    }

    pub async fn start<F>(answer: impl Fn(Seen) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Response> + Send,
    {
        let (answer, seen) = (Arc::new(answer), Arc::new(Mutex::new(vec![])));
        let log = seen.clone();
        let app = Router::new().fallback(move |request: Request| async move {
            let line = format!("{} {}", request.method(), request.uri());
            let bytes = axum::body::to_bytes(request.into_body(), usize::MAX).await.unwrap();
            let seen = Seen { line, body: String::from_utf8_lossy(&bytes).into() };
            log.lock().push(seen.clone());
            answer(seen).await
        });
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        tokio::spawn(async { axum::serve(listener, app).await });
        Server { url, seen }
    }

    pub fn count(&self, text: &str) -> usize {
        self.seen.lock().iter().filter(|seen| seen.line.contains(text)).count()
    }

    pub fn yandex(&self, token: &str) -> Arc<dyn Connection> {
        connect("yandex", cloud("yandex").unwrap().read_token(token).unwrap(), None, &self.url)
    }
}

pub fn reply(status: u16, body: impl ToString) -> Response {
    (StatusCode::from_u16(status).unwrap(), body.to_string()).into_response()
}

pub fn offer(cloud_id: &str, file: &str) -> Offer {
    cloud(cloud_id).unwrap().read_file(file).unwrap().remove(0)
}

pub fn login(offer: Offer) -> Login {
    let (account, credential) = ("test".into(), offer.credential);
    Login { account, credential, password: None, endpoint: None, region: None, clusters: vec![] }
}

pub fn sign_in(cloud_id: &str, login: Login) -> nodeyard_clouds::Result<Arc<dyn Connection>> {
    cloud(cloud_id).unwrap().connect(login, Http::new(Duration::from_millis(1)).unwrap())
}

pub fn connect(
    cloud_id: &str,
    offer: Offer,
    password: Option<&str>,
    endpoint: &str,
) -> Arc<dyn Connection> {
    let (password, endpoint) = (password.map(Into::into), Some(endpoint.into()));
    sign_in(cloud_id, Login { password, endpoint, ..login(offer) }).unwrap()
}

/// Calls the sandbox's control API. With no body, it only asks.
pub async fn control(sandbox: &Sandbox, path: &str, body: Json) -> Json {
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    let url = format!("{}/sandbox/{path}", sandbox.manifest().url);
    let request = if body.is_null() { client.get(url) } else { client.post(url).json(&body) };
    request.send().await.unwrap().error_for_status().unwrap().json().await.unwrap_or_default()
}

pub fn folder() -> ScopeRef {
    ScopeRef::new("test", "yandex", "folder")
}

pub fn attempt(request: nodeyard_model::Request) -> Attempt {
    Attempt { request, at: Time::UNIX_EPOCH, key: None, earlier: None }
}

pub fn rename() -> Attempt {
    attempt(nodeyard_model::Request::json("PATCH", "/group".into(), &json!({"updateMask": "name"})))
}

/// The quota checks of a proposal, each as its title and verdict.
pub fn quota_verdicts(rules: &dyn Rules, proposal: &Proposal) -> Vec<(String, Verdict)> {
    let checks = quota::checks(rules, proposal, &change::assess(rules, proposal).impact);
    checks.into_iter().map(|check| (check.title, check.verdict)).collect()
}
