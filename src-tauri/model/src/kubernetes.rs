//! Kubernetes' syntax for node labels and taints.

use crate::Taint;
use regex_lite::Regex;
use std::sync::LazyLock;

pub const NO_EXECUTE: &str = "NoExecute";
pub const PREFER_NO_SCHEDULE: &str = "PreferNoSchedule";
pub const TAINT_EFFECTS: [&str; 3] = ["NoSchedule", PREFER_NO_SCHEDULE, NO_EXECUTE];

const NAME_RULE: &str =
    "up to 63 Latin letters, digits, '-', '_' or '.', with a letter or digit at both ends";

static NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?$").expect("a valid pattern")
});
static DOMAIN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$")
        .expect("a valid pattern")
});

pub fn check_label(key: &str, value: &str) -> Result<(), String> {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(a, b)| (Some(a), b));
    if prefix.is_some_and(|prefix| prefix.len() > 253 || !DOMAIN.is_match(prefix)) {
        Err(format!("In the key \"{key}\", the part before '/' must be a lower-case domain name."))
    } else if !NAME.is_match(name) {
        Err(format!("The key \"{key}\" must be {NAME_RULE}."))
    } else if !value.is_empty() && !NAME.is_match(value) {
        Err(format!("The value \"{value}\" of {key} must be empty or {NAME_RULE}."))
    } else {
        Ok(())
    }
}

pub fn check_taint(taint: &Taint) -> Result<(), String> {
    check_label(&taint.key, &taint.value)?;
    if TAINT_EFFECTS.contains(&taint.effect.as_str()) {
        return Ok(());
    }
    Err(format!(
        "The taint \"{taint}\" needs the effect NoSchedule, PreferNoSchedule or NoExecute."
    ))
}
