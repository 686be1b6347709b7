//! Help with writing a query: what may come next, and how far it can see.

use super::parse;
use crate::{Engine, Result};
use nodeyard_model::{
    query::{self, Completion, Facet, Key},
    row::Row,
    words,
};
use serde::Serialize;
use specta::Type;

const MOST_FACETS: usize = 100;

/// How many of the fleet's nodes a search can find.
#[derive(Clone, Debug, PartialEq, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Coverage {
    /// The search is for an address, which fewer nodes have than a name.
    pub by_address: bool,
    pub known: u32,
    pub nodes: u32,
    /// Groups of unknown size, which make `nodes` a lower bound.
    pub uncounted: u32,
    pub sentence: String,
}

impl Engine {
    /// None unless the query looks among nodes.
    pub fn node_coverage(&self, query: &str) -> Result<Option<Coverage>> {
        let Some(key) = parse(query)?.node_search() else { return Ok(None) };
        self.with_index(|index| Some(Coverage::of(index.rows(), key == Key::Ip)))
    }

    /// Completes the term that `text` ends with.
    pub fn complete_query(&self, text: &str) -> Result<Completion> {
        self.with_fleet(|index| query::complete(text, index.rows()))
    }

    /// The commonest values of a property that hold `text`, to filter by.
    pub fn facets(&self, key: Key, text: &str) -> Result<Vec<Facet>> {
        self.with_fleet(|index| query::facets(key, text, MOST_FACETS, index.rows()))
    }
}

impl Coverage {
    fn of<'a>(rows: impl Iterator<Item = &'a Row>, by_address: bool) -> Coverage {
        let (mut known, mut nodes, mut uncounted) = (0, 0u32, 0);
        for row in rows {
            let hosts = row.hosts.iter().flatten();
            known += hosts.filter(|host| !by_address || host.address.is_some()).count() as u32;
            nodes = nodes.saturating_add(row.count().unwrap_or_default());
            uncounted += u32::from(row.count().is_none());
        }
        let all = match uncounted {
            0 => words::count(nodes, "node"),
            _ => format!("{} or more nodes", words::figure(nodes)),
        };
        let what = if by_address { "Addresses" } else { "Names" };
        let figure = words::figure(known);
        let sentence = format!("{what} are known for {figure} of the fleet's {all}.");
        Coverage { by_address, known, nodes, uncounted, sentence }
    }

    pub fn is_whole(&self) -> bool {
        self.known == self.nodes && self.uncounted == 0
    }
}
