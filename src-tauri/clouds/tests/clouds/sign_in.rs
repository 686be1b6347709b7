use crate::support::{KEY, Server, connect, folder, offer, rename, reply};
use axum::response::{IntoResponse, Response};
use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use futures::future::join_all;
use nodeyard_clouds::{Connection, ErrorKind, Sent};
use nodeyard_model::Kind;
use serde_json::{Value as Json, json};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::SeqCst},
};

const EXCHANGE: &str = "POST /iam/v1/tokens";

fn issued() -> Response {
    reply(200, json!({"iamToken": "t1.a.b"}))
}

#[tokio::test]
async fn callers_share_one_sign_in_and_a_rejected_write_is_sent_once_more() {
    let server = Server::answering(|seen| match &seen.line {
        line if line == EXCHANGE => issued(),
        line if line.starts_with("PATCH") => reply(401, json!({"code": 16})),
        _ => reply(200, "{}"),
    })
    .await;
    let account = server.yandex("y0_a");
    assert!(join_all((0..8).map(|_| account.verify())).await.iter().all(Result::is_ok));
    assert_eq!(server.count(EXCHANGE), 1);
    let sent =
        account.session("yandex").send(&folder().resource(Kind::Group, "g"), &rename()).await;
    assert!(matches!(sent, Sent::Refused(_)));
    assert_eq!((server.count(EXCHANGE), server.count("PATCH")), (2, 2));
}

#[tokio::test]
async fn only_the_clouds_own_refusal_latches() {
    for (status, body, kind, exchanges) in [
        (400, r#"{"code": 3, "message": "y0_hunter2 is too new"}"#, ErrorKind::SignedOut, 1),
        (403, "<html>", ErrorKind::Malformed, 2),
        (503, r#"{"code": 14}"#, ErrorKind::Unanswered, 8),
    ] {
        let server = Server::answering(move |_| reply(status, body)).await;
        let account = server.yandex("y0_hunter2");
        for _ in 0..2 {
            for outcome in join_all((0..4).map(|_| account.verify())).await {
                let error = outcome.unwrap_err();
                assert!(error.kind == kind && !error.message.contains("hunter2"), "{error}");
            }
        }
        assert_eq!(server.count(EXCHANGE), exchanges);
    }
}

#[tokio::test]
async fn an_expired_pasted_token_asks_for_a_new_one() {
    let server = Server::answering(|_| reply(401, json!({"code": 16}))).await;
    let account = server.yandex("t1.a.b");
    for _ in 0..2 {
        let error = account.verify().await.unwrap_err();
        assert!(error.kind == ErrorKind::SignedOut && error.message.contains("Paste a new one"));
    }
    assert_eq!(server.count(""), 1);
}

#[tokio::test]
async fn a_key_signs_in_although_the_local_clock_is_wrong() {
    let server = Server::answering(|seen| {
        let Some(claims) = seen.body.split('.').nth(1) else { return reply(200, "{}") };
        let claims: Json =
            serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(claims).unwrap()).unwrap();
        let answer =
            if claims["iat"] == 1_000_000_000 { issued() } else { reply(401, json!({"code": 16})) };
        ([("date", "Sun, 09 Sep 2001 01:46:40 GMT")], answer).into_response()
    })
    .await;
    connect("yandex", offer("yandex", &KEY.to_string()), None, &server.url).verify().await.unwrap();
}

/// Takes the password while `valid` holds, for every project but "theirs".
async fn keystone(valid: Arc<AtomicBool>) -> (Server, Arc<dyn Connection>) {
    let server = Server::answering(move |seen| {
        if !valid.load(SeqCst) || seen.body.contains("theirs") {
            return reply(401, json!({"error": {"message": "Authentication is required"}}));
        }
        let endpoints = json!([{"interface": "public", "region_id": "ru-1", "url": ""}]);
        let body =
            json!({"token": {"catalog": [{"type": "managed-kubernetes", "endpoints": endpoints}]}});
        ([("x-subject-token", "token")], reply(201, body)).into_response()
    })
    .await;
    let file = format!("OS_AUTH_URL={} OS_USERNAME=u OS_DOMAIN_NAME=1", server.url);
    let account = connect("selectel", offer("selectel", &file), Some("hunter2"), &server.url);
    (server, account)
}

#[tokio::test]
async fn being_denied_one_project_leaves_the_others_signed_in() {
    let (_server, account) = keystone(Arc::new(true.into())).await;
    assert_eq!(account.listings("theirs").await.unwrap_err().kind, ErrorKind::Denied);
    assert_eq!(account.listings("mine").await.unwrap()[0].id(), "ru-1:mine");
}

#[tokio::test]
async fn a_bad_password_is_not_tried_once_for_each_project() {
    for (worked_before, requests) in [(false, 1), (true, 3)] {
        let valid = Arc::new(AtomicBool::new(worked_before));
        let (server, account) = keystone(valid.clone()).await;
        if valid.load(SeqCst) {
            account.verify().await.unwrap();
            valid.store(false, SeqCst);
        }
        for outcome in join_all(["a", "b", "c", "d"].map(|id| account.listings(id))).await {
            assert_eq!(outcome.unwrap_err().kind, ErrorKind::SignedOut);
        }
        assert_eq!(server.count(""), requests);
    }
}
