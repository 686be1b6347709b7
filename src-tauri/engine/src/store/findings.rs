//! Each resource's checkup, and the findings that were dismissed.

use super::{Columns, Json, Packed, Store, all};
use crate::{Result, Topic};
use nodeyard_model::{
    Ref,
    finding::{Checkup, FindingKind, Symptom},
};
use rusqlite::params;
use std::collections::HashMap;

/// The reason that each finding had when it was dismissed.
pub type Dismissals = HashMap<(Ref, FindingKind), String>;

impl Store {
    /// What was written to the cache after a revision, each with its own. None is gone.
    pub fn checkups_since(&self, revision: i64) -> Result<Vec<(i64, Ref, Option<Checkup>)>> {
        let sql = "SELECT revision, ref, checkup FROM resources WHERE revision > ?";
        let read = |row: &rusqlite::Row| {
            let checkup = row.get::<_, Option<Packed<_>>>(2)?.map(|it| it.0);
            Ok((row.get(0)?, row.get::<_, String>(1)?.into(), checkup))
        };
        self.in_cache(|db| all(db, sql, [revision], read))
    }

    /// Differs whenever the dismissals do.
    pub fn dismissals_version(&self) -> Result<(i64, i64)> {
        let sql = "SELECT count(*), coalesce(max(id), 0) FROM dismissals";
        let db = self.data.lock();
        Ok(db.prepare_cached(sql)?.query_row([], |row| Ok((row.get(0)?, row.get(1)?)))?)
    }

    pub fn dismissals(&self) -> Result<Dismissals> {
        let read = |row: &rusqlite::Row| {
            Ok(((row.get::<_, String>("ref")?.into(), row.json("kind")?), row.get("reason")?))
        };
        Ok(all(&self.data.lock(), "SELECT * FROM dismissals", [], read)?.into_iter().collect())
    }

    pub fn set_dismissed(&self, findings: &[(&Ref, &Symptom)], dismissed: bool) -> Result<()> {
        let mut db = self.data.lock();
        let db = db.transaction()?;
        let sql = match dismissed {
            true => "REPLACE INTO dismissals (ref, kind, reason) VALUES (?, ?, ?)",
            false => "DELETE FROM dismissals WHERE ref = ? AND kind = ? AND reason = ?",
        };
        for (subject, Symptom { kind, reason }) in findings {
            db.prepare_cached(sql)?.execute(params![subject.as_str(), Json(kind), reason])?;
        }
        db.commit()?;
        self.announce(Topic::Fleet);
        Ok(())
    }

    /// Ends the dismissals of what these resources no longer have, so that a relapse shows.
    pub(super) fn lapse_dismissals(&self, examined: &HashMap<Ref, Vec<Symptom>>) -> Result<()> {
        if examined.is_empty() {
            return Ok(());
        }
        let dismissed = self.dismissals()?.into_iter();
        let mut lapsed: Vec<_> = dismissed
            .map(|((subject, kind), reason)| (subject, Symptom { kind, reason }))
            .collect();
        lapsed.retain(|(subject, symptom)| {
            symptom.kind.is_of_one_reading()
                && examined.get(subject).is_some_and(|found| !found.contains(symptom))
        });
        match lapsed.is_empty() {
            true => Ok(()),
            false => self
                .set_dismissed(&lapsed.iter().map(|it| (&it.0, &it.1)).collect::<Vec<_>>(), false),
        }
    }
}
