//! Keeps one token fresh for any number of callers.
//!
//! Only one of them signs in at a time, and the others share its outcome. Once the credential is
//! refused it is never offered again, so a wrong password cannot lock its user out.

use crate::{Error, ErrorKind, Result};
use async_trait::async_trait;
use chrono::Utc;
use nodeyard_model::Time;
use secrecy::SecretString;
use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};
use tokio::{sync::Mutex, time::Instant};

const SHORTEST_USE: Duration = Duration::from_secs(30);
const LONGEST_USE: Duration = Duration::from_secs(3600);

#[async_trait]
pub trait Issuer: Send + Sync {
    /// What comes with a token, such as a catalog.
    type Details: Send + Sync;

    /// `rejected` says that the cloud has just turned the previous token down. The error is
    /// `SignedOut` only if the credential itself is at fault.
    async fn issue(&self, rejected: bool) -> Result<Token<Self::Details>>;

    /// A header that goes with every token.
    fn header(&self) -> Option<(&'static str, &str)> {
        None
    }
}

pub struct Token<D> {
    pub secret: SecretString,
    pub details: D,
    renew_at: Instant,
}

impl<D> Token<D> {
    /// `issued` is the time by the cloud's clock, so that the local one does not matter.
    pub fn new(
        secret: SecretString,
        details: D,
        issued: Option<Time>,
        expires: Option<Time>,
    ) -> Self {
        let life = expires.map(|end| end - issued.unwrap_or_else(Utc::now));
        let usable = life.map_or(LONGEST_USE, |life| life.to_std().unwrap_or_default() / 5 * 4);
        Token {
            secret,
            details,
            renew_at: Instant::now() + usable.clamp(SHORTEST_USE, LONGEST_USE),
        }
    }
}

/// Holds the refusal of a credential, for all the tokens that come from it.
pub type Latch = Arc<OnceLock<Error>>;

type Issued<I> = Arc<Token<<I as Issuer>::Details>>;

pub struct Tokens<I: Issuer> {
    pub issuer: I,
    latch: Latch,
    /// The latest sign-in's outcome, and when it came.
    latest: Mutex<Option<(Result<Issued<I>>, Instant)>>,
}

impl<I: Issuer> Tokens<I> {
    pub fn new(issuer: I, latch: Latch) -> Self {
        Tokens { issuer, latch, latest: Mutex::new(None) }
    }

    pub async fn current(&self) -> Result<Issued<I>> {
        self.obtain(None).await
    }

    /// Another token than this one, unless someone has already fetched it.
    pub async fn replace(&self, rejected: &Issued<I>) -> Result<Issued<I>> {
        self.obtain(Some(rejected)).await
    }

    async fn obtain(&self, rejected: Option<&Issued<I>>) -> Result<Issued<I>> {
        let asked_at = Instant::now();
        let mut latest = self.latest.lock().await;
        if let Some(refusal) = self.latch.get() {
            return Err(refusal.clone());
        }
        let is_rejected = |token| rejected.is_some_and(|it| Arc::ptr_eq(it, token));
        match &*latest {
            Some((Ok(token), _)) if Instant::now() < token.renew_at && !is_rejected(token) => {
                return Ok(token.clone());
            }
            Some((Err(error), at)) if *at > asked_at => return Err(error.clone()),
            _ => {}
        }
        let outcome = self.issuer.issue(rejected.is_some()).await.map(Arc::new);
        if let Err(error @ Error { kind: ErrorKind::SignedOut, .. }) = &outcome {
            self.latch.get_or_init(|| error.clone());
        }
        *latest = Some((outcome.clone(), Instant::now()));
        outcome
    }
}

pub fn pasted_token_expired() -> Error {
    let message = "The pasted token has expired or is not valid. Paste a new one.";
    Error::new(ErrorKind::SignedOut, message)
}

#[cfg(test)]
mod tests {
    use super::*;
    use chrono::TimeDelta;

    fn minutes_of_use(issued: Option<Time>, expires: Time) -> u64 {
        let token = Token::new("t".into(), (), issued, Some(expires));
        (token.renew_at - Instant::now()).as_secs().div_ceil(60)
    }

    #[test]
    fn a_token_is_renewed_before_it_expires_and_at_least_hourly_whatever_the_local_clock_says() {
        let far = Utc::now() - TimeDelta::days(400);
        assert_eq!(minutes_of_use(Some(far), far + TimeDelta::hours(12)), 60);
        assert_eq!(minutes_of_use(Some(far), far + TimeDelta::minutes(10)), 8);
        assert_eq!(minutes_of_use(None, far), 1);
    }
}
