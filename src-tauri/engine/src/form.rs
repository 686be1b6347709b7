//! Editing a draft. The window holds no rules: it says what the user did, and gets back the whole
//! form, with its options, errors and effects.

use crate::{Engine, Error, Result, SecretString, provider};
use nodeyard_model::{
    Choice, Context, Draft, Effect, Field, FieldKind, Proposal, Ref, Rules, Section, Time, Value,
    Values,
    change::{self, Assessment},
    draft::{self, Conflict},
    field,
    kubernetes::TAINT_EFFECTS,
    row::Row,
    typed,
};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::collections::BTreeMap;

#[derive(Debug, Deserialize, Type)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum FormAction {
    /// `seen` is what the control showed, so that only the parts that the user touched are edited.
    Set {
        field: String,
        seen: Option<Value>,
        value: Option<Value>,
    },
    /// Typed or pasted text, such as `k=v` lines.
    Enter {
        field: String,
        text: String,
    },
    /// Sets a sensitive field, or one key of it (the key is empty otherwise); with no text, clears it.
    SetSecret {
        field: String,
        key: String,
        #[specta(type = Option<String>)]
        text: Option<SecretString>,
    },
    /// With no key, the whole field. Undoing a conflicting edit takes their value.
    Undo {
        field: String,
        key: Option<String>,
    },
    KeepMine {
        field: String,
        key: String,
    },
    /// Drops every edit. The draft of a new resource, or a preset, is removed altogether.
    Discard,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct FormView {
    pub row: Row,
    pub sections: Vec<FormSection>,
    pub assessment: Assessment,
    /// What the changes so far would do to the nodes.
    pub headline: String,
    pub conflicts: Vec<Conflict>,
    /// None while there is no draft.
    pub saved_at: Option<Time>,
    pub read_only: bool,
    /// It is the draft of a new resource, or a preset.
    pub creates: bool,
    pub preset: Option<String>,
    /// The group that it is the successor of.
    pub replaces: Option<Row>,
    /// What did not carry over from the group or preset that it started from.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct FormSection {
    pub section: Section,
    pub label: &'static str,
    /// Its main values, for when it is folded.
    pub summary: String,
    pub fields: Vec<FormField>,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct FormField {
    pub field: Field,
    /// With the draft applied.
    pub value: Option<Value>,
    pub text: String,
    /// As the cloud has it.
    pub original: Option<Value>,
    pub original_text: String,
    pub edited: bool,
    /// It changes only because another edit requires it, so it cannot be undone alone.
    pub implied: bool,
    /// Why it cannot be edited.
    pub locked: Option<String>,
    pub effect: Option<Effect>,
    /// The valid values of a number or a choice; for taints, their effects.
    pub options: Vec<Choice>,
    /// The options of a table's pickers, by column id.
    pub columns: BTreeMap<&'static str, Vec<Choice>>,
    pub hint: Option<String>,
    pub errors: Vec<String>,
}

impl Engine {
    /// Works offline, from the cache.
    pub fn form(&self, reference: &Ref) -> Result<FormView> {
        self.form_of(self.cached_context(reference)?)
    }

    /// Saves the draft, valid or not, and returns the form as it now stands.
    pub async fn edit(&self, reference: &Ref, action: FormAction) -> Result<FormView> {
        let mut context = self.cached_context(reference)?;
        let rules = provider(reference.provider())?;
        let mut draft = self.draft_on(&context)?;
        let as_cached = context.resource.clone();
        crate::secrets::assume_originals(&mut context, &draft.edits);
        match action {
            FormAction::Set { field, seen, value } => {
                adopt_implied(rules, &context, &mut draft, &field)?;
                draft.change(&field, seen.as_ref(), value.as_ref());
            }
            FormAction::Enter { field, text } => enter(rules, &context, &mut draft, &field, &text)?,
            FormAction::SetSecret { field, key, text } => {
                self.set_secret(rules, &context, &mut draft, &field, &key, text).await?;
                // Best effort: offline, the original is noted at review instead.
                if !reference.is_unborn()
                    && let Ok(live) = self.read(reference).await
                {
                    self.pin_originals(&live, &mut draft).await?;
                }
            }
            FormAction::Undo { field, key } => draft.undo(&field, key.as_deref()),
            FormAction::KeepMine { field, key } => {
                draft.keep_mine(&field, &key, &as_cached.values);
            }
            FormAction::Discard => {
                self.store.delete_draft(reference)?;
                return self.form(reference);
            }
        }
        self.store.save_draft(&draft)?;
        self.form_of(Context { resource: as_cached, ..context })
    }

    /// Brings what the form shows up to date: the resource, and its pickers' options.
    pub async fn refresh_form(&self, reference: &Ref) -> Result<()> {
        if reference.preset_name().is_none() {
            self.look_up(&mut self.read_context(reference).await?).await?;
        }
        Ok(())
    }

    pub(crate) fn draft_on(&self, context: &Context) -> Result<Draft> {
        let saved = self.store.draft(&context.resource.reference)?;
        Ok(saved.map_or_else(|| Draft::on(&context.resource), |saved| saved.value))
    }

    fn form_of(&self, mut context: Context) -> Result<FormView> {
        let reference = &context.resource.reference.clone();
        let rules = provider(reference.provider())?;
        let (draft, saved_at) = self.store.draft(reference)?.map(|it| (it.value, it.at)).unzip();
        let Draft { edits, notes, .. } = draft.unwrap_or_else(|| Draft::on(&context.resource));
        crate::secrets::assume_originals(&mut context, &edits);
        let context = &context;
        let proposal = Proposal::complete(rules, context, &edits);
        let outcome = proposal.outcome(rules);
        let preset = reference.preset_name().map(String::from);

        let mut sections = BTreeMap::<Section, Vec<FormField>>::new();
        for field in proposal.fields {
            let by_user = edits.iter().any(|edit| edit.field == field.id);
            if let Some(view) = FormField::of(rules, &proposal, &outcome, field, by_user) {
                sections.entry(field.section).or_default().push(view);
            }
        }
        let assessment = change::assess(rules, &proposal);
        let row = match proposal.creates() {
            true => {
                let cluster = context.cluster().map(|cluster| cluster.title());
                Row {
                    name: proposal.title(),
                    named: true,
                    cluster,
                    ..Row::of(&context.resource, None)
                }
            }
            false => self.row(reference)?,
        };
        Ok(FormView {
            row,
            creates: proposal.creates(),
            replaces: self.store.succession(reference)?.and_then(|it| self.row(&it.old).ok()),
            notes,
            sections: sections.into_iter().map(FormSection::of).collect(),
            headline: assessment.impact.headline(),
            assessment,
            conflicts: draft::conflicts(proposal.fields, &context.resource.values, &edits),
            saved_at,
            read_only: preset.is_none()
                && self.store.account(reference.account())?.settings.read_only,
            preset,
        })
    }
}

/// Enters typed text into a draft's field.
pub(crate) fn enter(
    rules: &dyn Rules,
    context: &Context,
    draft: &mut Draft,
    id: &str,
    text: &str,
) -> Result<()> {
    let (field, seen) = adopt_implied(rules, context, draft, id)?;
    let value = typed::enter(field, seen.as_ref(), text).map_err(Error::invalid)?;

    let options =
        Proposal::complete(rules, context, &draft.edits).advice(rules, field).all_options();
    let value = value.map(|value| with_ids(value, &options));
    draft.change(id, seen.as_ref(), value.as_ref());
    Ok(())
}

/// Sets a draft's field, or if it has entries, adds these to them.
pub(crate) fn lay_over(
    rules: &dyn Rules,
    context: &Context,
    draft: &mut Draft,
    id: &str,
    value: Option<&Value>,
) -> Result<()> {
    let (field, seen) = adopt_implied(rules, context, draft, id)?;
    if value.is_some_and(|value| !nodeyard_model::proposal::fits(field.kind, value)) {
        return Err(Error::invalid(format!("{} takes another kind of value here.", field.label)));
    }
    let edits = nodeyard_model::edit::diff_field(id, seen.as_ref(), value).into_iter();
    draft.extend(edits.filter(|edit| edit.to.is_some() || !field.kind.has_entries()));
    Ok(())
}

/// An option may be typed as it is called, rather than by its id.
fn with_ids(value: Value, options: &[Choice]) -> Value {
    let id = |text: String| {
        let mut called = options.iter().filter(|it| it.label.as_ref() == Some(&text));
        match (called.next().and_then(|it| it.value.as_text()), called.next()) {
            (Some(id), None) => id.into(),
            _ => text,
        }
    };
    let row =
        |row: Values| row.into_iter().map(|(column, it)| (column, with_ids(it, options))).collect();
    match value {
        Value::Text(text) => Value::Text(id(text)),
        Value::List(items) => Value::List(items.into_iter().map(id).collect()),
        Value::Rows(rows) => Value::Rows(rows.into_iter().map(row).collect()),
        other => other,
    }
}

/// Makes the field's implied edits the draft's own, because the user is about to edit on top of
/// them. Returns the field and its value as shown.
fn adopt_implied<'a>(
    rules: &'a dyn Rules,
    context: &'a Context,
    draft: &mut Draft,
    id: &str,
) -> Result<(&'a Field, Option<Value>)> {
    let shown = Proposal::complete(rules, context, &draft.edits);
    let field = field_named(shown.fields, id)?;
    if field.sensitive {
        // A draft is stored in the clear.
        return Err(Error::invalid(format!(
            "{} is sensitive, and is set as a secret.",
            field.label
        )));
    }
    if draft.edits.iter().all(|edit| edit.field != id) {
        draft.edits.extend(shown.edits_of(id).cloned());
    }
    Ok((field, shown.after(id).cloned()))
}

pub(crate) fn field_named<'a>(fields: &'a [Field], id: &str) -> Result<&'a Field> {
    let known = || fields.iter().filter(|it| it.is_input()).map(|it| it.id);
    field::find(fields, id).ok_or_else(|| crate::no_such("field", id, known()))
}

impl FormField {
    fn of(
        rules: &dyn Rules,
        proposal: &Proposal,
        outcome: &Values,
        field: &Field,
        by_user: bool,
    ) -> Option<FormField> {
        let advice = proposal.advice(rules, field);
        let (value, original) = (
            if field.is_input() { &proposal.after } else { outcome }.get(field.id),
            proposal.before(field.id),
        );
        let edited = proposal.touches(field.id);
        let in_preset = proposal.context.resource.reference.preset_name().is_some();
        let unshareable = in_preset
            && (field.sensitive || [field::id::NAME, field::id::MACHINES].contains(&field.id));
        let nothing_to_show = unshareable || advice.locked.is_some() && value.is_none();
        if (advice.hidden || nothing_to_show) && !edited {
            return None;
        }
        let effects = || TAINT_EFFECTS.map(|it| Choice::new(Value::text(it), None)).into();
        let options = advice.all_options();
        Some(FormField {
            field: field.clone(),
            value: value.cloned(),
            text: field.show_among(value, &options),
            original: original.cloned(),
            original_text: field.show_among(original, &options),
            edited,
            implied: edited && !by_user,
            locked: advice.locked,
            columns: advice.columns,
            effect: advice.effect,
            options: if field.kind == FieldKind::Taints { effects() } else { advice.options },
            hint: advice.hint,
            errors: advice.errors,
        })
    }
}

impl FormSection {
    fn of((section, fields): (Section, Vec<FormField>)) -> FormSection {
        let brief = |it: &FormField| match it.value.as_ref()? {
            Value::Flag(on) => on.then(|| it.field.label.to_owned()),
            value if value.is_empty() => None,
            _ if it.field.sensitive => Some(it.field.label.to_owned()),
            Value::Number(number) if it.field.kind == (FieldKind::Number { unit: "" }) => {
                Some(match it.field.id {
                    field::id::VCPU => format!("{number} {}", it.field.label),
                    _ => format!("{}: {number}", it.field.label),
                })
            }
            Value::Rows(rows) => Some(format!("{}: {}", it.field.label, rows.len())),
            _ => Some(it.text.clone()),
        };
        let common = fields.iter().filter(|it| !it.field.rare).filter_map(brief);
        let mut parts: Vec<_> = common.take(3).collect();
        if parts.is_empty() {
            parts = fields.iter().take(3).map(|it| it.field.label.to_owned()).collect();
        }
        FormSection { section, label: section.label(), summary: parts.join(" · "), fields }
    }
}
