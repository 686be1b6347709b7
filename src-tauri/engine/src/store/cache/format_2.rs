//! Carries a cache of format 2 over, so that an upgrade leaves the fleet there to browse offline.

use crate::{
    Result,
    store::{Columns, Packed, all},
};
use nodeyard_model::{finding::Checkup, row::Row};
use rusqlite::{Connection, params};

/// Format 2 had one table, with JSON in every bulky column.
pub fn split_resources(db: &Connection) -> Result<()> {
    db.execute_batch(concat!(
        "DROP INDEX resources_by_scope;
         DROP INDEX resources_by_cluster;
         DROP INDEX resources_by_revision;
         ALTER TABLE resources RENAME TO old;",
        include_str!("resources.sql"),
        "INSERT INTO resources SELECT rowid, ref, scope, revision, read_at, missed, nodes_at,
             digest, cluster, has_nodes, NULL, NULL FROM old;
         INSERT INTO documents SELECT rowid, nodes, resource FROM old WHERE digest NOT NULL;"
    ))?;
    let mut pack = db.prepare("UPDATE resources SET checkup = ?, row = ? WHERE id = ?")?;
    all(db, "SELECT rowid AS id, checkup, row FROM old WHERE digest NOT NULL", [], |old| {
        let (checkup, row): (Checkup, Row) = (old.json("checkup")?, old.json("row")?);
        pack.execute(params![Packed(checkup), Packed(row), old.get::<_, i64>("id")?])
    })?;
    Ok(db.execute_batch("DROP TABLE old")?)
}
