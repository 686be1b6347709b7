//! Every change that was observed, whoever made it.

use super::{Columns, Json, Micros, Store, all};
use crate::Result;
use nodeyard_model::{Ref, Resource, Time, Values, edit};
use rusqlite::params;
use serde::{Deserialize, Serialize};
use specta::Type;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Happened {
    /// Nodeyard saw it for the first time.
    Appeared,
    Changed,
    Deleted,
}

pub struct Record {
    pub reference: Ref,
    pub at: Time,
    pub happened: Happened,
    pub before: Values,
    pub after: Values,
}

impl Record {
    /// What happened between two readings, if anything did.
    pub(super) fn between(
        old: Option<&Resource>,
        new: Option<&Resource>,
        at: Time,
    ) -> Option<Record> {
        let (happened, before, after) = match (old, new) {
            (Some(old), Some(new)) => {
                let mut edits = edit::diff(&old.values, &new.values);
                // Learning a value is not a change to it.
                edits.retain(|edit| !old.unknown.contains(&edit.field));
                edits.first()?;
                let changed = |resource: &Resource| {
                    let value =
                        |field: &String| Some((field.clone(), resource.value(field)?.clone()));
                    edits.iter().filter_map(|edit| value(&edit.field)).collect()
                };
                (Happened::Changed, changed(old), changed(new))
            }
            (Some(old), None) => (Happened::Deleted, old.values.clone(), Values::new()),
            (None, _) => (Happened::Appeared, Values::new(), Values::new()),
        };
        Some(Record { reference: new.or(old)?.reference.clone(), at, happened, before, after })
    }
}

impl Store {
    /// Newest first.
    pub fn history(&self, reference: &Ref) -> Result<Vec<Record>> {
        let sql = "SELECT * FROM history WHERE ref = ? ORDER BY id DESC";
        all(&self.data.lock(), sql, [reference.as_str()], |row| {
            Ok(Record {
                reference: reference.clone(),
                at: row.time("at")?,
                happened: row.json("happened")?,
                before: row.json("before")?,
                after: row.json("after")?,
            })
        })
    }

    pub(super) fn record(&self, records: &[Record]) -> Result<()> {
        // A rebuilt cache sees everything anew; only what was deleted can appear again.
        const INSERT: &str = "
            INSERT INTO history (ref, at, happened, before, after) SELECT ?1, ?2, ?3, ?4, ?5
            WHERE ?3 != ?6
               OR coalesce((SELECT happened FROM history WHERE ref = ?1 ORDER BY id DESC), ?7) = ?7";
        if records.is_empty() {
            return Ok(());
        }
        let mut db = self.data.lock();
        let transaction = db.transaction()?;
        for Record { reference, at, happened, before, after } in records {
            transaction.prepare_cached(INSERT)?.execute(params![
                reference.as_str(),
                Micros(*at),
                Json(happened),
                Json(before),
                Json(after),
                Json(Happened::Appeared),
                Json(Happened::Deleted),
            ])?;
        }
        Ok(transaction.commit()?)
    }
}
