//! Turning readings into history. A reading that changes nothing writes nothing.

use super::{Head, UNDER, head, own_writes, record};
use crate::{
    Result, provider,
    store::{Columns, Json, Micros, Store, all, first},
};
use chrono::{TimeDelta, Utc};
use nodeyard_model::{
    Kind, Ref, ScopeRef, Time,
    history::{ChangeOrigin, Facts, Happened, Record, Sighting, Snapshot},
};
use rusqlite::{Connection, named_params, params};

/// How long states and node counts are kept. All else is kept for good.
pub const RETENTION: TimeDelta = TimeDelta::days(180);

/// One resource in one reading.
pub struct Seen {
    pub reference: Ref,
    /// None if it is gone.
    pub snapshot: Option<Snapshot>,
    /// When it was last read before, as far as the cache knows.
    pub since: Option<Time>,
}

impl Store {
    /// Returns the resources that someone else has changed. `whole_at` is when the scope was last
    /// listed, if it was ever listed whole.
    pub(in crate::store) fn record(
        &self,
        scope: &ScopeRef,
        whole_at: Option<Time>,
        at: Time,
        seen: impl IntoIterator<Item = Seen>,
    ) -> Result<Vec<Ref>> {
        let mut seen = seen.into_iter().peekable();
        if seen.peek().is_none() {
            return Ok(vec![]);
        }
        let rules = provider(scope.provider())?;
        let mut db = self.data.lock();
        let db = db.transaction()?;
        let expected = own_writes::expected(&db, scope)?;
        let revision = next_revision(&db)?;
        let scope_seen_at = match whole_at {
            None => last_change_in(&db, scope)?,
            listed => listed,
        };

        let (mut by_others, mut wrote) = (vec![], false);
        for Seen { reference, snapshot, since } in seen {
            let head = head(&db, &reference)?;
            let living = head.as_ref().filter(|it| !it.deleted);
            let since = since.or(living.map(|it| it.at)).or(scope_seen_at);
            let old = match living {
                Some(head) if !head.is_whole() => Some(of_format_1(&db, head, snapshot.as_ref())?),
                head => head.map(|it| it.snapshot.clone()),
            };
            let new = snapshot.map(|it| it.following(old.as_ref()));
            let writes = expected.iter().filter(|it| it.may_have_acted_since(since));
            let sighting = Sighting {
                rules,
                reference: &reference,
                at,
                old: old.as_ref(),
                new: new.as_ref(),
                writes: &writes.map(|it| &it.write).collect::<Vec<_>>(),
                watched: whole_at.is_some() || head.as_ref().is_some_and(|it| it.deleted),
            };
            let records = sighting.records();
            let watched_again = head.as_ref().is_some_and(|it| it.unwatched_at.is_some());
            let Some(last) = new.as_ref().or(old.as_ref()) else { continue };
            if records.is_empty() && !watched_again {
                continue;
            }
            let fields = rules.fields(reference.kind());
            for record in &records {
                let changes = record.changes(fields, rules.bookkeeping());
                let whole = record.happened != Happened::Changed;
                let listed = whole || !changes.is_empty();
                insert(&db, record, since, listed, record.moves_nodes(fields))?;
                let theirs = listed && record.origin == Some(ChangeOrigin::Elsewhere);
                by_others.extend(theirs.then(|| reference.clone()));
            }
            save_head(&db, &reference, revision, at, last, new.is_none())?;
            wrote = true;
        }
        if wrote {
            db.execute("DELETE FROM history WHERE passing AND at < ?", [Micros(at - RETENTION)])?;
        }
        db.commit()?;
        Ok(by_others)
    }

    /// Notes that an account or a scope is no longer watched, which is not its deletion.
    pub(in crate::store) fn unwatch(&self, under: &str) -> Result<()> {
        let mut db = self.data.lock();
        let db = db.transaction()?;
        let sql = format!(
            "UPDATE history_heads SET unwatched_at = :now, revision = :revision
             WHERE {UNDER} AND unwatched_at IS NULL AND NOT deleted"
        );
        let (now, revision) = (Micros(Utc::now()), next_revision(&db)?);
        db.execute(&sql, named_params! {":under": under, ":now": now, ":revision": revision})?;
        Ok(db.commit()?)
    }
}

pub(super) fn save_head(
    db: &Connection,
    reference: &Ref,
    revision: i64,
    at: Time,
    last: &Snapshot,
    deleted: bool,
) -> Result<()> {
    let nodes = count(reference, !deleted, Some(&last.facts));
    db.prepare_cached("REPLACE INTO history_heads VALUES (?, ?, ?, ?, NULL, ?, ?)")?
        .execute(params![reference.as_str(), revision, Micros(at), deleted, nodes, Json(last)])?;
    Ok(())
}

pub(super) fn insert(
    db: &Connection,
    record: &Record,
    since: Option<Time>,
    listed: bool,
    moves_nodes: Option<bool>,
) -> Result<()> {
    const INSERT: &str = "
        INSERT INTO history (ref, at, happened, before, after, facts_before, facts_after,
            nodes_before, nodes_after, origin, run, since, listed, passing, moves_nodes)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
    let Record { reference, facts_before, facts_after, .. } = record;
    db.prepare_cached(INSERT)?.execute(params![
        reference.as_str(),
        Micros(record.at),
        Json(record.happened),
        Json(&record.before),
        Json(&record.after),
        facts_before.as_ref().map(Json),
        facts_after.as_ref().map(Json),
        count(reference, record.happened != Happened::Appeared, facts_before.as_ref()),
        count(reference, record.happened != Happened::Deleted, facts_after.as_ref()),
        record.origin.map(Json),
        record.run,
        since.map(Micros),
        listed,
        record.is_passing(),
        moves_nodes,
    ])?;
    Ok(())
}

/// What the resource adds to the fleet's nodes, if that is known.
fn count(reference: &Ref, exists: bool, facts: Option<&Facts>) -> Option<u32> {
    if exists && reference.kind() == Kind::Group { facts?.nodes } else { Some(0) }
}

pub(super) fn next_revision(db: &Connection) -> Result<i64> {
    let sql = "SELECT coalesce(max(revision), 0) + 1 FROM history_heads";
    Ok(db.query_row(sql, [], |row| row.get(0))?)
}

fn last_change_in(db: &Connection, scope: &ScopeRef) -> Result<Option<Time>> {
    let sql = format!("SELECT max(at) AS at FROM history_heads WHERE {UNDER}");
    let under = named_params! {":under": scope.as_str()};
    Ok(first(db, &sql, under, |row| row.time_or_null("at"))?.flatten())
}

/// The best that can be said of a resource as format 1 left it: the fields that it saw change are
/// as they last became, and the others are taken to have been as they are now.
fn of_format_1(db: &Connection, head: &Head, now: Option<&Snapshot>) -> Result<Snapshot> {
    let mut old = now.unwrap_or(&head.snapshot).clone();
    old.facts.forget_condition();
    let sql = "SELECT * FROM history WHERE ref = ?1 AND id > (
                   SELECT coalesce(max(id), 0) FROM history WHERE ref = ?1 AND happened != '\"changed\"'
               ) ORDER BY id";
    for Record { before, after, .. } in all(db, sql, [head.reference.as_str()], record)? {
        old.values.retain(|field, _| !before.contains_key(field));
        old.values.extend(after);
    }
    Ok(old)
}
