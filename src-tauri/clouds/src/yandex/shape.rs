//! Keeps GPUs, vCPUs, core share and RAM to a combination that the platform offers. Yandex can
//! accept a wrong one and then hang, so it is caught here.

use super::{
    fields::{CORE_FRACTION, PLATFORM},
    platforms::{self, Platform, Shape},
    wire,
};
use nodeyard_model::{Advice, Choice, Edit, Proposal, Value, edit::diff_field, field::id, words};

/// In the order of a [`Shape`].
pub const FIELDS: [&str; 4] = [id::GPUS, id::VCPU, CORE_FRACTION, id::RAM];
const GPUS: usize = 0;
const VCPU: usize = 1;
const SHARE: usize = 2;
const RAM: usize = 3;

pub fn advise(part: usize, proposal: &Proposal) -> Advice {
    let mut advice = Advice::default();
    let (field, wanted) = (FIELDS[part], wanted(proposal));
    if proposal.touches(field) {
        advice
            .errors
            .extend(wanted[part].and_then(|number| nonsense(part, number)).map(Into::into));
    }
    let Some(platform) = platform(proposal) else { return advice };

    let fits = |shape: &&Shape| (0..part).all(|earlier| wanted[earlier] == Some(shape[earlier]));
    let options = distinct(platform.shapes.iter().filter(fits), part);
    // An earlier part is off the table, so nothing is known about this one.
    if options.is_empty() {
        return advice;
    }
    let none = |value: Option<&Value>| value.is_none_or(|it| *it == Value::Number(0.0));
    advice.hidden = part == GPUS
        && options == [0.0]
        && none(proposal.before(field))
        && none(proposal.after(field));

    let choices = describe(&options);
    let vcpu = wanted[VCPU].unwrap_or_default();
    let rule = match part {
        GPUS if options == [0.0] => format!("{} has no GPUs.", platform.id),
        GPUS => format!("GPUs on {}: {}.", platform.id, choices("")),
        VCPU => format!("vCPU on {}: {}.", platform.id, choices("")),
        SHARE => format!("With {vcpu} vCPU: {}.", choices("%")),
        _ => format!("With {vcpu} vCPU: {}.", choices(" GiB")),
    };
    let has_shares = platform.shapes.iter().any(|shape| shape[SHARE] < 100.0);
    advice.hint = match part {
        VCPU => has_shares.then(|| "Shares under 100% need 2 or 4 vCPU.".into()),
        RAM => Some(rule.clone()),
        _ => None,
    };
    let concerned =
        proposal.touches(PLATFORM) || FIELDS[..=part].iter().any(|it| proposal.touches(it));
    if let Some(number) = wanted[part].filter(|it| concerned && !options.contains(it)) {
        let unit = ["GPU", "vCPU", "percent", "GiB"][part];
        advice.errors = vec![format!("{number} {unit} is not offered. {rule}")];
    }
    advice.options = options.iter().map(|it| Choice::new(Value::Number(*it), None)).collect();
    advice
}

/// Edits of the untouched parts for which a new platform, GPU count or vCPU count leaves one choice.
pub fn implied(proposal: &Proposal) -> Vec<Edit> {
    let moved = [PLATFORM, id::GPUS, id::VCPU].iter().any(|field| proposal.touches(field));
    let Some(platform) = platform(proposal).filter(|_| moved) else { return vec![] };
    let wanted = wanted(proposal);
    let mut shapes: Vec<_> = platform.shapes.iter().collect();
    let mut parts = [GPUS, VCPU, SHARE];
    parts.sort_by_key(|part| !proposal.touches(FIELDS[*part]));
    for part in parts {
        let matches = |shape: &&Shape| Some(shape[part]) == wanted[part];
        if proposal.touches(FIELDS[part]) || shapes.iter().any(matches) {
            shapes.retain(matches);
        }
    }
    let forced = |(part, field): (usize, &str)| match distinct(shapes.iter().copied(), part)[..] {
        [only] if !proposal.touches(field) => {
            diff_field(field, proposal.before(field), Some(&Value::Number(only)))
        }
        _ => vec![],
    };
    FIELDS.into_iter().enumerate().flat_map(forced).collect()
}

fn platform(proposal: &Proposal) -> Option<&'static Platform> {
    platforms::find(proposal.after(PLATFORM)?.as_text()?)
}

fn wanted(proposal: &Proposal) -> [Option<f64>; 4] {
    let mut wanted = FIELDS.map(|field| proposal.after(field)?.as_number());
    wanted[GPUS].get_or_insert(0.0);
    wanted
}

/// What is wrong on any platform.
fn nonsense(part: usize, number: f64) -> Option<&'static str> {
    let whole = |number: f64, least: f64, most: f64| {
        number.fract() == 0.0 && (least..=most).contains(&number)
    };
    match part {
        GPUS if !whole(number, 0.0, 1e6) => Some("Enter a whole number, 0 or more."),
        VCPU if !whole(number, 1.0, 1e6) => Some("Enter a whole number, 1 or more."),
        SHARE if !whole(number, 1.0, 100.0) => Some("Enter a whole number from 1 to 100."),
        RAM if !whole(wire::bytes(number), 1.0, 1e18) => {
            Some("Enter a size above 0, in whole, half or quarter GiB.")
        }
        _ => None,
    }
}

fn distinct<'a>(shapes: impl Iterator<Item = &'a Shape>, part: usize) -> Vec<f64> {
    let mut numbers: Vec<_> = shapes.map(|shape| shape[part]).collect();
    numbers.sort_by(f64::total_cmp);
    numbers.dedup();
    numbers
}

/// Given a unit: "8 to 128 GiB, in steps of 8", or "8, 16 or 32 GiB".
fn describe(options: &[f64]) -> impl Fn(&str) -> String {
    move |unit| match options {
        [first, second, _, .., last]
            if options.windows(2).all(|it| it[1] - it[0] == second - first) =>
        {
            format!("{first} to {last}{unit}, in steps of {}", second - first)
        }
        _ => words::list(&options.iter().map(f64::to_string).collect::<Vec<_>>(), "or") + unit,
    }
}
