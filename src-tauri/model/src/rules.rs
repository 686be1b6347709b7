//! The pure half of a provider: what planning asks of it.

use crate::{
    Choice, Context, Edit, Effect, EffectKind, Field, FieldKind, Kind, Scale, Value, Values, edit,
    field, kubernetes,
};
use serde::{Deserialize, Serialize};
use specta::Type;

pub trait Rules: Send + Sync {
    /// In the order in which they are shown.
    fn fields(&self, kind: Kind) -> &[Field];

    /// How one field behaves under a proposal. Errors must concern only what the proposal touches:
    /// an odd value that is already there never blocks another edit.
    fn advise(&self, field: &Field, proposal: &Proposal) -> Advice;

    /// Further edits that the cloud requires along with the proposed ones.
    fn implied(&self, _proposal: &Proposal) -> Vec<Edit> {
        vec![]
    }

    /// The proposal's edits as the writes that the cloud needs, in order.
    fn split(&self, proposal: &Proposal) -> Vec<Vec<Edit>> {
        vec![proposal.edits.clone()]
    }

    /// The request for one write. It changes the edited parts and nothing else.
    fn request(&self, proposal: &Proposal) -> Request;

    /// Whether the resource can take a write now.
    fn gate(&self, context: &Context) -> Gate;
}

/// A resource with edits laid over it.
pub struct Proposal<'a> {
    pub context: &'a Context,
    pub fields: &'a [Field],
    pub after: Values,
    /// Exactly the parts in which `after` differs from the resource.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, Default)]
pub struct Advice {
    /// The field does not apply to this resource.
    pub hidden: bool,
    pub options: Vec<Choice>,
    pub hint: Option<String>,
    pub errors: Vec<String>,
    /// Replaces the field's declared effect.
    pub effect: Option<Effect>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Gate {
    Open,
    /// Something is under way that will end by itself.
    Wait(String),
    Closed(String),
}

/// A write as it is reviewed and journaled. It holds no host, token or sensitive value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// JSON.
    pub body: Option<String>,
}

impl Request {
    pub fn json(method: &str, path: String, body: &serde_json::Value) -> Self {
        Request { method: method.into(), path, body: Some(format!("{body:#}")) }
    }
}

impl<'a> Proposal<'a> {
    /// Exactly these edits.
    pub fn new(rules: &'a dyn Rules, context: &'a Context, edits: &[Edit]) -> Self {
        let fields = rules.fields(context.resource.reference.kind());
        let after = edit::apply(fields, &context.resource.values, edits);
        Proposal { context, fields, edits: edit::diff(&context.resource.values, &after), after }
    }

    /// These edits and those that they imply.
    pub fn complete(rules: &'a dyn Rules, context: &'a Context, edits: &[Edit]) -> Self {
        let mut implied = rules.implied(&Proposal::new(rules, context, edits));
        // What the user set is corrected by an error, never behind their back.
        implied.retain(|it| !edits.iter().any(|edit| edit.is_at(&it.field, &it.key)));
        Proposal::new(rules, context, &[edits, &implied].concat())
    }

    pub fn before(&self, field: &str) -> Option<&Value> {
        self.context.resource.value(field)
    }

    pub fn after(&self, field: &str) -> Option<&Value> {
        self.after.get(field)
    }

    pub fn edits_of(&self, field: &str) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(move |edit| edit.field == field)
    }

    pub fn touches(&self, field: &str) -> bool {
        self.edits_of(field).next().is_some()
    }

    /// The scale before and after.
    pub fn scales(&self) -> Option<(Scale, Scale)> {
        let scale = |value: Option<&Value>| value?.as_scale();
        scale(self.before(field::id::SCALE)).zip(scale(self.after(field::id::SCALE)))
    }

    /// The provider's advice together with the rules that every field of its kind follows.
    pub fn advice(&self, rules: &dyn Rules, field: &Field) -> Advice {
        let mut advice = rules.advise(field, self);
        if let FieldKind::Choice { lookup: Some(name) } = field.kind
            && let Some(found) = self.context.lookups.get(name)
        {
            advice.options = found.value.clone();
        }
        advice.effect = advice.effect.or_else(|| self.effect_of_kind(field));
        if self.touches(field.id) {
            let not_here = advice.hidden.then_some("It does not apply to this group.");
            match field.locked().or(not_here) {
                Some(why) => advice.errors = vec![format!("This cannot be changed. {why}")],
                None => advice.errors.extend(self.errors_of_kind(field)),
            }
        }
        advice
    }

    fn effect_of_kind(&self, field: &Field) -> Option<Effect> {
        match (field.kind, self.scales()) {
            (FieldKind::Scale { switchable: false }, Some((before, after)))
                if is_auto(before) != is_auto(after) =>
            {
                Some(EffectKind::NeedsNewGroup.into())
            }
            (FieldKind::Scale { .. }, Some((_, Scale::Auto { .. }))) => Some(
                Effect::from(EffectKind::Live)
                    .because("The autoscaler decides when to add or remove nodes."),
            ),
            _ => field.effect.clone(),
        }
    }

    fn errors_of_kind(&self, field: &Field) -> Vec<String> {
        let set_entries = self.edits_of(field.id).filter_map(|edit| {
            edit.to.as_ref().and_then(Value::as_text).map(|value| (edit.key.as_str(), value))
        });
        match (field.kind, self.after(field.id)) {
            (FieldKind::Labels, _) => {
                set_entries.filter_map(|(k, v)| kubernetes::check_label(k, v).err()).collect()
            }
            (FieldKind::Taints, _) => set_entries
                .filter_map(|(k, v)| kubernetes::check_taint(&crate::Taint::from_identity(k, v)).err())
                .collect(),
            (FieldKind::Scale { switchable }, _) => match self.scales() {
                Some((before, after)) if !switchable && is_auto(before) != is_auto(after) => vec![
                    "Fixed or automatic scale is set when the group is created, and cannot be switched."
                        .into(),
                ],
                Some((_, Scale::Auto { min, max })) if min > max => {
                    vec![format!("The minimum, {min}, is above the maximum, {max}.")]
                }
                _ => vec![],
            },
            (FieldKind::Text, None | Some(Value::Text(_)))
            | (FieldKind::Choice { .. }, Some(Value::Text(_)))
            | (FieldKind::Number { .. }, Some(Value::Number(_)))
            | (FieldKind::Flag, Some(Value::Flag(_)))
            | (FieldKind::List, Some(Value::List(_)))
            | (FieldKind::Window, Some(Value::Window(_)))
            | (FieldKind::Map | FieldKind::Rollout, _) => vec![],
            _ => vec!["This needs a value.".into()],
        }
    }
}

fn is_auto(scale: Scale) -> bool {
    matches!(scale, Scale::Auto { .. })
}
