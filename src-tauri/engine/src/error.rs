//! Errors as the fronts see them: sentences for people, and a code to branch on.

use nodeyard_clouds::ErrorKind;
use serde::{Deserialize, Serialize};
use specta::Type;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type, thiserror::Error)]
#[error("{message}")]
#[serde(rename = "Failure")]
pub struct Error {
    pub code: Code,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Code {
    /// The input is wrong, and nothing was sent.
    Invalid,
    /// Things have changed or are uncertain, and nothing was sent.
    Conflict,
    NeedsConfirmation,
    NotFound,
    SignedOut,
    Denied,
    Offline,
    NoKeyring,
    /// The data folder cannot be read or written.
    Storage,
    Failed,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Error { code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Error::new(Code::Invalid, message)
    }

    pub(crate) fn storage(cause: impl std::fmt::Display) -> Self {
        Error::new(Code::Storage, format!("Nodeyard could not use its data folder: {cause}."))
    }
}

impl From<nodeyard_clouds::Error> for Error {
    fn from(error: nodeyard_clouds::Error) -> Self {
        let code = match error.kind {
            ErrorKind::SignedOut => Code::SignedOut,
            ErrorKind::Denied => Code::Denied,
            ErrorKind::NotFound => Code::NotFound,
            ErrorKind::Invalid => Code::Invalid,
            ErrorKind::Unreachable => Code::Offline,
            _ => Code::Failed,
        };
        Error::new(code, error.to_string())
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Error::storage(error)
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Error::new(Code::Failed, format!("Nodeyard failed unexpectedly: {error}."))
    }
}
