//! Google's rule for names, and what a clone does about names and settings that it cannot keep.

use nodeyard_model::{Resource, Value, Values, field::id, words};

pub fn check(name: &str, longest: usize) -> Option<String> {
    let valid = name.len() <= longest
        && name.starts_with(|it: char| it.is_ascii_lowercase())
        && !name.ends_with('-')
        && name.chars().all(is_allowed);
    (!valid).then(|| {
        format!(
            "\"{name}\" must be up to {longest} lower-case letters, digits or '-', with a letter first and no '-' last."
        )
    })
}

fn is_allowed(letter: char) -> bool {
    matches!(letter, 'a'..='z' | '0'..='9' | '-')
}

/// Respells the name that a copy is given, and shortens it before its ending.
pub fn fit(values: &mut Values, longest: usize) {
    let Some(Value::Text(name)) = values.get_mut(id::NAME) else { return };
    let spelt = name.to_lowercase().replace(|it| !is_allowed(it), "-");
    let spelt = spelt.trim_start_matches(|it: char| !it.is_ascii_lowercase());
    let (stem, ending) = spelt.strip_suffix("-copy").map_or((spelt, ""), |stem| (stem, "-copy"));
    let stem = &stem[..stem.len().min(longest - ending.len())];
    *name = format!("{}{ending}", stem.trim_end_matches('-'));
}

/// Names what `source` holds beyond the known members, which are given by their parent's pointer.
pub fn unknown_members(source: &Resource, known: &[(&str, &str)]) -> Option<String> {
    let mut unknown = vec![];
    for (pointer, members) in known {
        let parent = source.raw.pointer(pointer).and_then(|it| it.as_object());
        let keys = parent.into_iter().flat_map(|it| it.keys());
        let others = keys.filter(|key| !members.split(' ').any(|it| it == *key));
        unknown.extend(others.map(|key| format!("{pointer}/{key}")[1..].replace('/', ".")));
    }
    (!unknown.is_empty()).then(|| {
        format!("Left out: {}, which Nodeyard does not know.", words::list(&unknown, "and"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_gets_a_name_that_google_accepts() {
        for (given, fitted) in [("7_GPU pool-copy", "gpu-copy"), ("ab-cdefghij-copy", "ab-c-copy")]
        {
            let mut values = Values::from([(id::NAME.into(), Value::text(given))]);
            fit(&mut values, 9);
            assert_eq!(values[id::NAME], Value::text(fitted));
            assert!(check(given, 9).is_some() && check(fitted, 9).is_none());
        }
    }
}
