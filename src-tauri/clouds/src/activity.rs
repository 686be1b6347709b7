//! What every provider does in describing its cloud's operations.

use crate::Progress;
use nodeyard_model::{Time, operation::Operation};
use std::cmp::Reverse;

/// How many of a group's operations are told.
const LATEST: usize = 50;

pub fn instant(stamp: &str) -> Option<Time> {
    chrono::DateTime::parse_from_rfc3339(stamp).ok().map(|time| time.to_utc())
}

/// One operation in the cloud's own terms. A text that the cloud does not give is empty.
pub struct Told<'a> {
    pub id: &'a str,
    pub title: String,
    pub author: &'a str,
    pub started: &'a str,
    /// Only counts once the progress says that it is over.
    pub ended: &'a str,
    pub progress: Progress,
}

impl Told<'_> {
    fn operation(self) -> Option<Operation> {
        let started_at = instant(self.started)?;
        let is_over = self.progress != Progress::Running;
        Some(Operation {
            lost: false,
            id: crate::wire::non_empty(self.id)?,
            title: self.title,
            author: crate::wire::non_empty(self.author),
            started_at,
            ended_at: is_over.then(|| instant(self.ended).unwrap_or(started_at)),
            error: if let Progress::Failed(why) = self.progress { Some(why) } else { None },
        })
    }
}

/// Newest first. One with no id or no start cannot be placed on a timeline, and is left out.
pub fn latest<'a>(told: impl Iterator<Item = Told<'a>>) -> Vec<Operation> {
    let mut operations: Vec<_> = told.filter_map(Told::operation).collect();
    operations.sort_by_key(|it| Reverse(it.started_at));
    operations.truncate(LATEST);
    operations
}

/// "PREFLIGHT_CHECK" as "Preflight check".
pub fn spoken(constant: &str) -> String {
    nodeyard_model::words::capitalised(&constant.replace('_', " ").to_lowercase())
}
