//! The rules of a node template's fields. A template is never changed, so they concern new ones.

use super::{chosen, fields::*, lookups, values};
use crate::google::links;
use nodeyard_model::{Advice, Choice, Context, Proposal, Resource, Value, Values, words};

const LOCAL_SSD: &str = "local-ssd";
const OVERCOMMITTING: [&str; 4] = ["n1", "n2", "n2d", "n4"];
/// With how many of each a node takes.
const GPUS: [(&str, &[u32]); 7] = [
    ("nvidia-tesla-t4", &[4]),
    ("nvidia-tesla-p4", &[4]),
    ("nvidia-tesla-v100", &[8]),
    ("nvidia-l4", &[8]),
    ("nvidia-h100-80gb", &[8]),
    ("nvidia-tesla-a100", &[8, 16]),
    ("nvidia-a100-80gb", &[8, 16]),
];

pub fn advise(field: &str, proposal: &Proposal, advice: &mut Advice) {
    let option = |name: &str, hint| Choice::new(Value::text(name), hint);
    match field {
        NODE_TYPE => {
            let types = proposal.context.lookup(NODE_TYPES).iter();
            let here = types.filter(|it| lookups::zones_of(it).any(is_in_region(proposal)));
            advice.options = here.cloned().collect();
        }
        DISKS => advice.columns = [(TYPE, vec![option(LOCAL_SSD, None)])].into(),
        ACCELERATORS => {
            let gpus =
                GPUS.map(|(name, it)| option(name, Some(format!("{} to a node", either(it)))));
            advice.columns = [(TYPE, gpus.into())].into();
        }
        STATUS_MESSAGE => advice.hidden = proposal.before(field).is_none(),
        _ => {}
    }
    if proposal.creates() {
        advice.errors.extend(errors(field, proposal));
    }
}

fn is_in_region<'a>(proposal: &'a Proposal) -> impl Fn(&str) -> bool + 'a {
    |zone| links::region(zone) == chosen(proposal, REGION)
}

fn either(counts: &[u32]) -> String {
    words::list(&counts.iter().map(u32::to_string).collect::<Vec<_>>(), "or")
}

fn errors(field: &str, proposal: &Proposal) -> Vec<String> {
    let (region, node_type) = (chosen(proposal, REGION), chosen(proposal, NODE_TYPE));
    let flexible = FLEXIBILITY.iter().any(|(id, ..)| !chosen(proposal, id).is_empty());
    let family = node_type.split('-').next().filter(|it| !it.is_empty());
    let offered = || lookups::offers(proposal.context, node_type, is_in_region(proposal));
    vec![match (field, proposal.after(field)) {
        (REGION, Some(_)) if links::place(region).map(links::region) != Some(region) => {
            format!("\"{region}\" is not a region, such as us-central1.")
        }
        (NODE_TYPE, None) if !flexible => "Choose a node type.".into(),
        (NODE_TYPE, Some(_)) if flexible => {
            "A template has a node type, or what any type must have, but not both.".into()
        }
        (NODE_TYPE, Some(_)) if offered() == Some(false) => {
            format!("No zone of {region} offers {node_type}.")
        }
        (OVERCOMMIT, Some(Value::Flag(true)))
            if family.is_some_and(|it| !OVERCOMMITTING.contains(&it)) =>
        {
            "Only N1, N2, N2D and N4 nodes can overcommit their CPU.".into()
        }
        (AFFINITY_LABELS, Some(Value::Map(labels))) => {
            return labels.iter().filter_map(|(key, value)| label_error(key, value)).collect();
        }
        (DISKS | ACCELERATORS, Some(Value::Rows(rows))) => {
            return rows.iter().filter_map(|row| row_error(field, row)).collect();
        }
        (_, Some(Value::Text(need)))
            if FLEXIBILITY.iter().any(|it| it.0 == field)
                && need != "any"
                && need.parse::<u32>().is_err() =>
        {
            "This must be a whole number or \"any\".".into()
        }
        _ => return vec![],
    }]
}

fn label_error(key: &str, value: &str) -> Option<String> {
    let fits = |text: &str| {
        text.len() <= 63 && text.chars().all(|it| matches!(it, 'a'..='z' | '0'..='9' | '-' | '_'))
    };
    (!(key.starts_with(|it: char| it.is_ascii_lowercase()) && fits(key) && fits(value))).then(|| {
        format!(
            "In {key}={value}, each side takes up to 63 lower-case letters, digits, '-' or '_', and the key starts with a letter."
        )
    })
}

fn row_error(field: &str, row: &Values) -> Option<String> {
    let mut numbers = row.values().filter_map(Value::as_number);
    if numbers.any(|it| it.fract() != 0.0 || !(1.0..=f64::from(i32::MAX)).contains(&it)) {
        return Some("Counts and sizes must be whole numbers above 0.".into());
    }
    let (kind, count) = (row.get(TYPE)?.as_text()?, row.get(NUMBER)?.as_number()? as u32);
    if kind.contains('/') {
        return Some(format!("Give the type's name alone: {}.", links::last(kind)));
    }
    if field == DISKS {
        return (kind != LOCAL_SSD).then(|| format!("The only type of disk is {LOCAL_SSD}."));
    }
    let (_, counts) = GPUS.iter().find(|(name, _)| *name == kind)?;
    (!counts.contains(&count)).then(|| format!("A node takes {} of {kind}.", either(counts)))
}

/// Why the template cannot be deleted.
pub fn in_use(context: &Context) -> Option<String> {
    let uses = |group: &&Resource| values::template_of(group) == context.resource.reference;
    let mut groups: Vec<_> = context.neighbours.iter().filter(uses).map(Resource::title).collect();
    groups.sort();
    if groups.len() > 5 {
        let others = groups.split_off(4).len();
        groups.push(words::count(others, "other"));
    }
    (!groups.is_empty())
        .then(|| format!("The template is used by {}.", words::list(&groups, "and")))
}
