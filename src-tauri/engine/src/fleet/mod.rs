//! Browsing the cached fleet. Nothing here needs the network or the keyring.

mod export;
mod group;
mod index;
mod order;
mod search;
mod table;

pub use export::{TableFormat, capacity_csv, csv};
pub use group::{Detail, DetailSection, GroupView};
pub use order::SortBy;
pub use search::Coverage;
pub use table::{FleetPage, FleetView, GroupBy, Line, Summary};

pub(crate) use index::row_of;

use crate::{Code, Engine, Error, Result};
use index::Index;
use nodeyard_model::{
    Kind, Ref,
    query::{Query, folded},
    row::Row,
    words,
};
use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct SharedIndex {
    index: Mutex<Index>,
    order: Mutex<order::Order>,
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

    /// Like [`Engine::with_index`], for reading rows' findings and who manages them.
    pub(crate) fn with_fleet<T>(&self, read: impl FnOnce(&Index) -> T) -> Result<T> {
        drop(self.survey()?);
        let managed = self.managed_groups()?;
        {
            // Flags are taken under the index's lock, so that they arrive in order.
            let mut index = self.index.index.lock();
            index.flag(self.findings.take_flags());
            index.badge(managed);
        }
        self.with_index(read)
    }

    /// Loads the fleet into memory, so that the first query need not wait for it.
    pub(crate) fn warm_up(&self) -> Result<()> {
        // Findings are worked out while the rows are read.
        std::thread::scope(|threads| {
            threads.spawn(|| self.with_index(|_| ()));
            self.with_fleet(|_| ())
        })
    }

    /// The groups that match, by account, cluster and name.
    pub fn rows(&self, query: &str) -> Result<Vec<Row>> {
        let query = parse(query)?;
        self.with_fleet(|index| {
            index.sorted(&query).into_iter().map(|it| index.stamped(it)).collect()
        })
    }

    /// The first groups that match, beginning with those whose names fit the text best.
    pub fn search(&self, text: &str, limit: usize) -> Result<Vec<Row>> {
        let (query, wanted) = (parse(text)?, folded(text.trim()));
        self.with_fleet(|index| {
            let mut found = index.sorted(&query);
            found.sort_by_cached_key(|it| {
                let name = folded(&it.row.name);
                (name != wanted, !name.starts_with(&*wanted), !name.contains(&*wanted))
            });
            found.into_iter().take(limit).map(|it| index.stamped(it)).collect()
        })
    }

    /// Like [`Engine::rows`], among groups and clusters of a time gone by.
    pub fn rows_among(&self, rows: Vec<Row>, query: &str) -> Result<Vec<Row>> {
        let query = parse(query)?;
        if let Some(name) = query.present_only() {
            return Err(Error::invalid(format!(
                "History does not keep what \"{name}:\" asks about, so it works only on the fleet as it is now."
            )));
        }
        let index = Index::of(rows, self.store.nicknames()?);
        Ok(index
            .sorted(&query)
            .into_iter()
            .map(|it| Row { hosts: None, ..Row::clone(&it.row) })
            .collect())
    }

    /// The cached clusters or templates, by account and name.
    pub fn resources(&self, kind: Kind) -> Result<Vec<Row>> {
        let mut rows: Vec<_> =
            self.with_index(|index| index.of_kind(kind).map(|it| index.stamped(it)).collect())?;
        rows.sort_by(|a, b| {
            (&a.account, &a.name, &a.reference).cmp(&(&b.account, &b.name, &b.reference))
        });
        Ok(rows)
    }

    /// Names a group that its cloud does not, on this machine only. Empty text removes the name.
    pub fn set_nickname(&self, group: &Ref, name: &str) -> Result<()> {
        if self.row(group)?.named {
            return Err(Error::invalid(
                "This group has a name in its cloud, so it takes no nickname.",
            ));
        }
        self.store.set_nickname(group, valid_nickname(name)?)
    }

    /// The one resource of a kind with this reference, id or name.
    pub fn find(&self, kind: Kind, text: &str) -> Result<Found> {
        let matches: Vec<Found> = self.with_index(|index| {
            let rows = index.of_kind(kind).map(|entry| &entry.row);
            let found =
                rows.filter(|row| [row.reference.as_str(), &row.id, &row.name].contains(&text));
            found
                .map(|row| Found { reference: row.reference.clone(), by_name: row.name == text })
                .collect()
        })?;
        let noun = kind.as_str();
        match matches.as_slice() {
            [only] => Ok(only.clone()),
            [] => Err(Error::invalid(format!(
                "No cached {noun} has the name, id or ref \"{text}\". If it is new, sync first."
            ))),
            several => {
                let refs: Vec<_> =
                    several.iter().take(10).map(|it| it.reference.to_string()).collect();
                let count = several.len();
                let refs = words::list(&refs, "or");
                Err(Error::invalid(format!(
                    "{count} {noun}s match \"{text}\". Use a ref, such as {refs}."
                )))
            }
        }
    }

    /// Like [`Engine::find`], but a name counts only if no namesake can be hiding.
    pub fn find_to_change(&self, kind: Kind, text: &str) -> Result<Ref> {
        let found = self.find(kind, text)?;
        let incomplete = self.accounts()?.into_iter().find(|view| !view.complete);
        match incomplete.filter(|_| found.by_name) {
            None => Ok(found.reference),
            Some(view) => Err(Error::new(
                Code::Conflict,
                format!(
                    "{} has never synced whole, so it may hold another named \"{text}\". Nothing was sent. Sync it, or use the ref {}.",
                    view.account.name, found.reference
                ),
            )),
        }
    }
}

pub(crate) fn parse(query: &str) -> Result<Query> {
    Query::parse(query).map_err(Error::invalid)
}

/// None for empty text.
pub(crate) fn valid_nickname(name: &str) -> Result<Option<&str>> {
    let name = name.trim();
    if name.chars().count() > 63 || name.contains(char::is_control) {
        return Err(Error::invalid("A nickname is one line of up to 63 characters."));
    }
    Ok(Some(name).filter(|name| !name.is_empty()))
}
