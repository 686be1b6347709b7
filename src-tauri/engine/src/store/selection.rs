//! Reading many cached resources at once.

use super::{Columns, Json, Store, all};
use crate::Result;
use nodeyard_model::{Ref, Values};

impl Store {
    /// The values of those that still exist.
    pub fn values_of(&self, resources: &[Ref]) -> Result<Vec<(Ref, Values)>> {
        let sql =
            "SELECT ref, resource -> 'values' AS held FROM resources JOIN documents USING (id)
            WHERE ref IN (SELECT value FROM json_each(?))";
        let read =
            |row: &rusqlite::Row| Ok((row.get::<_, String>("ref")?.into(), row.json("held")?));
        self.in_cache(|db| all(db, sql, [Json(&resources)], read))
    }
}
