use jsonwebtoken::{Algorithm, EncodingKey, Header};

use super::*;

const AUDIENCE: &str = "https://iam.api.cloud.yandex.net/iam/v1/tokens";
const KEYSTONE: &str = "/identity/v3/auth";

fn jwt(bed: &Bed, change: impl FnOnce(&mut Header, &mut Value)) -> String {
    let key: Value =
        serde_json::from_slice(&std::fs::read(&bed.account("yc-prod").file).unwrap()).unwrap();
    let (_, pem) = text(&key["private_key"]).split_once('\n').unwrap();
    let now = chrono::Utc::now().timestamp();
    let mut header = Header::new(Algorithm::PS256);
    header.kid = Some(text(&key["id"]).into());
    let mut claims =
        json!({"iss": key["service_account_id"], "aud": AUDIENCE, "iat": now, "exp": now + 3600});
    change(&mut header, &mut claims);
    jsonwebtoken::encode(&header, &claims, &EncodingKey::from_rsa_pem(pem.as_bytes()).unwrap())
        .unwrap()
}

async fn exchange(bed: &Bed, jwt: String) -> (u16, Value) {
    send(bed.bare("POST", "/iam/v1/tokens", json!({"jwt": jwt}))).await
}

async fn status_with(bed: &Bed, token: &str) -> u16 {
    send(bed.bare("GET", "/compute/v1/zones", Value::Null).bearer_auth(token)).await.0
}

fn password_sign_in(bed: &Bed, password: &str, scope: Value) -> RequestBuilder {
    let user = json!({"name": "nodeyard", "domain": {"name": "284617"}, "password": password});
    let body = json!({"auth": {"identity": {"methods": ["password"], "password": {"user": user}}, "scope": scope}});
    bed.bare("POST", &format!("{KEYSTONE}/tokens"), body)
}

#[tokio::test]
async fn only_a_sound_jwt_is_exchanged() {
    let bed = Bed::new().await;
    let (_, reply) = exchange(&bed, jwt(&bed, |_, _| {})).await;
    assert_eq!(status_with(&bed, text(&reply["iamToken"])).await, 200);

    let other = jwt(&bed, |_, claims| claims["jti"] = "other".into());
    let forged = format!(
        "{}.{}",
        jwt(&bed, |_, _| {}).rsplit_once('.').unwrap().0,
        other.rsplit_once('.').unwrap().1
    );
    for (jwt, cause) in [
        (forged, "signature"),
        (jwt(&bed, |header, _| header.alg = Algorithm::RS256), "PS256"),
        (jwt(&bed, |header, _| header.kid = None), "key"),
        (jwt(&bed, |_, claims| claims["iss"] = "someone".into()), "issuer"),
        (
            jwt(&bed, |_, claims| claims["aud"] = bed.sandbox.manifest().url.clone().into()),
            "audience",
        ),
        (jwt(&bed, |_, claims| claims["exp"] = 1.into()), "expired"),
        (jwt(&bed, |_, claims| claims["iat"] = 1.into()), "an hour"),
        ("nonsense".into(), "malformed"),
    ] {
        let (status, reply) = exchange(&bed, jwt).await;
        assert!(status == 401 && text(&reply["message"]).contains(cause), "{cause}: {reply}");
    }
    for (token, status) in [("y0_sandbox-yc-prod", 200), ("y0_recent", 400), ("y0_unknown", 401)] {
        assert_eq!(
            bed.call("POST", "/iam/v1/tokens", json!({"yandexPassportOauthToken": token})).await.0,
            status
        );
    }
}

#[tokio::test]
async fn issued_tokens_die_while_the_manifest_token_lives() {
    let bed = Bed::new().await;
    let ready = &bed.account("yc-prod").token;
    for (path, body) in
        [("expire-tokens", json!({})), ("accounts/yc-prod", json!({"revoked": true}))]
    {
        let (_, reply) = exchange(&bed, jwt(&bed, |_, _| {})).await;
        bed.control(path, body).await;
        assert_eq!(
            (status_with(&bed, text(&reply["iamToken"])).await, status_with(&bed, ready).await),
            (401, 200)
        );
    }
    assert_eq!(exchange(&bed, jwt(&bed, |_, _| {})).await.0, 401);

    bed.control("accounts/yc-prod", json!({"revoked": false})).await;
    bed.control("quirks", json!({"tokenSeconds": 0})).await;
    let (_, reply) = exchange(&bed, jwt(&bed, |_, _| {})).await;
    assert_eq!(status_with(&bed, text(&reply["iamToken"])).await, 401);

    bed.control("expire-tokens", json!({"all": true})).await;
    assert_eq!(status_with(&bed, ready).await, 401);
}

#[tokio::test]
async fn an_account_sees_only_what_is_its_own() {
    let bed = Bed::new().await;
    let folder = &bed.account("yc-staging").scope;
    for path in [format!("{K8S}/nodeGroups?folderId={folder}"), bed.group("ci-runners").await.1] {
        assert_eq!(bed.call("GET", &path, Value::Null).await.0, 403);
    }
    assert_eq!(status_with(&bed, &bed.account("selectel-data").token).await, 401);
}

#[tokio::test]
async fn keystone_checks_the_password_and_the_scope() {
    let bed = Bed::new().await;
    let account = bed.account("selectel-data");
    let (password, project) =
        (account.password.as_deref().unwrap(), json!({"project": {"id": account.scope}}));
    assert!(!std::fs::read_to_string(&account.file).unwrap().contains(password));
    assert_eq!(send(password_sign_in(&bed, "wrong", project.clone())).await.0, 401);
    assert_eq!(
        send(password_sign_in(&bed, password, json!({"project": {"id": "other"}}))).await.0,
        401
    );

    let (status, reply) = send(password_sign_in(&bed, password, project)).await;
    let mks = list(&reply["token"]["catalog"])
        .iter()
        .find(|service| service["type"] == "managed-kubernetes")
        .unwrap();
    let mut counts = Vec::new();
    for endpoint in list(&mks["endpoints"]) {
        let request = bed.client.get(format!("{}/clusters", text(&endpoint["url"])));
        let (status, reply) = send(request.header("x-auth-token", &account.token)).await;
        assert_eq!(status == 200, endpoint["interface"] == "public");
        counts.extend(reply["clusters"].as_array().map(Vec::len));
    }
    assert_eq!((status, counts), (201, vec![1, 2, 0]));

    let unscoped = password_sign_in(&bed, password, Value::Null).send().await.unwrap();
    let token = &unscoped.headers()["x-subject-token"];
    let get = |path: &str| send(bed.bare("GET", path, Value::Null).header("x-auth-token", token));
    assert_eq!(get(&format!("{KEYSTONE}/projects")).await.1["projects"][0]["id"], account.scope);
    assert_eq!(get("/selectel/ru-7/mks/v1/clusters").await.0, 403);

    let log = bed.get("/sandbox/requests").await;
    assert_eq!(log[0]["body"]["auth"]["identity"]["password"]["user"]["password"], "[redacted]");
    assert!(!log.to_string().contains(password) && log[0]["write"] == false);
}
