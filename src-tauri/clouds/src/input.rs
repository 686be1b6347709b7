//! What users bring to sign in. No error here quotes a credential.

use crate::{Error, ErrorKind, Offer, Result};
use secrecy::{ExposeSecret, SecretString};
use serde::{Serialize, de::DeserializeOwned};

pub fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

/// A token without what tends to be copied along with it.
pub fn token(pasted: &str) -> Result<String> {
    fn bare(text: &str) -> &str {
        text.trim_matches(|c: char| c.is_whitespace() || "\"'`\u{feff}".contains(c))
    }
    let token = match bare(pasted).split_once(char::is_whitespace) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => bare(token),
        _ => bare(pasted),
    };
    if token.is_empty() {
        Err(invalid("The token is empty."))
    } else if !token.chars().all(|c| c.is_ascii_graphic()) || token.starts_with('{') {
        Err(invalid("This is not a token: a token is one word of Latin letters, digits and signs."))
    } else {
        Ok(token.into())
    }
}

/// A folder's or project's id, fit to be part of a reference.
pub fn scope_id<'a>(noun: &str, id: &'a str) -> Result<&'a str> {
    let id = id.trim();
    if id.is_empty() || id.contains(|c: char| c == '/' || c.is_whitespace()) {
        return Err(invalid(format!("\"{id}\" is not a {noun} id.")));
    }
    Ok(id)
}

impl Offer {
    /// An offer that holds its own secret and names nothing.
    pub(crate) fn new(method: &str, credential: &impl Serialize) -> Self {
        Offer {
            profile: None,
            method: method.into(),
            identity: None,
            scope: None,
            needs_password: false,
            holds_secret: true,
            credential: serde_json::to_string(credential).expect("plain data").into(),
        }
    }
}

/// The credential that [`Offer::new`] was given.
pub fn stored<T: DeserializeOwned>(credential: &SecretString) -> Result<T> {
    serde_json::from_str(credential.expose_secret()).map_err(|_| {
        Error::new(ErrorKind::SignedOut, "The saved credential cannot be read. Sign in again.")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_token_loses_its_wrapping() {
        for pasted in ["t1.a.b", " t1.a.b\r\n", "\"Bearer t1.a.b\"", "bearer  't1.a.b'"] {
            assert_eq!(token(pasted).unwrap(), "t1.a.b");
        }
        for bad in ["", "''", "two words", "t1.a\nb", "токен", "{\"id\":1}"] {
            assert!(token(bad).is_err(), "{bad}");
        }
    }
}
