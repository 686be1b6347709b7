//! Sign-in through OpenStack's Keystone v3: one token for each project, each with its catalog.

mod catalog;
mod credentials;
pub mod nova;
mod service;
mod sign_in;

pub use credentials::{read_file, read_token};
pub use service::Service;

use crate::{
    Http, Login, Result, ScopeChoice,
    api::{Api, Pages},
    http::{Complaint, Dialect, address},
    input,
    token::Latch,
};
use nodeyard_model::{Kind, Ref, ScopeRef};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value as Json;
use sign_in::{Identity, ProjectIssuer, UserIssuer};
use std::{collections::HashMap, sync::Arc};

pub type Project = Api<ProjectIssuer>;

pub struct Keystone {
    identity: Arc<Identity>,
    user: Arc<Api<UserIssuer>>,
    projects: Mutex<HashMap<String, Arc<Project>>>,
    flavors: nova::Flavors,
    /// The one that the file names.
    pub region: Option<String>,
}

/// What differs between the clouds that sign in this way.
pub struct Realm {
    pub dialect: &'static Dialect,
    /// Serves a pasted token, which comes with no address.
    pub default_url: &'static str,
    /// What to do about a 401.
    pub advice: &'static str,
}

/// The region and the project of a scope, whose id starts with `REGION:PROJECT`.
pub fn place(scope: &ScopeRef) -> Result<(&str, &str)> {
    let mut parts = scope.id().split(':');
    parts.next().zip(parts.next()).ok_or_else(|| {
        input::invalid(format!("\"{}\" does not name a region and a project.", scope.id()))
    })
}

/// For a cluster, an unborn group, or a group whose path is `CLUSTER/GROUP`.
pub fn cluster_of(reference: &Ref) -> Ref {
    let cluster = reference.path().split('/').next().unwrap_or_default();
    reference.unborn_cluster().unwrap_or_else(|| reference.scope().resource(Kind::Cluster, cluster))
}

/// Empty for a cluster.
pub fn group_id(reference: &Ref) -> &str {
    reference.path().split_once('/').map_or("", |(_, group)| group)
}

/// With an empty id, it starts the reference of every group of the cluster.
pub fn group_in(cluster: &Ref, id: &str) -> Ref {
    cluster.scope().resource(Kind::Group, &format!("{}/{id}", cluster.path()))
}

pub const fn dialect(name: &'static str) -> Dialect {
    Dialect { name, token_header: ("x-auth-token", ""), complaint }
}

/// The message is wrapped in `error`, or by Nova in one key that names the fault.
pub fn complaint(body: &Json) -> Option<Complaint> {
    let only = || body.as_object().filter(|map| map.len() == 1)?.values().next();
    let message = body.get("error").or_else(only)?.get("message")?.as_str()?;
    Some(Complaint { message: message.into(), ..Default::default() })
}

impl Keystone {
    pub fn new(login: Login, http: Http, realm: Realm) -> Result<Self> {
        let Realm { dialect, default_url, advice } = realm;
        let (auth_url, proof, region) = credentials::open(login, default_url)?;
        let (latch, turn) = (Latch::default(), Default::default());
        let identity = Arc::new(Identity { http, dialect, advice, auth_url, proof, latch, turn });
        let user = Arc::new(identity.api(UserIssuer(identity.clone())));
        let (projects, flavors) = Default::default();
        Ok(Keystone { identity, user, projects, flavors, region })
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

    fn project(&self, id: &str) -> Arc<Project> {
        let fresh = || {
            let (identity, user) = (self.identity.clone(), self.user.clone());
            Arc::new(self.identity.api(ProjectIssuer { identity, user, project: id.into() }))
        };
        self.projects.lock().entry(id.into()).or_insert_with(fresh).clone()
    }

    /// The regions in which the project has the service.
    pub async fn regions(&self, project: &str, service: &str) -> Result<Vec<String>> {
        Ok(self.project(project).tokens.current().await?.details.catalog.regions(service))
    }

    pub async fn service(&self, scope: &ScopeRef, service: &str) -> Result<Service> {
        let (region, project) = place(scope)?;
        let api = self.project(project);
        let token = api.tokens.current().await?;
        let base = token.details.catalog.url(service, region, &self.identity.auth_url)?;
        Ok(Service { api, base, header: None })
    }
}
