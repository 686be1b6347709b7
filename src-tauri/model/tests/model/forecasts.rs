use crate::fixture::*;
use chrono::TimeDelta;
use nodeyard_model::{
    ScopeRef,
    check::Verdict,
    estimate::{Basis, Estimate, Precedent},
    impact::Impact,
    quota::Quota,
};

const TWELVE: &[(&str, &str)] = &[("scale", "12"), ("ram", "32"), ("rollout", "2/1")];

fn impact(edits: &[(&str, &str)]) -> Impact {
    plan(&group(TWELVE, Some(12)), edits).subjects.remove(0).assessment.impact
}

#[test]
fn each_wave_handles_as_many_nodes_as_the_limits_allow() {
    let impact = impact(&[("ram", "48")]);
    let course = impact.forecast.unwrap().course;
    let waves: Vec<_> = course.waves.iter().map(|it| (it.old, it.new, it.unavailable)).collect();
    assert_eq!(waves, [(11, 0, 3), (8, 3, 3), (5, 6, 3), (2, 9, 3)]);
    assert_eq!((course.fewest_up, course.peak_nodes, impact.peak.ram), (11, 14, Some(256.0)));
}

#[test]
fn limits_that_may_not_govern_come_with_the_worst_case() {
    let forecast = impact(&[("wipe", "on")]).forecast.unwrap();
    assert_eq!(
        (forecast.course.fewest_up, forecast.worst.unwrap().fewest_up, forecast.exact),
        (11, 0, false)
    );
}

#[test]
fn a_duration_comes_from_the_group_then_the_cloud_and_is_otherwise_a_guess() {
    let own = group(TWELVE, None).resource.reference;
    let on = |provider| ScopeRef::new("a", provider, "s").resource(own.kind(), "other");
    let precedent = |subject, edit, seconds| Precedent {
        subject,
        impact: impact(&[edit]),
        took: TimeDelta::seconds(seconds),
    };
    let mut precedents = vec![
        precedent(own.clone(), ("labels", "a=b"), 5),
        precedent(on("elsewhere"), ("ram", "48"), 9),
    ];
    let estimate = |precedents: &[Precedent]| {
        Estimate::of(&own, &impact(&[("ram", "64"), ("scale", "6")]), precedents)
    };
    assert_eq!(estimate(&precedents).basis, Basis::Guess);

    precedents.push(precedent(on("plain"), ("ram", "48"), 4000));
    assert_eq!(estimate(&precedents).describe(), "26–40 min (from 1 earlier run on this cloud)");
    precedents.push(precedent(own.clone(), ("ram", "48"), 100));
    assert_eq!(estimate(&precedents).describe(), "40–60 s (from 1 earlier run of this group)");
}

#[test]
fn only_a_quota_that_the_end_state_exceeds_blocks() {
    let verdict = |edit, free: Option<f64>| {
        let mut context = group(TWELVE, Some(12));
        if let Some(free) = free {
            context.quotas = Ok(vec![Quota {
                id: "ram".into(),
                label: "RAM".into(),
                unit: "GiB",
                limit: 400.0 + free,
                used: 400.0,
            }]);
        }
        let checks = plan(&context, &[edit]).subjects.remove(0).checks;
        checks.iter().find(|it| it.title.to_lowercase().contains("quota")).map(|it| it.verdict)
    };
    assert_eq!(verdict(("ram", "48"), Some(256.0)), Some(Verdict::Passed));
    assert_eq!(verdict(("ram", "48"), Some(255.0)), Some(Verdict::Warning));
    assert_eq!(verdict(("ram", "48"), Some(191.0)), Some(Verdict::Blocked));
    assert_eq!(verdict(("scale", "1-20"), Some(255.0)), Some(Verdict::Warning));
    assert_eq!(verdict(("ram", "48"), None), Some(Verdict::NotChecked));
    assert_eq!(verdict(("scale", "6"), Some(0.0)), None);
}
