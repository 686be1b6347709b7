//! Turning a credential into access tokens.

use super::{
    DIALECT,
    credentials::{Credential, Proof, User},
    hosts::Hosts,
};
use crate::{
    Error, ErrorKind, Http, Result,
    http::{Call, Failure, Reply},
    input::invalid,
    jwt,
    token::{self, Issuer, Token},
    tool::Tool,
};
use async_trait::async_trait;
use chrono::{TimeDelta, Utc};
use jsonwebtoken::{Algorithm, EncodingKey};
use nodeyard_model::Time;
use reqwest::Method;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use serde_json::json;

const AUDIENCE: &str = "https://oauth2.googleapis.com/token";
const SCOPE: &str = "https://www.googleapis.com/auth/cloud-platform";
/// `gcloud` may print a token that it has had for a while, and tells no expiry.
const GCLOUD_TOKEN_LIFE: TimeDelta = TimeDelta::minutes(5);

#[derive(Serialize, Deserialize)]
pub struct Key {
    client_email: String,
    private_key_id: String,
    private_key: String,
}

impl Key {
    pub fn signer(&self) -> Result<EncodingKey> {
        jwt::signer(&self.private_key).ok_or_else(damaged)
    }

    fn assertion(&self, now: Time) -> Result<String> {
        let claims = json!({"iss": self.client_email, "scope": SCOPE, "aud": AUDIENCE});
        jwt::sign(Algorithm::RS256, &self.private_key_id, &self.signer()?, claims, now)
            .ok_or_else(damaged)
    }
}

fn damaged() -> Error {
    invalid("The key's private_key is damaged or is not an RSA key. Create a new key.")
}

pub struct Oauth {
    pub http: Http,
    pub hosts: Hosts,
    pub credential: Credential,
}

impl Oauth {
    fn call(&self, method: Method) -> Result<Call> {
        Ok(Call::new(&DIALECT, method, self.hosts.url("oauth2", "/token")?))
    }

    async fn exchange(&self, grant: &str, proof: &[(&str, &str)]) -> Result<Reply, Failure> {
        let call = self.call(Method::POST)?.form(&[&[("grant_type", grant)], proof].concat());
        let call = proof.iter().fold(call, |call, (_, secret)| call.hiding(&(*secret).into()));
        self.http.retrying(&call).await
    }

    async fn exchange_key(&self, key: &Key) -> Result<Reply, Failure> {
        let grant = "urn:ietf:params:oauth:grant-type:jwt-bearer";
        let dated =
            |now| async move { self.exchange(grant, &[("assertion", &key.assertion(now)?)]).await };
        jwt::exchange(dated).await
    }

    async fn refresh(&self, user: &User) -> Result<Reply, Failure> {
        let proof = [
            ("client_id", user.client_id.as_str()),
            ("client_secret", &user.client_secret),
            ("refresh_token", &user.refresh_token),
        ];
        self.exchange("refresh_token", &proof).await
    }

    async fn ask_gcloud(&self, flags: &[String]) -> Result<Token<()>> {
        let command = ["auth", "print-access-token", "--quiet"].map(String::from);
        let gcloud = Tool {
            name: "gcloud",
            folder: "google-cloud-sdk/bin",
            arguments: [&command, flags].concat(),
            is_token: |word| !word.contains("://"),
        };
        let secret = gcloud.token(&self.http, &self.call(Method::GET)?).await?;
        Ok(Token::new(secret, (), None, Some(Utc::now() + GCLOUD_TOKEN_LIFE)))
    }
}

#[async_trait]
impl Issuer for Oauth {
    type Details = ();

    async fn issue(&self, rejected: bool) -> Result<Token<()>> {
        #[derive(Deserialize)]
        struct Issued {
            access_token: SecretString,
            expires_in: Option<u32>,
        }
        let (refusal, outcome) = match &self.credential.proof {
            Proof::Token(_) if rejected => return Err(token::pasted_token_expired()),
            Proof::Token(token) => return Ok(Token::new(token.as_str().into(), (), None, None)),
            Proof::Gcloud(flags) => return self.ask_gcloud(flags).await,
            Proof::Key(key) => {
                ("The key was refused. Sign in with a new one.", self.exchange_key(key).await)
            }
            Proof::User(user) => (
                "The user credentials were refused. Run `gcloud auth application-default login`, then sign in again.",
                self.refresh(user).await,
            ),
        };
        let reply = outcome.map_err(|failure| match failure.is_refusal() {
            true => Error { kind: ErrorKind::SignedOut, ..failure.error }.after(refusal),
            false => failure.error.after("Signing in failed."),
        })?;
        let Issued { access_token, expires_in } = reply.json()?;
        let expires = expires_in.map(|seconds| Utc::now() + TimeDelta::seconds(seconds.into()));
        Ok(Token::new(access_token, (), None, expires))
    }

    fn header(&self) -> Option<(&'static str, &str)> {
        Some(("x-goog-user-project", self.credential.quota_project.as_deref()?))
    }
}
