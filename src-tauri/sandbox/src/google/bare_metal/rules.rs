//! A node pool's schema, and the limits on its values. A write answers only for what it changes.

use std::{collections::BTreeSet, net::Ipv4Addr};

use serde_json::Value;

use super::MACHINES;
use crate::{
    json::{at, entries, int, last_segment, list, text},
    kubernetes::{self, EFFECT_ENUM, fits},
    schema::{Fields, Type::*},
    wire::{Verdict, ensure},
    world::{Cluster, Group, World},
};

/// The fields that a mask can name.
pub const SETTINGS: Fields = &[
    ("displayName", Text),
    ("annotations", TextMap),
    (
        "nodePoolConfig",
        Message(&[
            ("nodeConfigs", List(&Message(&[("nodeIp", Text), ("labels", TextMap)]))),
            ("operatingSystem", Enum(&["LINUX"])),
            ("labels", TextMap),
            (
                "taints",
                List(&Message(&[("key", Text), ("value", Text), ("effect", Enum(EFFECT_ENUM))])),
            ),
            (
                "kubeletConfig",
                Message(&[
                    ("registryPullQps", Int32),
                    ("registryBurst", Int32),
                    ("serializeImagePullsDisabled", Flag),
                ]),
            ),
        ]),
    ),
    (
        "upgradePolicy",
        Message(&[(
            "parallelUpgradeConfig",
            Message(&[("concurrentNodes", Int32), ("minimumAvailableNodes", Int32)]),
        )]),
    ),
];
pub const OTHERS: Fields = &[
    ("etag", Text),
    ("name", Output),
    ("uid", Output),
    ("state", Output),
    ("reconciling", Output),
    ("status", Output),
    ("createTime", Output),
    ("updateTime", Output),
    ("deleteTime", Output),
];

pub fn id(id: &str) -> Verdict {
    let fits = fits!("[a-z]([-a-z0-9]{0,38}[a-z0-9])?", id) && uuid::Uuid::try_parse(id).is_err();
    ensure(
        fits,
        "bare_metal_node_pool_id must be up to 40 lower-case letters, digits and hyphens, a letter first, and not a UUID",
    )
}

pub fn check(world: &World, cluster: &Cluster, pool: &Group, old: &Value, new: &Value) -> Verdict {
    let both = |path| (at(new, path), at(old, path));
    let (labels, old_labels) = both("nodePoolConfig.labels");
    kubernetes::check_labels(labels, old_labels).map_err(|reason| format!("labels: {reason}"))?;
    let (taints, old_taints) = both("nodePoolConfig.taints");
    kubernetes::check_taints(list(taints), list(old_taints), EFFECT_ENUM)
        .map_err(|reason| format!("taints: {reason}"))?;
    annotations(&new["annotations"], &old["annotations"])
        .map_err(|reason| format!("annotations: {reason}"))?;
    let (kubelet, old_kubelet) = both("nodePoolConfig.kubeletConfig");
    ensure(
        kubelet == old_kubelet || entries(kubelet).all(|(_, value)| int(value) >= 0),
        "kubelet_config: a rate cannot be negative",
    )?;
    let (machines, old_machines) = both(MACHINES);
    ensure(!list(machines).is_empty(), "node_configs: at least one machine is required")?;
    if machines != old_machines {
        self::machines(world, cluster, pool, list(machines), list(old_machines))
            .map_err(|reason| format!("node_configs: {reason}"))?;
    }
    let (policy, old_policy) = both("upgradePolicy.parallelUpgradeConfig");
    let size = list(machines).len();
    if policy.is_null() || (policy == old_policy && size >= list(old_machines).len()) {
        return Ok(());
    }
    let (concurrent, available) =
        (int(&policy["concurrentNodes"]), int(&policy["minimumAvailableNodes"]));
    ensure(concurrent >= 0 && available >= 0, "upgrade_policy: a count cannot be negative")?;
    let fits = concurrent <= (size as i64 / 2).clamp(1, 15)
        && concurrent.max(1) + available <= size as i64;
    ensure(
        fits || !world.quirks().enforce_upgrade_limits,
        "upgrade_policy: concurrent_nodes is at most 15 and half the pool, and with minimum_available_nodes at most the pool",
    )
}

fn annotations(new: &Value, old: &Value) -> Verdict {
    let bytes: usize = entries(new).map(|(key, value)| key.len() + text(value).len()).sum();
    ensure(bytes <= 256 << 10, "they are larger than 256 KiB")?;
    let keys = entries(new).filter(|(key, _)| old[key].is_null()).map(|(key, _)| (key.clone(), ""));
    kubernetes::check_labels(&keys.collect(), &Value::Null)
}

fn machines(
    world: &World,
    cluster: &Cluster,
    pool: &Group,
    new: &[Value],
    old: &[Value],
) -> Verdict {
    let others: Vec<_> = world.shown(cluster).filter(|other| other.id != pool.id).collect();
    let mut seen = BTreeSet::new();
    for machine in new {
        let address = text(&machine["nodeIp"]);
        let is_it = |other: &&Value| other["nodeIp"] == address;
        ensure(seen.insert(address), format!("{address} is given twice"))?;
        let before = old.iter().find(is_it);
        kubernetes::check_labels(
            &machine["labels"],
            before.map_or(&Value::Null, |before| &before["labels"]),
        )?;
        if before.is_none() {
            ensure(
                address.parse::<Ipv4Addr>().is_ok(),
                format!("{address:?} is not an IPv4 address"),
            )?;
            if let Some(owner) = others
                .iter()
                .find(|other| list(at(&other.json, MACHINES)).iter().any(|other| is_it(&other)))
            {
                return Err(format!(
                    "{address} is already in the node pool {}",
                    last_segment(&owner.json["name"])
                ));
            }
        }
    }
    Ok(())
}
