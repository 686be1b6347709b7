//! Credential files, and their exchange for access tokens.

use aws_lc_rs::signature::RSA_PKCS1_2048_8192_SHA256;
use serde_json::{Value, json};

use super::{ACCOUNT, PROJECT, denied_because, error, is_own};
use crate::{
    Error,
    cloud::Credential,
    json::text,
    keys::{self, Jwt},
    wire::{Answer, Call, Reply},
    world::{Token, World},
};

pub const EMAIL: &str = "nodeyard@example-corp-prod.iam.gserviceaccount.com";
pub const CI_EMAIL: &str = "terraform-ci@example-corp-prod.iam.gserviceaccount.com";
const KEY_ID: &str = "7d41c09be2a35f68d1b04c97e3a2f5b816c0d4e9";
const CLIENT_ID: &str = "518302946117-sandbox.apps.example";
const AUDIENCE: &str = "https://oauth2.googleapis.com/token";
const SCOPE: &str = "https://www.googleapis.com/auth/cloud-platform";
const TOKEN_PREFIX: &str = "ya29.";

fn refusal(error: &str, description: &str) -> Reply {
    let status = if error == "invalid_client" { 401 } else { 400 };
    Reply::new(status, json!({"error": error, "error_description": description}))
}

fn user_secrets(world: &mut World) -> [String; 2] {
    [world.secret("google client secret"), format!("1//{}", world.secret("google refresh token"))]
}

pub fn credentials(world: &mut World) -> Result<Vec<Credential>, Error> {
    let token_uri = format!("{}/token", world.url());
    let key = json!({
        "type": "service_account",
        "project_id": PROJECT,
        "private_key_id": KEY_ID,
        "private_key": keys::pems(world).ok_or(Error::Key)?.private,
        "client_email": EMAIL,
        "client_id": "104729518302946117355",
        "token_uri": token_uri,
    });
    let [client_secret, refresh_token] = user_secrets(world);
    let user = json!({
        "type": "authorized_user",
        "client_id": CLIENT_ID,
        "client_secret": client_secret,
        "refresh_token": refresh_token,
        "quota_project_id": PROJECT,
        "token_uri": token_uri,
    });
    Ok(vec![Credential {
        account: ACCOUNT,
        scope: PROJECT,
        file_name: format!("{ACCOUNT}-key.json"),
        text: format!("{key:#}\n"),
        second_file: Some((format!("{ACCOUNT}-user.json"), format!("{user:#}\n"))),
        password: None,
        token_prefix: TOKEN_PREFIX,
    }])
}

pub fn exchange(world: &mut World, call: &Call) -> Answer {
    let is_form = call
        .header("content-type")
        .is_some_and(|kind| kind.starts_with("application/x-www-form-urlencoded"));
    let body: Option<Value> = if is_form { call.form() } else { call.declared_json().ok() };
    let body =
        body.ok_or_else(|| refusal("invalid_request", "The body must be a form or JSON."))?;
    let revoked = || refusal("invalid_grant", "Token has been expired or revoked.");
    let is_service_account = match text(&body["grant_type"]) {
        "urn:ietf:params:oauth:grant-type:jwt-bearer" => {
            verify(world, text(&body["assertion"])).map(|()| true)?
        }
        "refresh_token" => {
            let [client_secret, refresh_token] = user_secrets(world);
            if body["client_id"] != CLIENT_ID || body["client_secret"] != client_secret {
                return Err(refusal("invalid_client", "The OAuth client was not found."));
            }
            if body["refresh_token"] != refresh_token {
                return Err(revoked());
            }
            false
        }
        _ => return Err(refusal("unsupported_grant_type", "Invalid grant_type.")),
    };
    let (text, token) =
        world.issue(ACCOUNT, TOKEN_PREFIX, is_service_account, 1).ok_or_else(revoked)?;
    let seconds = (token.expires - token.issued).num_seconds();
    Ok(Reply::ok(json!({"access_token": text, "expires_in": seconds, "token_type": "Bearer"})))
}

fn verify(world: &World, assertion: &str) -> Answer<()> {
    let invalid = |reason| refusal("invalid_grant", reason);
    let jwt = Jwt::parse(assertion).map_err(invalid)?;
    if jwt.header["alg"] != "RS256" {
        return Err(invalid("The JWT must be signed with RS256"));
    }
    if jwt.header.get("kid").is_some_and(|id| id != KEY_ID) {
        return Err(invalid("The JWT's key was not found"));
    }
    // Some of Google's own libraries address the JWT to the file's `token_uri`.
    let own = format!("{}/token", world.url());
    jwt.verify(world, &RSA_PKCS1_2048_8192_SHA256, EMAIL, &[AUDIENCE, &own]).map_err(invalid)?;
    if !text(&jwt.claims["scope"]).split(' ').any(|scope| scope == SCOPE) {
        return Err(refusal("invalid_scope", "The scope must include cloud-platform."));
    }
    Ok(())
}

fn token<'a>(world: &'a World, call: &Call) -> Option<&'a Token> {
    let bearer = call.header("authorization")?.strip_prefix("Bearer ")?;
    world.live_token(bearer).filter(|token| token.account == ACCOUNT)
}

/// Who makes a call. The manifest's ready token is the CI's.
pub fn author(world: &World, call: &Call) -> &'static str {
    if token(world, call).is_some_and(|token| token.in_manifest) { CI_EMAIL } else { EMAIL }
}

/// Checks a call's token, and the project that it bills its quota to.
pub fn admit(world: &World, call: &Call, service: &str) -> Answer<()> {
    let token = token(world, call).ok_or_else(|| {
        error("UNAUTHENTICATED", "Request had invalid authentication credentials.")
    })?;
    match call.header("x-goog-user-project") {
        Some(project) if !is_own(project) => Err(denied_because(
            "USER_PROJECT_DENIED",
            service,
            format!("The caller may not use project {project} for quota."),
        )),
        None if !token.scoped
            && service == "gkeonprem"
            && world.quirks().user_needs_quota_project =>
        {
            Err(denied_because(
                "SERVICE_DISABLED",
                service,
                "User credentials need a quota project for this API.".into(),
            ))
        }
        _ => Ok(()),
    }
}
