//! A setting, declared once by its provider. Forms, validation, diffs, read-back, history and
//! command-line help are all driven by these declarations.

use crate::{Effect, EffectKind, Value};
use serde::{Deserialize, Serialize};
use specta::Type;

/// Ids that mean the same on every provider, so shared code can ask for them.
pub mod id {
    pub const NAME: &str = "name";
    pub const VERSION: &str = "version";
    pub const VCPU: &str = "vcpu";
    pub const RAM: &str = "ram";
    pub const GPUS: &str = "gpus";
    pub const SCALE: &str = "scale";
    pub const ZONES: &str = "zones";
    pub const ROLLOUT: &str = "rollout";
    pub const WINDOW: &str = "window";
    /// When this is off, the window has nothing to do.
    pub const AUTO_UPGRADE: &str = "auto_upgrade";
    /// Kubernetes node labels.
    pub const LABELS: &str = "labels";
    pub const TAINTS: &str = "taints";
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub id: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub section: Section,
    pub kind: FieldKind,
    /// The effect of changing it; none for a field that is only shown.
    pub effect: Option<Effect>,
    /// Folded away in the form.
    pub rare: bool,
    /// Never stored; its value is [`Value::Hidden`].
    pub sensitive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Section {
    Basics,
    Template,
    Scale,
    Placement,
    Rollout,
    Maintenance,
    Labels,
    Advanced,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Type)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum FieldKind {
    Text,
    /// Text picked from options, which come from the provider's advice or the named lookup.
    Choice {
        lookup: Option<&'static str>,
    },
    Number {
        unit: &'static str,
    },
    Flag,
    List,
    /// A map whose syntax the provider checks.
    Map,
    /// A map of Kubernetes labels.
    Labels,
    Taints,
    Scale {
        /// Whether an existing group can move between fixed and automatic.
        switchable: bool,
    },
    Rollout,
    Window,
}

/// One option of a picker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Choice {
    pub value: Value,
    pub hint: Option<String>,
}

impl Section {
    pub fn label(self) -> &'static str {
        match self {
            Section::Basics => "Basics",
            Section::Template => "Node template",
            Section::Scale => "Scale",
            Section::Placement => "Placement and network",
            Section::Rollout => "Rollout",
            Section::Maintenance => "Maintenance",
            Section::Labels => "Labels and taints",
            Section::Advanced => "Advanced",
        }
    }
}

impl FieldKind {
    /// Whether each entry is a change of its own, rather than a part of one value.
    pub fn has_entries(self) -> bool {
        matches!(self, FieldKind::Map | FieldKind::Labels | FieldKind::Taints)
    }
}

impl Field {
    /// A field that is only shown, until it is given an effect.
    pub fn new(section: Section, id: &'static str, label: &'static str, kind: FieldKind) -> Self {
        Field { id, label, help: "", section, kind, effect: None, rare: false, sensitive: false }
    }

    pub fn help(self, help: &'static str) -> Self {
        Field { help, ..self }
    }

    pub fn effect(self, effect: impl Into<Effect>) -> Self {
        Field { effect: Some(effect.into()), ..self }
    }

    pub fn rare(self) -> Self {
        Field { rare: true, ..self }
    }

    pub fn sensitive(self) -> Self {
        Field { sensitive: true, ..self }
    }

    /// Why an existing resource cannot have this field changed.
    pub fn locked(&self) -> Option<&'static str> {
        match &self.effect {
            None => Some("Nodeyard shows this setting and does not change it."),
            Some(effect) if effect.kind == EffectKind::NeedsNewGroup => {
                Some("Set when the group is created.")
            }
            Some(_) => None,
        }
    }

    /// The value as people read it, with its unit.
    pub fn show(&self, value: Option<&Value>) -> String {
        match (value, self.kind) {
            (None, _) => "Not set".into(),
            (Some(number), FieldKind::Number { unit: "%" }) => format!("{number}%"),
            (Some(number), FieldKind::Number { unit }) if !unit.is_empty() => {
                format!("{number} {unit}")
            }
            (Some(value), _) => value.to_string(),
        }
    }
}

pub fn find<'a>(fields: &'a [Field], id: &str) -> Option<&'a Field> {
    fields.iter().find(|field| field.id == id)
}
