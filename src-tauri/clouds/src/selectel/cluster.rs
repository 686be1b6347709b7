//! A cluster's maintenance settings, which govern every group in it.

use super::fields::{AUTO_REPAIR, CLUSTER_TYPE, PATCH_UPGRADE};
use nodeyard_model::{
    Advice, Field, Proposal, Resource, Value, Window,
    check::{Check, Verdict},
    field::id,
    window::Slot,
    words,
};
use serde_json::{Map, Value as Json};

pub fn slot(value: Option<&Value>) -> Option<Slot> {
    if let Window::Daily { slot } = value?.as_window()? { Some(*slot) } else { None }
}

pub fn advise(field: &Field, proposal: &Proposal) -> Advice {
    let mut advice = Advice::default();
    let is_basic = proposal.before(CLUSTER_TYPE) == Some(&Value::text("BASIC"));
    let error = match field.id {
        id::WINDOW if proposal.touches(id::WINDOW) => {
            advice.hint = Some("Selectel sets the length.".into());
            match (slot(proposal.before(id::WINDOW)), slot(proposal.after(id::WINDOW))) {
                (_, None) => Some("Selectel's window opens every day at one time."),
                (Some(before), Some(after)) if before.start == after.start => {
                    Some("Only the start can be changed: Selectel sets the length.")
                }
                _ => None,
            }
        }
        PATCH_UPGRADE if is_basic && turns_on(proposal, PATCH_UPGRADE) => {
            Some("A basic cluster has one master, and cannot take automatic patch upgrades.")
        }
        _ => None,
    };
    advice.errors.extend(error.map(Into::into));
    advice
}

fn turns_on(proposal: &Proposal, field: &str) -> bool {
    proposal.touches(field) && proposal.after(field) == Some(&Value::Flag(true))
}

/// Only what is edited. `kubernetes_options` is replaced whole, so it is never sent.
pub fn settings(proposal: &Proposal) -> Json {
    let edited = |field| proposal.after(field).filter(|_| proposal.touches(field));
    let flag = |field| edited(field).and_then(Value::as_flag).map(Json::from);
    let clock = |Slot { start, .. }| {
        format!("{:02}:{:02}:{:02}", start / 3600 % 24, start / 60 % 60, start % 60).into()
    };
    let members = [
        ("maintenance_window_start", slot(edited(id::WINDOW)).map(clock)),
        ("enable_autorepair", flag(AUTO_REPAIR)),
        ("enable_patch_version_auto_upgrade", flag(PATCH_UPGRADE)),
    ];
    let set = members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
    set.collect::<Map<_, _>>().into()
}

pub fn checks(proposal: &Proposal) -> Vec<Check> {
    let groups = &proposal.context.neighbours;
    let mut checks = vec![];
    if !groups.is_empty() {
        let names = words::list(&groups.iter().map(Resource::title).collect::<Vec<_>>(), "and");
        let detail = format!("These settings apply to every group of the cluster: {names}.");
        checks.push(Check::new(Verdict::Warning, "Whole cluster", detail));
    }
    if turns_on(proposal, AUTO_REPAIR) && groups.iter().map(super::listed_nodes).sum::<u32>() == 1 {
        let detail = "The cluster has a single worker, and Selectel repairs nodes only with more.";
        checks.push(Check::new(Verdict::Warning, "Auto-repair", detail));
    }
    checks
}
