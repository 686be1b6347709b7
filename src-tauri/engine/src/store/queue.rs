//! The order in which steps get their turn at a group or cluster that takes one write at a time.

use super::{Store, all};
use crate::{Result, Topic};
use nodeyard_model::{plan::StepId, run::RunId};
use rusqlite::params;

/// The position of a step whose write is under way, which nothing overtakes.
const UNDER_WAY: i64 = i64::MIN;

impl Store {
    /// Puts the step in line if it is not yet, and returns the runs ahead of it, nearest last.
    pub fn line_up(
        &self,
        unit: &str,
        run: RunId,
        step: StepId,
        under_way: bool,
    ) -> Result<Vec<RunId>> {
        let db = self.data.lock();
        let sql = "SELECT coalesce(position, id) FROM runs WHERE id = ?";
        let position =
            if under_way { UNDER_WAY } else { db.query_row(sql, [run], |row| row.get(0))? };
        db.prepare_cached(
            "INSERT INTO queue VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET position = ?4
             WHERE (position = ?5) != (?4 = ?5)",
        )?
        .execute(params![run, step, unit, position, UNDER_WAY])?;
        let sql = "SELECT other.run FROM queue AS own JOIN queue AS other USING (unit)
                   WHERE own.run = ? AND own.step = ? AND other.run != own.run AND other.position < own.position
                   ORDER BY other.position";
        all(&db, sql, [run, step], |row| row.get(0))
    }

    pub fn leave_line(&self, run: RunId, step: StepId) -> Result<()> {
        self.data.lock().execute("DELETE FROM queue WHERE run = ? AND step = ?", [run, step])?;
        Ok(())
    }

    /// Whether another run waits ahead of this one.
    pub fn can_move_up(&self, run: RunId) -> Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM queue AS own JOIN queue AS other USING (unit)
                   WHERE own.run = ? AND other.position > ? AND other.position < own.position)";
        Ok(self.data.lock().query_row(sql, params![run, UNDER_WAY], |row| row.get(0))?)
    }

    /// Puts the run's steps, the later ones too, ahead of all others that wait.
    pub fn move_up(&self, run: RunId) -> Result<()> {
        let mut db = self.data.lock();
        let both = db.transaction()?;
        for sql in [
            "UPDATE runs SET position = (SELECT min(position) - 1 FROM queue WHERE position > ?2)
             WHERE id = ?1",
            "UPDATE queue SET position = (SELECT position FROM runs WHERE id = ?1)
             WHERE run = ?1 AND position > ?2",
        ] {
            both.execute(sql, params![run, UNDER_WAY])?;
        }
        both.commit()?;
        self.announce(Topic::Runs);
        Ok(())
    }
}
