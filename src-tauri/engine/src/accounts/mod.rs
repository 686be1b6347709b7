//! Accounts: adding them, signing them in again, and changing or removing them.

mod connect;
mod sign_in;
mod status;
mod vault;

pub use sign_in::{Discovery, Inspection, OfferView, SignIn, Source, inspect_file, local_profiles};
pub use status::{AccountStatus, AccountView, Problem};

pub(crate) use connect::{Keys, Secrets};

use crate::{Code, Engine, Error, Result, ScopeChoice, SecretString};
use chrono::Utc;

use nodeyard_model::{Time, words};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::{path::PathBuf, sync::Arc};

/// Accounts take these in turn, unless the user picks one.
const COLOURS: [Colour; 6] =
    [Colour::Violet, Colour::Teal, Colour::Pink, Colour::Bronze, Colour::Slate, Colour::Orange];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Account {
    /// Part of every reference, so it never changes.
    pub name: String,
    pub cloud: String,
    pub settings: Settings,
    pub endpoint: Option<String>,
    pub region: Option<String>,
    /// Such as "Service-account key".
    pub method: String,
    pub identity: Option<String>,
    pub needs_password: bool,
    pub keeping: Keeping,
    pub signed_in_at: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub colour: Colour,
    pub read_only: bool,
    pub scopes: Vec<ScopeChoice>,
    /// Names or ids of clusters to read whether or not the cloud lists them.
    pub clusters: Vec<String>,
}

/// A new value for one of the [`Settings`].
#[derive(Clone, Debug, Deserialize, Type)]
#[serde(tag = "type", content = "value", rename_all = "camelCase")]
pub enum Setting {
    Colour(Colour),
    ReadOnly(bool),
    Scopes(Vec<ScopeChoice>),
    Clusters(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Colour {
    Violet,
    Teal,
    Pink,
    Bronze,
    Slate,
    Orange,
}

/// Where an account's credential is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "place", rename_all = "camelCase")]
pub enum Keeping {
    /// In the data file, sealed by the key in the OS keyring.
    Sealed,
    /// Only in this process, until it exits.
    Memory { why: Option<String> },
    /// In the user's own file, which is read on use.
    Linked { path: PathBuf, profile: Option<String> },
}

/// Where the user wants a credential to be.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Keep {
    /// Fails with [`Code::NoKeyring`] where there is none.
    Sealed,
    SealedOrMemory,
    Memory,
    Linked,
}

#[derive(Debug, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct NewAccount {
    pub name: String,
    pub sign_in: SignIn,
    pub keep: Keep,
    /// With none, every folder or project that the account can see, or else the one its file names.
    pub scopes: Vec<ScopeChoice>,
    pub clusters: Vec<String>,
    pub read_only: bool,
    pub colour: Option<Colour>,
}

/// A new way in for an existing account.
#[derive(Debug, Deserialize, Type)]
pub struct Renewal {
    /// With none, the credential stays and only the password is new.
    pub source: Option<Source>,
    #[specta(type = Option<String>)]
    pub password: Option<SecretString>,
    /// With none, the endpoint stays.
    pub endpoint: Option<String>,
    pub keep: Keep,
}

impl Engine {
    /// Stores nothing unless the cloud accepts the credential.
    pub async fn add_account(self: &Arc<Self>, new: NewAccount) -> Result<Account> {
        let existing = self.store.accounts()?;
        let name = valid_name(&new.name, &existing)?;
        let mut scopes = valid_scopes(new.scopes)?;
        let clusters = valid_clusters(new.clusters, &new.sign_in.cloud)?;
        let offer = new.sign_in.offer()?;
        let connection = self.try_offer(&name, &new.sign_in, &offer, &clusters).await?;
        if scopes.is_empty() {
            scopes = Discovery::of(&*connection, &offer).await?.everything()?;
        }

        let SignIn { cloud, source, password, endpoint, region } = new.sign_in;
        let secrets = Secrets { credential: Some(offer.credential.clone()), password };
        let keep = if offer.holds_secret { new.keep } else { Keep::Linked };
        let (keeping, sealed) =
            self.keep(&name, keep, Some(source.pinned_to(&offer)), &secrets).await?;
        let colour = new.colour.unwrap_or(COLOURS[existing.len() % COLOURS.len()]);
        let account = Account {
            name,
            cloud,
            settings: Settings { colour, read_only: new.read_only, scopes, clusters },
            endpoint,
            region,
            method: offer.method,
            identity: offer.identity,
            needs_password: offer.needs_password,
            keeping,
            signed_in_at: Utc::now(),
        };
        self.store.insert_account(&account, sealed.as_deref())?;
        self.keys.remember(&account, secrets, connection);
        self.match_loops_to_accounts()?;
        self.welcome(&account.name)?;
        self.store.account(&account.name)
    }

    /// The account's drafts, runs and cached fleet stay, and so does its old credential if the
    /// cloud refuses the new one.
    pub async fn sign_in_again(self: &Arc<Self>, name: &str, renewal: Renewal) -> Result<Account> {
        let Renewal { source, password, endpoint, keep } = renewal;
        let mut account = self.store.account(name)?;
        account.endpoint = endpoint.or(account.endpoint);
        let (credential, source, keep) = match source.or_else(|| account.keeping.source()) {
            Some(source) => {
                let offer = source.offer(&account.cloud)?;
                let source = source.pinned_to(&offer);
                account.method = offer.method;
                account.identity = offer.identity;
                account.needs_password = offer.needs_password;
                let keep = if offer.holds_secret { keep } else { Keep::Linked };
                (Some(offer.credential), Some(source), keep)
            }
            None => (self.secrets(&account).await?.credential, None, keep),
        };
        let secrets = Secrets { credential, password };
        let connection = self.connect(&account, &secrets)?;
        connection.verify().await?;

        let (keeping, sealed) = self.keep(name, keep, source, &secrets).await?;
        let account = Account { keeping, signed_in_at: Utc::now(), ..account };
        self.store.update_sign_in(&account, sealed.as_deref())?;
        self.keys.remember(&account, secrets, connection);
        self.match_loops_to_accounts()?;
        self.store.account(name)
    }

    /// The settings that are not given stay as they are.
    pub fn change_account(self: &Arc<Self>, name: &str, changes: Vec<Setting>) -> Result<()> {
        let account = self.store.update_account(name, |account| {
            changes.into_iter().try_for_each(|setting| setting.give_to(account))
        })?;
        self.match_loops_to_accounts()?;
        let chosen: Vec<_> = account.settings.scopes.iter().map(|it| it.id.as_str()).collect();
        self.store.keep_only(name, &chosen)?;
        self.welcome(name)
    }

    /// Forgets the credential and the cached fleet. Runs, history and drafts stay.
    pub fn remove_account(self: &Arc<Self>, name: &str) -> Result<()> {
        self.store.account(name)?;
        let mut runs = self.store.unfinished_runs()?;
        runs.retain(|run| run.plan.subjects.iter().any(|subject| subject.account == name));
        if !runs.is_empty() {
            let runs = words::count(runs.len(), "unfinished run");
            let message = format!("{name} has {runs}. Let them end or stop them, then remove it.");
            return Err(Error::new(Code::Conflict, message));
        }
        self.store.delete_account(name)?;
        self.keys.forget(name);
        self.match_loops_to_accounts()?;
        self.store.keep_only(name, &[])
    }

    /// The folders or projects that an existing account can see.
    pub async fn discover(&self, name: &str) -> Result<Vec<ScopeChoice>> {
        Ok(self.connection(name).await?.discover().await?)
    }
}

impl Setting {
    fn give_to(self, Account { settings, cloud, .. }: &mut Account) -> Result<()> {
        match self {
            Setting::Colour(colour) => settings.colour = colour,
            Setting::ReadOnly(read_only) => settings.read_only = read_only,
            Setting::Scopes(scopes) if scopes.is_empty() => {
                return Err(Error::invalid("An account needs at least one folder or project."));
            }
            Setting::Scopes(scopes) => settings.scopes = valid_scopes(scopes)?,
            Setting::Clusters(clusters) => settings.clusters = valid_clusters(clusters, cloud)?,
        }
        Ok(())
    }
}

impl Keeping {
    fn source(&self) -> Option<Source> {
        let Keeping::Linked { path, profile } = self else { return None };
        Some(Source::File { path: path.clone(), profile: profile.clone() })
    }
}

pub(crate) fn valid_name(name: &str, existing: &[Account]) -> Result<String> {
    let name = name.trim();
    let allowed = |letter: char| letter.is_alphanumeric() || "-_. ".contains(letter);
    if !(1..=64).contains(&name.chars().count()) || !name.chars().all(allowed) {
        return Err(Error::invalid(
            "An account's name is 1 to 64 letters, digits, spaces, '-', '_' or '.'.",
        ));
    }
    if existing.iter().any(|account| account.name.to_lowercase() == name.to_lowercase()) {
        return Err(Error::invalid(format!("There is already an account named \"{name}\".")));
    }
    Ok(name.into())
}

pub(crate) fn valid_scopes(scopes: Vec<ScopeChoice>) -> Result<Vec<ScopeChoice>> {
    let mut valid: Vec<ScopeChoice> = vec![];
    for ScopeChoice { id, name } in scopes {
        let id = id.trim();
        let allowed = |letter: char| letter.is_ascii_alphanumeric() || "-_.:".contains(letter);
        if id.is_empty() || !id.chars().all(allowed) {
            return Err(Error::invalid(format!("\"{id}\" is not the id of a folder or project.")));
        }
        if valid.iter().all(|scope| scope.id != id) {
            valid.push(ScopeChoice { id: id.into(), name });
        }
    }
    Ok(valid)
}

pub(crate) fn valid_clusters(clusters: Vec<String>, cloud: &str) -> Result<Vec<String>> {
    let info = sign_in::cloud(cloud)?.info();
    let clusters: std::collections::BTreeSet<_> =
        clusters.iter().map(|it| it.trim().to_owned()).collect();
    if !info.named_clusters && !clusters.is_empty() {
        return Err(Error::invalid(format!(
            "{} lists its clusters, so none need be named.",
            info.label
        )));
    }
    Ok(clusters.into_iter().filter(|cluster| !cluster.is_empty()).collect())
}
