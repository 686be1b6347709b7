//! Metadata, SSH keys and variables. Their values are cut out of every reading, and a request holds
//! only slots for them. SSH keys are one entry of the metadata, shown as a field of their own.

use super::{
    fields::{METADATA, SSH_KEYS, VARIABLES},
    limits::pattern,
    network::entries,
    wire,
};
use crate::{reading, wire::HIDDEN};
use nodeyard_model::{
    Proposal, Value, Values,
    secret::{self, Secrets},
};
use regex_lite::Regex;
use serde_json::{Value as Json, json};
use std::{collections::BTreeMap, sync::LazyLock};

const KEYS_ENTRY: &str = "ssh-keys";
const OS_LOGIN: &str = "enable-oslogin";
pub const USER_DATA: &str = "user-data";
const MOST_ENTRIES: usize = 64;

static METADATA_KEY: LazyLock<Regex> = LazyLock::new(|| pattern("^[a-z][-_0-9a-z]{0,62}$"));
static VARIABLE_KEY: LazyLock<Regex> = LazyLock::new(|| pattern("^[a-zA-Z0-9._-]{1,128}$"));

pub fn cut_out(group: &wire::Group, raw: &mut Json) -> (Values, Secrets) {
    if let Some(Json::Object(metadata)) = raw.pointer_mut("/nodeTemplate/metadata") {
        metadata.values_mut().for_each(|value| *value = HIDDEN.into());
    }
    if let Some(Json::Array(variables)) = raw.get_mut("variables") {
        let values = variables.iter_mut().filter_map(|variable| variable.get_mut("value"));
        values.for_each(|value| *value = HIDDEN.into());
    }

    let mut secrets = Secrets::new();
    let mut stand_in = |field, key: &str, text: &str| {
        let stand_in = secret::in_cloud(field, key);
        secrets.insert(stand_in.clone(), text.into());
        (key.to_owned(), stand_in)
    };
    let mut metadata = group.node_template.metadata.clone();
    let keys = metadata.remove(KEYS_ENTRY).map(|text| stand_in(SSH_KEYS, "", &text).1);
    let metadata = metadata.iter().map(|(key, text)| stand_in(METADATA, key, text)).collect();
    let variables = group.variables.iter().map(|it| stand_in(VARIABLES, &it.key, &it.value));
    let values = reading::values([
        (SSH_KEYS, keys.map(Value::Text)),
        (METADATA, Some(Value::Map(metadata))),
        (VARIABLES, Some(Value::Map(variables.collect()))),
    ]);
    (values, secrets)
}

fn map(value: Option<&Value>) -> BTreeMap<String, String> {
    value.and_then(Value::as_map).cloned().unwrap_or_default()
}

pub fn metadata(proposal: &Proposal) -> Json {
    let keys = proposal.after(SSH_KEYS).and_then(Value::as_text);
    let mut entries = map(proposal.after(METADATA));
    entries.extend(keys.map(|stand_in| (KEYS_ENTRY.into(), stand_in.into())));
    entries.into_iter().map(|(key, stand_in)| (key, secret::slot(&stand_in))).collect()
}

/// Those that stay keep their order and their other members.
pub fn variables(proposal: &Proposal) -> Json {
    let mut wanted = map(proposal.after(VARIABLES));
    let mut variables = vec![];
    for mut entry in entries(&proposal.context.resource.raw["variables"]).iter().cloned() {
        if let Some(stand_in) = entry["key"].as_str().and_then(|key| wanted.remove(key)) {
            entry["value"] = secret::slot(&stand_in);
            variables.push(entry);
        }
    }
    let new = wanted.iter().map(|(key, it)| json!({"key": key, "value": secret::slot(it)}));
    variables.into_iter().chain(new).collect()
}

pub fn errors(field: &str, proposal: &Proposal) -> Vec<String> {
    const EITHER: &str =
        "Nodes take either SSH keys or the metadata key enable-oslogin. Remove one of them.";
    let (metadata, has_keys) = (map(proposal.after(METADATA)), proposal.after(SSH_KEYS).is_some());
    let fault = |key: &str| {
        match (field, key) {
        (SSH_KEYS, _) => metadata.contains_key(OS_LOGIN).then(|| EITHER.into()),
        (VARIABLES, _) => (!VARIABLE_KEY.is_match(key))
            .then(|| format!("The key \"{key}\" must have 1 to 128 Latin letters, digits or . _ -")),
        (_, KEYS_ENTRY) => Some("Enter these under SSH keys.".into()),
        (_, USER_DATA) => Some("Managed nodes take no user-data.".into()),
        (_, OS_LOGIN) => (has_keys && !proposal.touches(SSH_KEYS)).then(|| EITHER.into()),
        _ => (!METADATA_KEY.is_match(key)).then(|| {
            format!(
                "The key \"{key}\" must start with a letter and have up to 63 lower-case Latin letters, digits, '-' or '_'."
            )
        }),
    }
    };
    let set: Vec<_> = proposal.edits_of(field).filter(|edit| edit.to.is_some()).collect();
    let grows = field != VARIABLES && set.iter().any(|edit| edit.from.is_none());
    let too_many = (grows && metadata.len() + usize::from(has_keys) > MOST_ENTRIES)
        .then(|| format!("Metadata has up to {MOST_ENTRIES} entries, SSH keys included."));
    set.iter().filter_map(|edit| fault(&edit.key)).chain(too_many).collect()
}
