//! The machines that each platform offers.

use serde_json::Value;

use super::GIB;
use crate::json::{int, text};

pub const DEFAULT_PLATFORM: &str = "standard-v3";

pub fn check(template: &Value) -> Result<(), String> {
    let platform = text(&template["platformId"]);
    let [memory, cores, fraction, gpus] =
        ["memory", "cores", "coreFraction", "gpus"].map(|key| int(&template["resourcesSpec"][key]));
    let offered = offers(platform, cores, memory, fraction, gpus)
        .ok_or_else(|| format!("unknown platform {platform:?}"))?;
    if offered {
        return Ok(());
    }
    let gib = memory as f64 / GIB as f64;
    Err(format!(
        "{platform} has no machine with {cores} cores at {fraction}%, {gib} GB of memory and {gpus} GPUs"
    ))
}

/// `None` for an unknown platform.
fn offers(platform: &str, cores: i64, memory: i64, fraction: i64, gpus: i64) -> Option<bool> {
    const QUARTER: i64 = GIB / 4;
    // Memory per core in quarters of a GiB; 0, which no platform offers, if it is not a whole number.
    let quarters = if (1..=1000).contains(&cores) && memory % (cores * QUARTER) == 0 {
        memory / (cores * QUARTER)
    } else {
        0
    };
    let halves_to = |gib: i64| quarters % 2 == 0 && (2..=gib * 4).contains(&quarters);
    let wholes_to = |gib: i64| quarters % 4 == 0 && (4..=gib * 4).contains(&quarters);
    let one_of = |gibs: &[i64]| gibs.iter().any(|gib| gib * 4 == quarters);
    let cores_to =
        |most: i64| (2..=most).contains(&cores) && cores % if cores <= 16 { 2 } else { 4 } == 0;
    let per_gpu = |each_cores: i64, each_gib: i64, counts: &[i64], cores_at_eight: i64| {
        fraction == 100
            && counts.contains(&gpus)
            && cores == if gpus == 8 { cores_at_eight } else { each_cores * gpus }
            && memory == each_gib * gpus * GIB
    };
    let offered = match (platform, fraction) {
        ("gpu-standard-v1", _) => return Some(per_gpu(8, 96, &[1, 2, 4], 0)),
        ("gpu-standard-v2", _) => return Some(per_gpu(8, 48, &[1, 2, 4, 8], 64)),
        ("gpu-standard-v3", _) => return Some(per_gpu(28, 119, &[1, 2, 4, 8], 224)),
        ("gpu-standard-v3i", _) => return Some(per_gpu(18, 144, &[1, 2, 4, 8], 180)),
        ("gpu-standard-v4", _) => return Some(per_gpu(22, 220, &[1, 2, 4, 8], 180)),
        ("standard-v3-t4" | "standard-v3-t4i", _) => {
            return Some(
                fraction == 100 && gpus == 1 && [4, 8, 16, 32].contains(&cores) && one_of(&[4]),
            );
        }
        ("standard-v1", 100) => cores_to(32) && wholes_to(8),
        ("standard-v2", 100) => cores_to(80) && wholes_to(16),
        ("standard-v3", 100) => {
            cores_to(96) && wholes_to(16) && memory <= GIB * if cores <= 32 { 320 } else { 640 }
        }
        ("highfreq-v3", 100) => cores_to(56) && wholes_to(16) && memory <= 448 * GIB,
        ("standard-v4a", 100) if [256, 288].contains(&cores) => one_of(&[1, 2, 4]),
        ("standard-v4a", 100) => {
            [2, 4, 8, 16, 32, 48, 64, 96, 128, 224].contains(&cores) && one_of(&[1, 2, 4, 8])
        }
        ("highfreq-v4a", 100) => {
            [2, 4, 8, 16, 24, 32, 48, 80].contains(&cores) && one_of(&[1, 2, 4, 8, 10, 12])
        }
        ("standard-v2", 5) => quarters == 1 || halves_to(2),
        ("standard-v1", 5) | ("standard-v4a" | "highfreq-v4a", 20) => halves_to(2),
        ("standard-v1", 20)
        | ("standard-v2" | "standard-v3", 20 | 50)
        | ("standard-v4a" | "highfreq-v4a", 50) => halves_to(4),
        (
            "standard-v1" | "standard-v2" | "standard-v3" | "highfreq-v3" | "standard-v4a"
            | "highfreq-v4a",
            _,
        ) => false,
        _ => return None,
    };
    Some(offered && gpus == 0 && (fraction == 100 || [2, 4].contains(&cores)))
}
