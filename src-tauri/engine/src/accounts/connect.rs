//! One connection for each account, made on first use from wherever its secrets are kept.

use super::{Account, Keep, Keeping, Source, sign_in::cloud, vault::Vault};
use crate::{Code, Engine, Error, Result, SecretString};
use nodeyard_clouds::{Connection, Login};
use nodeyard_model::Time;
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use std::{collections::HashMap, sync::Arc};
use tokio::sync::OnceCell;

/// Where OpenStack's own tools look for it, and so where a server keeps it.
const PASSWORD_VARIABLE: &str = "OS_PASSWORD";

#[derive(Clone, Default)]
pub struct Secrets {
    pub credential: Option<SecretString>,
    pub password: Option<SecretString>,
}

#[derive(Default)]
pub struct Keys {
    vault: Arc<Vault>,
    held: Mutex<HashMap<String, Held>>,
}

struct Held {
    /// Tells this sign-in from a later one, which another process may have made.
    signed_in_at: Time,
    secrets: Option<Secrets>,
    /// Those that the connection was made with.
    clusters: Vec<String>,
    /// A failure is kept too, unless it is the keyring's: unlocking that lets every account in.
    connection: Arc<OnceCell<Result<Arc<dyn Connection>>>>,
}

impl Keys {
    pub(super) fn remember(
        &self,
        account: &Account,
        secrets: Secrets,
        connection: Arc<dyn Connection>,
    ) {
        let held = Held {
            signed_in_at: account.signed_in_at,
            secrets: Some(secrets),
            clusters: account.settings.clusters.clone(),
            connection: Arc::new(OnceCell::new_with(Some(Ok(connection)))),
        };
        self.held.lock().insert(account.name.clone(), held);
    }

    pub(super) fn forget(&self, account: &str) {
        self.held.lock().remove(account);
    }

    /// The next call signs in afresh, even if the last sign-in was refused.
    pub(crate) fn disconnect(&self, account: &str) {
        self.vault.forget_refusal();
        if let Some(held) = self.held.lock().get_mut(account) {
            held.connection = Arc::default();
        }
    }

    fn with<T>(&self, account: &Account, read: impl FnOnce(&Held) -> T) -> T {
        let mut all = self.held.lock();
        all.retain(|name, held| *name != account.name || held.signed_in_at == account.signed_in_at);
        let held = all.entry(account.name.clone()).or_insert_with(|| Held {
            signed_in_at: account.signed_in_at,
            secrets: None,
            clusters: vec![],
            connection: Arc::default(),
        });
        if held.clusters != account.settings.clusters {
            held.clusters.clone_from(&account.settings.clusters);
            held.connection = Arc::default();
        }
        read(held)
    }
}

impl Engine {
    pub(crate) async fn connection(&self, account: &str) -> Result<Arc<dyn Connection>> {
        let account = self.store.account(account)?;
        let cell = self.keys.with(&account, |held| held.connection.clone());
        let connect = || async {
            match self.secrets(&account).await {
                Err(error) if error.is_locked_out => Err(error),
                secrets => Ok(secrets.and_then(|secrets| self.connect(&account, &secrets))),
            }
        };
        cell.get_or_try_init(connect).await?.clone()
    }

    pub(super) fn connect(
        &self,
        account: &Account,
        secrets: &Secrets,
    ) -> Result<Arc<dyn Connection>> {
        let name = &account.name;
        let credential = secrets.credential.clone().ok_or_else(|| {
            signed_out(format!("The credential of {name} was held in memory only. Sign in again."))
        })?;
        let password = secrets.password.clone().filter(|it| !it.expose_secret().is_empty());
        if account.needs_password && password.is_none() {
            let advice = format!("Sign in again, or set {PASSWORD_VARIABLE}.");
            return Err(signed_out(format!("The password of {name} is not stored. {advice}")));
        }
        let login = Login {
            account: name.clone(),
            credential,
            password,
            endpoint: account.endpoint.clone(),
            region: account.region.clone(),
            clusters: account.settings.clusters.clone(),
        };
        Ok(cloud(&account.cloud)?.connect(login, self.http.clone())?)
    }

    pub(super) async fn secrets(&self, account: &Account) -> Result<Secrets> {
        let held = self.keys.with(account, |held| held.secrets.clone());
        if let Some(source) = account.keeping.source() {
            let offer = source.offer(&account.cloud).map_err(|error| signed_out(error.message))?;
            let from_environment = || std::env::var(PASSWORD_VARIABLE).ok().map(Into::into);
            let password = held.and_then(|held| held.password).or_else(from_environment);
            return Ok(Secrets { credential: Some(offer.credential), password });
        }
        match (held, self.store.sealed_secrets(&account.name)?) {
            (None, Some(sealed)) => {
                let opened = self.unseal(&account.name, sealed).await;
                opened.map_err(|error| Error { code: Code::SignedOut, ..error })
            }
            (held, _) => Ok(held.unwrap_or_default()),
        }
    }

    /// Decides where an account's secrets go, and seals them if that is the data file.
    pub(super) async fn keep(
        &self,
        account: &str,
        keep: Keep,
        source: Option<Source>,
        secrets: &Secrets,
    ) -> Result<(Keeping, Option<Vec<u8>>)> {
        match (keep, source) {
            (Keep::Memory, _) => Ok((Keeping::Memory { why: None }, None)),
            (Keep::Linked, Some(Source::File { path, profile })) => {
                let path =
                    std::path::absolute(path).map_err(|error| Error::invalid(error.to_string()))?;
                Ok((Keeping::Linked { path, profile }, None))
            }
            (Keep::Linked, _) => Err(Error::invalid("Only a file can be linked.")),
            (Keep::Sealed | Keep::SealedOrMemory, _) => match self.seal(account, secrets).await {
                Ok(sealed) => Ok((Keeping::Sealed, Some(sealed))),
                Err(error) if error.code == Code::NoKeyring && keep == Keep::SealedOrMemory => {
                    Ok((Keeping::Memory { why: Some(error.message) }, None))
                }
                Err(error) => Err(error),
            },
        }
    }

    pub(crate) async fn unseal(&self, owner: &str, sealed: Vec<u8>) -> Result<Secrets> {
        let (vault, name, owner) =
            (self.keys.vault.clone(), self.store.vault_name()?, owner.to_owned());
        tokio::task::spawn_blocking(move || vault.open(&name, &owner, &sealed)).await?
    }

    pub(crate) async fn seal(&self, account: &str, secrets: &Secrets) -> Result<Vec<u8>> {
        let (vault, name) = (self.keys.vault.clone(), self.store.vault_name()?);
        let (owner, secrets, turn) =
            (account.to_owned(), secrets.clone(), self.store.lock_later("vault"));
        tokio::task::spawn_blocking(move || {
            // Two processes must not each make a key.
            let _turn = turn()?;
            vault.seal(&name, &owner, &secrets)
        })
        .await?
    }
}

fn signed_out(message: String) -> Error {
    Error::new(Code::SignedOut, message)
}
