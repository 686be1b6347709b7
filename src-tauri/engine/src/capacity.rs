//! Totals of the cached fleet.

use crate::{Engine, Result, fleet};
use nodeyard_model::capacity::{self, Breakdown, CapacityReport};
use std::{cmp::Reverse, collections::BTreeMap};

const MOST_LABELS: usize = 200;

impl Engine {
    pub fn capacity(&self, query: &str, by: &Breakdown) -> Result<CapacityReport> {
        let query = fleet::parse(query)?;
        self.with_fleet(|index| {
            let rows: Vec<_> = index.matching(&query).map(|(_, entry)| &*entry.row).collect();
            capacity::report(&rows, by)
        })
    }

    /// The keys of the fleet's node labels, the commonest first.
    pub fn label_keys(&self) -> Result<Vec<String>> {
        self.with_index(|index| {
            let mut counts = BTreeMap::<&String, u32>::new();
            for key in index.rows().flat_map(|row| row.labels.keys()) {
                *counts.entry(key).or_default() += 1;
            }
            let mut keys: Vec<_> = counts.into_iter().collect();
            keys.sort_by_key(|(_, groups)| Reverse(*groups));
            keys.into_iter().take(MOST_LABELS).map(|(key, _)| key.clone()).collect()
        })
    }
}
