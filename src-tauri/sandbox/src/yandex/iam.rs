//! Credentials, and their exchange for IAM tokens.
//!
//! One RSA key, made on the first start, stands behind every service account's key id.

use aws_lc_rs::{
    encoding::AsDer,
    rsa::{KeyPair, KeySize},
    signature::{KeyPair as _, RSA_PSS_2048_8192_SHA256, UnparsedPublicKey},
};
use base64::{
    Engine,
    engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD},
};
use chrono::Utc;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{PROD, STAGING, TENANTS, Tenant, code, error, tenant};
use crate::{
    cloud::Credential,
    ids,
    json::{entries, list, text},
    wire::{Answer, Call, Reply},
    world::World,
};

const AUDIENCE: &str = "https://iam.api.cloud.yandex.net/iam/v1/tokens";
const KEY_SECRET: &str = "yandex key";
const TOKEN_PREFIX: &str = "t1.9euelZq.";
const TOKEN_HOURS: u32 = 12;
const CLOCK_SKEW_SECONDS: i64 = 60;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum Identity {
    Jwt(String),
    YandexPassportOauthToken(String),
}

fn unauthenticated(message: &str) -> Reply {
    error(code::UNAUTHENTICATED, message)
}

pub fn caller(world: &World, call: &Call) -> Answer<&'static Tenant> {
    let bearer = call.header("authorization").and_then(|header| header.strip_prefix("Bearer "));
    let bearer = bearer
        .ok_or_else(|| unauthenticated("IAM token or API key has to be passed in request"))?;
    let caller = world.live_token(bearer).and_then(|token| tenant(&token.account));
    caller.ok_or_else(|| unauthenticated("The token is invalid or has expired"))
}

pub fn exchange(world: &mut World, call: &Call) -> Answer {
    let tenant = match call.json().map_err(|message| error(code::INVALID, message))? {
        Identity::Jwt(jwt) => verify(world, &jwt).map_err(unauthenticated)?,
        Identity::YandexPassportOauthToken(token) => oauth_owner(&token)?,
    };
    let issued = world.issue(tenant.account, TOKEN_PREFIX, true, TOKEN_HOURS);
    let (text, token) = issued.ok_or_else(|| unauthenticated("The credential has been revoked"))?;
    Ok(Reply::ok(json!({"iamToken": text, "expiresAt": ids::timestamp(token.expires)})))
}

fn oauth_owner(token: &str) -> Answer<&'static Tenant> {
    if token.starts_with("y0_recent") {
        return Err(error(
            code::INVALID,
            "An OAuth token issued after 2026-06-01 is not supported for IAM token exchange",
        ));
    }
    token
        .strip_prefix("y0_sandbox-")
        .and_then(tenant)
        .ok_or_else(|| unauthenticated("OAuth token is invalid or expired"))
}

fn verify(world: &World, jwt: &str) -> Result<&'static Tenant, &'static str> {
    let parse = || {
        let json =
            |part: &str| serde_json::from_slice::<Value>(&URL_SAFE_NO_PAD.decode(part).ok()?).ok();
        let (signed, signature) = jwt.rsplit_once('.')?;
        let (header, claims) = signed.split_once('.')?;
        Some((json(header)?, json(claims)?, signed, URL_SAFE_NO_PAD.decode(signature).ok()?))
    };
    let (header, claims, signed, signature) = parse().ok_or("The JWT is malformed")?;
    let tenant = TENANTS
        .into_iter()
        .find(|tenant| header["kid"] == tenant.key)
        .ok_or("The JWT's key was not found")?;
    let key = key(world).ok_or("The JWT's key was not found")?;
    let public = UnparsedPublicKey::new(&RSA_PSS_2048_8192_SHA256, key.public_key().as_ref());
    let (issued, expires) =
        claims["iat"].as_i64().zip(claims["exp"].as_i64()).ok_or("The JWT needs iat and exp")?;
    let now = Utc::now().timestamp();
    let checks = [
        (header["alg"] == "PS256", "The JWT must be signed with PS256"),
        (public.verify(signed.as_bytes(), &signature).is_ok(), "The JWT's signature is invalid"),
        (claims["iss"] == tenant.service_account, "The JWT's issuer does not own its key"),
        (
            claims["aud"] == AUDIENCE || list(&claims["aud"]).contains(&AUDIENCE.into()),
            "The JWT's audience is invalid",
        ),
        (expires > now, "The JWT has expired"),
        (issued <= now + CLOCK_SKEW_SECONDS, "The JWT was issued in the future"),
        (expires.saturating_sub(issued) <= 3600, "The JWT may live for at most an hour"),
    ];
    checks.into_iter().find(|(passed, _)| !passed).map_or(Ok(tenant), |(_, reason)| Err(reason))
}

fn key(world: &World) -> Option<KeyPair> {
    KeyPair::from_pkcs8(&STANDARD.decode(world.secrets.get(KEY_SECRET)?).ok()?).ok()
}

fn pem(label: &str, der: &[u8]) -> String {
    let lines: Vec<_> = der.chunks(48).map(|chunk| STANDARD.encode(chunk)).collect();
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", lines.join("\n"))
}

pub fn credentials(world: &mut World) -> Option<Vec<Credential>> {
    let key = key(world).or_else(|| KeyPair::generate(KeySize::Rsa2048).ok())?;
    let private = key.as_der().ok()?;
    world.secrets.insert(KEY_SECRET.into(), STANDARD.encode(private.as_ref()));
    let public = pem("PUBLIC KEY", key.public_key().as_der().ok()?.as_ref());
    let private = pem("PRIVATE KEY", private.as_ref());
    let key_of = |tenant: &Tenant| {
        json!({
            "id": tenant.key,
            "service_account_id": tenant.service_account,
            "created_at": "2026-02-09T10:21:47.318204Z",
            "key_algorithm": "RSA_2048",
            "public_key": public,
            "private_key": format!("PLEASE DO NOT REMOVE THIS LINE! Yandex.Cloud SA Key ID <{}>\n{private}", tenant.key),
        })
    };
    let credential = |tenant: &Tenant, suffix: &str, text: String| Credential {
        account: tenant.account,
        scope: tenant.folder,
        file_name: format!("{}-{suffix}", tenant.account),
        text,
        password: None,
        token_prefix: TOKEN_PREFIX,
    };
    Some(vec![
        credential(&PROD, "key.json", format!("{:#}\n", key_of(&PROD))),
        credential(
            &STAGING,
            "config.yaml",
            profile(&STAGING, &key_of(&STAGING), world.settings.port),
        ),
    ])
}

/// A `yc` configuration whose one profile embeds the key.
fn profile(tenant: &Tenant, key: &Value, port: u16) -> String {
    let field = |(name, value): (&String, &Value)| match text(value) {
        block if block.contains('\n') => {
            format!("      {name}: |\n        {}\n", block.trim_end().replace('\n', "\n        "))
        }
        _ => format!("      {name}: {value}\n"),
    };
    let key: String = entries(key).map(field).collect();
    let Tenant { cloud, folder, folder_name: name, .. } = tenant;
    format!(
        "current: {name}
profiles:
  {name}:
    service-account-key:
{key}    cloud-id: {cloud}
    folder-id: {folder}
    compute-default-zone: ru-central1-a
    endpoint: 127.0.0.1:{port}
"
    )
}
