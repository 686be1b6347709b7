//! The fleet's rows in memory, caught up with the cache before every use.

use crate::{
    Result,
    store::{Cached, ScopeStatus, Store, confirmed_at},
};
use chrono::{TimeDelta, Utc};
use nodeyard_model::{
    Kind, Node, Ref, Resource, ScopeRef, Time,
    field::{self, id},
    query::{self, Query},
    row::{Flag, Managed, NodePrice, Row},
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

/// Data that nothing has confirmed for this long is shown as stale.
const STALE_AFTER: TimeDelta = TimeDelta::minutes(10);

/// A group's position in the index. It never passes to another group.
pub type Slot = usize;

#[derive(Default)]
pub struct Index {
    /// Of the cache, as far as it has been read.
    revision: i64,
    /// Counts the times that any row changed.
    generation: u64,
    groups: Vec<Option<Entry>>,
    slots: BTreeMap<Ref, Slot>,
    /// Clusters and templates.
    others: FxHashMap<Ref, Entry>,
    nicknames: HashMap<Ref, String>,
    scopes: HashMap<ScopeRef, ScopeStatus>,
    marks: Marks,
}

/// What others know about groups.
#[derive(Default)]
struct Marks {
    flags: FxHashMap<Ref, Vec<Flag>>,
    /// Shared, and replaced only when it changes.
    managed: Arc<HashMap<Ref, Managed>>,
}

impl Marks {
    fn put_on(&self, row: &mut Row) {
        row.findings = self.flags.get(&row.reference).cloned().unwrap_or_default();
        row.managed = self.managed.get(&row.reference).cloned();
    }
}

pub struct Entry {
    pub row: Box<Row>,
    own_name: String,
    haystack: String,
    age: Age,
}

/// When a row was read, as the cache has it.
#[derive(Default)]
struct Age {
    read_at: Time,
    missed: bool,
    has_nodes: bool,
    nodes_at: Option<Time>,
}

/// The row that the cache keeps for a resource.
pub(crate) fn row_of(resource: &Resource, nodes: Option<&[Node]>) -> Row {
    let rules = crate::provider(resource.reference.provider()).ok();
    let price = rules.and_then(|it| it.price(&resource.values)).map(|it| NodePrice {
        monthly: it.monthly,
        currency: it.currency.into(),
        dated: it.dated.into(),
    });
    Row { price, upkeep: crate::calendar::upkeep_of(resource, nodes), ..Row::of(resource, nodes) }
}

impl Index {
    /// Of rows that are not the cache's, such as those of a time gone by.
    pub fn of(rows: Vec<Row>, nicknames: HashMap<Ref, String>) -> Index {
        let (groups, others): (Vec<_>, Vec<_>) = rows
            .into_iter()
            .map(Box::new)
            .map(Entry::apart)
            .partition(|it| it.row.kind == Kind::Group);
        let others = others.into_iter().map(|it| (it.row.reference.clone(), it)).collect();
        let joined = |mut entry: Entry| {
            entry.join(&others, &nicknames);
            Some(entry)
        };
        Index { groups: groups.into_iter().map(joined).collect(), ..Index::default() }
    }

    pub fn catch_up(&mut self, store: &Store) -> Result<()> {
        self.scopes = store.scopes()?.into_iter().map(|it| (it.scope.clone(), it)).collect();
        let mut groups = store.written_since(self.revision)?;
        self.revision = groups.iter().map(|it| it.revision).max().unwrap_or(self.revision);

        let nicknames = store.nicknames()?;
        let renamed = nicknames != std::mem::replace(&mut self.nicknames, nicknames.clone());
        let mut differs = renamed;

        let others: Vec<_> =
            groups.extract_if(.., |it| it.reference.kind() != Kind::Group).collect();
        self.groups.reserve(groups.len());
        let mut changed = FxHashSet::default();
        for cached in others {
            let reference = cached.reference.clone();
            if self.others.get(&reference).map(|it| &it.row) != cached.row.as_ref() {
                changed.insert(reference.clone());
            }
            match Entry::of(cached) {
                Some(entry) => self.others.insert(reference, entry),
                None => self.others.remove(&reference),
            };
        }
        if renamed || !changed.is_empty() {
            for entry in self.groups.iter_mut().flatten() {
                if renamed || entry.row.cluster_ref.as_ref().is_some_and(|it| changed.contains(it))
                {
                    entry.join(&self.others, &self.nicknames);
                }
            }
        }
        for cached in groups {
            let slot = *self.slots.entry(cached.reference.clone()).or_insert(self.groups.len());
            self.groups.resize_with(self.slots.len(), || None);
            let mut entry = Entry::of(cached);
            if let Some(entry) = &mut entry {
                entry.join(&self.others, &self.nicknames);
                self.marks.put_on(&mut entry.row);
            }
            differs |= entry.as_ref().map(|it| &it.row) != self.at(slot).map(|it| &it.row);
            self.groups[slot] = entry;
        }
        self.generation += u64::from(differs || !changed.is_empty());
        Ok(())
    }

    /// Takes the flags of some groups, which it may not have read yet.
    pub fn flag(&mut self, flags: FxHashMap<Ref, Vec<Flag>>) {
        for (group, flags) in flags {
            if self.marks.flags.get(&group).map_or(&[][..], Vec::as_slice) == flags {
                continue;
            }
            if let Some(entry) = self.slots.get(&group).and_then(|it| self.groups[*it].as_mut()) {
                entry.row.findings.clone_from(&flags);
                self.generation += 1;
            }
            self.marks.flags.insert(group, flags);
        }
    }

    pub fn badge(&mut self, managed: Arc<HashMap<Ref, Managed>>) {
        if !Arc::ptr_eq(&managed, &self.marks.managed) {
            self.marks.managed = managed;
            self.groups.iter_mut().flatten().for_each(|entry| self.marks.put_on(&mut entry.row));
            self.generation += 1;
        }
    }

    /// Differs whenever any row may.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    pub fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Entry> {
        let groups = self.groups.iter().flatten();
        groups.chain(self.others.values()).filter(move |entry| entry.row.kind == kind)
    }

    pub fn slot_count(&self) -> usize {
        self.groups.len()
    }

    pub fn at(&self, slot: Slot) -> Option<&Entry> {
        self.groups.get(slot)?.as_ref()
    }

    pub fn get(&self, reference: &Ref) -> Option<&Entry> {
        self.others.get(reference).or_else(|| self.at(*self.slots.get(reference)?))
    }

    pub fn entries(&self) -> impl Iterator<Item = (Slot, &Entry)> {
        self.groups.iter().enumerate().filter_map(|(slot, entry)| Some((slot, entry.as_ref()?)))
    }

    pub fn matching(&self, query: &Query) -> impl Iterator<Item = (Slot, &Entry)> {
        self.entries().filter(|(_, entry)| query.matches(&entry.row, &entry.haystack))
    }

    /// The matches by account, cluster and name.
    pub fn sorted(&self, query: &Query) -> Vec<&Entry> {
        let mut found: Vec<_> = self.matching(query).map(|(_, entry)| entry).collect();
        found.sort_unstable_by_key(|it| {
            (&it.row.account, &it.row.cluster, &it.row.name, &it.row.reference)
        });
        found
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.entries().map(|(_, entry)| &*entry.row)
    }

    /// The scope's groups whose nodes take a call of their own, with those nodes' age.
    /// A scope that cannot be listed is left in peace.
    pub fn with_separate_nodes(&self, scope: &ScopeRef) -> Vec<(&Row, Option<Time>)> {
        if self.scopes.get(scope).is_none_or(|status| status.failed) {
            return vec![];
        }
        let first = scope.resource(Kind::Group, "");
        let slots = self
            .slots
            .range(&first..)
            .take_while(|(it, _)| it.as_str().starts_with(first.as_str()));
        let is_separate = |Entry { row, age, .. }: &&Entry| {
            row.lists_nodes && (!age.has_nodes || age.nodes_at.is_some())
        };
        let entries = slots.filter_map(|(_, slot)| self.at(*slot)).filter(is_separate);
        entries.map(|it| (&*it.row, it.age.nodes_at)).collect()
    }

    /// The row with everything that depends on the time.
    pub fn stamped(&self, Entry { row, age, .. }: &Entry) -> Row {
        let now = Utc::now();
        let scope = self.scopes.get(&row.reference.scope());
        let synced_at =
            confirmed_at(age.read_at, age.missed, scope.and_then(|scope| scope.listed_at));
        Row {
            synced_at,
            nodes_at: row.nodes.map(|_| age.nodes_at.unwrap_or(synced_at)),
            stale: age.missed || scope.is_none_or(|it| it.failed) || now - synced_at > STALE_AFTER,
            next_window: row.window_after(now),
            hosts: None,
            ..Row::clone(row)
        }
    }
}

impl Entry {
    fn of(Cached { row, read_at, missed, has_nodes, nodes_at, .. }: Cached) -> Option<Entry> {
        Some(Entry { age: Age { read_at, missed, has_nodes, nodes_at }, ..Entry::apart(row?) })
    }

    fn apart(row: Box<Row>) -> Entry {
        Entry { own_name: row.name.clone(), row, haystack: String::new(), age: Age::default() }
    }

    /// Adds the nickname, the cluster's name, and the settings that this provider keeps on clusters
    /// alone.
    fn join(&mut self, clusters: &FxHashMap<Ref, Entry>, nicknames: &HashMap<Ref, String>) {
        let row = &mut self.row;
        // A merged file may hold a nickname for any group, but none hides a name in a cloud.
        let nickname = nicknames.get(&row.reference).filter(|_| !row.named);
        row.nicknamed = nickname.is_some();
        row.name.clone_from(nickname.unwrap_or(&self.own_name));
        if let Some(Entry { row: cluster, .. }) =
            row.cluster_ref.as_ref().and_then(|it| clusters.get(it))
        {
            let own = crate::fields(&row.provider, Kind::Group).unwrap_or_default();
            row.cluster = Some(cluster.name.clone());
            // The groups of a cluster share one copy of its reference.
            row.cluster_ref = Some(cluster.reference.clone());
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
