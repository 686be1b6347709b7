use super::view;
use crate::{
    profiles,
    world::{World, assert_mentions},
};
use chrono::{TimeDelta, Utc};
use nodeyard_engine::calendar::{
    CalendarPreferences, CalendarView, StaggerLimits, WindowFix, WindowProblem,
    WindowProblemFilter, WindowProblemKind as Kind,
};
use nodeyard_model::{
    Draft, Time,
    calendar::{Attachment, Freeze, Hours},
};
use serde_json::json;

impl World {
    pub(super) fn problems(&self, query: &str) -> Vec<WindowProblem> {
        self.problems_in(&view(query))
    }

    fn problems_in(&self, view: &CalendarView) -> Vec<WindowProblem> {
        self.engine
            .window_problems(view, &WindowProblemFilter { limit: 100, ..Default::default() })
            .unwrap()
            .problems
    }

    fn problem(&self, query: &str, kind: Kind) -> Option<WindowProblem> {
        self.problems(query).into_iter().find(|it| it.kind == kind)
    }

    fn clock_change(&self, name: &str, at: &str) -> Option<WindowProblem> {
        let (zone, as_at) = (Some("Europe/Berlin".into()), Some(at.parse().unwrap()));
        let berlin = CalendarView { zone, as_at, ..view(&format!("name:{name}")) };
        self.problems_in(&berlin).into_iter().find(|it| it.kind == Kind::ClockChange)
    }

    /// Applies its fix, and sees it go with no new problem in its place.
    async fn fix(&self, query: &str, kind: Kind) -> WindowProblem {
        let before: Vec<_> = self.problems(query).into_iter().map(|it| it.kind).collect();
        let problem =
            self.problem(query, kind).unwrap_or_else(|| panic!("no {kind:?} among {before:?}"));
        self.carry_out_drafts(drafts(&problem)).await;
        let after = self.problems(query);
        assert!(after.iter().all(|it| it.kind != kind && before.contains(&it.kind)), "{after:?}");
        problem
    }
}

fn drafts(problem: &WindowProblem) -> Vec<Draft> {
    let WindowFix::Drafts { drafts } = &problem.fix else { panic!("{problem:?}") };
    drafts.clone()
}

fn next_month() -> Freeze {
    let day = |days| (Utc::now() + TimeDelta::days(days)).date_naive().to_string();
    Freeze {
        name: "sale".into(),
        zone: "UTC".into(),
        from: day(30),
        until: day(37),
        on: vec![Attachment::Everything],
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn each_problem_with_a_groups_window_ends_with_its_fix() {
    let world = World::with_nodes(profiles::yandex()).await;
    // The filter hides the other group, and changes neither the problem nor the share.
    let overlap = world.fix("name:ingress", Kind::Overlap).await;
    assert_eq!(overlap.subject, "prod-main · Thu 02:00–04:00");
    assert_eq!(
        overlap.text,
        "api-workers and ingress can both be upgrading: 10 of the cluster's 35 nodes (29%)."
    );
    assert_eq!(overlap.fix_label, "Move ingress to Fri 02:00");

    world.fix("name:batch-spot", Kind::NoWindow).await;
    let day = json!({"days": ["TUESDAY"], "startTime": {"hours": 20}, "duration": "3600s"});
    let short = json!({"weeklyMaintenanceWindow": {"daysOfWeek": [day]}});
    world.set_policy("batch-spot", json!({"maintenanceWindow": short})).await;
    assert_mentions(world.fix("name:batch-spot", Kind::TooShort).await.text, "18 nodes");

    world.set_policy("system", json!({"autoUpgrade": false})).await;
    world.fix("name:system", Kind::NoEffect).await;

    assert!(world.problem("name:gpu-inference", Kind::WorkingHours).is_none());
    let working_hours = Hours::parse("sat-sun 10:00-19:00").unwrap();
    world
        .engine
        .set_calendar_preferences(CalendarPreferences { zone: "UTC".into(), working_hours })
        .unwrap();
    assert_eq!(
        world.fix("name:gpu-inference", Kind::WorkingHours).await.subject,
        "gpu-inference · Sun 08:00–11:00"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn a_utc_window_is_a_problem_only_on_a_clock_that_changes() {
    let world = World::with_nodes(profiles::yandex()).await;
    assert!(world.problem("name:ledger", Kind::ClockChange).is_none());
    let early = world.clock_change("ledger", "2035-01-10T12:00:00Z").unwrap();
    assert_mentions(&early.text, "from 25 March it is Sat 00:00–04:00");
    assert_mentions(&early.text, "offered from Sat 24 Mar");
    assert!(matches!(early.fix, WindowFix::Stagger { .. }));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_window_keeps_its_local_time_once_and_only_after_its_last_opening() {
    let world = World::with_nodes(profiles::yandex()).await;
    // Berlin's clocks go forward on Sunday the 25th. The window is Friday 22:00–02:00 UTC.
    let [open, closed, after] =
        ["2035-03-24T01:00:00Z", "2035-03-24T03:00:00Z", "2035-03-30T12:00:00Z"];
    assert!(matches!(world.clock_change("ledger", open).unwrap().fix, WindowFix::Stagger { .. }));
    let [due, late] = [closed, after].map(|at| world.clock_change("ledger", at).unwrap());
    assert_eq!(drafts(&due), drafts(&late));
    assert_eq!(drafts(&due)[0].edits[0].to.as_ref().unwrap().to_string(), "Fri 21:00–01:00 UTC");
    assert_mentions(
        &late.text,
        "since 25 March it is Sat 00:00–04:00 on your clock. The fix makes it Fri 23:00–03:00.",
    );
    assert_mentions(world.clock_change("ingress", after).unwrap().text, "overlaps api-workers");

    world.carry_out_drafts(drafts(&due)).await;
    let data = rusqlite::Connection::open(world.data_dir().join("nodeyard.db")).unwrap();
    let then = closed.parse::<Time>().unwrap().timestamp_micros();
    data.execute("UPDATE history SET at = ? WHERE run NOT NULL", [then]).unwrap();
    assert!([closed, after].iter().all(|at| world.clock_change("ledger", at).is_none()));
    assert_mentions(world.clock_change("ledger", "2035-05-01T00:00:00Z").unwrap().text, "October");

    let working_hours = Hours::parse("sun 08:00-10:00").unwrap();
    let preferences = CalendarPreferences { zone: "UTC".into(), working_hours };
    world.engine.set_calendar_preferences(preferences).unwrap();
    let text = world.clock_change("gpu-inference", after).unwrap().text;
    assert_mentions(text, "overlaps your working hours");
}

#[tokio::test(flavor = "multi_thread")]
async fn staggering_part_of_a_cluster_keeps_clear_of_the_rest() {
    let world = World::with_nodes(profiles::yandex()).await;
    let chosen = CalendarView { resources: vec![world.called("system").reference], ..view("") };
    for (part, per_cluster) in [(view("name:system"), true), (chosen, false)] {
        let stagger = |hours| {
            let allowed = vec![Hours::parse(hours).unwrap()];
            let (weekly, replace) = (false, false);
            let limits =
                StaggerLimits { allowed, at_once: 1, per_cluster, length: 180, weekly, replace };
            world.engine.stagger(&part, &limits).unwrap()
        };
        // Two others are open from midnight to five, and together for some of that.
        assert!(!stagger("thu 00:00-05:00").fits);
        let proposal = stagger("thu 00:00-09:00");
        let [only] = &proposal.moves[..] else { panic!("{proposal:?}") };
        assert!(only.name == "system" && only.after.as_str() >= "Thu 05:00", "{only:?}");
        assert_eq!((proposal.at_once_after, proposal.after.peak), (2, 10));
        assert_mentions(proposal.notes, "ingress: counted but not moved");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_dismissed_problem_stays_hidden_until_it_changes() {
    let mut world = World::with_nodes(profiles::yandex()).await;
    world
        .engine
        .dismiss_window_problems(&[world.problem("", Kind::Overlap).unwrap().id], true)
        .unwrap();
    world.restart().await;
    assert!(
        world.problem("cluster:prod-main", Kind::Overlap).is_none()
            && !world.entry("ingress").troubled
    );
    world
        .engine
        .commit_gesture(&view(""), &super::editing::moving(&[&world.entry("ingress")], -60))
        .unwrap();
    assert!(
        world.problem("cluster:prod-main", Kind::Overlap).is_some()
            && world.entry("ingress").troubled
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn the_fix_for_a_window_that_is_fixed_at_creation_is_a_successor() {
    let world = World::with_nodes(profiles::sole_tenant()).await;
    let problem = world.problem("name:licence-hosts", Kind::WorkingHours).unwrap();
    let WindowFix::Successor { successor } = problem.fix else { panic!("{problem:?}") };
    assert_eq!(successor.edits[0].to.as_ref().unwrap().to_string(), "Daily 00:00–04:00 UTC");
}

#[tokio::test(flavor = "multi_thread")]
async fn stagger_says_what_to_relax_and_the_cloud_takes_its_proposal() {
    let world = World::with_nodes(profiles::yandex()).await;
    let stagger =
        |limits: &StaggerLimits| world.engine.stagger(&view("cluster:prod-main"), limits).unwrap();
    let allowed = vec![Hours::parse("mon-thu 00:00-05:00").unwrap()];
    let tight = StaggerLimits {
        allowed,
        at_once: 1,
        per_cluster: false,
        length: 180,
        weekly: false,
        replace: false,
    };
    let refused = stagger(&tight);
    assert!(!refused.fits && refused.drafts.is_empty());
    let texts: Vec<_> = refused.relax.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(
        texts,
        [
            "Allow 2 at once.",
            "Allow Mon–Thu 00:00–06:00.",
            "Allow Daily 00:00–05:00.",
            "Give new windows 1 h."
        ]
    );
    assert!(refused.relax.iter().all(|it| stagger(&it.limits).fits));

    assert_mentions(
        stagger(&StaggerLimits { per_cluster: true, ..tight }).summary,
        "for prod-main",
    );

    let limits = &refused.relax[2].limits;
    let proposal = stagger(limits);
    let moved: Vec<_> = proposal.moves.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(moved, ["batch-spot", "gpu-inference", "ingress"]);
    assert_eq!((proposal.at_once_before, proposal.at_once_after), (2, 1));
    world.carry_out_drafts(proposal.drafts).await;
    assert_eq!(world.week("cluster:prod-main").heat, proposal.after);
    assert_eq!(stagger(limits).summary, "No window needs to move.");
}

#[tokio::test(flavor = "multi_thread")]
async fn protected_dates_switch_upgrades_off_and_restore_only_those() {
    let world = World::with_nodes(profiles::yandex()).await;
    let engine = &world.engine;
    world.set_policy("system", json!({"autoUpgrade": false})).await;
    let main = Freeze {
        on: vec![Attachment::to(world.fixed.cluster_ref.as_ref().unwrap())],
        ..next_month()
    };
    engine.save_freeze(main.clone(), None).unwrap();
    assert!(matches!(world.problem("", Kind::InFreeze).unwrap().fix, WindowFix::Protect { .. }));

    let protection = engine.protect(main.clone(), Some("sale")).unwrap();
    assert_eq!(protection.switched, ["api-workers", "batch-spot", "gpu-inference", "ingress"]);
    assert_mentions(&protection.still_possible, "mandatory updates");
    assert!(world.cloud.writes().await.is_empty());
    world.carry_out_drafts(protection.drafts).await;
    assert!(
        world.problem("", Kind::InFreeze).is_none()
            && world.problem("name:ingress", Kind::NoEffect).is_none()
    );
    assert_eq!(engine.protect(main.clone(), Some("sale")).unwrap().drafts, []);
    assert_eq!(engine.due_reminders().unwrap(), []);

    let over = Freeze { from: "2020-01-01".into(), until: "2020-01-08".into(), ..main };
    engine.save_freeze(over, Some("sale")).unwrap();
    assert_mentions(engine.due_reminders().unwrap(), "still off in 4 places");
    assert_eq!(engine.due_reminders().unwrap(), []);
    world.carry_out_drafts(drafts(&world.problem("", Kind::RestoreDue).unwrap())).await;
    let upgrades = |name| world.called(name).upkeep.upgrades;
    assert_eq!((upgrades("ingress"), upgrades("system")), (Some(true), Some(false)));
    engine.due_reminders().unwrap();
    assert!(engine.restoring_plans().unwrap().is_empty());
}
