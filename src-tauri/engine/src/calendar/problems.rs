//! Problems in words, the most urgent first.

use super::{
    CalendarView, Reminder, RestoringPlan, WindowFix, WindowProblemKind,
    clock_change::ClockChange,
    detection::{Detector, Trouble, What, problem_id},
    entries::{held_for, run_entry, touching},
    fixes::Fixer,
    keeper::Keeper,
    schedule::some_of,
    survey::{Group, Lane, Survey},
};
use crate::{Engine, Result};
use nodeyard_model::{
    Window,
    calendar::{Zone, describe_window, stagger::Allowed},
    run::Run,
    words,
};
use serde::{Deserialize, Serialize};
use specta::Type;

/// More than the grid shows as blocks.
const MOST_ENTRIES: usize = 100;

#[derive(Clone, Debug, Default, Deserialize, Type)]
pub struct WindowProblemFilter {
    pub kind: Option<WindowProblemKind>,
    /// Lists the dismissed ones instead.
    pub dismissed: bool,
    pub limit: u32,
    /// Lists only this one.
    #[serde(skip)]
    pub id: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct WindowProblems {
    pub problems: Vec<WindowProblem>,
    /// How many there are of each kind, apart from the dismissed.
    pub kinds: Vec<WindowProblemCount>,
    pub open: u32,
    pub dismissed: u32,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct WindowProblemCount {
    pub kind: WindowProblemKind,
    pub label: &'static str,
    pub count: u32,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct WindowProblem {
    /// Changes when the problem does, so a dismissal hides nothing new.
    pub id: String,
    pub kind: WindowProblemKind,
    /// False for what is only worth knowing.
    pub warning: bool,
    pub title: String,
    /// "prod-main · Thu 02:00–04:00".
    pub subject: String,
    pub text: String,
    /// The ids of its entries.
    pub entries: Vec<String>,
    pub fix_label: String,
    pub fix: WindowFix,
}

impl WindowProblemKind {
    fn label(self) -> &'static str {
        match self {
            Self::RestoreDue => "Upgrades to restore",
            Self::InFreeze => "Inside a freeze",
            Self::Overlap => "Overlaps",
            Self::WorkingHours => "In working hours",
            Self::TooShort => "Too short",
            Self::NoWindow => "No window",
            Self::NoEffect => "No effect",
            Self::ClockChange => "Clock change",
            Self::HeldRun => "Held runs",
        }
    }
}

/// A problem that is put into words only if it is listed.
enum Lead<'a> {
    Trouble(Trouble<'a>),
    Told(Box<WindowProblem>),
}

impl Lead<'_> {
    fn identity(&self) -> (WindowProblemKind, &String) {
        match self {
            Lead::Trouble(it) => (it.kind(), &it.id),
            Lead::Told(it) => (it.kind, &it.id),
        }
    }
}

impl Engine {
    pub fn window_problems(
        &self,
        view: &CalendarView,
        filter: &WindowProblemFilter,
    ) -> Result<WindowProblems> {
        let survey = self.survey_windows(view)?;
        let detector = self.detector(&survey)?;
        let plans = self.restoring_plans()?.into_iter().filter(|it| it.is_due(survey.now));
        let runs = self.store.unfinished_runs()?;
        let held = touching(&runs, &survey.lanes).filter_map(|run| held_run(survey.zone(), run));
        let told = plans.map(|plan| restore_due(survey.zone(), plan)).chain(held);
        let mut leads: Vec<_> = told.map(|it| Lead::Told(it.into())).collect();
        leads.extend(detector.troubles(&survey.lanes).into_iter().map(Lead::Trouble));
        leads.sort_by_key(|it| it.identity().0);

        let (dismissed, open): (Vec<_>, Vec<_>) =
            leads.into_iter().partition(|it| detector.dismissed.contains(it.identity().1));
        let count = |same: &[Lead]| {
            let kind = same[0].identity().0;
            WindowProblemCount { kind, label: kind.label(), count: same.len() as u32 }
        };
        let kinds = open.chunk_by(|a, b| a.identity().0 == b.identity().0).map(count).collect();
        let counts = (open.len() as u32, dismissed.len() as u32);
        let listed = if filter.dismissed { dismissed } else { open }.into_iter();
        let listed = listed.filter(|it| filter.kind.is_none_or(|kind| kind == it.identity().0));
        let listed = listed.filter(|it| filter.id.as_ref().is_none_or(|id| id == it.identity().1));
        let fixer = Fixer::new(&detector);
        let worded = listed.take(filter.limit as usize).map(|lead| match lead {
            Lead::Trouble(trouble) => worded(&survey, &fixer, trouble),
            Lead::Told(problem) => *problem,
        });
        Ok(WindowProblems {
            problems: worded.collect(),
            kinds,
            open: counts.0,
            dismissed: counts.1,
        })
    }

    pub fn dismiss_window_problems(&self, ids: &[String], dismissed: bool) -> Result<()> {
        self.store.dismiss_problems(ids, dismissed)
    }
}

fn worded(survey: &Survey, fixer: &Fixer, trouble: Trouble) -> WindowProblem {
    let (Trouble { lane, keepers, .. }, zone) = (&trouble, survey.zone());
    let (keeper, cloud) = (keepers[0], lane.provider.label);
    let window = keeper.window().unwrap_or(&Window::AnyTime);
    let names = || some_of(keepers.iter().map(|it| it.name.clone()));
    let drafted = if keeper.drafted.is_some() { ", as drafted" } else { "" };
    let mut subject = format!("{} · {}{drafted}", keeper.name, survey.describe(window));
    let (title, text) = match &trouble.what {
        What::InFreeze(freeze, span) => {
            subject = format!("{} · until {}", freeze.name, zone.describe(span.end));
            let rest = if trouble.is_warning() {
                "A freeze holds back only Nodeyard's runs."
            } else {
                "That cannot be switched off."
            };
            (
                "Maintenance inside a freeze".into(),
                format!("The cloud can still work on {}. {rest}", names()),
            )
        }
        What::Overlap(span) => {
            subject = format!("{} · {}", lane.title, zone.weekly(*span));
            let (count, all) = if keepers.len() == 2 {
                ("Two".into(), "both")
            } else {
                (keepers.len().to_string(), "all")
            };
            (
                format!("{count} windows overlap"),
                format!("{} can {all} be upgrading: {}.", names(), share(lane, keepers)),
            )
        }
        What::WorkingHours => {
            let text = match keeper {
                _ if keeper.is_fixed() => {
                    "This window is set when a group is created, so moving it needs a new group."
                        .into()
                }
                _ => format!(
                    "{cloud} can work on it while you do: {}.",
                    fixer.detector.working_hours
                ),
            };
            ("Window in working hours".into(), text)
        }
        What::TooShort(rollout) => {
            let (nodes, rollout) = (words::count(keeper.nodes, "node"), rollout.describe());
            let text = format!(
                "Upgrading {nodes} takes {rollout}. A window bounds only the start, so the work can run past its {}.",
                words::minutes(window.shortest() / 60)
            );
            ("Window shorter than a rollout".into(), text)
        }
        What::NoWindow => {
            subject = format!("{} · {}", keeper.name, lane.title);
            ("No window set".into(), "The cloud can begin its maintenance at any time.".into())
        }
        What::NoEffect => {
            ("Window has no effect".into(), "Auto-upgrade is off, so nothing happens in it.".into())
        }
        What::ClockChange(change) => {
            let at = change.shift.at;
            let (date, later) =
                (zone.clock(at).format("%-d %B"), describe_window(window, zone.offset(at)));
            let (verb, since) =
                if change.has_passed() { ("moved", "since") } else { ("moves", "from") };
            let text =
                format!("{cloud} keeps it in UTC, so {since} {date} it is {later} on your clock.");
            let remedy = remedy_in_words(fixer.detector, change, lane, keeper);
            (format!("Window {verb} with the clock change"), text + &remedy.unwrap_or_default())
        }
    };
    let (fix_label, fix) = fixer.fix(&trouble);
    WindowProblem {
        kind: trouble.kind(),
        warning: trouble.is_warning(),
        entries: keepers.iter().take(MOST_ENTRIES).map(|it| it.reference.to_string()).collect(),
        id: trouble.id,
        title,
        subject,
        text,
        fix_label,
        fix,
    }
}

/// When the move that keeps a window's local time is offered, or else where it would put it.
fn remedy_in_words(
    detector: &Detector,
    change: &ClockChange,
    lane: &Lane,
    keeper: &Keeper,
) -> Option<String> {
    let (remedy, zone) = (change.remedy(keeper)?, detector.survey.zone());
    if !remedy.is_due {
        let from = zone.describe(remedy.from);
        return Some(format!(
            " A move takes effect at once, so the one that keeps its local time is offered from {from}."
        ));
    }
    let offset = zone.offset(change.shift.at);
    let working = Allowed::during(std::slice::from_ref(&detector.working_hours), offset);
    let mut met = remedy.overlapped(lane, keeper);
    if !working.inverted().holds(&remedy.window) {
        met.insert(0, "your working hours".into());
    }
    let place = describe_window(&remedy.window, offset);
    Some(match met.is_empty() {
        true => format!(" The fix makes it {place}."),
        false => format!(" The fix makes it {place}, which overlaps {}.", some_of(met.into_iter())),
    })
}

/// "18 of the cluster's 47 nodes (38%)", or as much of that as is known.
fn share(lane: &Lane, keepers: &[&Keeper]) -> String {
    let (part, whole) = (keepers.iter().map(|it| it.nodes).sum::<u32>(), lane.nodes());
    let unknown: Vec<_> = lane.groups.iter().filter(|it| it.nodes.is_none()).collect();
    let is_theirs = |group: &&Group| keepers.iter().any(|it| it.reference == group.reference);
    match (unknown.iter().any(is_theirs), part) {
        (true, 0) => "their nodes are not counted yet".into(),
        (true, _) => format!("at least {}, with some not counted yet", words::count(part, "node")),
        _ if unknown.is_empty() => {
            let percent = (part * 100 + whole / 2) / whole.max(1);
            let (part, whole) = (words::figure(part), words::count(whole, "node"));
            format!("{part} of the cluster's {whole} ({percent}%)")
        }
        _ => {
            let [part, whole] = [part, whole].map(words::figure);
            format!("{part} of the {whole} nodes that are counted in the cluster so far")
        }
    }
}

fn restore_due(zone: &Zone, plan: RestoringPlan) -> WindowProblem {
    let Reminder { title, text } = plan.reminder();
    WindowProblem {
        id: problem_id(&["restore", &plan.name, &plan.due.to_string()]),
        kind: WindowProblemKind::RestoreDue,
        warning: true,
        title,
        subject: format!("{} · ended {}", plan.name, zone.describe(plan.due)),
        text,
        entries: plan.drafts.iter().take(MOST_ENTRIES).map(|it| it.subject.to_string()).collect(),
        fix_label: "Switch them on again".into(),
        fix: WindowFix::Drafts { drafts: plan.drafts },
    }
}

fn held_run(zone: &Zone, run: &Run) -> Option<WindowProblem> {
    Some(WindowProblem {
        id: problem_id(&["held", &run_entry(run)]),
        kind: WindowProblemKind::HeldRun,
        warning: false,
        title: "A held change needs Nodeyard open".into(),
        subject: format!("{} · {}", run.plan.concerns(), zone.weekly(held_for(run)?)),
        text: "No cloud holds it: Nodeyard must be running in that window to send it.".into(),
        entries: vec![run_entry(run)],
        fix_label: "Keep running in the tray".into(),
        fix: WindowFix::KeepRunning { run: run.id },
    })
}
