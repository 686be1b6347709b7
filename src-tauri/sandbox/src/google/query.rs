//! Query parameters, filters and pages. A page token names the last item given.

use base64::{Engine, engine::general_purpose::URL_SAFE};
use regex_lite::Regex;
use serde_json::{Value, json};

use super::invalid;
use crate::{
    json::{at, set},
    wire::{Answer, Call},
    world::World,
};

const STANDARD_PARAMS: [&str; 5] = ["alt", "prettyPrint", "fields", "quotaUser", "$.xgafv"];

/// Google reads `snake_case` and `camelCase` alike.
pub fn camel(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |mut name, word| {
        let mut letters = word.chars();
        name.extend(letters.next().map(|letter| letter.to_ascii_uppercase()));
        name + letters.as_str()
    })
}

pub struct Query(Vec<(String, String)>);

impl Query {
    /// Refuses any parameter that is neither `known` nor taken by every call.
    pub fn of(call: &Call, known: &[&str]) -> Answer<Self> {
        let params: Vec<_> =
            call.params().into_iter().map(|(name, value)| (camel(&name), value)).collect();
        let is_known = |name: &str| known.contains(&name) || STANDARD_PARAMS.contains(&name);
        match params.iter().find(|(name, _)| !is_known(name)) {
            Some((name, _)) => Err(invalid(format!("Unknown query parameter {name:?}."))),
            None => Ok(Self(params)),
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0
            .iter()
            .find(|(key, value)| key == name && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    /// gcloud writes `True`.
    pub fn flag(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    pub fn count(&self, name: &str) -> Answer<Option<usize>> {
        let parse = |value: &str| {
            value.parse().map_err(|_| invalid(format!("Invalid value for {name}: {value:?}.")))
        };
        self.get(name).map(parse).transpose()
    }
}

/// One comparison of a filter.
struct Term {
    path: String,
    pattern: Regex,
    is_wanted: bool,
}

impl Term {
    /// `field = value`, `field != value`, `field eq pattern` or `field ne pattern`.
    fn parse(term: &str) -> Option<Self> {
        let term = term.trim();
        let (path, rest) = term.split_at(term.find([' ', '=', '!'])?);
        let (operator, value) = ["!=", "=", "eq ", "ne "]
            .into_iter()
            .find_map(|operator| Some((operator, rest.trim_start().strip_prefix(operator)?)))?;
        let value = value.trim().trim_matches(['"', '\'']);
        let pattern = match operator {
            "=" | "!=" if value.contains('"') => return None,
            "=" | "!=" => regex_lite::escape(value),
            _ => value.to_owned(),
        };
        let pattern = Regex::new(&format!("^(?:{pattern})$")).ok()?;
        Some(Self { path: path.to_owned(), pattern, is_wanted: matches!(operator, "=" | "eq ") })
    }

    /// One term, or several in brackets that must all hold.
    fn parse_all(filter: &str) -> Option<Vec<Self>> {
        match filter.trim().strip_prefix('(').and_then(|inner| inner.strip_suffix(')')) {
            Some(inner) => inner
                .replace(") AND (", ")(")
                .replace(") (", ")(")
                .split(")(")
                .map(Self::parse)
                .collect(),
            None => Some(vec![Self::parse(filter)?]),
        }
    }

    fn holds(&self, item: &Value) -> bool {
        let value = at(item, &self.path);
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        self.pattern.is_match(&text) == self.is_wanted
    }
}

pub struct Page {
    /// The key of the last item of the page before.
    pub after: String,
    size: usize,
    filter: Vec<Term>,
    path: String,
}

impl Page {
    pub fn of(world: &World, call: &Call, query: &Query, size: usize) -> Answer<Self> {
        let path = call.uri.path().to_owned();
        let after = query.get("pageToken").map(|token| {
            let cursor =
                URL_SAFE.decode(token).ok().and_then(|cursor| String::from_utf8(cursor).ok());
            cursor
                .and_then(|cursor| Some(cursor.strip_prefix(&path)?.to_owned()))
                .ok_or_else(|| invalid("Invalid value for pageToken."))
        });
        let filter = query.get("filter").map(|filter| {
            Term::parse_all(filter).ok_or_else(|| invalid("Invalid list filter expression."))
        });
        Ok(Self {
            after: after.transpose()?.unwrap_or_default(),
            size: size.min(world.quirks().max_page_size),
            filter: filter.transpose()?.unwrap_or_default(),
            path,
        })
    }

    /// This page of `items`, which come in the order of their keys, and the next one's token.
    pub fn take(
        &self,
        items: impl Iterator<Item = (String, Value)>,
    ) -> (Vec<Value>, Option<String>) {
        let mut items = items.filter(|(key, item)| {
            *key > self.after && self.filter.iter().all(|term| term.holds(item))
        });
        let (keys, page): (Vec<_>, Vec<_>) = items.by_ref().take(self.size).unzip();
        let last = items.next().and(keys.last());
        (page, last.map(|key| URL_SAFE.encode(format!("{}{key}", self.path))))
    }

    /// A listing's body, in which an empty list is a missing key.
    pub fn body(&self, field: &str, items: impl Iterator<Item = (String, Value)>) -> Value {
        let (page, token) = self.take(items);
        let mut body = json!({});
        set(&mut body, field, (!page.is_empty()).then_some(page).into());
        set(&mut body, "nextPageToken", token.into());
        body
    }
}

/// Items in the order of a field, which is their key.
pub fn sorted_by(
    field: &str,
    items: impl Iterator<Item = Value>,
) -> impl Iterator<Item = (String, Value)> {
    let mut items: Vec<_> = items.map(|item| (item[field].to_string(), item)).collect();
    items.sort_by(|(one, _), (other, _)| one.cmp(other));
    items.into_iter()
}
