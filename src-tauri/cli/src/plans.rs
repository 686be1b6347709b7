//! Plans as lines of text.

use crate::{forecasts, output::in_words, table};
use nodeyard_model::{
    Request,
    change::Change,
    check::Check,
    plan::{Plan, Subject},
};

pub fn lines(plan: &Plan) -> Vec<String> {
    let mut lines = vec![plan.headline.clone()];
    for (index, subject) in (0..).zip(&plan.subjects) {
        let place = subject.cluster.as_ref().map(|it| format!(" / {it}")).unwrap_or_default();
        lines.extend([String::new(), format!("{} ({}{place})", subject.name, subject.account)]);
        if plan.subjects.len() > 1 {
            lines.push(format!("  {}", subject.headline));
        }
        let steps = plan.lanes().filter(|lane| lane.subject == index).flat_map(|lane| &lane.steps);
        let requests = steps.filter_map(|step| step.preview.as_ref()).flat_map(request).collect();
        let checks = table::indented(subject.checks.iter().map(check));
        for (title, body) in [
            ("Changes", diff(subject)),
            ("Forecast", forecasts::facts(subject)),
            ("Waves", forecasts::waves(subject)),
            ("Checks", checks),
            ("Requests", requests),
        ] {
            lines.extend((!body.is_empty()).then(|| format!("  {title}")));
            lines.extend(body.iter().map(|line| format!("  {line}")));
        }
    }
    if let Some(wanted) = &plan.confirmation {
        let (why, phrase) = (wanted.reasons.join(" "), &wanted.phrases[0]);
        lines.extend([String::new(), format!("{why} This takes typed confirmation: {phrase}")]);
    }
    lines
}

fn diff(subject: &Subject) -> Vec<String> {
    let change = |change: &Change| {
        let effect = change.effect.clone().map(|it| (format!("[{}]", it.label), it.note));
        let (label, note) = effect.unwrap_or_default();
        [change.summary(), label, note.unwrap_or_default()]
    };
    table::indented(subject.assessment.changes.iter().map(change))
}

fn check(check: &Check) -> [String; 2] {
    [in_words(check.verdict), format!("{}: {}", check.title, check.detail)]
}

pub fn request(Request { method, path, body, .. }: &Request) -> Vec<String> {
    let body = body.iter().flat_map(|body| body.lines()).map(|line| format!("  {line}"));
    [format!("  {method} {path}")].into_iter().chain(body).collect()
}
