//! The signed assertions that a service account's key is exchanged with.

use crate::http::{Failure, Reply};
use chrono::{TimeDelta, Utc};
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use nodeyard_model::Time;
use serde_json::Value as Json;

const LIFE_SECONDS: i64 = 3600;
const TOLERATED_SKEW: TimeDelta = TimeDelta::seconds(5);

/// None if there is no RSA key. Yandex puts a line of its own before the PEM.
pub fn signer(private_key: &str) -> Option<EncodingKey> {
    let pem = &private_key[private_key.find("-----BEGIN")?..];
    EncodingKey::from_rsa_pem(pem.as_bytes()).ok()
}

/// The claims, valid for an hour from `now`. None if the key cannot sign.
pub fn sign(
    algorithm: Algorithm,
    key_id: &str,
    signer: &EncodingKey,
    mut claims: Json,
    now: Time,
) -> Option<String> {
    claims["iat"] = now.timestamp().into();
    claims["exp"] = (now.timestamp() + LIFE_SECONDS).into();
    let header = Header { kid: Some(key_id.into()), ..Header::new(algorithm) };
    jsonwebtoken::encode(&header, &claims, signer).ok()
}

/// A JWT dated by a wrong clock is refused, so it is dated again by the cloud's.
pub async fn exchange<F>(dated: impl Fn(Time) -> F) -> Result<Reply, Failure>
where
    F: Future<Output = Result<Reply, Failure>>,
{
    let outcome = dated(Utc::now()).await;
    let refused_at = outcome.as_ref().err().filter(|it| it.is_refusal()).and_then(|it| it.date);
    match refused_at {
        Some(theirs) if (theirs - Utc::now()).abs() > TOLERATED_SKEW => dated(theirs).await,
        _ => outcome,
    }
}
