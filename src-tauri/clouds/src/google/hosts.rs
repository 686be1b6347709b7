//! Which host serves each of Google's APIs.

use crate::{Result, http::address, input::invalid};
use url::Url;

#[derive(Clone)]
pub struct Hosts {
    /// Serves every API, and issues the tokens.
    single: Option<Url>,
}

impl Hosts {
    /// A file can name only Google or loopback, so it cannot lead its secret astray. One that names
    /// loopback belongs to a sandbox, and nothing of it may reach Google.
    pub fn new(endpoint: Option<&str>, token_uri: Option<&str>) -> Result<Self> {
        let issuer = token_uri.map(address::parse).transpose();
        let local =
            issuer.as_ref().ok().and_then(Option::as_ref).filter(|it| address::is_loopback(it));
        let single = match (endpoint.map(address::parse).transpose()?, local) {
            (Some(endpoint), Some(_)) if is_googles(&endpoint) => {
                return Err(invalid("This file is for a server on this machine, not for Google."));
            }
            (Some(endpoint), _) => Some(endpoint),
            (None, Some(local)) => Some(address::parse(&local.origin().ascii_serialization())?),
            (None, None) if issuer.as_ref().is_ok_and(|it| it.as_ref().is_none_or(is_googles)) => {
                None
            }
            (None, None) => {
                return Err(invalid(
                    "The file's token_uri is not Google's. To use another server, set the account's endpoint.",
                ));
            }
        };
        Ok(Hosts { single })
    }

    pub fn service(&self, service: &str) -> Url {
        let own = || format!("https://{service}.googleapis.com").parse().expect("a valid address");
        self.single.clone().unwrap_or_else(own)
    }

    pub fn url(&self, service: &str, path: &str) -> Result<Url> {
        address::join(&self.service(service), path)
    }
}

fn is_googles(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    host.ends_with(".googleapis.com") || host == "accounts.google.com"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_goes_only_to_google_to_loopback_or_to_the_accounts_endpoint() {
        let (google, local) = ("https://oauth2.googleapis.com/token", "http://127.0.0.1:9/token");
        let other = "https://googleapis.com.example/token";
        for (endpoint, token_uri, expected) in [
            (None, google, Some("https://compute.googleapis.com/")),
            (None, local, Some("http://127.0.0.1:9/")),
            (None, other, None),
            (None, "http://oauth2.googleapis.com/token", None),
            (Some("127.0.0.1:8"), google, Some("http://127.0.0.1:8/")),
            (Some("127.0.0.1:8"), other, Some("http://127.0.0.1:8/")),
            (Some("compute.googleapis.com"), local, None),
        ] {
            let compute =
                Hosts::new(endpoint, Some(token_uri)).ok().map(|it| it.service("compute"));
            assert_eq!(compute.as_ref().map(Url::as_str), expected, "{endpoint:?} {token_uri}");
        }
    }
}
