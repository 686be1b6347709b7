//! Getting tokens from Keystone.
//!
//! Keystone answers 401 both to a wrong password and to a project that the user has no role in. A
//! token for no project tells the two apart, so only that one can sign the account out.

use super::{catalog::Catalog, credentials::Proof};
use crate::{
    Error, ErrorKind, Http, Result, ScopeChoice,
    api::Api,
    http::{Call, Dialect, Failure, Reply, address},
    token::{self, Issuer, Latch, Token},
};
use async_trait::async_trait;
use nodeyard_model::Time;
use reqwest::{Method, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use serde_json::json;
use std::sync::Arc;
use tokio::sync::Mutex;
use url::Url;

const SUBJECT_HEADER: &str = "x-subject-token";

pub struct Identity {
    pub http: Http,
    pub dialect: &'static Dialect,
    pub advice: &'static str,
    pub auth_url: Url,
    pub proof: Proof,
    pub latch: Latch,
    /// Projects sign in one by one, so that a changed password is not tried once for each.
    pub turn: Mutex<()>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Details {
    pub project: Option<ScopeChoice>,
    pub catalog: Catalog,
    expires_at: Option<Time>,
}

/// Issues the token for no project, or checks the pasted one.
pub struct UserIssuer(pub Arc<Identity>);

pub struct ProjectIssuer {
    pub identity: Arc<Identity>,
    pub user: Arc<Api<UserIssuer>>,
    pub project: String,
}

impl Identity {
    pub fn api<I: Issuer>(&self, issuer: I) -> Api<I> {
        Api::new(self.http.clone(), self.dialect, issuer, self.latch.clone())
    }

    pub fn is_pasted(&self) -> bool {
        matches!(self.proof, Proof::Token(_))
    }

    async fn sign_in(&self, project: Option<&str>) -> Result<Token<Details>, Failure> {
        let url = address::join(&self.auth_url, "/auth/tokens")?;
        match &self.proof {
            Proof::Token(token) => {
                let call = Call::new(self.dialect, Method::GET, url).token(token)?;
                let call = call.header(SUBJECT_HEADER, token.expose_secret())?;
                Ok(described(token.clone(), &self.http.retrying(&call).await?)?)
            }
            Proof::Password { name, domain, password } => {
                let user =
                    json!({"name": name, "domain": domain, "password": password.expose_secret()});
                let mut auth =
                    json!({"identity": {"methods": ["password"], "password": {"user": user}}});
                if let Some(id) = project {
                    auth["scope"] = json!({"project": {"id": id}});
                }
                let call = Call::new(self.dialect, Method::POST, url).hiding(password);
                let reply =
                    self.http.retrying(&call.json(json!({"auth": auth}).to_string())).await?;
                let no_token =
                    || reply.unexpected(ErrorKind::Malformed, "no X-Subject-Token header");
                let token =
                    described(reply.header(SUBJECT_HEADER).unwrap_or_default().into(), &reply)?;
                Ok(Some(token)
                    .filter(|it| !it.secret.expose_secret().is_empty())
                    .ok_or_else(no_token)?)
            }
        }
    }
}

fn described(secret: SecretString, reply: &Reply) -> Result<Token<Details>> {
    #[derive(Deserialize)]
    struct Body {
        token: Details,
    }
    let details = reply.json::<Body>()?.token;
    let expires = details.expires_at;
    Ok(Token::new(secret, details, reply.date(), expires))
}

#[async_trait]
impl Issuer for UserIssuer {
    type Details = Details;

    async fn issue(&self, _rejected: bool) -> Result<Token<Details>> {
        self.0.sign_in(None).await.map_err(|failure| {
            let unauthorised = failure.is_refusal() && failure.is(StatusCode::UNAUTHORIZED);
            let error = failure.error;
            match self.0.is_pasted() {
                true if unauthorised || error.kind == ErrorKind::NotFound => {
                    token::pasted_token_expired()
                }
                false if unauthorised => Error { kind: ErrorKind::SignedOut, ..error }
                    .after(format!("The user name or password was refused. {}", self.0.advice)),
                _ => sign_in_failed(error),
            }
        })
    }
}

#[async_trait]
impl Issuer for ProjectIssuer {
    type Details = Details;

    async fn issue(&self, rejected: bool) -> Result<Token<Details>> {
        let (tokens, project) = (&self.user.tokens, self.project.as_str());
        let mut user = tokens.current().await?;
        if self.identity.is_pasted() {
            if rejected {
                user = tokens.replace(&user).await?;
            }
            return match &user.details.project {
                Some(own) if own.id == project => {
                    Ok(Token::new(user.secret.clone(), user.details.clone(), None, None))
                }
                _ => Err(Error::new(
                    ErrorKind::Denied,
                    format!("The pasted token was not issued for project {project}."),
                )),
            };
        }

        let _turn = self.identity.turn.lock().await;
        let user = tokens.current().await?;
        match self.identity.sign_in(Some(project)).await {
            Err(failure) if failure.is_refusal() => {
                let mut told = format!("The user has no access to project {project}.");
                if failure.is(StatusCode::UNAUTHORIZED) {
                    tokens.replace(&user).await?;
                    told = format!("{told} {}", self.identity.advice);
                }
                let denied = Error { kind: ErrorKind::Denied, ..failure.error };
                Err(denied.after(told))
            }
            outcome => outcome.map_err(|failure| sign_in_failed(failure.error)),
        }
    }
}

/// A 404 from a wrong sign-in address must not pass for a resource that is gone.
fn sign_in_failed(error: Error) -> Error {
    let kind = if error.kind == ErrorKind::NotFound { ErrorKind::Malformed } else { error.kind };
    Error { kind, ..error }.after("Signing in failed.")
}
