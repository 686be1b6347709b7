//! A cloud is what an account signs in to. It has one provider or several.

use crate::{Http, Provider, Result, Session};
use async_trait::async_trait;
use nodeyard_model::ScopeRef;
use secrecy::SecretString;
use serde::{Deserialize, Serialize};
use specta::Type;
use std::{path::PathBuf, sync::Arc};

pub trait Cloud: Sync {
    fn info(&self) -> CloudInfo;

    fn providers(&self) -> &'static [&'static dyn Provider];

    /// The ways to sign in that a file holds, the file's own default first. Never empty: the error
    /// says what is wrong with the file, without quoting it.
    fn read_file(&self, text: &str) -> Result<Vec<Offer>>;

    fn read_token(&self, token: &str) -> Result<Offer>;

    /// Where the vendor's own tools keep their profiles on this machine.
    fn local_files(&self) -> Vec<PathBuf> {
        vec![]
    }

    /// Makes no call: the first request signs in.
    fn connect(&self, login: Login, http: Http) -> Result<Arc<dyn Connection>>;
}

#[derive(Clone, Copy, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct CloudInfo {
    pub id: &'static str,
    pub label: &'static str,
    /// Two letters.
    pub mark: &'static str,
    /// "folder" or "project".
    pub scope_noun: &'static str,
    /// Which file to bring, and where to get it.
    pub file_help: &'static str,
    pub token_help: &'static str,
    /// What a custom endpoint replaces.
    pub endpoint_help: &'static str,
    /// Where a credential does not say which region it is for. The first is the default.
    pub regions: &'static [Region],
    /// Whether clusters may have to be named by the user, as the cloud may not list them.
    pub named_clusters: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Type)]
pub struct Region {
    pub id: &'static str,
    pub label: &'static str,
}

/// One way to sign in.
#[derive(Clone, Debug)]
pub struct Offer {
    /// Its name, in a file that holds several.
    pub profile: Option<String>,
    /// Such as "Service-account key".
    pub method: String,
    /// Who signs in, if that is known without asking the cloud.
    pub identity: Option<String>,
    /// The folder or project that the file names.
    pub scope: Option<String>,
    pub needs_password: bool,
    /// False where a vendor's tool holds the secret, so there is nothing to keep but the link.
    pub holds_secret: bool,
    /// Just what this offer needs, in a form that only its cloud reads.
    pub credential: SecretString,
}

pub struct Login {
    pub account: String,
    pub credential: SecretString,
    pub password: Option<SecretString>,
    /// Replaces the cloud's own hosts. Nothing may then go anywhere else.
    pub endpoint: Option<String>,
    /// The id of one of the cloud's regions.
    pub region: Option<String>,
    /// Names or ids of clusters to read whether or not the cloud lists them.
    pub clusters: Vec<String>,
}

/// A folder or a project.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct ScopeChoice {
    pub id: String,
    pub name: Option<String>,
}

/// A signed-in account. Tokens renew themselves. Once the cloud refuses the credential itself,
/// every call fails as signed out without asking again, so a wrong password cannot lock a user out.
#[async_trait]
pub trait Connection: Send + Sync {
    /// Proves that the cloud accepts the credential.
    async fn verify(&self) -> Result<()>;

    /// The folders or projects that the account may see.
    async fn discover(&self) -> Result<Vec<ScopeChoice>>;

    /// The listings that cover one folder or project, such as one for each region.
    async fn listings(&self, scope: &str) -> Result<Vec<ScopeRef>>;

    fn session(&self, provider: &str) -> &dyn Session;
}
