//! Operations that were started elsewhere, each with what was seen of it.

use super::{Columns, Json, Micros, Store, all};
use crate::{Result, Topic};
use nodeyard_model::{Ref, operation::Operation, timeline::Timeline};
use rusqlite::params;

#[derive(Clone, Debug, PartialEq)]
pub struct Witnessed {
    pub group: Ref,
    /// The group's name then, which outlives it.
    pub name: String,
    pub operation: Operation,
    pub timeline: Timeline,
}

impl Store {
    /// Newest first: of one group, or of the whole fleet. Running ones are always among them.
    pub fn operations(&self, group: Option<&Ref>, limit: u32) -> Result<Vec<Witnessed>> {
        let sql = "SELECT * FROM operations WHERE ?1 IS NULL OR ref = ?1
                   ORDER BY running DESC, started_at DESC LIMIT ?2";
        all(&self.data.lock(), sql, params![group.map(Ref::as_str), limit], |row| {
            Ok(Witnessed {
                group: row.get::<_, String>("ref")?.into(),
                name: row.get("name")?,
                operation: row.json("operation")?,
                timeline: row.json("timeline")?,
            })
        })
    }

    pub fn with_running_operations(&self) -> Result<Vec<Ref>> {
        let sql = "SELECT DISTINCT ref FROM operations WHERE running";
        all(&self.data.lock(), sql, [], |row| row.get(0).map(String::into))
    }

    pub fn note_rehearsal(&self, operation: &str) -> Result<()> {
        self.data.lock().execute("REPLACE INTO rehearsals VALUES (?)", [operation])?;
        Ok(())
    }

    pub fn is_rehearsal(&self, operation: &str) -> Result<bool> {
        let sql = "SELECT 1 FROM rehearsals WHERE operation = ?";
        Ok(self.data.lock().prepare_cached(sql)?.exists([operation])?)
    }

    pub fn save_operation(
        &self,
        Witnessed { group, name, operation, timeline }: &Witnessed,
    ) -> Result<()> {
        let (running, started_at) = (operation.ended_at.is_none(), Micros(operation.started_at));
        let values = params![
            group.as_str(),
            operation.id,
            name,
            running,
            started_at,
            Json(operation),
            Json(timeline)
        ];
        self.data.lock().execute("REPLACE INTO operations VALUES (?, ?, ?, ?, ?, ?, ?)", values)?;
        self.announce(Topic::Runs);
        Ok(())
    }
}
