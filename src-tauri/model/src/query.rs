//! The one filter syntax of the fleet table and the command line.
//!
//! Words are looked for in names, ids, clusters, accounts and zones. `key:value` asks about one
//! property, and `a,b` allows either value. A leading `-` negates. Every term must hold, and letter
//! case never matters.

use crate::{
    Scale,
    row::{Row, version_numbers},
    typed::unquoted_split,
    words,
};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::cmp::Ordering;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Query(Vec<Term>);

#[derive(Clone, Debug, PartialEq)]
struct Term {
    negated: bool,
    test: Test,
}

#[derive(Clone, Debug, PartialEq)]
enum Test {
    Word(String),
    Is(Key, Vec<String>),
    Nodes(Vec<Ordering>, u32),
    Version(Vec<Ordering>, Vec<u32>),
}

/// A property that `key:value` can ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Key {
    Account,
    Provider,
    Cluster,
    Name,
    Zone,
    State,
    Scale,
    Label,
    Taint,
    Needs,
}

impl Key {
    pub const ALL: [(Key, &str); 10] = [
        (Key::Account, "account"),
        (Key::Provider, "provider"),
        (Key::Cluster, "cluster"),
        (Key::Name, "name"),
        (Key::Zone, "zone"),
        (Key::State, "state"),
        (Key::Scale, "scale"),
        (Key::Label, "label"),
        (Key::Taint, "taint"),
        (Key::Needs, "needs"),
    ];

    /// Every value under which the row is found.
    pub fn values(self, row: &Row) -> Vec<String> {
        match self {
            Key::Account => vec![row.account.clone()],
            Key::Provider => vec![row.provider.clone()],
            Key::Cluster => row.cluster.iter().cloned().collect(),
            Key::Name => vec![row.name.clone()],
            Key::Zone => row.zones.clone(),
            Key::State => vec![row.state.as_str().into()],
            Key::Scale => match row.scale {
                Some(Scale::Fixed { .. }) => vec!["fixed".into()],
                Some(Scale::Auto { .. }) => vec!["auto".into()],
                None => vec![],
            },
            Key::Label => {
                row.labels.iter().flat_map(|(k, v)| [k.clone(), format!("{k}={v}")]).collect()
            }
            Key::Taint => {
                let forms = row.taints.iter().flat_map(|taint| {
                    let pair = format!("{}={}", taint.key, taint.value);
                    [taint.key.clone(), pair, taint.to_string()]
                });
                forms.collect()
            }
            Key::Needs => row.needs_attention().then(|| "attention".into()).into_iter().collect(),
        }
    }

    /// The values that it can have, where they are few and fixed.
    fn choices(self) -> Option<&'static [&'static str]> {
        match self {
            Key::State => Some(&["ready", "changing", "degraded", "failed", "stopped", "unknown"]),
            Key::Scale => Some(&["fixed", "auto"]),
            Key::Needs => Some(&["attention"]),
            _ => None,
        }
    }
}

impl Query {
    pub fn parse(text: &str) -> Result<Query, String> {
        let lower = text.to_lowercase();
        let terms = unquoted_split(&lower, char::is_whitespace);
        terms.filter(|term| !term.is_empty()).map(Term::parse).collect::<Result<_, _>>().map(Query)
    }

    /// `haystack` is the row's [`haystack`], which callers keep because it is costly to build.
    pub fn matches(&self, row: &Row, haystack: &str) -> bool {
        // A row that cannot answer a comparison matches neither it nor its negation.
        self.0.iter().all(|term| term.test.holds(row, haystack) == Some(!term.negated))
    }
}

/// The text in which plain words are looked for.
pub fn haystack(row: &Row) -> String {
    let cluster = row.cluster.as_deref().unwrap_or_default();
    [&row.name, &row.id, cluster, &row.account, &row.zones.join("\n")].join("\n").to_lowercase()
}

impl Term {
    fn parse(text: &str) -> Result<Term, String> {
        let rest = text.strip_prefix('-').filter(|rest| !rest.is_empty());
        Ok(Term { negated: rest.is_some(), test: Test::parse(rest.unwrap_or(text))? })
    }
}

impl Test {
    fn parse(text: &str) -> Result<Test, String> {
        let Some(split) = text.find([':', '<', '>', '=']).filter(|_| !text.starts_with('"')) else {
            return Ok(Test::Word(text.replace('"', "")));
        };
        let (name, rest) = text.split_at(split);
        let value = rest.trim_start_matches([':', '<', '>', '=']);
        let operator = &rest[..rest.len() - value.len()];
        let (typed, value) = (value, value.replace('"', ""));
        if value.is_empty() {
            return Err(format!("\"{text}\" needs a value."));
        }
        let orderings = || match operator {
            ":" | "=" => Ok(vec![Ordering::Equal]),
            "<" => Ok(vec![Ordering::Less]),
            ">" => Ok(vec![Ordering::Greater]),
            "<=" => Ok(vec![Ordering::Less, Ordering::Equal]),
            ">=" => Ok(vec![Ordering::Greater, Ordering::Equal]),
            _ => Err(format!("\"{operator}\" is not a comparison. Use :, <, >, <= or >=.")),
        };
        let not_a = |what| format!("In \"{text}\", \"{value}\" is not a {what}.");
        match (name, Key::ALL.iter().find(|(_, known)| *known == name)) {
            ("nodes", _) => {
                Ok(Test::Nodes(orderings()?, value.parse().map_err(|_| not_a("whole number"))?))
            }
            ("version", _) => Ok(Test::Version(
                orderings()?,
                version_numbers(&value).ok_or_else(|| not_a("version"))?,
            )),
            (_, Some((key, _))) if operator == ":" => Test::is(*key, name, typed),
            (_, Some(_)) => Err(format!("Write \"{name}:{value}\", with a colon.")),
            (_, None) => {
                let known = Key::ALL.iter().map(|(_, name)| *name).chain(["nodes", "version"]);
                let known: Vec<_> = known.map(String::from).collect();
                Err(format!("There is no filter \"{name}\". Use {}.", words::list(&known, "or")))
            }
        }
    }

    fn is(key: Key, name: &str, values: &str) -> Result<Test, String> {
        let values: Vec<String> =
            unquoted_split(values, |it| it == ',').map(|it| it.replace('"', "")).collect();
        if let Some(choices) = key.choices()
            && let Some(wrong) = values.iter().find(|value| !choices.contains(&value.as_str()))
        {
            return Err(format!("\"{name}\" cannot be \"{wrong}\". Use {}.", choices.join(", ")));
        }
        Ok(Test::Is(key, values))
    }

    fn holds(&self, row: &Row, haystack: &str) -> Option<bool> {
        Some(match self {
            Test::Word(word) => haystack.contains(word),
            Test::Is(key, wanted) => {
                key.values(row).iter().any(|value| wanted.contains(&value.to_lowercase()))
            }
            Test::Nodes(allowed, count) => {
                allowed.contains(&row.nodes.or(row.wanted())?.cmp(count))
            }
            Test::Version(allowed, wanted) => {
                // 1.33.2 is version 1.33, neither above nor below it.
                let numbers = row.version_numbers()?;
                allowed.contains(&numbers.iter().take(wanted.len()).cmp(wanted))
            }
        })
    }
}
