//! The edits that every changing command takes. No error here repeats a value, as it may be secret.

use clap::builder::NonEmptyStringValueParser;
use nodeyard_engine::{Error, Result, files, review::Wish};
use nodeyard_model::{Field, Kind, field::id};
use std::collections::BTreeSet;

#[derive(clap::Args)]
pub struct Edits {
    /// Short for --set name=NAME
    #[arg(long, help_heading = "Edits")]
    name: Option<String>,
    /// The number of nodes of a fixed group
    #[arg(long, value_name = "N", conflicts_with_all = ["min", "max"], help_heading = "Edits")]
    size: Option<u32>,
    /// The autoscaler's minimum
    #[arg(long, value_name = "N", help_heading = "Edits")]
    min: Option<u32>,
    /// The autoscaler's maximum
    #[arg(long, value_name = "N", help_heading = "Edits")]
    max: Option<u32>,
    /// Set a Kubernetes node label, or remove one with KEY-
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Edits")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    label: Vec<String>,
    /// Set a taint, or remove one with KEY:Effect-
    #[arg(long, value_name = "KEY=VALUE:Effect", help_heading = "Edits")]
    #[arg(value_parser = NonEmptyStringValueParser::new())]
    taint: Vec<String>,
    /// Set any field that `fields` lists; a VALUE of @FILE is read from that file
    #[arg(long, value_name = "FIELD=VALUE", help_heading = "Edits")]
    set: Vec<String>,
}

impl Edits {
    /// For resources of one kind, which may be of several providers.
    pub fn wishes<'a>(
        self,
        kind: Kind,
        providers: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Wish>> {
        let mut fields = vec![];
        for provider in BTreeSet::from_iter(providers) {
            fields.extend(nodeyard_engine::fields(provider, kind)?);
        }
        let Edits { name, size, min, max, label, taint, set } = self;
        let mut wishes: Vec<_> =
            set.iter().map(|it| assignment(it, &fields)).collect::<Result<_>>()?;
        wishes.extend(size.map(Wish::Size));
        wishes.extend(min.or(max).map(|_| Wish::Bounds { min, max }));
        let name = Vec::from_iter(name);
        for (id, texts) in [(id::NAME, name), (id::LABELS, label), (id::TAINTS, taint)] {
            wishes.extend(texts.into_iter().map(|text| Wish::Field { id: id.into(), text }));
        }
        Ok(wishes)
    }

    /// Fails unless there is at least one, and each has the form of an edit.
    pub fn required(self) -> Result<Edits> {
        let Edits { name, size, min, max, label, taint, set } = &self;
        set.iter().try_for_each(|it| split(it).map(drop))?;
        let listed = name.iter().chain(label).chain(taint).chain(set).next();
        match listed.is_some() || size.or(*min).or(*max).is_some() {
            true => Ok(self),
            false => Err(Error::invalid(
                "An edit is required: --size, --min, --max, --label, --taint, --name or --set.",
            )),
        }
    }
}

fn split(assignment: &str) -> Result<(&str, &str)> {
    assignment.split_once('=').ok_or_else(|| Error::invalid("--set takes FIELD=VALUE."))
}

fn assignment(text: &str, fields: &[&Field]) -> Result<Wish> {
    let (id, text) = split(text)?;
    let id = id.trim().to_owned();
    let Some(field) = fields.iter().find(|field| field.id == id && field.sensitive) else {
        return Ok(Wish::Field { id, text: value(text)? });
    };
    let (key, text) = match (text.split_once('='), text.strip_suffix('-')) {
        _ if !field.kind.has_entries() => ("", Some(text).filter(|text| !text.is_empty())),
        (Some((key, text)), _) => (key, Some(text)),
        (None, Some(key)) => (key, None),
        (None, None) => return Err(Error::invalid(format!("{id} takes {}.", syntax(field)))),
    };
    let text = text.map(value).transpose()?.map(Into::into);
    Ok(Wish::Secret { id, key: key.trim().into(), text })
}

fn value(text: &str) -> Result<String> {
    match text.strip_prefix('@') {
        None => Ok(text.into()),
        Some(escaped) if escaped.starts_with('@') => Ok(escaped.into()),
        Some(path) => match files::read_text(path.as_ref())? {
            // A script's failed step must not clear a setting.
            blank if blank.trim().is_empty() => {
                Err(Error::invalid(format!("{path}: The file is empty.")))
            }
            text => Ok(text),
        },
    }
}

/// What `--set` takes for the field.
pub fn syntax(field: &Field) -> &'static str {
    match (field.sensitive, field.kind.has_entries()) {
        (true, true) => "KEY=@FILE, KEY=text, or KEY- to remove",
        (true, false) => "@FILE or text",
        (false, _) => nodeyard_model::typed::syntax(field.kind),
    }
}
