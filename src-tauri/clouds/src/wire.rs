//! Tolerant reading of the clouds' JSON. A fault names its path and never quotes the value, which
//! may be a secret.

use serde::{Deserialize, Deserializer, de, de::DeserializeOwned};
use serde_json::Value as Json;

/// Takes the place of a sensitive value.
pub const HIDDEN: &str = "[hidden]";

const LONGEST_QUOTE: usize = 600;

/// `null` counts as absent. The error is a clause: "nodes[0].id is not a string".
pub fn decode<T: DeserializeOwned>(json: &Json) -> Result<T, String> {
    // Untyped parts keep their nulls if they can, so what is stored is what the cloud sent.
    if let Ok(value) = T::deserialize(json) {
        return Ok(value);
    }
    serde_path_to_error::deserialize(without_nulls(json)).map_err(|error| {
        let (path, cause) = (error.path().to_string(), error.inner().to_string());
        let (subject, parent) = match path.as_str() {
            "." => ("the top level", String::new()),
            path => (path, format!("{path}.")),
        };
        match (cause.strip_prefix("missing field "), cause.rsplit_once(", expected ")) {
            (Some(field), _) => format!("{parent}{} is missing", field.trim_matches('`')),
            (_, Some((_, it))) if it.starts_with("struct") => format!("{subject} is not an object"),
            (_, Some((_, expected))) => format!("{subject} is not {expected}"),
            _ => format!("{subject} is not as documented"),
        }
    })
}

fn without_nulls(json: &Json) -> Json {
    match json {
        Json::Object(map) => {
            let set = map.iter().filter(|(_, value)| !value.is_null());
            set.map(|(key, value)| (key.clone(), without_nulls(value))).collect()
        }
        Json::Array(items) => items.iter().map(without_nulls).collect(),
        other => other.clone(),
    }
}

/// A whole number, sent as a number or as a string.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Int(pub u64);

impl Int {
    pub fn count(self) -> u32 {
        self.0.try_into().unwrap_or(u32::MAX)
    }
}

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Json::deserialize(deserializer)?;
        let number = json.as_u64().or_else(|| json.as_str()?.parse().ok());
        number.map(Int).ok_or_else(|| mismatch("a whole number"))
    }
}

/// An enum's value. Protobuf sends a number where it has no name.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Word(pub String);

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Json::deserialize(deserializer)? {
            Json::String(word) => Ok(Word(word)),
            Json::Number(number) => Ok(Word(number.to_string())),
            _ => Err(mismatch("a word")),
        }
    }
}

fn mismatch<E: de::Error>(expected: &'static str) -> E {
    E::invalid_type(de::Unexpected::Other("value"), &expected)
}

pub fn non_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.into())
}

/// A server's words on one line of bounded length.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

pub fn sentence(text: &str) -> String {
    match one_line(text) {
        line if line.is_empty() => "No reason was given.".into(),
        line if line.ends_with(['.', '!', '?', '…']) => line,
        line => format!("{line}."),
    }
}
