//! Which host serves each of Yandex Cloud's services.

use crate::{Result, http::address, input::invalid};
use url::Url;

/// Russia, then Kazakhstan.
const BASES: [&str; 2] = ["api.cloud.yandex.net", "api.yandexcloud.kz"];

pub const TOKENS_PATH: &str = "/iam/v1/tokens";

#[derive(Clone)]
pub struct Hosts {
    base: &'static str,
    /// Serves every service instead.
    single: Option<Url>,
}

impl Hosts {
    /// A file can name only Yandex's own hosts or loopback, so it cannot lead a token astray.
    pub fn of_profile(endpoint: Option<&str>) -> Result<Self> {
        let usual = Hosts { base: BASES[0], single: None };
        let hosts = usual.with_endpoint(endpoint)?;
        match &hosts.single {
            Some(url) if !address::is_loopback(url) => Err(invalid(format!(
                "Its endpoint is not one of Yandex Cloud's, {} or {}.",
                BASES[0], BASES[1]
            ))),
            _ => Ok(hosts),
        }
    }

    /// One of Yandex's bases chooses the region; any other address replaces every host.
    pub fn with_endpoint(self, endpoint: Option<&str>) -> Result<Self> {
        let Some(endpoint) = endpoint else { return Ok(self) };
        let url = address::parse(endpoint)?;
        Ok(match BASES.into_iter().find(|base| *base == address::host(&url)) {
            Some(base) => Hosts { base, single: None },
            None => Hosts { single: Some(url), ..self },
        })
    }

    pub fn service(&self, service: &str) -> Url {
        let own = || format!("https://{service}.{}", self.base).parse().expect("a valid address");
        self.single.clone().unwrap_or_else(own)
    }

    pub fn url(&self, service: &str, path: &str) -> Result<Url> {
        address::join(&self.service(service), path)
    }

    pub fn audience(&self) -> String {
        format!("https://iam.{}{TOKENS_PATH}", self.base)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_custom_endpoint_replaces_every_host_but_not_the_audience() {
        let hosts = Hosts::of_profile(Some("api.yandexcloud.kz:443")).unwrap();
        assert_eq!(hosts.service("mks").as_str(), "https://mks.api.yandexcloud.kz/");
        let hosts = hosts.with_endpoint(Some("127.0.0.1:9")).unwrap();
        assert_eq!(hosts.service("mks").as_str(), "http://127.0.0.1:9/");
        assert_eq!(hosts.audience(), "https://iam.api.yandexcloud.kz/iam/v1/tokens");
    }
}
