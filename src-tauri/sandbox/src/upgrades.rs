//! A change to a whole cluster, which holds the cluster until it ends.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{json::set, world::World};

const UPGRADE_SECONDS: f64 = 300.0;

#[derive(Clone, Serialize, Deserialize)]
pub struct Upgrade {
    until: f64,
    operation: String,
    /// Merged into the cluster at the end.
    patch: Value,
}

impl World {
    /// Shows `status` on a cluster for a while, then merges `patch` into it and ends `operation`.
    pub fn begin_upgrade(&mut self, id: &str, status: &str, mut patch: Value, operation: String) {
        let Some(cluster) = self.clusters.get_mut(id) else { return };
        set(&mut patch, "status", cluster.json["status"].clone());
        set(&mut cluster.json, "status", status.into());
        let until = self.clock.now() + UPGRADE_SECONDS;
        self.upgrades.insert(id.to_owned(), Upgrade { until, operation, patch });
    }

    pub fn end_due_upgrades(&mut self, now: f64) {
        let due = self.upgrades.iter().filter(|(_, upgrade)| upgrade.until <= now);
        let due: Vec<_> = due.map(|(id, upgrade)| (id.clone(), upgrade.clone())).collect();
        for (id, upgrade) in due {
            self.upgrades.remove(&id);
            let Some(cluster) = self.clusters.get_mut(&id) else { continue };
            json_patch::merge(&mut cluster.json, &upgrade.patch);
            if let Some(operation) = self.operations.get_mut(&upgrade.operation) {
                cluster.cloud().report_upgrade(&cluster.json, &mut operation.json);
            }
        }
    }
}
