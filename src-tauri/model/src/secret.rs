//! Sensitive values are never in a value, draft, plan or request: each holds a stand-in instead.
//!
//! A stand-in names either what the cloud has at some place, or a secret that the engine keeps.
//! The engine fills them in as a request leaves.

use secrecy::SecretString;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

/// How any sensitive value is shown.
pub const MASK: &str = "•••";

const KEPT: &str = "[kept:";
const SLOT: &str = "$secret";
const SLOT_IN_BASE64: &str = "$secretInBase64";

/// Sensitive values by their stand-ins.
pub type Secrets = BTreeMap<String, SecretString>;

/// Stands for whatever the cloud has in a field, or under one key of it.
pub fn in_cloud(field: &str, key: &str) -> String {
    format!("[hidden:{field}/{key}]")
}

/// Stands for a secret that the engine keeps under this id.
pub fn kept(id: &str) -> String {
    format!("{KEPT}{id}]")
}

pub fn is_kept(stand_in: &str) -> bool {
    stand_in.starts_with(KEPT)
}

/// The place of a secret in a request's body. It is an object, so no text can be taken for one.
pub fn slot(stand_in: &str) -> Json {
    json!({SLOT: stand_in})
}

pub fn slot_in_base64(stand_in: &str) -> Json {
    json!({SLOT_IN_BASE64: stand_in})
}

/// Every slot of a body, with its stand-in and whether it is to be filled in Base64.
pub fn slots(body: &mut Json) -> Vec<(&mut Json, String, bool)> {
    let stand_in =
        |key| body.as_object().filter(|it| it.len() == 1)?.get(key)?.as_str().map(String::from);
    match (stand_in(SLOT), stand_in(SLOT_IN_BASE64)) {
        (Some(stand_in), _) => vec![(body, stand_in, false)],
        (_, Some(stand_in)) => vec![(body, stand_in, true)],
        _ => match body {
            Json::Object(members) => members.values_mut().flat_map(slots).collect(),
            Json::Array(items) => items.iter_mut().flat_map(slots).collect(),
            _ => vec![],
        },
    }
}
