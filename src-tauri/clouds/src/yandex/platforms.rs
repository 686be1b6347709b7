//! The machines that each platform offers. No API lists them.

use std::sync::LazyLock;

/// GPUs, vCPUs, core share in percent and RAM in GiB. Each narrows the choice of those after it.
pub type Shape = [f64; 4];

pub struct Platform {
    pub id: &'static str,
    pub hardware: &'static str,
    pub shapes: Vec<Shape>,
}

pub fn find(id: &str) -> Option<&'static Platform> {
    PLATFORMS.iter().find(|platform| platform.id == id)
}

pub static PLATFORMS: LazyLock<Vec<Platform>> = LazyLock::new(|| {
    let platform =
        |id, hardware, parts: &[Vec<Shape>]| Platform { id, hardware, shapes: parts.concat() };
    let up_to = |most: u32| (1..=most).map(f64::from).collect::<Vec<_>>();
    let cores = |most: u32| (2..=16).step_by(2).chain((20..=most).step_by(4)).collect::<Vec<_>>();
    let halves = |most: u32| (1..=most * 2).map(|it| f64::from(it) / 2.0).collect::<Vec<_>>();
    let shared = |share, per_core: &[f64]| grid(0, &[2, 4], share, per_core);
    let whole = |cores: &[u32], per_core: &[f64]| grid(0, cores, 100, per_core);
    let capped = |mut shapes: Vec<Shape>, most: fn(f64) -> f64| {
        shapes.retain(|[_, cores, _, ram]| *ram <= most(*cores));
        shapes
    };
    let usual_shares = [shared(20, &halves(4)), shared(50, &halves(4))].concat();
    let zen_shares = [shared(20, &halves(2)), shared(50, &halves(4))].concat();
    let one_t4 = grid(1, &[4, 8, 16, 32], 100, &[4.0]);
    vec![
        platform(
            "standard-v1",
            "Intel Broadwell",
            &[shared(5, &halves(2)), shared(20, &halves(4)), whole(&cores(32), &up_to(8))],
        ),
        platform(
            "standard-v2",
            "Intel Cascade Lake",
            &[
                shared(5, &[0.25]),
                shared(5, &halves(2)),
                usual_shares.clone(),
                whole(&cores(80), &up_to(16)),
            ],
        ),
        platform(
            "standard-v3",
            "Intel Ice Lake",
            &[
                usual_shares,
                capped(
                    whole(&cores(96), &up_to(16)),
                    |cores| if cores <= 32.0 { 320.0 } else { 640.0 },
                ),
            ],
        ),
        platform(
            "highfreq-v3",
            "Intel Ice Lake, high frequency",
            &[capped(whole(&cores(56), &up_to(16)), |_| 448.0)],
        ),
        platform(
            "standard-v4a",
            "AMD Zen 4",
            &[
                zen_shares.clone(),
                whole(&[2, 4, 8, 16, 32, 48, 64, 96, 128, 224], &[1.0, 2.0, 4.0, 8.0]),
                whole(&[256, 288], &[1.0, 2.0, 4.0]),
            ],
        ),
        platform(
            "highfreq-v4a",
            "AMD Zen 4, high frequency",
            &[zen_shares, whole(&[2, 4, 8, 16, 24, 32, 48, 80], &[1.0, 2.0, 4.0, 8.0, 10.0, 12.0])],
        ),
        platform("standard-v3-t4", "NVIDIA T4", std::slice::from_ref(&one_t4)),
        platform("standard-v3-t4i", "T4i GPU", &[one_t4]),
        platform("gpu-standard-v1", "NVIDIA V100, Broadwell", &[per_gpu(&[1, 2, 4], 8, 96)]),
        platform("gpu-standard-v2", "NVIDIA V100, Cascade Lake", &[per_gpu(&[1, 2, 4, 8], 8, 48)]),
        platform("gpu-standard-v3", "NVIDIA A100", &[per_gpu(&[1, 2, 4, 8], 28, 119)]),
        platform(
            "gpu-standard-v3i",
            "GPU",
            &[per_gpu(&[1, 2, 4], 18, 144), vec![[8.0, 180.0, 100.0, 1152.0]]],
        ),
        platform(
            "gpu-standard-v4",
            "GPU",
            &[per_gpu(&[1, 2, 4], 22, 220), vec![[8.0, 180.0, 100.0, 1760.0]]],
        ),
    ]
});

fn grid(gpus: u32, cores: &[u32], share: u32, ram_per_core: &[f64]) -> Vec<Shape> {
    let with = |cores: f64| {
        ram_per_core.iter().map(move |ram| [gpus.into(), cores, share.into(), cores * ram])
    };
    cores.iter().flat_map(|cores| with((*cores).into())).collect()
}

fn per_gpu(counts: &[u32], cores: u32, ram: u32) -> Vec<Shape> {
    counts.iter().map(|gpus| [*gpus, gpus * cores, 100, gpus * ram].map(f64::from)).collect()
}
