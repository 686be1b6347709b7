//! A seeded property over 1,000 changes: the forecast's peak and minimum are what the sandbox sees
//! where the forecast calls itself exact, and bound what it sees elsewhere.

use crate::{
    profiles::{self, Profile},
    world::*,
};
use fastrand::Rng;
use nodeyard_engine::review::{Review, Wish};
use nodeyard_model::{
    Act,
    change::Change,
    forecast::{Course, Forecast},
    row::Row,
    run::RunState,
};
use serde_json::{Value, json};

const MOST_NODES: u32 = 40;
/// Changes to a data folder. A long history of runs makes each review slower.
const ROUND: u32 = 25;
const SPEED: f64 = 1e6;
const TEMPO: f64 = 5000.0;

/// One random change to a group of a random size.
struct Case<'a> {
    rng: &'a mut Rng,
    is_auto: bool,
    nodes: u32,
    /// The group as the cloud has it.
    json: Value,
    /// What is put into the group first.
    patch: Value,
    wishes: Vec<Wish>,
    action: Option<Act>,
}

fn any_size(rng: &mut Rng) -> u32 {
    // The corners are among small groups.
    if rng.bool() { rng.u32(1..=6) } else { rng.u32(1..=MOST_NODES) }
}

impl Case<'_> {
    /// Edits a field, `percent` times in a hundred.
    fn maybe(&mut self, percent: u8, field: &str, text: impl FnOnce(&mut Rng) -> String) {
        if self.rng.u8(..100) < percent {
            self.wishes.push(set(field, &text(self.rng)));
        }
    }

    fn maybe_resize(&mut self, percent: u8) {
        let is_auto = self.is_auto;
        self.maybe(percent, "scale", |rng| match (any_size(rng), any_size(rng)) {
            (one, other) if is_auto => format!("{}-{}", one.min(other), one.max(other)),
            (size, _) => size.to_string(),
        });
    }

    fn maybe_taint(&mut self, percent: u8) {
        self.maybe(percent, "taints", |rng| format!("mark=v{}:NoSchedule", rng.u32(..)));
    }
}

fn one_of(rng: &mut Rng, texts: &[&str]) -> String {
    rng.choice(texts).unwrap().to_string()
}

fn yandex(case: &mut Case) {
    let limits = |rng: &mut Rng| loop {
        let [extra, unavailable] =
            [(); 2].map(|()| rng.choice([0, 0, 1, 1, 2, 3, 5, 12, 50]).unwrap());
        if extra + unavailable > 0 {
            return (extra, unavailable);
        }
    };
    let (extra, unavailable) = limits(case.rng);
    case.patch["deployPolicy"] =
        json!({"maxExpansion": extra.to_string(), "maxUnavailable": unavailable.to_string()});
    if !case.is_auto {
        case.patch["scalePolicy"] = json!({"fixedScale": {"size": case.nodes.to_string()}});
        case.maybe(35, "ram", |rng| (8 * rng.u32(1..=16)).to_string());
    }
    let is_preemptible = case.json["nodeTemplate"]["schedulingPolicy"]["preemptible"] == true;
    case.maybe(45, "preemptible", |_| if is_preemptible { "off" } else { "on" }.into());
    case.maybe(10, "disk_size", |rng| (93 * rng.u32(1..6)).to_string());
    case.maybe(15, "rollout", |rng| {
        let (extra, unavailable) = limits(rng);
        format!("{extra}/{unavailable}")
    });
    case.maybe_taint(12);
    case.maybe_resize(30);
}

fn selectel(case: &mut Case) {
    if case.rng.u8(..3) > 0 {
        case.maybe_resize(90);
        return case.maybe_taint(25);
    }
    let ids = case.json["nodes"].as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap());
    let how_many = case.rng.usize(1..=3);
    let nodes = ids.take(how_many).map(Into::into).collect();
    case.action = Some(Act::Action { id: one_of(case.rng, &["reinstall", "remove"]), nodes });
}

fn vkcloud(case: &mut Case) {
    case.patch["parallel_upgrade_chunk"] = case.rng.u32(1..=100).into();
    case.maybe(60, "flavor", |rng| {
        one_of(rng, &["STD3-2-8", "STD3-4-8", "STD3-8-16", "STD3-16-64"])
    });
    vkcloud_first(case);
}

fn vkcloud_first(case: &mut Case) {
    case.maybe(20, "upgrade_chunk", |rng| rng.u32(1..=100).to_string());
    case.maybe_taint(15);
    case.maybe_resize(55);
}

fn sole_tenant(case: &mut Case) {
    case.maybe(15, "template", |rng| one_of(rng, &["sql-c3", "render-c2"]));
    case.maybe_resize(90);
}

fn bare_metal(case: &mut Case) {
    let concurrent = case.rng.u32(1..=(case.nodes / 2).clamp(1, 15));
    let available = case.rng.u32(..=case.nodes - concurrent);
    case.patch["upgradePolicy"] = json!({"parallelUpgradeConfig": {"concurrentNodes": concurrent, "minimumAvailableNodes": available}});
    let machines = case.json["nodePoolConfig"]["nodeConfigs"].as_array().unwrap().clone();
    case.maybe(70, "machines", |rng| {
        let [gone, new] = [(); 2].map(|()| if rng.u8(..3) > 0 { rng.usize(1..5) } else { 0 });
        let gone =
            machines.iter().take(gone).map(|it| format!("{}-", it["nodeIp"].as_str().unwrap()));
        let new = (0..new).map(|_| format!("10.77.{}.{}", rng.u8(..), rng.u8(1..250)));
        gone.chain(new).collect::<Vec<_>>().join("\n")
    });
    case.maybe(50, "registry_burst", |rng| rng.u32(1..1000).to_string());
    case.maybe(15, "concurrent_nodes", |rng| rng.u32(1..4).to_string());
    case.maybe_taint(15);
}

/// Sets a case up and reviews it. None if it is refused or changes nothing.
async fn prepare(world: &World, rng: &mut Rng, draw: fn(&mut Case)) -> Option<(Row, u32, Review)> {
    let (is_auto, nodes) = (rng.u8(..5) == 0, any_size(rng));
    let group = if is_auto { &world.auto } else { &world.fixed };
    world.cloud.to(group, "nodes", json!({"count": nodes})).await;
    let json = world.cloud.json(group).await;
    let mut case =
        Case { rng, is_auto, nodes, json, patch: json!({}), wishes: vec![], action: None };
    while case.wishes.is_empty() && case.action.is_none() {
        draw(&mut case);
    }
    world.cloud.to(group, "patch", case.patch).await;
    world.cloud.to(group, "reset-extremes", json!({})).await;
    let review = match case.action {
        Some(action) => world.review_act(group, action).await,
        None => world.review(group, &case.wishes).await,
    };
    let runs = review.refusal.is_none() && review.plan.steps().next().is_some();
    runs.then(|| (group.clone(), nodes, review))
}

/// Whether the peak and the minimum that were seen are as forecast.
fn agrees(forecast: Option<&Forecast>, nodes: u32, limits_hold: bool, seen: (u32, u32)) -> bool {
    let Some(forecast) = forecast else { return seen == (nodes, nodes) };
    let course = if limits_hold { &forecast.course } else { forecast.at_worst() };
    if forecast.exact {
        seen == (course.peak_nodes, course.fewest_up)
    } else {
        seen.0 <= course.peak_nodes && seen.1 >= course.fewest_up
    }
}

#[derive(Debug, Default)]
struct Tally {
    made: u32,
    exact: u32,
    bounding: u32,
    faults: Vec<String>,
}

async fn round(world: &World, rng: &mut Rng, draw: fn(&mut Case), tally: &mut Tally) {
    world.cloud.post("clock", json!({"speed": SPEED})).await;
    // Where the sandbox keeps to what is in doubt, the milder course must hold too.
    let quirks = world.cloud.get("quirks").await;
    let limits_hold = match world.profile.provider {
        "yandex" => quirks["taintsRecreateNodes"] == false,
        "selectel" => quirks["nodeDeletionShrinks"] == true,
        "vkcloud" => quirks["flavorChangeAllAtOnce"] == false,
        "bare_metal" => quirks["kubeletChangeAllAtOnce"] == false,
        _ => false,
    };

    let goal = tally.made + ROUND;
    for _ in 0..ROUND * 4 {
        let Some((group, nodes, review)) = prepare(world, rng, draw).await else { continue };
        assert_ended(&world.finish(world.start(&review)).await, RunState::Done);
        let shown = world.cloud.get(&format!("groups/{}", group.id)).await;
        assert_eq!(shown["busy"], false, "the run ended before the cloud's work");
        let extreme = |name: &str| shown["extremes"][name].as_u64().unwrap() as u32;
        let seen = (extreme("peakNodes"), extreme("fewestServing"));

        let assessment = &review.plan.subjects[0].assessment;
        let forecast = assessment.impact.forecast.as_ref();
        if !agrees(forecast, nodes, limits_hold, seen) {
            let changes: Vec<_> = assessment.changes.iter().map(Change::summary).collect();
            let extremes = |course: &Course| (course.peak_nodes, course.fewest_up);
            let told = forecast
                .map(|it| (it.exact, it.limits, extremes(&it.course), extremes(it.at_worst())));
            tally
                .faults
                .push(format!("{nodes} nodes: saw {seen:?}, forecast {told:?}, for {changes:?}"));
        }
        tally.exact += u32::from(forecast.is_some_and(|it| it.exact));
        tally.bounding += u32::from(forecast.is_some_and(|it| !it.exact));
        tally.made += 1;
        if tally.made == goal {
            return;
        }
    }
    panic!("too many changes were refused: {tally:#?}");
}

/// `least` is the percentage of forecasts that must be exact, and that must be bounds.
async fn check(
    profile: fn() -> Profile,
    flipped: bool,
    draw: fn(&mut Case),
    changes: u32,
    least: [u32; 2],
) {
    let mut rng = Rng::with_seed(u64::from(changes) * 2 + u64::from(flipped));
    let mut tally = Tally::default();
    while tally.made < changes {
        let world = World::new(Profile { tempo: TEMPO, ..profile() }, flipped).await;
        round(&world, &mut rng, draw, &mut tally).await;
        world.engine.close().await;
    }
    let Tally { made, exact, bounding, faults } = &tally;
    assert!(faults.is_empty(), "{tally:#?}");
    assert!(exact * 100 >= least[0] * made && bounding * 100 >= least[1] * made, "{tally:?}");
}

macro_rules! checks {
    ($($provider:ident: $changes:literal, $least:expr;)*) => {
        const _: () = assert!(2 * (0 $(+ $changes)*) == 1000);
        $(mod $provider {
            use super::*;

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn as_assumed() {
                check(profiles::$provider, false, $provider, $changes, $least).await;
            }

            #[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn the_other_way() {
                check(profiles::$provider, true, $provider, $changes, $least).await;
            }
        })*
    };
}

checks! {
    yandex: 200, [20, 20];
    selectel: 50, [30, 0];
    vkcloud: 100, [10, 30];
    vkcloud_first: 25, [30, 0];
    sole_tenant: 50, [30, 0];
    bare_metal: 75, [5, 20];
}
