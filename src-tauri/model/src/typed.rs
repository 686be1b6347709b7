//! Values as people type or paste them: kubectl's forms for labels and taints, plain words for the
//! rest. The form and the command line both read text here.

use crate::{Field, FieldKind, Rollout, Scale, Taint, Value, kubernetes::TAINT_EFFECTS};

/// How to type a value of this kind, for help texts and errors.
pub fn syntax(kind: FieldKind) -> &'static str {
    match kind {
        FieldKind::Text | FieldKind::Choice { .. } => "text",
        FieldKind::Number { .. } => "a number",
        FieldKind::Flag => "on or off",
        FieldKind::List => "items separated by commas",
        FieldKind::Map | FieldKind::Labels => "key=value, or key- to remove",
        FieldKind::Taints => "key=value:Effect, or key:Effect- to remove",
        FieldKind::Scale { .. } => "SIZE, or MIN-MAX to autoscale",
        FieldKind::Rollout => "EXTRA/UNAVAILABLE",
        FieldKind::Window => "a maintenance window",
    }
}

/// The field's value once `text` is entered. Entries are added to, or removed from, `current`.
pub fn enter(field: &Field, current: Option<&Value>, text: &str) -> Result<Option<Value>, String> {
    let unreadable =
        |text: &str| format!("{} takes {}, not \"{text}\".", field.label, syntax(field.kind));
    let text = text.trim();
    let value = match field.kind {
        FieldKind::Text if text.is_empty() => return Ok(None),
        FieldKind::Text | FieldKind::Choice { .. } => Some(Value::text(text)),
        FieldKind::Number { unit } => number(text, unit).map(Value::Number),
        FieldKind::Flag => flag(text).map(Value::Flag),
        FieldKind::List => Some(Value::List(entries(text).collect())),
        FieldKind::Map | FieldKind::Labels => {
            let mut map = current.and_then(Value::as_map).cloned().unwrap_or_default();
            for entry in entries(text) {
                match (entry.split_once('='), entry.strip_suffix('-')) {
                    (Some((key, value)), _) => map.insert(bare(key), bare(value)),
                    (None, Some(key)) => map.remove(key),
                    (None, None) => return Err(unreadable(&entry)),
                };
            }
            Some(Value::Map(map))
        }
        FieldKind::Taints => {
            let mut taints = current.and_then(Value::as_taints).cloned().unwrap_or_default();
            for entry in entries(text) {
                enter_taint(&mut taints, &entry).ok_or_else(|| unreadable(&entry))?;
            }
            Some(Value::Taints(taints))
        }
        FieldKind::Scale { .. } => match pair(text, &['-', '–']) {
            Some((min, max)) => Some(Value::Scale(Scale::Auto { min, max })),
            None => text.parse().ok().map(|size| Value::Scale(Scale::Fixed { size })),
        },
        FieldKind::Rollout => pair(text, &['/'])
            .map(|(extra, unavailable)| Value::Rollout(Rollout { extra, unavailable })),
        FieldKind::Window => None,
    };
    value.map(Some).ok_or_else(|| unreadable(text))
}

fn enter_taint(taints: &mut Vec<Taint>, entry: &str) -> Option<()> {
    let (entry, remove) = entry.strip_suffix('-').map_or((entry, false), |rest| (rest, true));
    let (pair, effect) = entry.rsplit_once(':').map_or((entry, None), |(a, b)| (a, Some(b)));
    let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
    let effect = match effect {
        Some(typed) => Some(taint_effect(typed)?),
        None => None,
    };
    let key = bare(key);
    // As in kubectl, `key-` removes the key under every effect.
    taints.retain(|taint| taint.key != key || effect.is_some_and(|it| it != taint.effect));
    if !remove {
        taints.push(Taint { key, value: bare(value), effect: effect?.into() });
    }
    Some(())
}

/// Also reads `NO_SCHEDULE`, as cloud consoles print it.
fn taint_effect(typed: &str) -> Option<&'static str> {
    let typed = bare(typed).replace('_', "");
    TAINT_EFFECTS.into_iter().find(|effect| effect.eq_ignore_ascii_case(&typed))
}

/// Entries are separated by lines, commas, semicolons or spaces; spaces around `=` and `:` are not
/// separators.
fn entries(text: &str) -> impl Iterator<Item = String> {
    text.split(['\n', '\r', ',', ';']).flat_map(|line| {
        let mut found: Vec<String> = vec![];
        for word in line.split_whitespace() {
            let continues = |last: &str| {
                word.starts_with(['=', ':']) || last.ends_with(['=', ':']) && !word.contains('=')
            };
            match found.last_mut() {
                Some(last) if continues(last) => last.push_str(word),
                _ => found.push(word.into()),
            }
        }
        found.into_iter().map(|entry| bare(&entry))
    })
}

fn bare(text: &str) -> String {
    text.trim_matches(['"', '\'', '\u{feff}']).into()
}

fn number(text: &str, unit: &str) -> Option<f64> {
    let lower = text.to_lowercase();
    let digits = lower.strip_suffix(&unit.to_lowercase()).unwrap_or(&lower);
    digits.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn flag(text: &str) -> Option<bool> {
    match text.to_lowercase().as_str() {
        "on" | "true" | "yes" => Some(true),
        "off" | "false" | "no" => Some(false),
        _ => None,
    }
}

fn pair(text: &str, separators: &[char]) -> Option<(u32, u32)> {
    let (first, second) = text.split_once(separators)?;
    first.trim().parse().ok().zip(second.trim().parse().ok())
}
