//! Reading the cache.

pub(super) mod format_2;

use super::{Columns, Json, Micros, Packed, Store, all, first};
use crate::{Result, Topic};
use chrono::Utc;
use nodeyard_model::{Aged, Choice, Context, Kind, Reach, Ref, Resource, ScopeRef, Time, row::Row};
use rusqlite::{Connection, params};
use std::collections::HashMap;

pub(super) const TABLES: &str = concat!(include_str!("scopes.sql"), include_str!("resources.sql"));

/// A resource as the fleet's index needs it.
pub struct Cached {
    pub reference: Ref,
    pub revision: i64,
    /// None once it is gone.
    pub row: Option<Box<Row>>,
    pub read_at: Time,
    pub missed: bool,
    pub has_nodes: bool,
    pub nodes_at: Option<Time>,
}

/// When a resource was last confirmed: by a reading of its own, or by a listing that did not miss it.
pub fn confirmed_at(read_at: Time, missed: bool, listed_at: Option<Time>) -> Time {
    listed_at.filter(|_| !missed).map_or(read_at, |listed_at| listed_at.max(read_at))
}

impl Store {
    pub fn written_since(&self, revision: i64) -> Result<Vec<Cached>> {
        let sql = "SELECT row, ref, revision, read_at, missed, has_nodes, nodes_at FROM resources WHERE revision > ?";
        // By position, as finding a column by its name takes longer than reading it.
        let read = |columns: &rusqlite::Row| {
            let row = columns.get::<_, Option<Packed<Box<Row>>>>(0)?.map(|it| it.0);
            Ok(Cached {
                reference: match &row {
                    Some(row) => row.reference.clone(),
                    None => columns.get::<_, String>(1)?.into(),
                },
                row,
                revision: columns.get(2)?,
                read_at: columns.get::<_, Micros>(3)?.0,
                missed: columns.get(4)?,
                has_nodes: columns.get::<_, Option<_>>(5)?.unwrap_or_default(),
                nodes_at: columns.get::<_, Option<Micros>>(6)?.map(|it| it.0),
            })
        };
        self.in_cache(|db| all(db, sql, [revision], read))
    }

    pub fn group_counts(&self) -> Result<HashMap<ScopeRef, u32>> {
        // '0' follows '/', so this is every reference that starts with "scope/group/".
        let sql = "SELECT scope, (
                SELECT count(digest) FROM resources WHERE scope = scopes.scope
                AND ref > scopes.scope || '/group/' AND ref < scopes.scope || '/group0'
            ) FROM scopes";
        let read = |row: &rusqlite::Row| Ok((row.get::<_, String>(0)?.into(), row.get(1)?));
        Ok(self.in_cache(|db| all(db, sql, [], read))?.into_iter().collect())
    }

    /// All that is cached about a resource, which may be unborn.
    pub fn context(&self, reference: &Ref, reach: Reach) -> Result<Option<Context>> {
        self.in_cache(|db| context(db, reference, reach))
    }

    pub fn save_lookup(
        &self,
        resource: &Resource,
        name: &str,
        found: &Aged<Vec<Choice>>,
    ) -> Result<()> {
        let values = params![place(resource), name, Json(&found.value), Micros(found.at)];
        self.in_cache(|db| Ok(db.execute("REPLACE INTO lookups VALUES (?, ?, ?, ?)", values)?))?;
        self.announce(Topic::Fleet);
        Ok(())
    }

    /// Has the scope's lookups fetched again on their next use. Until then they still serve.
    pub fn age_lookups(&self, scope: &ScopeRef) -> Result<()> {
        let sql = "UPDATE lookups SET at = 0 WHERE place = ?";
        self.in_cache(|db| Ok(db.execute(sql, [scope.as_str()])?)).map(drop)
    }
}

fn context(db: &Connection, reference: &Ref, reach: Reach) -> Result<Option<Context>> {
    let context = match reference.is_unborn() {
        true => Some(Context::of(Resource::unborn(reference.clone()), Utc::now())),
        false => alone(db, reference)?,
    };
    let Some(mut context) = context else { return Ok(None) };
    if let Some(cluster) = &context.resource.cluster {
        context.cluster = alone(db, cluster)?.map(|it| Aged { value: it.resource, at: it.read_at });
    }
    let place = place(&context.resource);
    context.lookups.extend(all(db, "SELECT * FROM lookups WHERE place = ?", [&place], |row| {
        Ok((row.get("name")?, Aged { value: row.json("choices")?, at: row.time("at")? }))
    })?);
    let within = match reach {
        Reach::Nothing => return Ok(Some(context)),
        Reach::Cluster => ("cluster", place),
        Reach::Scope => ("scope", reference.scope().as_str().into()),
    };
    let sql = format!(
        "SELECT resource FROM resources JOIN documents USING (id) WHERE {} = ? AND ref != ?",
        within.0
    );
    context.neighbours =
        all(db, &sql, [&within.1, reference.as_str()], |row| row.json("resource"))?;
    context.neighbours.retain(|it: &Resource| it.reference.kind() == Kind::Group);
    Ok(Some(context))
}

/// The cluster that a resource is or is in, or else its scope.
fn place(resource: &Resource) -> String {
    match (&resource.cluster, resource.reference.kind()) {
        (Some(cluster), _) => cluster.to_string(),
        (None, Kind::Cluster) => resource.reference.to_string(),
        (None, _) => resource.reference.scope().as_str().into(),
    }
}

/// The resource and its nodes.
pub(super) fn alone(db: &Connection, reference: &Ref) -> Result<Option<Context>> {
    let sql = "SELECT read_at, missed, listed_at, nodes_at, nodes, resource
        FROM resources JOIN documents USING (id) JOIN scopes USING (scope) WHERE ref = ?";
    first(db, sql, [reference.as_str()], |row| {
        let at =
            confirmed_at(row.time("read_at")?, row.get("missed")?, row.time_or_null("listed_at")?);
        let nodes_at = row.time_or_null("nodes_at")?.unwrap_or(at);
        let nodes = row.json_or_null("nodes")?.map(|value| Aged { value, at: nodes_at });
        Ok(Context { nodes, ..Context::of(row.json("resource")?, at) })
    })
}
