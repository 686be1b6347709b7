//! The fleet's rows in memory, caught up with the cache before every use.

use crate::{
    Result,
    store::{Cached, ScopeStatus, Store},
};
use chrono::{TimeDelta, Utc};
use nodeyard_model::{
    Kind, Ref, ScopeRef, Time,
    field::{self, id},
    query::{self, Query},
    row::Row,
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// Data that nothing has confirmed for this long is shown as stale.
const STALE_AFTER: TimeDelta = TimeDelta::minutes(10);

/// A group's position in the index. It never passes to another group.
pub type Slot = usize;

#[derive(Default)]
pub struct Index {
    revision: i64,
    groups: Vec<Option<Entry>>,
    slots: BTreeMap<Ref, Slot>,
    clusters: HashMap<Ref, Row>,
    scopes: HashMap<ScopeRef, ScopeStatus>,
}

pub struct Entry {
    pub row: Row,
    haystack: String,
    /// Its row is taken out, into `row`.
    cached: Cached,
}

impl Index {
    pub fn catch_up(&mut self, store: &Store) -> Result<()> {
        self.scopes = store.scopes()?.into_iter().map(|it| (it.scope.clone(), it)).collect();
        let written = store.written_since(self.revision)?;
        self.revision = written.iter().map(|it| it.revision).max().unwrap_or(self.revision);

        let (groups, others): (Vec<_>, Vec<_>) =
            written.into_iter().partition(|it| it.reference.kind() == Kind::Group);
        let mut changed_clusters = HashSet::new();
        for Cached { reference, row, .. } in others {
            if let Some(row) = row.filter(|row| self.clusters.get(&reference) != Some(row)) {
                self.clusters.insert(reference.clone(), row);
                changed_clusters.insert(reference);
            }
        }
        if !changed_clusters.is_empty() {
            let affected = |entry: &&mut Entry| {
                entry.row.cluster_ref.as_ref().is_some_and(|it| changed_clusters.contains(it))
            };
            self.groups
                .iter_mut()
                .flatten()
                .filter(affected)
                .for_each(|it| it.join(&self.clusters));
        }
        for mut cached in groups {
            let slot = *self.slots.entry(cached.reference.clone()).or_insert(self.groups.len());
            self.groups.resize_with(self.slots.len(), || None);
            self.groups[slot] = cached.row.take().map(|row| {
                let mut entry = Entry { row, haystack: String::new(), cached };
                entry.join(&self.clusters);
                entry
            });
        }
        Ok(())
    }

    /// Differs whenever any row may.
    pub fn revision(&self) -> i64 {
        self.revision
    }

    pub fn at(&self, slot: Slot) -> Option<&Entry> {
        self.groups.get(slot)?.as_ref()
    }

    pub fn get(&self, reference: &Ref) -> Option<&Entry> {
        self.at(*self.slots.get(reference)?)
    }

    pub fn entries(&self) -> impl Iterator<Item = (Slot, &Entry)> {
        self.groups.iter().enumerate().filter_map(|(slot, entry)| Some((slot, entry.as_ref()?)))
    }

    pub fn matching(&self, query: &Query) -> impl Iterator<Item = (Slot, &Entry)> {
        self.entries().filter(|(_, entry)| query.matches(&entry.row, &entry.haystack))
    }

    /// Visits the scope's groups whose nodes take a call of their own, with those nodes' age.
    /// A scope that cannot be listed is left in peace.
    pub fn each_with_separate_nodes(
        &self,
        scope: &ScopeRef,
        mut visit: impl FnMut(&Row, Option<Time>),
    ) {
        if self.scopes.get(scope).is_none_or(|status| status.failed) {
            return;
        }
        let first = scope.resource(Kind::Group, "");
        let slots = self
            .slots
            .range(&first..)
            .take_while(|(it, _)| it.as_str().starts_with(first.as_str()));
        for Entry { row, cached, .. } in slots.filter_map(|(_, slot)| self.at(*slot)) {
            if row.nodes.is_none() || cached.nodes_at.is_some() {
                visit(row, cached.nodes_at);
            }
        }
    }

    /// The row with everything that depends on the time.
    pub fn stamped(&self, Entry { row, cached, .. }: &Entry) -> Row {
        let now = Utc::now();
        let scope = self.scopes.get(&row.reference.scope());
        let synced_at = cached.confirmed_at(scope.and_then(|scope| scope.listed_at));
        Row {
            synced_at,
            nodes_at: row.nodes.map(|_| cached.nodes_at.unwrap_or(synced_at)),
            stale: cached.missed
                || scope.is_none_or(|it| it.failed)
                || now - synced_at > STALE_AFTER,
            next_window: row.window_after(now),
            ..row.clone()
        }
    }
}

impl Entry {
    /// Adds the cluster's name, and the settings that this provider keeps on clusters alone.
    fn join(&mut self, clusters: &HashMap<Ref, Row>) {
        let row = &mut self.row;
        if let Some(cluster) = row.cluster_ref.as_ref().and_then(|it| clusters.get(it)) {
            let own = crate::fields(&row.provider).unwrap_or_default();
            row.cluster = Some(cluster.name.clone());
            if field::find(own, id::VERSION).is_none() {
                row.version.clone_from(&cluster.version);
            }
            if field::find(own, id::WINDOW).is_none() {
                row.window.clone_from(&cluster.window);
            }
        }
        self.haystack = query::haystack(row);
    }
}
