//! Google Cloud: one sign-in for sole-tenant node groups and bare-metal node pools.
//!
//! A scope is a project's id. The links in Google's replies are read for their names and never
//! followed: every address is built on the account's own hosts.

mod account;
mod credentials;
mod hosts;
pub mod links;
pub mod listing;
pub mod names;
mod sign_in;

pub use account::{Client, Listed};

use crate::{
    Cloud, CloudInfo, Connection, ErrorKind, Http, Login, Offer, Provider, Result,
    api::Api,
    bare_metal::BareMetal,
    http::{Complaint, Dialect, Failure},
    sole_tenant::SoleTenant,
};
use serde_json::Value as Json;
use std::{path::PathBuf, sync::Arc};

const LABEL: &str = "Google Cloud";

static DIALECT: Dialect =
    Dialect { name: LABEL, token_header: ("authorization", "Bearer "), complaint };

pub struct Google;

impl Cloud for Google {
    fn info(&self) -> CloudInfo {
        CloudInfo {
            id: "google",
            label: LABEL,
            mark: "GC",
            scope_noun: "project",
            file_help: "A service account's key (JSON), application_default_credentials.json, or one of gcloud's configurations.",
            token_help: "An access token from `gcloud auth print-access-token`, which lasts up to an hour.",
            endpoint_help: "Replaces every API host, and the one that issues tokens.",
            regions: &[],
            named_clusters: false,
        }
    }

    fn providers(&self) -> &'static [&'static dyn Provider] {
        &[&SoleTenant, &BareMetal]
    }

    fn read_file(&self, text: &str) -> Result<Vec<Offer>> {
        Ok(vec![credentials::read_file(text)?])
    }

    fn read_token(&self, token: &str) -> Result<Offer> {
        credentials::read_token(token)
    }

    fn local_files(&self) -> Vec<PathBuf> {
        credentials::local_files()
    }

    fn connect(&self, login: Login, http: Http) -> Result<Arc<dyn Connection>> {
        let credential: credentials::Credential = crate::input::stored(&login.credential)?;
        let hosts = hosts::Hosts::new(login.endpoint.as_deref(), credential.token_uri.as_deref())?;
        let issuer = sign_in::Oauth { http: http.clone(), hosts, credential };
        let api = Api::new(http, &DIALECT, issuer, Default::default());
        Ok(Arc::new(account::Account::new(login.account, api)))
    }
}

/// The items of a list that may be absent.
pub fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

/// Empty if there is none.
pub fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_default()
}

/// Whether the API is not enabled, as in most projects that have no use for it.
pub fn is_disabled(failure: &Failure) -> bool {
    let mut reasons = failure.body.iter().flat_map(|body| reasons(body));
    failure.is_refusal()
        && reasons.any(|it| ["SERVICE_DISABLED", "accessNotConfigured"].contains(&it))
}

/// The most exact first.
fn reasons(body: &Json) -> impl Iterator<Item = &str> {
    let error = &body["error"];
    let named = items(&error["details"]).chain(items(&error["errors"])).map(|it| &it["reason"]);
    named.chain([&error["status"]]).filter_map(Json::as_str)
}

fn complaint(body: &Json) -> Option<Complaint> {
    let error = &body["error"];
    // Sign-in has a flat error of its own.
    if let Some(code) = error.as_str() {
        let words = [text(&body["error_description"]), &format!("({code})")].join(" ");
        return Some(Complaint { message: words, ..Complaint::default() });
    }
    error["code"].as_u64()?;
    let kind = reasons(body).find_map(|reason| match reason {
        "RATE_LIMIT_EXCEEDED" | "rateLimitExceeded" | "userRateLimitExceeded" => {
            Some(ErrorKind::Throttled)
        }
        "resourceNotReady" | "RESOURCE_NOT_READY" | "conditionNotMet" => Some(ErrorKind::Conflict),
        "ALREADY_EXISTS" | "alreadyExists" => Some(ErrorKind::Invalid),
        _ => None,
    });
    Some(Complaint { message: text(&error["message"]).into(), request_id: None, kind })
}
