//! Credentials, and their exchange for IAM tokens.

use aws_lc_rs::signature::RSA_PSS_2048_8192_SHA256;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{PROD, STAGING, TENANTS, Tenant, code, error, tenant};
use crate::{
    cloud::Credential,
    ids,
    json::{entries, text},
    keys::{self, Jwt},
    wire::{Answer, Call, Reply},
    world::{Token, World},
};

const AUDIENCE: &str = "https://iam.api.cloud.yandex.net/iam/v1/tokens";
const KAZAKHSTAN_AUDIENCE: &str = "https://iam.api.yandexcloud.kz/iam/v1/tokens";
const TOKEN_PREFIX: &str = "t1.9euelZq.";
const BAD_TOKEN: &str = "The token is invalid or has expired";
const TOKEN_HOURS: u32 = 12;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
enum Identity {
    Jwt(String),
    YandexPassportOauthToken(String),
}

fn unauthenticated(message: &str) -> Reply {
    error(code::UNAUTHENTICATED, message)
}

pub fn token<'a>(world: &'a World, call: &Call) -> Answer<&'a Token> {
    let bearer = call.header("authorization").and_then(|header| header.strip_prefix("Bearer "));
    let bearer = bearer
        .ok_or_else(|| unauthenticated("IAM token or API key has to be passed in request"))?;
    world.live_token(bearer).ok_or_else(|| unauthenticated(BAD_TOKEN))
}

pub fn caller(world: &World, call: &Call) -> Answer<&'static Tenant> {
    tenant(&token(world, call)?.account).ok_or_else(|| unauthenticated(BAD_TOKEN))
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
    let jwt = Jwt::parse(jwt)?;
    let tenant = TENANTS
        .into_iter()
        .find(|tenant| jwt.header["kid"] == tenant.key)
        .ok_or("The JWT's key was not found")?;
    if jwt.header["alg"] != "PS256" {
        return Err("The JWT must be signed with PS256");
    }
    let audiences: &[_] = if world.quirks().kazakhstan_audience {
        &[AUDIENCE, KAZAKHSTAN_AUDIENCE]
    } else {
        &[AUDIENCE]
    };
    jwt.verify(world, &RSA_PSS_2048_8192_SHA256, tenant.service_account, audiences).map(|()| tenant)
}

pub fn credentials(world: &mut World) -> Option<Vec<Credential>> {
    let keys::Pems { private, public } = keys::pems(world)?;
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
        second_file: None,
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
