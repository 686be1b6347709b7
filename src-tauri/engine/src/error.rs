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
    /// A database gave back something other than what was written to it.
    #[serde(skip)]
    pub is_damage: bool,
    /// Unlocking the keyring is all that it takes to get past it.
    #[serde(skip)]
    pub is_locked_out: bool,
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
        Error { code, message: message.into(), is_damage: false, is_locked_out: false }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Error::new(Code::Invalid, message)
    }

    pub(crate) fn storage(cause: impl std::fmt::Display) -> Self {
        Error::new(Code::Storage, format!("Nodeyard could not use its data folder: {cause}."))
    }

    /// For an error of the data file that passes through work on the cache, and says nothing of that.
    pub(crate) fn not_of_the_cache(self) -> Self {
        Error { is_damage: false, ..self }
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
        use rusqlite::{Error::*, ErrorCode::*};
        let is_damage = match &error {
            FromSqlConversionFailure(..) | InvalidColumnType(..) | Utf8Error(..) => true,
            IntegralValueOutOfRange(..) => true,
            SqliteFailure(_, Some(message)) if message == "malformed JSON" => true,
            _ => matches!(error.sqlite_error_code(), Some(NotADatabase | DatabaseCorrupt)),
        };
        let cause = match error.sqlite_error_code() {
            _ if is_damage => format!("a file in it is damaged ({error})"),
            Some(DiskFull) => "the disk is full. Free some space".into(),
            // Opening on a full disk fails like this, and so does a quota.
            Some(SystemIoFailure | CannotOpen) => {
                format!("{error}. Check that it can be written to and that the disk is not full")
            }
            _ => error.to_string(),
        };
        Error { is_damage, ..Error::storage(cause) }
    }
}

impl From<tokio::task::JoinError> for Error {
    fn from(error: tokio::task::JoinError) -> Self {
        Error::new(Code::Failed, format!("Nodeyard failed unexpectedly: {error}."))
    }
}
