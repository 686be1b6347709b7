use jsonwebtoken::{Algorithm, EncodingKey, Header};

use super::*;

fn read(path: &std::path::Path) -> Value {
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

#[tokio::test]
async fn only_a_sound_jwt_is_exchanged() {
    let bed = Bed::only("google").await;
    let [account] = &bed.sandbox.manifest().accounts[..] else { panic!("expected one account") };
    let key = read(&account.file);
    let signer = EncodingKey::from_rsa_pem(text(&key["private_key"]).as_bytes()).unwrap();
    let now = chrono::Utc::now().timestamp();
    for (algorithm, change, status) in [
        (Algorithm::RS256, json!({}), 200),
        (Algorithm::PS256, json!({}), 400),
        (Algorithm::RS256, json!({"aud": "elsewhere"}), 400),
        (Algorithm::RS256, json!({"scope": "email"}), 400),
        (Algorithm::RS256, json!({"exp": now + 7200}), 400),
    ] {
        let mut claims = json!({
            "iss": key["client_email"], "aud": "https://oauth2.googleapis.com/token", "iat": now, "exp": now + 3600,
            "scope": "https://www.googleapis.com/auth/cloud-platform",
        });
        json_patch::merge(&mut claims, &change);
        let jwt = jsonwebtoken::encode(&Header::new(algorithm), &claims, &signer).unwrap();
        let form = format!(
            "grant_type=urn%3Aietf%3Aparams%3Aoauth%3Agrant-type%3Ajwt-bearer&assertion={jwt}"
        );
        let request = bed
            .client
            .post(text(&key["token_uri"]))
            .header("content-type", "application/x-www-form-urlencoded");
        assert_eq!(send(request.body(form)).await.0, status, "{algorithm:?} {change}");
    }
}

#[tokio::test]
async fn a_user_signs_in_and_leaves_no_secret_in_the_log() {
    let bed = Bed::only("google").await;
    let mut user = read(&bed.dir.path().join("google-corp-user.json"));
    user["grant_type"] = "refresh_token".into();
    let (_, reply) = send(bed.bare("POST", "/token", user.clone())).await;
    let search = bed.bare("GET", "/v3/projects:search", Value::Null);
    let (_, found) = send(search.bearer_auth(text(&reply["access_token"]))).await;
    assert_eq!(found["projects"][0]["projectId"], bed.account("google-corp").scope);
    let log = bed.get("/sandbox/requests").await;
    assert_eq!(
        (&log[0]["write"], text(&log[0]["body"]["refresh_token"])),
        (&json!(false), "[redacted]")
    );
    user["refresh_token"] = "other".into();
    assert_eq!(send(bed.bare("POST", "/token", user)).await.1["error"], "invalid_grant");
}

#[tokio::test]
async fn a_disabled_service_and_a_strange_project_are_denied() {
    let bed = Bed::only("google").await;
    bed.control("quirks", json!({"disabledServices": ["gkeonprem"]})).await;
    bed.refuses("GET", &bed.group("edge-workers").await.1, Value::Null, 403, "SERVICE_DISABLED")
        .await;
    bed.get(&bed.group("sql-hosts").await.1).await;
    bed.refuses("GET", "/compute/v1/projects/other/zones", Value::Null, 403, "PERMISSION_DENIED")
        .await;
}
