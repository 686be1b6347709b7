//! What went wrong in a call to a cloud. A message never holds a token or a password.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Error {
    pub kind: ErrorKind,
    /// Whole sentences, with the cloud's own words where it gave any.
    pub message: String,
    pub request_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The credential no longer works, and only the user can mend that.
    SignedOut,
    Denied,
    /// The cloud itself said that the thing does not exist. A stray 404 page is `Malformed`.
    NotFound,
    Invalid,
    /// The resource is in the wrong state, or another operation is in the way.
    Conflict,
    Throttled,
    /// No connection was made, so the request never left.
    Unreachable,
    /// The request may have arrived, but no usable answer came back.
    Unanswered,
    /// The answer is not what the API documents.
    Malformed,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Error { kind, message: message.into(), request_id: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.request_id.iter().try_for_each(|id| write!(f, " (request {id})"))
    }
}
