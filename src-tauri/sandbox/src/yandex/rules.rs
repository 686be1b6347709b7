//! The limits on a node group's values.
//!
//! A write answers only for what it touches, and a map or list only for its new entries, so an odd
//! value that a group already holds never blocks another edit.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{
    GIB, Tenant, Yandex, invalid,
    lookups::{CHANNELS, DISK_TYPES, ZONES},
    shapes,
};
use crate::{
    cloud::Cloud,
    json::{at, entries, int, list, text},
    kubernetes::{self, EFFECT_ENUM, fits},
    quirks::Quirks,
    schema::seconds,
    wire::{Answer, Verdict, ensure},
};

/// Checks a value that is present, given the one it replaces.
type Rule = fn(&Value, &Value) -> Verdict;

const RULES: &[(&str, Rule)] = &[
    ("name", |name, _| {
        ensure(fits!("[a-z]([-a-z0-9]{0,61}[a-z0-9])?", text(name)), "does not match the pattern")
    }),
    ("description", |words, _| {
        ensure(text(words).chars().count() <= 256, "is longer than 256 characters")
    }),
    ("labels", |new, old| cloud_labels(new, old, 64, 63)),
    ("nodeLabels", kubernetes::check_labels),
    ("nodeTaints", |new, old| kubernetes::check_taints(list(new), list(old), EFFECT_ENUM)),
    ("allowedUnsafeSysctls", sysctls),
    ("scalePolicy", scale),
    ("allocationPolicy.locations", locations),
    ("deployPolicy", deploy),
    ("maintenancePolicy.maintenanceWindow", window),
    ("variables", variables),
    ("nodeTemplate.name", node_name),
    ("nodeTemplate.labels", |new, old| cloud_labels(new, old, 32, 128)),
    ("nodeTemplate.bootDiskSpec", disk),
    ("nodeTemplate.metadata", metadata),
    ("nodeTemplate.networkInterfaceSpecs", interfaces),
];

fn require(path: &str, holds: bool, reason: &str) -> Answer<()> {
    if holds { Ok(()) } else { Err(invalid(path, reason)) }
}

/// Checks each touched value on its own.
pub fn values(
    group: &Value,
    old: &Value,
    touched: &dyn Fn(&str) -> bool,
    quirks: &Quirks,
) -> Answer<()> {
    for (path, rule) in RULES.iter().filter(|(path, _)| touched(path) && !at(group, path).is_null())
    {
        rule(at(group, path), at(old, path)).map_err(|reason| invalid(path, reason))?;
    }
    let auto = at(group, "scalePolicy.autoScale");
    let in_bounds =
        (int(&auto["minSize"])..=int(&auto["maxSize"])).contains(&int(&auto["initialSize"]));
    let passes = in_bounds || !touched("scalePolicy") || !quirks.initial_size_within_bounds;
    require("scalePolicy.autoScale.initialSize", passes, "must be between min_size and max_size")?;
    let is_empty =
        |taint: &Value| taint["value"].is_null() && !list(&old["nodeTaints"]).contains(taint);
    let refused = quirks.refuse_empty_taint_value
        && touched("nodeTaints")
        && list(&group["nodeTaints"]).iter().any(is_empty);
    require("nodeTaints.value", !refused, "is required")
}

/// Refuses what a reply may hold but a request may not.
pub fn request(request: &Value, touched: &dyn Fn(&str) -> bool) -> Answer<()> {
    let sent = |path: &str| touched(path) && !at(request, path).is_null();
    for path in ["nodeTemplate.networkSettings", "nodeTemplate.containerRuntimeSettings"] {
        let kind = &at(request, path)["type"];
        require(&format!("{path}.type"), !sent(path) || !kind.is_null(), "is required")?;
        require(
            &format!("{path}.type"),
            !sent(path) || kind != "DOCKER",
            "DOCKER is no longer supported",
        )?;
    }
    let both = sent("nodeTemplate.v4AddressSpec") && sent("nodeTemplate.networkInterfaceSpecs");
    require(
        "nodeTemplate.v4AddressSpec",
        !both,
        "cannot be used together with network_interface_specs",
    )
}

/// Checks how the touched values fit the rest of the group and its cluster.
pub fn combination(
    group: &Value,
    cluster: &Value,
    tenant: &Tenant,
    touched: &dyn Fn(&str) -> bool,
) -> Answer<()> {
    let template = &group["nodeTemplate"];
    for path in ["nodeTemplate", "scalePolicy"] {
        require(path, !touched(path) || !group[path].is_null(), "is required")?;
    }
    if touched("nodeTemplate.platformId") || touched("nodeTemplate.resourcesSpec") {
        shapes::check(template).map_err(|reason| invalid("nodeTemplate.resourcesSpec", reason))?;
    }
    let is_auto = !at(group, "scalePolicy.autoScale").is_null();
    if touched("allocationPolicy.locations") || touched("nodeTemplate.networkInterfaceSpecs") {
        let path = "allocationPolicy.locations";
        require(
            path,
            !is_auto || list(at(group, path)).len() == 1,
            "auto scale node groups can have only one location",
        )?;
        subnets(group, tenant).map_err(|reason| invalid(path, reason))?;
    }
    if touched("nodeTemplate") && !template["reservedInstancePoolId"].is_null() {
        let is_plain = !is_auto
            && int(at(template, "resourcesSpec.coreFraction")) == 100
            && at(template, "schedulingPolicy.preemptible").is_null()
            && at(template, "placementPolicy.placementGroupId").is_null();
        let reason = "needs a fixed size, whole cores, no preemption and no placement group";
        require("nodeTemplate.reservedInstancePoolId", is_plain, reason)?;
    }
    let upgrades = at(group, "maintenancePolicy.autoUpgrade") == true;
    let passes = upgrades || !touched("maintenancePolicy") || cluster["releaseChannel"] != "RAPID";
    require(
        "maintenancePolicy.autoUpgrade",
        passes,
        "cannot be turned off in the RAPID release channel",
    )
}

pub fn minor(version: &str) -> Option<i32> {
    version.strip_prefix("1.")?.parse::<u16>().ok().map(i32::from)
}

/// Checks a version that a group takes; `current` is empty for a new group.
pub fn version(wanted: &str, current: &str, cluster: &Value) -> Answer<()> {
    let channel = CHANNELS.iter().find(|(channel, _)| cluster["releaseChannel"] == *channel);
    let offered =
        wanted == current || channel.is_some_and(|(_, versions)| versions.contains(&wanted));
    require("version", offered, "is not available in the cluster's release channel")?;
    let gap = |high, low| minor(high).zip(minor(low)).map(|(high, low)| high - low);
    let below_master = gap(text(at(cluster, "master.version")), wanted);
    let reason = "must be the master's version or at most two minor versions below it";
    require("version", below_master.is_none_or(|gap| (0..=2).contains(&gap)), reason)?;
    require(
        "version",
        gap(wanted, current).is_none_or(|gap| (0..=1).contains(&gap)),
        "can only go up, one minor version at a time",
    )
}

fn new_entries<'a>(new: &'a Value, old: &'a Value) -> impl Iterator<Item = (&'a str, &'a str)> {
    entries(new)
        .filter(|(key, value)| old[key] != **value)
        .map(|(key, value)| (key.as_str(), text(value)))
}

fn cloud_labels(new: &Value, old: &Value, most: usize, longest: usize) -> Verdict {
    ensure(entries(new).count() <= most, format!("has more than {most} entries"))?;
    new_entries(new, old).try_for_each(|(key, value)| {
        ensure(fits!(r"[a-z][-_./\\@0-9a-z]{0,62}", key), format!("{key:?} is not a valid key"))?;
        ensure(
            value.len() <= longest && fits!(r"[-_./\\@0-9a-z]*", value),
            format!("{value:?} is not a valid value"),
        )
    })
}

fn metadata(new: &Value, old: &Value) -> Verdict {
    ensure(entries(new).count() <= 64, "has more than 64 entries")?;
    ensure(
        new["ssh-keys"].is_null() || new["enable-oslogin"].is_null(),
        "takes ssh-keys or enable-oslogin, not both",
    )?;
    new_entries(new, old).try_for_each(|(key, value)| {
        ensure(key != "user-data", "user-data is not supported")?;
        ensure(fits!("[a-z][-_0-9a-z]{0,62}", key), format!("{key:?} is not a valid key"))?;
        ensure(value.len() <= 131_072, format!("the value of {key:?} is too long"))
    })
}

fn variables(new: &Value, _: &Value) -> Verdict {
    let mut seen = BTreeSet::new();
    list(new).iter().try_for_each(|variable| {
        let key = text(&variable["key"]);
        ensure(fits!("[a-zA-Z0-9._-]{1,128}", key), format!("{key:?} is not a valid key"))?;
        ensure(seen.insert(key), format!("{key:?} is given twice"))?;
        ensure(
            text(&variable["value"]).len() <= 262_144,
            format!("the value of {key:?} is too long"),
        )
    })
}

fn sysctls(new: &Value, _: &Value) -> Verdict {
    list(new).iter().map(text).try_for_each(|name| {
        let fits =
            fits!(r"([a-z0-9]([-_a-z0-9]*[a-z0-9])?\.)*([a-z0-9][-_a-z0-9]*)?[a-z0-9*]", name);
        ensure(fits && name.len() <= 253, format!("{name:?} is not a valid kernel parameter"))
    })
}

fn scale(new: &Value, old: &Value) -> Verdict {
    let kinds = |policy: &Value| ["fixedScale", "autoScale"].map(|kind| policy[kind].is_object());
    ensure(old.is_null() || kinds(new) == kinds(old), "the type of scaling cannot be changed")?;
    let sizes @ [_, min, max, _] =
        ["fixedScale.size", "autoScale.minSize", "autoScale.maxSize", "autoScale.initialSize"]
            .map(|path| int(at(new, path)));
    ensure(sizes.iter().all(|size| *size >= 0), "a size cannot be negative")?;
    ensure(min <= max, "min_size is greater than max_size")
}

fn deploy(new: &Value, _: &Value) -> Verdict {
    let limits = [int(&new["maxExpansion"]), int(&new["maxUnavailable"])];
    ensure(
        limits.iter().all(|limit| (0..=100).contains(limit)),
        "each limit must be from 0 to 100",
    )?;
    ensure(limits != [0, 0], "max_expansion and max_unavailable cannot both be 0")
}

fn locations(new: &Value, _: &Value) -> Verdict {
    let mut seen = BTreeSet::new();
    list(new).iter().map(|location| text(&location["zoneId"])).try_for_each(|zone| {
        ensure(ZONES.contains(&zone), format!("unknown zone {zone:?}"))?;
        ensure(seen.insert(zone), format!("{zone} is given twice"))
    })
}

fn subnets(group: &Value, tenant: &Tenant) -> Verdict {
    let locations = list(at(group, "allocationPolicy.locations"));
    let interfaces = list(at(group, "nodeTemplate.networkInterfaceSpecs"));
    ensure(!locations.is_empty(), "is required")?;
    let zones = Yandex.zones(group);
    let wanted: BTreeSet<_> = zones.iter().map(|zone| tenant.subnet(zone)).collect();
    let named: BTreeSet<_> =
        locations.iter().filter_map(|place| place["subnetId"].as_str()).collect();
    for interface in interfaces {
        let own: BTreeSet<_> = list(&interface["subnetIds"]).iter().map(text).collect();
        let agree = named.is_empty() || (interfaces.len() == 1 && (own.is_empty() || named == own));
        ensure(agree, "subnet ids must be all empty or equal the network interface's")?;
        ensure(
            own.is_empty() || own.iter().eq(&wanted),
            "a network interface needs the subnet of each zone, and no other",
        )?;
    }
    let in_own_zone = |(place, zone): (&Value, &String)| place["subnetId"] == tenant.subnet(zone);
    ensure(
        named.is_empty() || locations.iter().zip(&zones).all(in_own_zone),
        "each subnet must lie in its location's zone",
    )
}

fn interfaces(new: &Value, _: &Value) -> Verdict {
    for interface in list(new) {
        ensure(
            list(&interface["securityGroupIds"]).len() <= 5,
            "an interface takes at most 5 security groups",
        )?;
        for address in [&interface["primaryV4AddressSpec"], &interface["primaryV6AddressSpec"]] {
            ensure(
                at(address, "oneToOneNatSpec.ipVersion") != "IPV6",
                "public IPv6 addresses are not available",
            )?;
            for record in list(&address["dnsRecordSpecs"]) {
                ensure(!record["fqdn"].is_null(), "a DNS record needs an fqdn")?;
                ensure(
                    (0..=86_400).contains(&int(&record["ttl"])),
                    "a DNS record's ttl must be from 0 to 86400",
                )?;
            }
        }
    }
    Ok(())
}

fn window(new: &Value, _: &Value) -> Verdict {
    let span = |span: &Value| {
        ensure(span["startTime"].is_object(), "start_time is required")?;
        let limits = [("hours", 24), ("minutes", 60), ("seconds", 60), ("nanos", 1_000_000_000)];
        let is_time =
            limits.iter().all(|(part, limit)| (0..*limit).contains(&int(&span["startTime"][part])));
        ensure(is_time, "start_time is not a time of day")?;
        let is_sound =
            seconds(&span["duration"]).is_some_and(|length| (3600.0..=86_400.0).contains(&length));
        ensure(is_sound, "duration must be from 1h to 24h")
    };
    if let Some(daily) = new.get("dailyMaintenanceWindow") {
        span(daily)?;
    }
    if let Some(weekly) = new.get("weeklyMaintenanceWindow") {
        let mut seen = BTreeSet::new();
        ensure(!list(&weekly["daysOfWeek"]).is_empty(), "days_of_week is required")?;
        for entry in list(&weekly["daysOfWeek"]) {
            let days = list(&entry["days"]);
            ensure(!days.is_empty(), "days is required")?;
            ensure(days.iter().all(|day| seen.insert(text(day))), "a day is given twice")?;
            span(entry)?;
        }
    }
    Ok(())
}

fn node_name(new: &Value, _: &Value) -> Verdict {
    let has = |variable: &str| text(new).contains(&format!("{{instance.{variable}}}"));
    ensure(text(new).len() <= 128, "is longer than 128 characters")?;
    ensure(
        has("short_id") || has("index") || (has("zone_id") && has("index_in_zone")),
        "must give each node its own name",
    )
}

fn disk(new: &Value, _: &Value) -> Verdict {
    let (kind, size) = (text(&new["diskTypeId"]), int(&new["diskSize"]));
    let is_known =
        ["", "network-nvme"].contains(&kind) || DISK_TYPES.iter().any(|(id, _)| *id == kind);
    ensure(is_known, format!("unknown disk type {kind:?}"))?;
    ensure(
        size == 0 || (30 * GIB..=4096 * GIB).contains(&size),
        "disk_size must be from 30 GB to 4096 GB",
    )?;
    match kind {
        "network-ssd-nonreplicated" | "network-ssd-io-m3" => {
            ensure(size % (93 * GIB) == 0, "disk_size must be a multiple of 93 GB")
        }
        _ => ensure(size % (4 << 20) == 0, "disk_size must be a multiple of 4 MB"),
    }
}
