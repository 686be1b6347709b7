//! Reads a request against its schema, as a proto3 JSON parser reads it.
//!
//! Unknown fields and wrong types are refused. What comes out is in the form of a reply: defaults
//! left out, int64 as strings.

use std::fmt;

use serde_json::{Map, Value};

use self::Type::*;
use crate::json::{entries, list, whole};

pub type Fields = &'static [(&'static str, Type)];

pub enum Type {
    Text,
    Int64,
    Int32,
    /// A JSON number that is whole and not negative.
    Count,
    Flag,
    Duration,
    Enum(&'static [&'static str]),
    TextMap,
    /// A map whose values may be null.
    MapOf(&'static Type),
    /// Shown in replies, and ignored in requests.
    Output,
    List(&'static Type),
    Message(Fields),
    /// A message that a mask can name only as a whole.
    Whole(Fields),
    OneOf(Fields),
}

pub struct Problem {
    pub path: String,
    pub reason: String,
}

type Checked<T> = Result<T, Problem>;

impl fmt::Display for Problem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}: {}", self.path, self.reason)
    }
}

fn invalid(path: &str, reason: impl Into<String>) -> Problem {
    Problem { path: path.to_owned(), reason: reason.into() }
}

/// Reads a request made of all of `fields`.
///
/// A field or enum value that `stored` has in the same place counts as known: a server that shows
/// it also takes it back.
pub fn read(request: &Value, fields: &[Fields], stored: &Value) -> Checked<Value> {
    message(request, fields, "", &[stored]).map(Value::Object)
}

/// Whether an update mask can name this dotted path.
pub fn has_path(fields: &[(&str, Type)], path: &str) -> bool {
    let (name, rest) = path.split_once('.').map_or((path, None), |(name, rest)| (name, Some(rest)));
    match (fields.iter().find(|(field, _)| *field == name), rest) {
        (Some((_, kind)), None) => !matches!(kind, Output),
        (Some((_, Message(fields) | OneOf(fields))), Some(rest)) => has_path(fields, rest),
        _ => false,
    }
}

fn message(
    value: &Value,
    fields: &[Fields],
    path: &str,
    stored: &[&Value],
) -> Checked<Map<String, Value>> {
    let object = value.as_object().ok_or_else(|| {
        invalid(if path.is_empty() { "body" } else { path }, "expected an object")
    })?;
    let mut read = Map::new();
    for (name, value) in object {
        let path = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        let stored: Vec<_> = stored.iter().filter_map(|stored| stored.get(name)).collect();
        let value = match fields.iter().copied().flatten().find(|(field, _)| field == name) {
            Some(_) if value.is_null() => continue,
            Some((_, kind)) => match field(value, kind, &path, &stored)? {
                value if is_default(&value, kind) => continue,
                value => value,
            },
            // The top level is left out of this: its read-only fields are shown but never taken.
            None if path.contains('.') && stored.contains(&value) => value.clone(),
            None => return Err(invalid(&path, "unknown field")),
        };
        read.insert(name.clone(), value);
    }
    Ok(read)
}

fn field(value: &Value, kind: &Type, path: &str, stored: &[&Value]) -> Checked<Value> {
    let (read, expected) = match kind {
        Text => (value.is_string().then(|| value.clone()), "a string"),
        Count => (
            value.as_u64().filter(|count| *count <= i32::MAX as u64).map(Value::from),
            "a whole number, 0 or more",
        ),
        Output => (Some(Value::Null), ""),
        MapOf(item) => {
            for (_, value) in entries(value).filter(|(_, value)| !value.is_null()) {
                field(value, item, path, &[])?;
            }
            (value.is_object().then(|| value.clone()), "a map")
        }
        Flag => (value.is_boolean().then(|| value.clone()), "true or false"),
        Int64 => (whole(value).map(|number| number.to_string().into()), "a whole number"),
        Int32 => (
            whole(value).and_then(|number| i32::try_from(number).ok()).map(Value::from),
            "a whole number",
        ),
        Duration => (
            seconds(value).map(|seconds| format!("{seconds}s").into()),
            "seconds, such as \"3600s\"",
        ),
        Enum(names) => {
            let known = |name: &&str| {
                names.contains(name) || name.ends_with("_UNSPECIFIED") || stored.contains(&value)
            };
            (value.as_str().filter(known).map(Value::from), "one of the enum's names")
        }
        TextMap => {
            let is_map = value.as_object().is_some_and(|map| map.values().all(Value::is_string));
            (is_map.then(|| value.clone()), "a map of strings")
        }
        List(item) => {
            let stored: Vec<_> = stored.iter().flat_map(|stored| list(stored)).collect();
            let items = value
                .as_array()
                .map(|items| items.iter().map(|value| field(value, item, path, &stored)).collect());
            (items.transpose()?, "a list")
        }
        Message(fields) | Whole(fields) => {
            return message(value, &[fields], path, stored).map(Value::Object);
        }
        OneOf(fields) => {
            let read = message(value, &[fields], path, stored)?;
            ((read.len() == 1).then_some(read.into()), "exactly one member")
        }
    };
    read.ok_or_else(|| invalid(path, format!("expected {expected}")))
}

fn is_default(value: &Value, kind: &Type) -> bool {
    match kind {
        Text => value == "",
        Flag => value == false,
        Output => true,
        Int64 | Int32 | Count => whole(value) == Some(0),
        Enum(_) => value.as_str().is_some_and(|name| name.ends_with("_UNSPECIFIED")),
        TextMap | MapOf(_) => value.as_object().is_some_and(Map::is_empty),
        List(_) => list(value).is_empty(),
        Duration | Message(_) | Whole(_) | OneOf(_) => false,
    }
}

pub fn seconds(duration: &Value) -> Option<f64> {
    let number = duration.as_str()?.strip_suffix('s')?;
    crate::kubernetes::fits!(r"-?[0-9]+(\.[0-9]{1,9})?", number).then(|| number.parse().ok())?
}
