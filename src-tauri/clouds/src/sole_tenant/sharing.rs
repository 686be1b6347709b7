//! Which projects may use a group. Google takes the type and the projects as one setting.

use super::{chosen, fields::*};
use nodeyard_model::{Advice, Edit, Proposal, Resource, Value};
use serde_json::{Value as Json, json};

const MOST_PROJECTS: usize = 100;

fn projects(value: Option<&Value>) -> &[String] {
    value.and_then(Value::as_list).map_or(&[], |it| it)
}

pub fn is_specific(proposal: &Proposal) -> bool {
    chosen(proposal, SHARING) == SPECIFIC_PROJECTS
}

pub fn is_touched(proposal: &Proposal) -> bool {
    proposal.touches(SHARING) || proposal.touches(SHARED_WITH)
}

pub fn advise_projects(proposal: &Proposal, advice: &mut Advice) {
    let listed = projects(proposal.after(SHARED_WITH));
    let cleared = proposal.touches(SHARED_WITH) && listed.is_empty();
    advice.hidden = !is_specific(proposal) && !cleared;

    let scope = proposal.context.resource.reference.scope();
    let others = proposal.context.lookup(PROJECTS).iter();
    advice.options = others.filter(|it| it.value.as_text() != Some(scope.id())).cloned().collect();
    if !(is_specific(proposal) && is_touched(proposal)) {
        return;
    }
    if !(1..=MOST_PROJECTS).contains(&listed.len()) {
        advice.errors.push(format!("Choose from 1 to {MOST_PROJECTS} projects."));
    }
    let is_id =
        |it: &str| it.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9' | '-' | '.' | ':'));
    let added = listed.iter().filter(|it| !projects(proposal.before(SHARED_WITH)).contains(it));
    let faulty = added.filter(|it| it.is_empty() || !is_id(it));
    advice.errors.extend(faulty.map(|it| format!("\"{it}\" is not a project's id or number.")));
}

pub fn settings(proposal: &Proposal) -> Json {
    let mut settings = json!({"shareType": chosen(proposal, SHARING)});
    if is_specific(proposal) {
        let entry = |id: &String| (id.clone(), json!({"projectId": id}));
        settings["projectMap"] = projects(proposal.after(SHARED_WITH)).iter().map(entry).collect();
    }
    settings
}

/// Google may give a project's number for its id, and then only their count can be compared.
pub fn shows(edit: &Edit, group: &Resource) -> Option<bool> {
    let (asked, read) = (projects(edit.to.as_ref()), projects(group.value(SHARED_WITH)));
    let missing: Vec<_> = asked.iter().filter(|it| !read.contains(it)).collect();
    let extra: Vec<_> = read.iter().filter(|it| !asked.contains(it)).collect();
    let is_number = |it: &&String| it.chars().all(|it| it.is_ascii_digit());
    let renamed = extra.len() == missing.len()
        && extra.iter().all(is_number)
        && !missing.iter().any(is_number);
    match missing.is_empty() && extra.is_empty() {
        true => Some(true),
        false => (!renamed).then_some(false),
    }
}
