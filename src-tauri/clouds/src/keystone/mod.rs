//! Sign-in through OpenStack's Keystone v3: one token for each project, each with its catalog.

mod catalog;
mod credentials;
mod sign_in;

pub use credentials::{read_file, read_token};

use crate::{
    Error, ErrorKind, Http, Login, Result, ScopeChoice,
    api::{Api, Pages},
    http::{Complaint, Dialect, address},
    token::Latch,
};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value as Json;
use sign_in::{Identity, ProjectIssuer, UserIssuer};
use std::{collections::HashMap, sync::Arc};
use url::Url;

pub type Project = Api<ProjectIssuer>;

pub struct Keystone {
    identity: Arc<Identity>,
    user: Arc<Api<UserIssuer>>,
    projects: Mutex<HashMap<String, Arc<Project>>>,
}

pub const fn dialect(name: &'static str) -> Dialect {
    Dialect { name, token_header: ("x-auth-token", ""), complaint }
}

/// The message is wrapped in `error`, or by Nova in one key that names the fault.
fn complaint(body: &Json) -> Option<Complaint> {
    let only = || body.as_object().filter(|map| map.len() == 1)?.values().next();
    let message = body.get("error").or_else(only)?.get("message")?.as_str()?;
    Some(Complaint { message: message.into(), ..Default::default() })
}

impl Keystone {
    /// `default_url` serves a pasted token, which comes with no address.
    pub fn new(
        login: Login,
        http: Http,
        dialect: &'static Dialect,
        default_url: &str,
    ) -> Result<Self> {
        let (auth_url, proof) = credentials::open(login, default_url)?;
        let latch = Latch::default();
        let identity =
            Arc::new(Identity { http, dialect, auth_url, proof, latch, turn: Default::default() });
        let user = Arc::new(identity.api(UserIssuer(identity.clone())));
        Ok(Keystone { identity, user, projects: Mutex::default() })
    }

    pub async fn verify(&self) -> Result<()> {
        self.user.tokens.current().await.map(drop)
    }

    /// The projects that the credential can work in.
    pub async fn projects(&self) -> Result<Vec<ScopeChoice>> {
        #[derive(Deserialize)]
        struct Listed {
            id: String,
            name: Option<String>,
            enabled: Option<bool>,
        }
        if self.identity.is_pasted() {
            return Ok(self.user.tokens.current().await?.details.project.iter().cloned().collect());
        }
        let url = address::join(&self.identity.auth_url, "/auth/projects")?;
        let items = self.user.list(&url, "projects").await?;
        let listed = Pages { items, error: None }.decode::<Listed>("projects")?.into_iter();
        let enabled = listed.filter(|project| project.enabled != Some(false));
        Ok(enabled.map(|Listed { id, name, .. }| ScopeChoice { id, name }).collect())
    }

    pub fn project(&self, id: &str) -> Arc<Project> {
        let fresh = || {
            let (identity, user) = (self.identity.clone(), self.user.clone());
            Arc::new(self.identity.api(ProjectIssuer { identity, user, project: id.into() }))
        };
        self.projects.lock().entry(id.into()).or_insert_with(fresh).clone()
    }

    /// The regions in which the project has the service.
    pub async fn regions(&self, project: &str, service: &str) -> Result<Vec<String>> {
        let token = self.project(project).tokens.current().await?;
        match token.details.catalog.regions(service) {
            none if none.is_empty() => {
                let message =
                    format!("The catalog of project {project} lists no {service} service.");
                Err(Error::new(ErrorKind::Invalid, message))
            }
            regions => Ok(regions),
        }
    }

    pub async fn endpoint(&self, project: &Project, service: &str, region: &str) -> Result<Url> {
        let token = project.tokens.current().await?;
        token.details.catalog.url(service, region, &self.identity.auth_url)
    }
}
