//! Where a request may go, and how ids become part of its address without changing its meaning.

use crate::{Error, ErrorKind, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::{Host, Position, Url};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// An address that a user or a catalog gave. With no scheme it is HTTPS, or HTTP on loopback.
pub fn parse(text: &str) -> Result<Url> {
    let text = text.trim();
    let parsed = if text.contains("://") {
        Url::parse(text)
    } else {
        let with = |scheme| Url::parse(&format!("{scheme}://{text}"));
        with("http").and_then(|url| if is_loopback(&url) { Ok(url) } else { with("https") })
    };
    let url = parsed.map_err(|cause| invalid(format!("The address is not a URL: {cause}.")))?;
    check(&url)?;
    Ok(url)
}

pub fn check(url: &Url) -> Result<()> {
    if !url.username().is_empty() || url.password().is_some() {
        return Err(invalid("An address must not hold a user name or a password.".into()));
    }
    match url.scheme() {
        "https" => Ok(()),
        "http" if is_loopback(url) => Ok(()),
        scheme => Err(invalid(format!(
            "{scheme}://{} is not an HTTPS address. Plain HTTP is allowed on loopback only.",
            host(url)
        ))),
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
        None => false,
    }
}

/// With its port, unless that is the usual one.
pub fn host(url: &Url) -> String {
    url[Position::BeforeHost..Position::AfterPort].into()
}

/// `/a/b`, with each segment percent-encoded.
pub fn path(segments: &[&str]) -> String {
    segments.iter().map(|segment| format!("/{}", utf8_percent_encode(segment, RESERVED))).collect()
}

/// An encoded path beneath the base's own, with its query if it has one.
pub fn join(base: &Url, path: &str) -> Result<Url> {
    let (path, query) = path.split_once('?').map_or((path, None), |(a, b)| (a, Some(b)));
    let joined = format!("{}{path}", base.path().trim_end_matches('/'));
    let mut url = base.clone();
    url.set_path(&joined);
    url.set_query(query.or(base.query()));
    // No encoding protects an empty id or `..`, which would address the parent instead.
    if url.path() != joined || !path.starts_with('/') || path.split('/').skip(1).any(str::is_empty)
    {
        return Err(invalid(format!("The path {path} holds an id that is not valid.")));
    }
    Ok(url)
}

/// An encoded path with these parameters added to its query.
pub fn query(path: &str, pairs: &[(&str, &str)]) -> String {
    let query = url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish();
    format!("{path}{}{query}", if path.contains('?') { '&' } else { '?' })
}

pub fn with_query(mut url: Url, pairs: &[(&str, &str)]) -> Url {
    url.query_pairs_mut().extend_pairs(pairs);
    url
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for good in ["http://127.0.0.1:1", "http://[::1]:1", "localhost:1", "https://a.example"] {
            assert!(parse(good).is_ok(), "{good}");
        }
        for bad in ["http://a.example", "http://localhost.example", "ftp://127.0.0.1", "a b"] {
            assert!(parse(bad).is_err(), "{bad}");
        }
        assert_eq!(parse("a.example:443").unwrap().as_str(), "https://a.example/");
        assert!(!parse("https://me:hunter2@a.example").unwrap_err().message.contains("hunter2"));
    }

    #[test]
    fn an_id_stays_one_segment() {
        let base = parse("https://a.example/v1/").unwrap();
        let url = |id| join(&base, &path(&["groups", id])).map(String::from);
        assert_eq!(url("a/b?c#d %").unwrap(), "https://a.example/v1/groups/a%2Fb%3Fc%23d%20%25");
        assert!(url("..").is_err() && url(".").is_err() && url("").is_err());
    }
}
