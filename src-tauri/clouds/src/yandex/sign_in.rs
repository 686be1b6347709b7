//! Turning a credential into IAM tokens.

use super::{
    DIALECT,
    credentials::Proof,
    hosts::{Hosts, TOKENS_PATH},
    yc,
};
use crate::{
    Error, ErrorKind, Http, Result,
    http::{Call, Failure, Reply},
    input::invalid,
    token::{self, Issuer, Token},
};
use async_trait::async_trait;
use chrono::{TimeDelta, Utc};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use nodeyard_model::Time;
use reqwest::Method;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use serde_json::json;

const JWT_SECONDS: i64 = 3600;
const TOLERATED_SKEW: TimeDelta = TimeDelta::seconds(5);

#[derive(Serialize, Deserialize)]
pub struct Key {
    id: String,
    pub service_account_id: String,
    private_key: String,
}

impl Key {
    /// Yandex puts a line of its own before the PEM.
    pub fn signer(&self) -> Result<EncodingKey> {
        let pem = self.private_key.find("-----BEGIN").map(|start| &self.private_key[start..]);
        pem.and_then(|pem| EncodingKey::from_rsa_pem(pem.as_bytes()).ok()).ok_or_else(damaged)
    }

    fn jwt(&self, audience: String, now: Time) -> Result<String> {
        let header = Header { kid: Some(self.id.clone()), ..Header::new(Algorithm::PS256) };
        let now = now.timestamp();
        let claims = json!({"iss": self.service_account_id, "aud": audience, "iat": now, "exp": now + JWT_SECONDS});
        jsonwebtoken::encode(&header, &claims, &self.signer()?).map_err(|_| damaged())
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
        Ok(Call::new(&DIALECT, method, self.hosts.url("iam", TOKENS_PATH)?))
    }

    async fn exchange(&self, field: &str, secret: &str) -> Result<Reply, Failure> {
        let call = self.call(Method::POST)?.json(json!({field: secret}).to_string());
        self.http.retrying(&call.hiding(&secret.into())).await
    }

    /// A JWT dated by a wrong clock is refused, so it is dated again by the cloud's.
    async fn exchange_key(&self, key: &Key) -> Result<Reply, Failure> {
        let at = async |now| self.exchange("jwt", &key.jwt(self.hosts.audience(), now)?).await;
        let outcome = at(Utc::now()).await;
        let refused_at = outcome.as_ref().err().filter(|it| it.is_refusal()).and_then(|it| it.date);
        match refused_at {
            Some(theirs) if (theirs - Utc::now()).abs() > TOLERATED_SKEW => at(theirs).await,
            _ => outcome,
        }
    }

    /// `yc` fails alike when its session has ended and when the network is down. Only the first
    /// signs the account out.
    async fn ask_yc(&self, profile: &str) -> Result<SecretString> {
        let error = match yc::create_token(&yc::programs(), profile, yc::TIMEOUT).await {
            Ok(token) => return Ok(token),
            Err(error) => error,
        };
        match self.http.once(&self.call(Method::GET)?).await {
            Err(failure) if failure.status.is_none() => Err(failure.error),
            _ => Err(error),
        }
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
