//! What a node costs by Yandex's list prices for Russia, in roubles with VAT.
//!
//! A node with anything that the table does not price has no price at all, so that a part is never
//! shown as the whole.

use super::{
    fields::*,
    network::{is_on, items},
};
use nodeyard_model::{Value, Values, field::id, impact::Price};

const DATED: &str = "2026-04-30";
const HOURS_IN_A_MONTH: f64 = 720.0;

/// For an hour: the usual rate, and the preemptible one.
type Rate = (f64, f64);

const SHARES: [f64; 3] = [100.0, 50.0, 20.0];
/// A platform, its vCPU at each of the shares, and its GiB of RAM.
const MACHINES: [(&str, [Rate; 3], Rate); 3] = [
    ("standard-v2", [(1.41, 0.3794), (0.85, 0.26), (0.58, 0.1897)], (0.3676, 0.083)),
    ("standard-v3", [(1.24, 0.34), (0.75, 0.2371), (0.52, 0.166)], (0.33, 0.083)),
    ("standard-v4a", [(1.26, 0.35), (0.77, 0.24), (0.53, 0.169)], (0.3381, 0.0845)),
];
/// A GiB for an hour.
const DISKS: [(&str, f64); 4] = [
    ("network-hdd", 0.0048),
    ("network-ssd", 0.0199),
    ("network-ssd-nonreplicated", 0.0147),
    ("network-ssd-io-m3", 0.0332),
];

pub fn of_node(values: &Values) -> Option<Price> {
    let number = |field| values.get(field).and_then(Value::as_number);
    let text = |field| values.get(field).and_then(Value::as_text);
    let zones = items(values.get(id::ZONES));
    let in_russia = !zones.is_empty() && zones.iter().all(|zone| zone.starts_with("ru-"));
    let has_extras = number(id::GPUS) > Some(0.0)
        || is_on(values.get(PUBLIC_IP))
        || text(ACCELERATION).is_some_and(|it| it != STANDARD_NETWORK)
        || values.contains_key(RESERVED_POOL);
    if !in_russia || has_extras {
        return None;
    }

    let (_, cores, ram) = MACHINES.iter().find(|it| Some(it.0) == text(PLATFORM))?;
    let share = SHARES.iter().position(|it| Some(*it) == number(CORE_FRACTION))?;
    let (_, disk) = DISKS.iter().find(|it| Some(it.0) == text(DISK_TYPE))?;
    let rate = |(usual, cheap): Rate| if is_on(values.get(PREEMPTIBLE)) { cheap } else { usual };
    let hourly = number(id::VCPU)? * rate(cores[share])
        + number(id::RAM)? * rate(*ram)
        + number(id::DISK)? * disk;
    Some(Price { monthly: hourly * HOURS_IN_A_MONTH, currency: "RUB", dated: DATED })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn monthly(changes: &[(&str, Value)]) -> Option<String> {
        let small = [
            (id::ZONES, Value::List(vec!["ru-central1-a".into()])),
            (PLATFORM, Value::text("standard-v3")),
            (id::VCPU, Value::Number(2.0)),
            (CORE_FRACTION, Value::Number(100.0)),
            (id::RAM, Value::Number(2.0)),
            (id::DISK, Value::Number(0.0)),
            (DISK_TYPE, Value::text("network-ssd")),
        ];
        let values = small.iter().chain(changes).map(|(id, it)| (id.to_string(), it.clone()));
        of_node(&values.collect()).map(|price| format!("{:.2}", price.monthly))
    }

    #[test]
    fn the_vendors_example_comes_out_and_disk_share_and_preemption_count() {
        assert_eq!(monthly(&[]).unwrap(), "2260.80");
        let disk = (id::DISK, Value::Number(100.0));
        assert_eq!(monthly(std::slice::from_ref(&disk)).unwrap(), "3693.60");
        assert_eq!(monthly(&[disk, (PREEMPTIBLE, Value::Flag(true))]).unwrap(), "2041.92");
        assert_eq!(monthly(&[(CORE_FRACTION, Value::Number(20.0))]).unwrap(), "1224.00");
    }

    #[test]
    fn a_node_with_any_unpriced_part_has_no_price() {
        for change in [
            (id::ZONES, Value::List(vec!["kz1-a".into()])),
            (PLATFORM, Value::text("highfreq-v3")),
            (CORE_FRACTION, Value::Number(5.0)),
            (id::GPUS, Value::Number(1.0)),
            (DISK_TYPE, Value::text("network-nvme")),
            (PUBLIC_IP, Value::Flag(true)),
            (ACCELERATION, Value::text("SOFTWARE_ACCELERATED")),
            (RESERVED_POOL, Value::text("pool")),
        ] {
            assert_eq!(monthly(std::slice::from_ref(&change)), None, "{change:?}");
        }
    }
}
