//! Kubernetes' syntax for labels and taints, which every cloud enforces.

use serde_json::{Value, json};

use crate::json::{entries, text};

pub const EFFECTS: &[&str] = &["NoSchedule", "PreferNoSchedule", "NoExecute"];
/// The same, in the same order, as Yandex and Google spell them.
pub const EFFECT_ENUM: &[&str] = &["NO_SCHEDULE", "PREFER_NO_SCHEDULE", "NO_EXECUTE"];

/// Whether the whole of a text matches a pattern, which is compiled once.
macro_rules! fits {
    ($pattern:literal, $text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new(concat!("^(?:", $pattern, ")$")).expect("the pattern is valid")
        });
        PATTERN.is_match($text)
    }};
}
pub(crate) use fits;

fn is_name(name: &str) -> bool {
    fits!("[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?", name)
}

fn check_pair(key: &str, value: &str) -> Result<(), String> {
    let is_domain = |prefix: &str| {
        prefix.len() <= 253
            && prefix.split('.').all(|part| fits!("[a-z0-9]([-a-z0-9]*[a-z0-9])?", part))
    };
    if !key
        .split_once('/')
        .map_or(is_name(key), |(prefix, name)| is_domain(prefix) && is_name(name))
    {
        return Err(format!("{key:?} is not a valid key"));
    }
    if !value.is_empty() && !is_name(value) {
        return Err(format!("{value:?} is not a valid value"));
    }
    Ok(())
}

/// Checks the labels that are not in `old` already.
pub fn check_labels(labels: &Value, old: &Value) -> Result<(), String> {
    entries(labels)
        .filter(|(key, value)| old[key] != **value)
        .try_for_each(|(key, value)| check_pair(key, text(value)))
}

/// Checks the taints that are not in `old` already.
pub fn check_taints(taints: &[Value], old: &[Value], effects: &[&str]) -> Result<(), String> {
    for taint in taints.iter().filter(|taint| !old.contains(taint)) {
        let (key, effect) = (text(&taint["key"]), text(&taint["effect"]));
        check_pair(key, text(&taint["value"]))?;
        if !effects.contains(&effect) {
            return Err(format!("the effect of {key:?} must be one of {}", effects.join(", ")));
        }
        if taints.iter().filter(|other| other["key"] == key && other["effect"] == effect).count()
            > 1
        {
            return Err(format!("{key:?} is given twice with the effect {effect}"));
        }
    }
    Ok(())
}

/// `key=value:effect` taints, separated by spaces, as a list.
pub fn taints(text: &str) -> Value {
    let taint = |word: &str| {
        let (pair, effect) = word.split_once(':')?;
        let (key, value) = pair.split_once('=')?;
        Some(json!({"key": key, "value": value, "effect": effect}))
    };
    text.split_whitespace().filter_map(taint).collect()
}
