//! Key pairs, volume types, zones and quotas.

use serde_json::{Value, json};

use super::{KEYSTONE, POOLS, error, flavors::Flavor, unknown_call};
use crate::{
    ids,
    json::{int, text},
    wire::{Answer, Call, Reply},
    world::World,
};

pub const KEY_PAIRS: [&str; 2] = ["data-ops", "break-glass"];
pub const VOLUME_KINDS: [&str; 6] =
    ["basic", "basicssd", "universal", "universal2", "fast", "fast2"];

fn zones(pool: &str) -> [String; 2] {
    ['a', 'b'].map(|segment| format!("{pool}{segment}"))
}

pub fn serve(world: &World, call: &Call, pool: &str, path: &[&str]) -> Answer {
    Ok(match path {
        ["volume", "v3", project, ..] | ["quota-manager", "v1", "projects", project, ..]
            if *project != KEYSTONE.project.id =>
        {
            return Err(error(403, "the token is for another project"));
        }
        ["resell", ..] if world.quirks().zones_need_account_token => {
            return Err(error(403, "the token must be scoped to the account"));
        }
        ["compute", "v2.1", "os-keypairs"] => Reply::wrap(
            "keypairs",
            KEY_PAIRS.map(|name| json!({"keypair": {"name": name, "type": "ssh"}})),
        ),
        ["resell", "v2", "keypairs"] => {
            let is_own = call.param("user_id").is_none_or(|user| user == KEYSTONE.user.id);
            let own = KEY_PAIRS.iter().filter(|_| is_own);
            Reply::wrap(
                "keypairs",
                own.map(
                    |name| json!({"name": name, "regions": POOLS, "user_id": KEYSTONE.user.id}),
                )
                .collect::<Value>(),
            )
        }
        ["resell", "v2", "capabilities"] => {
            let region = |pool| json!({"name": pool, "zones": zones(pool).map(|zone| json!({"name": zone, "enabled": true}))});
            Reply::wrap("capabilities", json!({"regions": POOLS.map(region)}))
        }
        ["volume", "v3", _, "types"] => {
            let names = zones(pool)
                .into_iter()
                .flat_map(|zone| VOLUME_KINDS.map(|kind| format!("{kind}.{zone}")));
            Reply::wrap(
                "volume_types",
                names
                    .map(|name| json!({"id": ids::uuid(&mut ids::rng(&name, 0)), "name": name}))
                    .collect::<Value>(),
            )
        }
        ["quota-manager", "v1", "projects", _, "quotas"] => quotas(world, call, pool),
        _ => return Err(unknown_call(call)),
    })
}

/// What is used follows the groups. The limits are shown, and never enforced.
fn quotas(world: &World, call: &Call, pool: &str) -> Reply {
    let clusters = world
        .clusters
        .values()
        .filter(|cluster| cluster.account == KEYSTONE.account && cluster.region == pool);
    let groups: Vec<_> = clusters.flat_map(|cluster| world.shown(cluster)).collect();
    let disks = VOLUME_KINDS
        .iter()
        .chain(&["local"])
        .map(|kind| (format!("volume_gigabytes_{kind}"), 40_000));
    let limits = [("compute_cores".to_owned(), 2000), ("compute_ram".to_owned(), 8 << 20)]
        .into_iter()
        .chain(disks);
    let asked: Vec<_> = call
        .params()
        .into_iter()
        .filter(|(name, _)| name == "resource")
        .map(|(_, resource)| resource)
        .collect();
    let quota = |(resource, limit): (String, i64)| {
        let in_zone = |zone: String| {
            let own = groups.iter().filter(|group| group.json["availability_zone"] == zone);
            let used = own.map(|group| {
                per_node(&group.json, &resource).saturating_mul(group.nodes.len() as i64)
            });
            json!({"zone": zone, "value": limit, "used": used.fold(0, i64::saturating_add)})
        };
        (resource.clone(), Value::from(zones(pool).map(in_zone)))
    };
    let limits = limits.filter(|(resource, _)| asked.is_empty() || asked.contains(resource));
    Reply::wrap("quotas", limits.map(quota).collect::<Value>())
}

fn per_node(group: &Value, resource: &str) -> i64 {
    let flavor = Flavor::find(text(&group["flavor_id"]));
    let kind = text(&group["volume_type"]).split_once('.').map_or("local", |(kind, _)| kind);
    match resource {
        "compute_cores" => flavor.map_or(0, |flavor| flavor.vcpus.into()),
        "compute_ram" => flavor.map_or(0, |flavor| flavor.ram_mb.into()),
        _ if resource.strip_prefix("volume_gigabytes_") == Some(kind) => int(&group["volume_gb"]),
        _ => 0,
    }
}
