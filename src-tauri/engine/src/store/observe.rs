//! The one way into the cache and history, for sync and runs alike.
//!
//! A reading that began before the stored one is dropped, an unchanged one rewrites nothing, and
//! being absent from a listing never removes anything: only [`Observation::Gone`] does.

use super::{
    Columns, Json, Micros, Packed, Store, all,
    cache::{alone, confirmed_at},
    first,
    history::Seen,
};
use crate::{Error, Result, Topic, fleet::row_of, provider};
use chrono::Utc;
use nodeyard_clouds::{Gap, Listing, Reading};
use nodeyard_model::{
    Aged, Context, Kind, Node, Ref, ScopeRef, State, Time,
    field::id,
    finding::{Checkup, Symptom},
    history::Snapshot,
};
use rusqlite::{Connection, params};
use std::{
    collections::{HashMap, HashSet},
    hash::{DefaultHasher, Hash, Hasher},
    sync::mpsc,
    thread,
};

pub enum Observation {
    Listing(ScopeRef, Listing),
    Read(Box<Reading>),
    /// Not announced here, so that a pass over many groups can be announced once.
    Nodes(Ref, Vec<Node>),
    /// The cloud said that it does not exist.
    Gone(Ref),
}

#[derive(Default)]
pub struct Observed {
    /// Whether anything differed from the cache.
    pub changed: bool,
    /// Known resources that a listing should have held and did not.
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

/// A reading, its resource as it would be stored, and the digest of that and its nodes.
struct Encoded {
    reading: Reading,
    resource: String,
    digest: i64,
}

struct Writer<'a> {
    db: &'a Connection,
    scope: ScopeRef,
    listed_at: Option<Time>,
    began: Time,
    revision: i64,
    /// To history, which is written meanwhile.
    seen: mpsc::Sender<Seen>,
    /// The symptoms of the resources that were read in full and at rest.
    examined: HashMap<Ref, Vec<Symptom>>,
    observed: Observed,
}

impl Store {
    /// `began` is when the request was made: the reading is at least that fresh.
    pub fn observe(&self, began: Time, observation: Observation) -> Result<Observed> {
        // Readings are encoded before the cache is locked: the window waits for it, and encoding is
        // most of a quiet sync.
        let observed = match observation {
            Observation::Listing(scope, Listing { found, gaps }) => {
                let found = found.into_iter().map(Encoded::of).collect::<Result<_>>()?;
                let observed = self.write(began, scope.clone(), |writer| {
                    let living = self.living(&scope).map_err(Error::not_of_the_cache)?;
                    writer.listing(found, gaps, living)
                })?;
                self.announce(Topic::Accounts);
                observed
            }
            Observation::Read(reading) => {
                let (scope, found) = (reading.resource.reference.scope(), Encoded::of(*reading)?);
                self.write(began, scope, |writer| writer.read(found))?
            }
            Observation::Nodes(group, nodes) => {
                return self.write(began, group.scope(), |writer| writer.nodes(&group, nodes));
            }
            Observation::Gone(it) => self.write(began, it.scope(), |writer| writer.gone(&it))?,
        };
        self.announce(Topic::Fleet);
        Ok(observed)
    }

    fn write(
        &self,
        began: Time,
        scope: ScopeRef,
        work: impl FnOnce(&mut Writer) -> Result<()>,
    ) -> Result<Observed> {
        self.in_cache(|cache| {
            let db = cache.transaction()?;
            let sql = "SELECT listed_at, ever_whole FROM scopes WHERE scope = ?";
            let read =
                |row: &rusqlite::Row| Ok((row.time_or_null("listed_at")?, row.get("ever_whole")?));
            let Some((listed_at, ever_whole)) = first(&db, sql, [scope.as_str()], read)? else {
                // The scope was removed while the request was under way.
                return Ok(Observed::default());
            };
            let revision =
                db.query_row("SELECT coalesce(max(revision), 0) + 1 FROM resources", [], |row| {
                    row.get(0)
                })?;
            let (seen, to_record) = mpsc::channel();
            let mut writer = Writer {
                db: &db,
                scope: scope.clone(),
                listed_at,
                began,
                revision,
                seen,
                examined: HashMap::new(),
                observed: Observed::default(),
            };
            let (written, recorded) = thread::scope(|threads| {
                let whole_at = listed_at.filter(|_| ever_whole);
                let history =
                    threads.spawn(move || self.record(&scope, whole_at, began, to_record));
                let written = work(&mut writer);
                let Writer { seen, examined, observed, .. } = writer;
                drop(seen);
                (written.map(|()| (examined, observed)), history.join())
            });
            let (examined, mut observed) = written?;
            // History first: after a crash in between, the next reading only fills the cache again.
            let recorded = recorded.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            let by_others = recorded.map_err(Error::not_of_the_cache)?;
            observed.stirred.extend(by_others.into_iter().filter(|it| it.kind() == Kind::Group));
            self.lapse_dismissals(&examined).map_err(Error::not_of_the_cache)?;
            db.commit()?;
            Ok(observed)
        })
    }
}

impl Writer<'_> {
    /// `living` is what history takes to exist, which a rebuilt cache knows nothing of.
    fn listing(&mut self, found: Vec<Encoded>, gaps: Vec<Gap>, mut living: Vec<Ref>) -> Result<()> {
        if self.is_older_than(self.listed_at) {
            return Ok(());
        }
        let mut heads = self.heads("scope = ?", self.scope.as_str())?;
        living.retain(|it| heads.get(it).is_none_or(|head| head.digest.is_none()));
        let mut uncached: HashSet<_> = living.into_iter().collect();
        for encoded in found {
            let reference = encoded.reading.resource.reference.clone();
            uncached.remove(&reference);
            let head = heads.remove(&reference);
            let unchanged = !self.put(encoded, head.as_ref())?;
            if unchanged && let Some(head) = head.filter(|head| head.missed) {
                self.stamp(&reference, head.confirmed_at, false)?;
            }
        }
        for (reference, head) in heads {
            if head.digest.is_none() || self.is_older_than(Some(head.confirmed_at)) {
                continue;
            }
            if !head.missed {
                self.stamp(&reference, head.confirmed_at, true)?;
            }
            self.observed.absent.push(reference);
        }
        self.observed.absent.extend(uncached);
        self.observed.absent.retain(|it| !gaps.iter().any(|gap| gap.covers(it)));
        let problems: Vec<Error> = gaps.into_iter().map(|gap| gap.error.into()).collect();
        self.db.execute(
            "UPDATE scopes SET listed_at = ?, ever_whole = ever_whole OR ?, failed = 0, problems = ?
             WHERE scope = ?",
            params![Micros(self.began), problems.is_empty(), Json(&problems), self.scope.as_str()],
        )?;
        Ok(())
    }

    fn read(&mut self, encoded: Encoded) -> Result<()> {
        let reference = &encoded.reading.resource.reference.clone();
        let head = self.head(reference)?;
        let stored_at = head.as_ref().map(|head| head.confirmed_at);
        if !self.put(encoded, head.as_ref())? && !self.is_older_than(stored_at) {
            self.stamp(reference, self.began, false)?;
        }
        Ok(())
    }

    fn nodes(&mut self, reference: &Ref, value: Vec<Node>) -> Result<()> {
        let Some(mut context) = alone(self.db, reference)? else { return Ok(()) };
        let since = context.nodes.replace(Aged { value, at: self.began }).map(|nodes| nodes.at);
        if !self.is_older_than(since) {
            let checkup = self.examine(&context, since)?;
            let sql = "UPDATE resources SET revision = ?, has_nodes = 1, nodes_at = ?, checkup = ?, row = ?
                WHERE ref = ?";
            self.db.prepare_cached(sql)?.execute(params![
                self.revision,
                Micros(self.began),
                Packed(checkup),
                Packed(row_of(&context.resource, context.nodes())),
                reference.as_str()
            ])?;
            let sql = "UPDATE documents SET nodes = ? WHERE id = (SELECT id FROM resources WHERE ref = ?)";
            self.db
                .prepare_cached(sql)?
                .execute(params![Json(context.nodes()), reference.as_str()])?;
        }
        Ok(())
    }

    fn gone(&mut self, reference: &Ref) -> Result<()> {
        let cached = self.head(reference)?.filter(|it| it.digest.is_some());
        let since = cached.map(|it| it.confirmed_at);
        if self.is_older_than(since) {
            return Ok(());
        }
        self.tell_history(Seen { reference: reference.clone(), snapshot: None, since });
        if since.is_some() {
            // The row stays, to outrank older readings and to tell the index.
            self.db.execute(
                "REPLACE INTO resources (ref, scope, revision, read_at, missed) VALUES (?, ?, ?, ?, 0)",
                params![reference.as_str(), self.scope.as_str(), self.revision, Micros(self.began)],
            )?;
            self.observed.changed = true;
        }
        Ok(())
    }

    /// Stores the reading if it is both newer and different, and says whether it did.
    fn put(&mut self, mut encoded: Encoded, head: Option<&Head>) -> Result<bool> {
        if head.is_some_and(|it| {
            it.digest == Some(encoded.digest) || self.is_older_than(Some(it.confirmed_at))
        }) {
            return Ok(false);
        }
        let reading = encoded.reading;
        let reference = &reading.resource.reference.clone();
        let stored = if head.is_some() { alone(self.db, reference)? } else { None };
        let mut context = Context::of(reading.resource, self.began);
        if let Some(stored) = stored.as_ref().filter(|_| !context.resource.unknown.is_empty()) {
            context.resource.fill_unknown_from(&stored.resource);
            encoded.resource = encode(&context.resource)?;
        }
        let resource = &context.resource;
        // Nodes that were read before the group changed its state or scale no longer describe it.
        let kept = stored.as_ref().and_then(|it| {
            let (old, new) = (&it.resource, resource);
            let same = (old.state, old.size) == (new.state, new.size)
                && old.value(id::SCALE) == new.value(id::SCALE);
            it.nodes.as_ref().filter(|_| same && reading.nodes.is_none())
        });
        let own = reading.nodes.map(|value| Aged { value, at: self.began });
        context.nodes = own.or(kept.cloned());
        let checkup = self.examine(&context, stored.as_ref().map(|it| it.read_at))?;
        let nodes = context.nodes();
        // Not a REPLACE, which first copies every page that it changes.
        self.db
            .prepare_cached("DELETE FROM resources WHERE ref = ?")?
            .execute([reference.as_str()])?;
        self.db
            .prepare_cached("INSERT INTO resources VALUES (NULL, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?)")?
            .execute(params![
                reference.as_str(),
                self.scope.as_str(),
                self.revision,
                Micros(self.began),
                kept.map(|nodes| Micros(nodes.at)),
                encoded.digest,
                resource.cluster.as_ref().map(Ref::as_str),
                nodes.is_some(),
                Packed(checkup),
                Packed(row_of(resource, nodes)),
            ])?;
        self.db
            .prepare_cached("INSERT INTO documents VALUES (last_insert_rowid(), ?, ?)")?
            .execute(params![nodes.map(Json), encoded.resource])?;
        let moved = stored
            .map_or(resource.state <= State::Changing, |old| old.resource.state != resource.state);
        self.observed
            .stirred
            .extend((moved && reference.kind() == Kind::Group).then(|| reference.clone()));
        self.observed.changed = true;
        Ok(true)
    }

    /// Notes the resource for history, and returns its checkup. It was last read at `since`.
    fn examine(&mut self, context: &Context, since: Option<Time>) -> Result<Checkup> {
        let (resource, nodes) = (&context.resource, context.nodes());
        let reference = resource.reference.clone();
        let rules = provider(reference.provider())?;
        let checkup =
            Checkup::of(rules, context, rules.symptoms(context), rules.is_preemptible(resource));
        let in_full = match reference.kind() {
            Kind::Group => nodes.is_some() || !resource.lists_nodes,
            _ => resource.unknown.is_empty(),
        };
        if in_full && resource.state != State::Changing {
            self.examined.insert(reference.clone(), checkup.symptoms.clone());
        }
        self.tell_history(Seen { reference, snapshot: Some(Snapshot::of(resource, nodes)), since });
        Ok(checkup)
    }

    fn tell_history(&self, seen: Seen) {
        // It stops listening only when it has failed, which is reported at the end.
        self.seen.send(seen).ok();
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

impl Encoded {
    fn of(reading: Reading) -> Result<Encoded> {
        let (resource, mut hasher) = (encode(&reading.resource)?, DefaultHasher::new());
        (&resource, encode(&reading.nodes)?).hash(&mut hasher);
        Ok(Encoded { reading, resource, digest: hasher.finish().cast_signed() })
    }
}

fn encode(value: &impl serde::Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(Error::storage)
}
