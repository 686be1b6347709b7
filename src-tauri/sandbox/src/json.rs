//! Reads and writes stored JSON. Tests may put anything there, so nothing here assumes a shape.

use serde_json::{Map, Value};

/// The value at a dotted path, or null.
pub fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    path.split('.').fold(value, |value, key| &value[key])
}

/// Puts a value at a dotted path, making its parents. Null removes it and makes none.
pub fn set(target: &mut Value, path: &str, value: Value) {
    if !target.is_object() && !value.is_null() {
        *target = Value::Object(Map::new());
    }
    let Some(object) = target.as_object_mut() else { return };
    match path.split_once('.') {
        None if value.is_null() => drop(object.remove(path)),
        None => drop(object.insert(path.to_owned(), value)),
        Some((key, _)) if value.is_null() && !object.contains_key(key) => {}
        Some((key, rest)) => set(object.entry(key).or_insert(Value::Null), rest, value),
    }
}

pub fn remove(target: &mut Value, path: &str) {
    set(target, path, Value::Null);
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A whole number, written as a number or a string.
pub fn whole(value: &Value) -> Option<i64> {
    value.as_i64().or_else(|| value.as_str()?.parse().ok())
}

pub fn int(value: &Value) -> i64 {
    whole(value).unwrap_or_default()
}

/// `key=value` pairs, separated by spaces, as an object.
pub fn pairs(text: &str) -> Value {
    text.split_whitespace().filter_map(|pair| pair.split_once('=')).collect()
}

/// What follows the last slash of a link or a resource name.
pub fn last_segment(value: &Value) -> &str {
    text(value).rsplit('/').next().unwrap_or_default()
}

/// The top-level fields in which two objects differ, with their new values; null for one that went.
pub fn changes(old: &Value, new: &Value) -> Map<String, Value> {
    let fields = entries(old).chain(entries(new)).map(|(field, _)| field);
    let changed = fields.filter(|field| new[field] != old[field]);
    changed.map(|field| (field.clone(), new[field].clone())).collect()
}

/// A count, if the value is one.
pub fn count(value: &Value) -> Option<usize> {
    whole(value)?.try_into().ok()
}
