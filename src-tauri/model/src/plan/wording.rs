//! What a plan is called in lists, in Review and on its button.

use super::{Purpose, Share, Subject};
use crate::{Act, Kind, words};
use std::collections::BTreeSet;

pub(super) struct Wording {
    pub title: String,
    pub headline: String,
    pub order: String,
}

impl Wording {
    pub fn new(
        title: impl Into<String>,
        headline: impl Into<String>,
        order: impl Into<String>,
    ) -> Self {
        Wording { title: title.into(), headline: headline.into(), order: order.into() }
    }

    /// Of a staged plan, in which the `changing` shares are some of `all`.
    pub fn of(changing: &[&Share], all: &[Share], stages: usize, purpose: &Purpose) -> Self {
        let deletes =
            changing.iter().flat_map(|it| &it.steps).any(|it| it.act() == Some(&Act::Delete));
        let verb = match purpose {
            Purpose::Upgrade => "Upgrade",
            Purpose::Park => "Park",
            Purpose::Restore => "Restore",
            _ if deletes => "Delete",
            _ => "Change",
        };
        let left_out = match all.len() - changing.len() {
            0 => String::new(),
            1 => " One more is left as it is.".into(),
            count => format!(" Another {} are left as they are.", words::figure(count)),
        };
        match changing {
            [] if all.iter().any(|it| it.subject.objections().is_some()) => {
                Wording::new("No changes", "None of it can be done, so nothing is sent.", "Apply")
            }
            [] => Wording::new("No changes", "Nothing differs, so nothing is sent.", "Apply"),
            [Share { subject, words: Some((title, order)), .. }] => {
                let named = format!("{verb} {}", subject.name);
                let (title, order) =
                    if *purpose == Purpose::Change { (title, order) } else { (&named, &named) };
                Wording::new(title, format!("{}{left_out}", subject.headline), order)
            }
            several => {
                let subjects: Vec<_> = several.iter().map(|it| &it.subject).collect();
                let harsh = subjects.iter().filter(|it| it.assessment.impact.interrupts());
                let harsh = match harsh.count() {
                    0 => "no node is interrupted".into(),
                    count => format!("nodes are interrupted in {}", words::figure(count)),
                };
                let stages = if stages > 1 {
                    format!(" in {}", words::count(stages, "stage"))
                } else {
                    String::new()
                };
                let what = kinds(&subjects);
                let order = format!("{verb} {what}");
                // The other verbs say it all.
                let gist = gist(&subjects).filter(|_| *purpose == Purpose::Change);
                let title = gist.map_or(order.clone(), |gist| format!("{order}: {gist}"));
                Wording::new(title, format!("{verb}s {what}{stages}; {harsh}.{left_out}"), order)
            }
        }
    }
}

/// "1 cluster and 3 groups".
pub(super) fn kinds(subjects: &[&Subject]) -> String {
    let count = |kind: Kind| {
        let count = subjects.iter().filter(|it| it.reference.kind() == kind).count();
        (count > 0).then(|| words::count(count, kind.as_str()))
    };
    let kinds = [Kind::Cluster, Kind::Group, Kind::Template];
    words::list(&Vec::from_iter(kinds.into_iter().filter_map(count)), "and")
}

/// What is changed in several resources. A value is told only where they all agree on it:
/// "RAM 32 GiB → 48 GiB", "RAM → 48 GiB", or just "RAM".
fn gist(subjects: &[&Subject]) -> Option<String> {
    let changes = || subjects.iter().flat_map(|it| &it.assessment.changes);
    let first = changes().next()?;
    let alike = || changes().filter(|it| (&it.field, &it.key) == (&first.field, &first.key));
    let told = match &first.after {
        _ if alike().all(|it| it.summary() == first.summary()) => first.summary(),
        Some(after) if alike().all(|it| it.after == first.after) => {
            format!("{} → {after}", first.label)
        }
        _ => first.label.clone(),
    };
    let parts: BTreeSet<_> = changes().map(|it| (&it.field, &it.key)).collect();
    Some(match parts.len() - 1 {
        0 => told,
        more => format!("{told}, and {more} more"),
    })
}
