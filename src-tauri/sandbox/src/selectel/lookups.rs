//! Key pairs, volume types, zones and quotas.

use serde_json::{Value, json};

use super::{KEYSTONE, POOLS, Selectel, error, flavors::Flavor, unknown_call};
use crate::{
    ids,
    json::{int, set, text},
    quotas::Amounts,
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

pub fn quota_limits() -> Vec<(String, i64)> {
    let disks = VOLUME_KINDS
        .iter()
        .chain(&["local"])
        .map(|kind| (format!("volume_gigabytes_{kind}"), 200_000));
    [("compute_cores".into(), 4000), ("compute_ram".into(), 32 << 20)]
        .into_iter()
        .chain(disks)
        .collect()
}

pub fn node_share(group: &Value) -> Amounts {
    let flavor = Flavor::find(text(&group["flavor_id"]));
    let (cores, ram) = flavor.map_or((0, 0), |flavor| (flavor.vcpus, flavor.ram_mb));
    let kind = text(&group["volume_type"]).split_once('.').map_or("local", |(kind, _)| kind);
    let shares = [
        ("compute_cores".into(), cores.into()),
        ("compute_ram".into(), ram.into()),
        (format!("volume_gigabytes_{kind}"), int(&group["volume_gb"])),
    ];
    shares.map(|(id, amount)| ((id, text(&group["availability_zone"]).into()), amount)).into()
}

/// With no filter the reply is partial: memory is missing.
fn quotas(world: &World, call: &Call, pool: &str) -> Reply {
    const MISSING: &str = "compute_ram";
    let asked = call.params().into_iter().filter(|(name, _)| name == "resource");
    let asked: Vec<_> = asked.map(|(_, resource)| resource).collect();
    let usage = world.usage(&Selectel, KEYSTONE.account);
    let quota = |id: String| {
        let limit = world.limit(&Selectel, KEYSTONE.account, &id);
        let in_zone = |zone: String| {
            let mut quota = json!({"zone": zone, "value": limit});
            set(&mut quota, "used", usage.get(&(id.clone(), zone)).copied().into());
            quota
        };
        (id.clone(), Value::from(zones(pool).map(in_zone)))
    };
    let ids = quota_limits().into_iter().map(|(id, _)| id);
    let ids = ids.filter(|id| if asked.is_empty() { id != MISSING } else { asked.contains(id) });
    let quotas: Value = ids.map(quota).collect();
    if !asked.is_empty() {
        return Reply::wrap("quotas", quotas);
    }
    let errors = zones(pool).map(|zone| json!({"resource": MISSING, "zone": zone, "message": "the service did not answer", "code": 503}));
    Reply::new(207, json!({"quotas": quotas, "errors": errors}))
}
