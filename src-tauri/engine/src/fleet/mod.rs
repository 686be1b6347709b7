//! Browsing the cached fleet. Nothing here needs the network or the keyring.

mod group;
mod index;
mod table;

pub use group::{Detail, DetailSection, GroupView, HistoryEntry};
pub use table::{Facet, FleetPage, FleetView, GroupBy, Line, SortBy, Summary};

pub use crate::store::Happened;

use crate::{Code, Engine, Error, Result};
use index::Index;
use nodeyard_model::{Ref, query::Query, row::Row, words};
use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct SharedIndex {
    index: Mutex<Index>,
    layout: Mutex<Option<table::Layout>>,
}

/// A group that the user named.
#[derive(Clone, Debug)]
pub struct Found {
    pub reference: Ref,
    by_name: bool,
}

impl Engine {
    pub(crate) fn with_index<T>(&self, read: impl FnOnce(&Index) -> T) -> Result<T> {
        let mut index = self.index.index.lock();
        index.catch_up(&self.store)?;
        Ok(read(&index))
    }

    /// Loads the fleet into memory, so that the first query need not wait for it.
    pub fn warm_up(&self) -> Result<()> {
        self.with_index(|_| ())
    }

    /// The groups that match, by account, cluster and name.
    pub fn rows(&self, query: &str) -> Result<Vec<Row>> {
        self.search(query, usize::MAX)
    }

    /// The first groups that match.
    pub fn search(&self, query: &str, limit: usize) -> Result<Vec<Row>> {
        let query = Query::parse(query).map_err(Error::invalid)?;
        self.with_index(|index| {
            let mut found: Vec<_> = index.matching(&query).map(|(_, entry)| entry).collect();
            found.sort_unstable_by_key(|it| {
                (&it.row.account, &it.row.cluster, &it.row.name, &it.row.reference)
            });
            found.into_iter().take(limit).map(|entry| index.stamped(entry)).collect()
        })
    }

    /// The one group with this reference, id or name.
    pub fn find_group(&self, text: &str) -> Result<Found> {
        let matches: Vec<Found> = self.with_index(|index| {
            let rows = index.entries().map(|(_, entry)| &entry.row);
            let found =
                rows.filter(|row| [row.reference.as_str(), &row.id, &row.name].contains(&text));
            found
                .map(|row| Found { reference: row.reference.clone(), by_name: row.name == text })
                .collect()
        })?;
        match matches.as_slice() {
            [only] => Ok(only.clone()),
            [] => Err(Error::invalid(format!(
                "No cached group has the name, id or ref \"{text}\". If it is new, sync first."
            ))),
            several => {
                let refs: Vec<_> =
                    several.iter().take(10).map(|it| it.reference.to_string()).collect();
                let count = several.len();
                let refs = words::list(&refs, "or");
                Err(Error::invalid(format!(
                    "{count} groups match \"{text}\". Use a ref, such as {refs}."
                )))
            }
        }
    }

    /// Like [`Engine::find_group`], but a name counts only if no namesake can be hiding.
    pub fn find_group_to_change(&self, text: &str) -> Result<Ref> {
        let found = self.find_group(text)?;
        let incomplete = self.accounts()?.into_iter().find(|view| !view.complete);
        match incomplete.filter(|_| found.by_name) {
            None => Ok(found.reference),
            Some(view) => Err(Error::new(
                Code::Conflict,
                format!(
                    "{} has never synced whole, so it may hold another group named \"{text}\". Nothing was sent. Sync it, or use the ref {}.",
                    view.account.name, found.reference
                ),
            )),
        }
    }
}
