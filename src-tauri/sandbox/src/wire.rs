//! A request and its reply as plain values, so that a cloud is an ordinary function.

use axum::{
    body::Bytes,
    extract::Query,
    http::{HeaderMap, HeaderName, Method, StatusCode, Uri},
    response::{Html, IntoResponse, Response},
};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Call {
    pub method: Method,
    pub uri: Uri,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Call {
    pub fn segments(&self) -> Vec<&str> {
        self.uri.path().split('/').skip(1).collect()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn params(&self) -> Vec<(String, String)> {
        Query::try_from_uri(&self.uri).map(|Query(params)| params).unwrap_or_default()
    }

    /// A query parameter that is present and not empty.
    pub fn param(&self, name: &str) -> Option<String> {
        self.params()
            .into_iter()
            .find(|(key, value)| key == name && !value.is_empty())
            .map(|(_, value)| value)
    }

    /// The fields of a URL-encoded body.
    pub fn form(&self) -> Option<Value> {
        let uri = format!("/?{}", str::from_utf8(&self.body).ok()?).parse().ok()?;
        let Query(fields) = Query::<Vec<(String, String)>>::try_from_uri(&uri).ok()?;
        Some(fields.into_iter().collect())
    }

    pub fn json<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_json::from_slice(&self.body).map_err(|error| format!("invalid request body: {error}"))
    }

    /// As [`Self::json`], for servers that insist on the content type.
    pub fn declared_json<T: DeserializeOwned>(&self) -> Result<T, String> {
        match self.header("content-type") {
            Some(kind) if kind.starts_with("application/json") => self.json(),
            _ => Err("Content-Type must be application/json".into()),
        }
    }
}

pub struct Reply {
    pub status: u16,
    pub headers: Vec<(&'static str, String)>,
    /// Null is no body, and a string is an HTML page unless a header says otherwise.
    pub body: Value,
    /// The call changed a resource.
    pub applied: bool,
}

/// A refusal is a reply too; `Err` lets `?` return it early.
pub type Answer<T = Reply> = Result<T, Reply>;

/// A rule's verdict on a value. Each cloud wraps the reason in a refusal of its own shape.
pub type Verdict = Result<(), String>;

pub fn ensure(holds: bool, reason: impl Into<String>) -> Verdict {
    if holds { Ok(()) } else { Err(reason.into()) }
}

impl Reply {
    pub fn new(status: u16, body: Value) -> Self {
        Self { status, headers: Vec::new(), body, applied: false }
    }

    pub fn ok(body: Value) -> Self {
        Self::new(200, body)
    }

    /// A 200 whose body is `{key: value}`.
    pub fn wrap(key: &str, value: impl Into<Value>) -> Self {
        Self::ok(Value::from_iter([(key, value)]))
    }

    pub fn empty() -> Self {
        Self::new(204, Value::Null)
    }

    pub fn applied(self) -> Self {
        Self { applied: true, ..self }
    }

    pub fn header(mut self, name: &'static str, value: String) -> Self {
        self.headers.push((name, value));
        self
    }
}

impl IntoResponse for Reply {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let body = match self.body {
            Value::Null => ().into_response(),
            Value::String(page) => Html(page).into_response(),
            body => ([("content-type", "application/json")], body.to_string()).into_response(),
        };
        let headers = self
            .headers
            .into_iter()
            .filter_map(|(name, value)| Some((HeaderName::from_static(name), value.parse().ok()?)));
        (status, headers.collect::<HeaderMap>(), body).into_response()
    }
}
