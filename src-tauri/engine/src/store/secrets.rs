//! Sealed sensitive values, by their stand-ins.

use super::{Micros, Store, first};
use crate::Result;
use chrono::{TimeDelta, Utc};
use rusqlite::params;

/// Long enough for a run that failed to be drafted again.
const KEPT_UNUSED: TimeDelta = TimeDelta::days(7);

impl Store {
    pub fn sealed_value(&self, stand_in: &str) -> Result<Option<Vec<u8>>> {
        first(
            &self.data.lock(),
            "SELECT sealed FROM secrets WHERE stand_in = ?",
            [stand_in],
            |row| row.get(0),
        )
    }

    /// Also lets go of old values that no draft or unfinished run needs.
    pub fn save_sealed_value(&self, stand_in: &str, sealed: &[u8]) -> Result<()> {
        let (db, now) = (self.data.lock(), Utc::now());
        db.execute(
            "DELETE FROM secrets WHERE kept_at < ?
             AND NOT EXISTS (SELECT 1 FROM drafts WHERE instr(draft, stand_in))
             AND NOT EXISTS (SELECT 1 FROM runs WHERE open_steps > 0 AND instr(plan, stand_in))",
            [Micros(now - KEPT_UNUSED)],
        )?;
        db.execute("INSERT INTO secrets VALUES (?, ?, ?)", params![stand_in, sealed, Micros(now)])?;
        Ok(())
    }
}
