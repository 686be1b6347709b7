//! Drafts, one for each resource, saved on every edit.

use super::{Columns, Json, Micros, Store, all, first};
use crate::{Result, Topic};
use chrono::Utc;
use nodeyard_model::{Aged, Draft, Ref};
use rusqlite::params;

impl Store {
    pub fn draft(&self, reference: &Ref) -> Result<Option<Aged<Draft>>> {
        first(
            &self.data.lock(),
            "SELECT * FROM drafts WHERE ref = ?",
            [reference.as_str()],
            |row| Ok(Aged { value: row.json("draft")?, at: row.time("saved_at")? }),
        )
    }

    pub fn drafted(&self) -> Result<Vec<Ref>> {
        all(&self.data.lock(), "SELECT ref FROM drafts", [], |row| row.get(0).map(String::into))
    }

    /// A draft with no edits is removed.
    pub fn save_draft(&self, draft: &Draft) -> Result<()> {
        let (db, subject) = (self.data.lock(), draft.subject.as_str());
        if draft.edits.is_empty() {
            db.execute("DELETE FROM drafts WHERE ref = ?", [subject])?;
        } else {
            let values = params![subject, Json(draft), Micros(Utc::now())];
            db.execute("REPLACE INTO drafts VALUES (?, ?, ?)", values)?;
        }
        self.announce(Topic::Fleet);
        Ok(())
    }

    /// Removes a draft that has become a run, unless it was edited further meanwhile.
    pub fn retire_draft(&self, draft: &Draft) -> Result<()> {
        let values = params![draft.subject.as_str(), Json(draft)];
        self.data.lock().execute("DELETE FROM drafts WHERE ref = ? AND draft = ?", values)?;
        self.announce(Topic::Fleet);
        Ok(())
    }
}
