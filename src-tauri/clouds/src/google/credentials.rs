//! Key files, user credentials, `gcloud` configurations and pasted tokens, as ways to sign in. Only
//! what the user brings is used: there is no search for default credentials.

use super::{sign_in::Key, text};
use crate::{
    Offer, Result,
    input::{self, invalid},
    wire::{self, non_empty},
};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::{collections::BTreeMap, env, path::PathBuf};

const EXPECTED: &str = "Bring a service account's key, application_default_credentials.json or a gcloud configuration.";

#[derive(Serialize, Deserialize)]
pub struct Credential {
    pub proof: Proof,
    pub token_uri: Option<String>,
    /// The project that pays for the calls.
    pub quota_project: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Proof {
    Key(Key),
    User(User),
    Token(String),
    /// `gcloud` holds the session that these flags choose.
    Gcloud(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub struct User {
    pub client_id: String,
    pub client_secret: String,
    pub refresh_token: String,
}

pub fn read_file(text: &str) -> Result<Offer> {
    let text = text.trim_start_matches('\u{feff}').trim();
    if text.is_empty() {
        return Err(invalid(format!("The file is empty. {EXPECTED}")));
    }
    if !text.starts_with('{') {
        return configuration(text);
    }
    of_json(&serde_json::from_str(text).map_err(|error| match error.is_eof() {
        true => invalid("The file is cut short: its JSON does not end. Download it again."),
        false => invalid(format!("The file is not valid JSON, at line {}.", error.line())),
    })?)
}

pub fn read_token(pasted: &str) -> Result<Offer> {
    let proof = Proof::Token(input::token(pasted)?);
    Ok(Offer::new("Access token", &Credential { proof, token_uri: None, quota_project: None }))
}

fn of_json(json: &Json) -> Result<Offer> {
    let member = |key: &str| non_empty(text(&json[key]));
    let faulty = |fault| invalid(format!("This is not a Google credential: {fault}. {EXPECTED}"));
    let (method, proof) = match text(&json["type"]) {
        "service_account" => {
            let key: Key = wire::decode(json).map_err(faulty)?;
            key.signer()?;
            ("Service-account key", Proof::Key(key))
        }
        "authorized_user" => ("User credentials", Proof::User(wire::decode(json).map_err(faulty)?)),
        "" => return Err(faulty("type is missing".into())),
        other => {
            let kind = wire::one_line(other);
            return Err(invalid(format!(
                "Credentials of the type {kind} cannot be used. {EXPECTED}"
            )));
        }
    };
    let (token_uri, quota_project) = (member("token_uri"), member("quota_project_id"));
    Ok(Offer {
        identity: member("client_email").or(member("account")),
        scope: member("project_id").or(quota_project.clone()),
        ..Offer::new(method, &Credential { proof, token_uri, quota_project })
    })
}

fn configuration(text: &str) -> Result<Offer> {
    let (mut section, mut properties) = ("", BTreeMap::new());
    for line in text.lines().map(str::trim) {
        if let Some(name) = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
            section = name;
        } else if let Some((key, value)) = line.split_once(['=', ':']) {
            properties.insert(format!("{section}/{}", key.trim()), value.trim());
        }
    }
    let property = |name: &str| non_empty(properties.get(name)?);
    let account = property("core/account").ok_or_else(|| match section {
        "" => invalid(format!("The file is neither JSON nor a gcloud configuration. {EXPECTED}")),
        _ => invalid("This gcloud configuration has no account. Run `gcloud auth login` first."),
    })?;
    let acting_as = property("auth/impersonate_service_account");

    let mut flags = vec![flag("account", &account)?];
    flags.extend(acting_as.as_ref().map(|it| flag("impersonate-service-account", it)).transpose()?);
    let credential = Credential {
        proof: Proof::Gcloud(flags),
        token_uri: property("auth/token_host"),
        // Its capitalised values are gcloud's own modes, not projects.
        quota_project: property("billing/quota_project").filter(|it| *it == it.to_lowercase()),
    };
    Ok(Offer {
        identity: acting_as.or(Some(account)),
        scope: property("core/project"),
        holds_secret: false,
        ..Offer::new("Sign-in through gcloud", &credential)
    })
}

/// `gcloud` is a script, so it is handed nothing that a shell could take for more than a name.
fn flag(name: &str, account: &str) -> Result<String> {
    match account.chars().all(|it| it.is_ascii_alphanumeric() || "@.-_+,:/'".contains(it)) {
        true => Ok(format!("--{name}={account}")),
        false => Err(invalid(format!("The configuration's {name} is not an account's name."))),
    }
}

pub fn local_files() -> Vec<PathBuf> {
    let variable = |name| env::var_os(name).filter(|it| !it.is_empty()).map(PathBuf::from);
    let settings = match cfg!(windows) {
        true => dirs::config_dir(),
        false => dirs::home_dir().map(|home| home.join(".config")),
    };
    let mut files = Vec::from_iter(variable("GOOGLE_APPLICATION_CREDENTIALS"));
    if let Some(folder) = variable("CLOUDSDK_CONFIG").or(settings.map(|it| it.join("gcloud"))) {
        files.push(folder.join("application_default_credentials.json"));
        files.dedup();
        let entries = folder.join("configurations").read_dir().into_iter().flatten().flatten();
        let mut configurations: Vec<_> = entries.map(|entry| entry.path()).collect();
        configurations.sort();
        files.extend(configurations);
    }
    files
}
