//! Turning a credential into IAM tokens.

use super::{DIALECT, credentials::Proof, hosts::Hosts};
use crate::{
    Error, ErrorKind, Http, Result,
    http::{Call, Failure, Reply},
    input::invalid,
    jwt,
    token::{self, Issuer, Token},
    tool::Tool,
};
use async_trait::async_trait;
use jsonwebtoken::{Algorithm, EncodingKey};
use nodeyard_model::Time;
use reqwest::Method;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use serde_json::json;

#[derive(Serialize, Deserialize)]
pub struct Key {
    id: String,
    pub service_account_id: String,
    private_key: String,
}

impl Key {
    pub fn signer(&self) -> Result<EncodingKey> {
        jwt::signer(&self.private_key).ok_or_else(damaged)
    }

    fn jwt(&self, audience: String, now: Time) -> Result<String> {
        let claims = json!({"iss": self.service_account_id, "aud": audience});
        jwt::sign(Algorithm::PS256, &self.id, &self.signer()?, claims, now).ok_or_else(damaged)
    }
}

fn damaged() -> Error {
    invalid("The key's private_key is damaged or is not an RSA key. Create a new authorized key.")
}

pub struct Iam {
    pub http: Http,
    pub hosts: Hosts,
    pub proof: Proof,
}

impl Iam {
    fn call(&self, method: Method) -> Result<Call> {
        Ok(Call::new(&DIALECT, method, self.hosts.tokens()?))
    }

    async fn exchange(&self, field: &str, secret: &str) -> Result<Reply, Failure> {
        let call = self.call(Method::POST)?.json(json!({field: secret}).to_string());
        self.http.retrying(&call.hiding(&secret.into())).await
    }

    async fn exchange_key(&self, key: &Key) -> Result<Reply, Failure> {
        let dated =
            |now| async move { self.exchange("jwt", &key.jwt(self.hosts.audience(), now)?).await };
        jwt::exchange(dated).await
    }

    async fn ask_yc(&self, profile: &str) -> Result<SecretString> {
        let yc = Tool {
            name: "yc",
            folder: "yandex-cloud/bin",
            arguments: ["iam", "create-token", "--profile", profile].map(Into::into).into(),
            is_token: |word| word.matches('.').count() == 2 && !word.contains('/'),
        };
        yc.token(&self.http, &self.call(Method::GET)?).await
    }
}

#[async_trait]
impl Issuer for Iam {
    type Details = ();

    async fn issue(&self, rejected: bool) -> Result<Token<()>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Issued {
            iam_token: SecretString,
            expires_at: Option<Time>,
        }
        let undated = |secret| Token::new(secret, (), None, None);
        let (what, outcome) = match &self.proof {
            Proof::Iam(_) if rejected => return Err(token::pasted_token_expired()),
            Proof::Iam(token) => return Ok(undated(token.as_str().into())),
            Proof::Profile(profile) => return self.ask_yc(profile).await.map(undated),
            Proof::Key(key) => ("key", self.exchange_key(key).await),
            Proof::Oauth(token) => {
                ("OAuth token", self.exchange("yandexPassportOauthToken", token).await)
            }
        };
        let reply = outcome.map_err(|failure| match failure.is_refusal() {
            true => Error { kind: ErrorKind::SignedOut, ..failure.error }
                .after(format!("The {what} was refused. Sign in with a new one.")),
            false => failure.error.after("Signing in failed."),
        })?;
        let issued: Issued = reply.json()?;
        Ok(Token::new(issued.iam_token, (), reply.date(), issued.expires_at))
    }
}
