//! The one way into the cache and history, for sync and runs alike.
//!
//! A reading that began before the stored one is dropped, an unchanged one rewrites nothing, and
//! being absent from a listing never removes anything: only [`Observation::Gone`] does.

use super::{
    Columns, Json, Micros, Record, Store, all,
    cache::{alone, confirmed_at},
    first,
};
use crate::{Error, Result, Topic};
use chrono::Utc;
use nodeyard_clouds::{Listing, Reading};
use nodeyard_model::{Kind, Node, Ref, ScopeRef, State, Time, field::id, row::Row};
use rusqlite::{Connection, params};
use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
};

pub enum Observation {
    Listing(ScopeRef, Listing),
    Read(Box<Reading>),
    Nodes(Ref, Vec<Node>),
    /// The cloud said that it does not exist.
    Gone(Ref),
}

#[derive(Default)]
pub struct Observed {
    /// Whether anything differed from the cache.
    pub changed: bool,
    /// Cached resources that a listing should have held and did not.
    pub absent: Vec<Ref>,
    /// Groups with a sign that an operation is, or was lately, at work on them.
    pub stirred: Vec<Ref>,
}

/// What it takes to judge a reading, without loading the resource.
struct Head {
    digest: Option<i64>,
    confirmed_at: Time,
    missed: bool,
}

struct Writer<'a> {
    db: &'a Connection,
    scope: ScopeRef,
    listed_at: Option<Time>,
    began: Time,
    revision: i64,
    history: Vec<Record>,
    observed: Observed,
}

impl Store {
    /// `began` is when the request was made: the reading is at least that fresh.
    pub fn observe(&self, began: Time, observation: Observation) -> Result<Observed> {
        let (scope, topics) = match &observation {
            Observation::Listing(scope, _) => (scope.clone(), &[Topic::Fleet, Topic::Accounts][..]),
            Observation::Read(reading) => (reading.resource.reference.scope(), &[Topic::Fleet][..]),
            Observation::Nodes(it, _) | Observation::Gone(it) => (it.scope(), &[Topic::Fleet][..]),
        };
        let mut cache = self.cache.lock();
        let db = cache.transaction()?;
        let sql = "SELECT listed_at FROM scopes WHERE scope = ?";
        let Some(listed_at) =
            first(&db, sql, [scope.as_str()], |row| row.time_or_null("listed_at"))?
        else {
            // The scope was removed while the request was under way.
            return Ok(Observed::default());
        };
        let revision =
            db.query_row("SELECT coalesce(max(revision), 0) + 1 FROM resources", [], |row| {
                row.get(0)
            })?;
        let mut writer = Writer {
            db: &db,
            scope,
            listed_at,
            began,
            revision,
            history: vec![],
            observed: Observed::default(),
        };
        match observation {
            Observation::Listing(_, listing) => writer.listing(listing)?,
            Observation::Read(reading) => writer.read(*reading)?,
            Observation::Nodes(reference, nodes) => writer.nodes(&reference, &nodes)?,
            Observation::Gone(reference) => writer.gone(&reference)?,
        }
        let Writer { history, observed, .. } = writer;
        // History first: after a crash in between, a change is recorded twice rather than never.
        self.record(&history)?;
        db.commit()?;
        topics.iter().for_each(|topic| self.announce(*topic));
        Ok(observed)
    }
}

impl Writer<'_> {
    fn listing(&mut self, Listing { found, gaps }: Listing) -> Result<()> {
        if self.is_older_than(self.listed_at) {
            return Ok(());
        }
        let mut heads = self.heads("scope = ?", self.scope.as_str())?;
        for reading in found {
            let head = heads.remove(&reading.resource.reference);
            let unchanged = !self.put(&reading, head.as_ref())?;
            if unchanged && let Some(head) = head.filter(|head| head.missed) {
                self.stamp(&reading.resource.reference, head.confirmed_at, false)?;
            }
        }
        for (reference, head) in heads {
            if head.digest.is_none() || self.is_older_than(Some(head.confirmed_at)) {
                continue;
            }
            if !head.missed {
                self.stamp(&reference, head.confirmed_at, true)?;
            }
            if !gaps.iter().any(|gap| gap.covers(&reference)) {
                self.observed.absent.push(reference);
            }
        }
        let problems: Vec<Error> = gaps.into_iter().map(|gap| gap.error.into()).collect();
        self.db.execute(
            "UPDATE scopes SET listed_at = ?, ever_whole = ever_whole OR ?, failed = 0, problems = ?
             WHERE scope = ?",
            params![Micros(self.began), problems.is_empty(), Json(&problems), self.scope.as_str()],
        )?;
        Ok(())
    }

    fn read(&mut self, reading: Reading) -> Result<()> {
        let reference = &reading.resource.reference;
        let head = self.head(reference)?;
        let stored_at = head.as_ref().map(|head| head.confirmed_at);
        if !self.put(&reading, head.as_ref())? && !self.is_older_than(stored_at) {
            self.stamp(reference, self.began, false)?;
        }
        Ok(())
    }

    fn nodes(&mut self, reference: &Ref, nodes: &[Node]) -> Result<()> {
        let Some(stored) = alone(self.db, reference)? else { return Ok(()) };
        if !self.is_older_than(stored.nodes.map(|nodes| nodes.at)) {
            let row = Row::of(&stored.resource, Some(nodes));
            self.db.execute(
                "UPDATE resources SET revision = ?, has_nodes = 1, nodes = ?, nodes_at = ?, row = ? WHERE ref = ?",
                params![
                    self.revision,
                    Json(nodes),
                    Micros(self.began),
                    Json(row),
                    reference.as_str()
                ],
            )?;
        }
        Ok(())
    }

    fn gone(&mut self, reference: &Ref) -> Result<()> {
        let stored = alone(self.db, reference)?.filter(|it| !self.is_older_than(Some(it.read_at)));
        let Some(stored) = stored else { return Ok(()) };
        // The row stays, to outrank older readings and to tell the index.
        self.db.execute(
            "REPLACE INTO resources (ref, scope, revision, read_at, missed) VALUES (?, ?, ?, ?, 0)",
            params![reference.as_str(), self.scope.as_str(), self.revision, Micros(self.began)],
        )?;
        self.history.extend(Record::between(Some(&stored.resource), None, self.began));
        self.observed.changed = true;
        Ok(())
    }

    /// Stores the reading if it is both newer and different, and says whether it did.
    fn put(&mut self, reading: &Reading, head: Option<&Head>) -> Result<bool> {
        let digest = digest(reading)?;
        if head.is_some_and(|it| {
            it.digest == Some(digest) || self.is_older_than(Some(it.confirmed_at))
        }) {
            return Ok(false);
        }
        let reference = &reading.resource.reference;
        let stored = if head.is_some() { alone(self.db, reference)? } else { None };
        let mut resource = std::borrow::Cow::Borrowed(&reading.resource);
        if let Some(stored) = &stored {
            resource.to_mut().fill_unknown_from(&stored.resource);
        }
        // Nodes that were read before the group changed its state or scale no longer describe it.
        let kept = stored.as_ref().and_then(|it| {
            let (old, new) = (&it.resource, &resource);
            let same = (old.state, old.size) == (new.state, new.size)
                && old.value(id::SCALE) == new.value(id::SCALE);
            it.nodes.as_ref().filter(|_| same && reading.nodes.is_none())
        });
        let nodes = reading.nodes.as_deref().or(kept.map(|nodes| nodes.value.as_slice()));
        self.db
            .prepare_cached("REPLACE INTO resources VALUES (?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?)")?
            .execute(params![
                reference.as_str(),
                self.scope.as_str(),
                self.revision,
                Micros(self.began),
                kept.map(|nodes| Micros(nodes.at)),
                digest,
                resource.cluster.as_ref().map(Ref::as_str),
                nodes.is_some(),
                Json(Row::of(&resource, nodes)),
                nodes.map(Json),
                Json(&resource),
            ])?;
        let old = stored.as_ref().map(|stored| &stored.resource);
        let record = Record::between(old, Some(&resource), self.began);
        let moved = old.map_or(resource.state <= State::Changing, |old| {
            record.is_some() || old.state != resource.state
        });
        self.observed
            .stirred
            .extend((moved && reference.kind() == Kind::Group).then(|| reference.clone()));
        self.history.extend(record);
        self.observed.changed = true;
        Ok(true)
    }

    fn stamp(&self, reference: &Ref, read_at: Time, missed: bool) -> Result<()> {
        self.db
            .prepare_cached(
                "UPDATE resources SET revision = ?, read_at = ?, missed = ? WHERE ref = ?",
            )?
            .execute(params![self.revision, Micros(read_at), missed, reference.as_str()])?;
        Ok(())
    }

    fn head(&self, reference: &Ref) -> Result<Option<Head>> {
        Ok(self.heads("ref = ?", reference.as_str())?.remove(reference))
    }

    fn heads(&self, condition: &str, value: &str) -> Result<HashMap<Ref, Head>> {
        let sql = format!("SELECT ref, digest, read_at, missed FROM resources WHERE {condition}");
        let heads = all(self.db, &sql, [value], |row| {
            let missed = row.get("missed")?;
            let confirmed_at = confirmed_at(row.time("read_at")?, missed, self.listed_at);
            let head = Head { digest: row.get("digest")?, confirmed_at, missed };
            Ok((row.get::<_, String>("ref")?.into(), head))
        })?;
        Ok(heads.into_iter().collect())
    }

    /// A stored time in the future means that the clock was set back, and outranks nothing.
    fn is_older_than(&self, stored: Option<Time>) -> bool {
        stored.is_some_and(|stored| self.began < stored && stored <= Utc::now())
    }
}

fn digest(reading: &Reading) -> Result<i64> {
    let mut hasher = DefaultHasher::new();
    serde_json::to_vec(&(&reading.resource, &reading.nodes))
        .map_err(Error::storage)?
        .hash(&mut hasher);
    Ok(hasher.finish().cast_signed())
}
