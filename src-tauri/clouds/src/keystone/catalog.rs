//! The services that a token opens. Their addresses come from the server, so each is checked before
//! a token goes there.

use crate::{Error, ErrorKind, Result, http::address};
use serde::Deserialize;
use std::collections::BTreeSet;
use url::Url;

#[derive(Clone, Default, Deserialize)]
pub struct Catalog(Vec<Service>);

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Service {
    r#type: String,
    endpoints: Vec<Endpoint>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Endpoint {
    interface: String,
    region_id: Option<String>,
    region: String,
    url: String,
}

impl Catalog {
    /// Pairs of region and address.
    fn public(&self, service: &str) -> impl Iterator<Item = (&str, &str)> {
        let endpoints =
            self.0.iter().filter(move |it| it.r#type == service).flat_map(|it| &it.endpoints);
        let public = endpoints.filter(|it| it.interface == "public");
        public.map(|it| (it.region_id.as_deref().unwrap_or(&it.region), it.url.as_str()))
    }

    pub fn regions(&self, service: &str) -> Vec<String> {
        let regions: BTreeSet<_> = self.public(service).map(|(region, _)| region).collect();
        regions.into_iter().map(Into::into).collect()
    }

    pub fn url(&self, service: &str, region: &str, auth_url: &Url) -> Result<Url> {
        let unusable = |why: &str| {
            let message =
                format!("The catalog has no usable address for {service} in {region}. {why}");
            Error::new(ErrorKind::Malformed, message)
        };
        let listed = self.public(service).find(|(it, _)| *it == region);
        let (_, text) = listed.ok_or_else(|| unusable("It lists none."))?;
        let url = address::parse(text).map_err(|error| unusable(&error.message))?;
        if address::is_loopback(&url) != address::is_loopback(auth_url) {
            let (from, to) = (address::host(auth_url), address::host(&url));
            return Err(unusable(&format!(
                "It leads from {from} to {to}, and a token never passes between loopback and other hosts."
            )));
        }
        Ok(url)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_catalog_leads_only_to_https_and_never_across_the_edge_of_loopback() {
        let leads = |auth: &str, url: &str| {
            let catalog: Catalog = serde_json::from_value(json!([{"type": "k8s", "endpoints": [
                {"interface": "admin", "region_id": "r", "url": auth},
                {"interface": "public", "region_id": "r", "url": url},
            ]}]))
            .unwrap();
            catalog.url("k8s", "r", &auth.parse().unwrap()).is_ok()
        };
        assert!(leads("https://id.example", "https://k8s.example/v1"));
        assert!(leads("http://127.0.0.1:1", "http://127.0.0.1:2/v1"));
        assert!(!leads("https://id.example", "http://k8s.example/v1"));
        assert!(!leads("https://id.example", "https://127.0.0.1/v1"));
        assert!(!leads("http://127.0.0.1:1", "https://k8s.example/v1"));
    }
}
