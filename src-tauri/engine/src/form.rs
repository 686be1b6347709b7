//! Editing a draft. The window holds no rules: it says what the user did, and gets back the whole
//! form, with its options, errors and effects.

use crate::{Engine, Error, Result, provider};
use chrono::Utc;
use nodeyard_model::{
    Aged, Choice, Context, Draft, Effect, Field, FieldKind, Proposal, Ref, Rules, Section, Time,
    Value,
    change::{self, Assessment},
    draft::{self, Conflict},
    field,
    kubernetes::TAINT_EFFECTS,
    row::Row,
    typed,
};
use serde::{Deserialize, Serialize};
use specta::Type;
use std::{collections::BTreeMap, time::Duration};

const LOOKUP_LIFE: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug, Deserialize, Type)]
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
    /// With no key, the whole field. Undoing a conflicting edit takes their value.
    Undo {
        field: String,
        key: Option<String>,
    },
    KeepMine {
        field: String,
        key: String,
    },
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
    pub locked: Option<&'static str>,
    pub effect: Option<Effect>,
    /// The valid values of a number or a choice; for taints, their effects.
    pub options: Vec<Choice>,
    pub hint: Option<String>,
    pub errors: Vec<String>,
}

impl Engine {
    /// Works offline, from the cache.
    pub fn form(&self, reference: &Ref) -> Result<FormView> {
        self.form_of(&self.cached_context(reference)?)
    }

    /// Saves the draft, valid or not, and returns the form as it now stands.
    pub fn edit(&self, reference: &Ref, action: FormAction) -> Result<FormView> {
        let context = self.cached_context(reference)?;
        let rules = provider(reference.provider())?;
        let mut draft = self.draft_on(&context)?;
        match action {
            FormAction::Set { field, seen, value } => {
                adopt_implied(rules, &context, &mut draft, &field)?;
                draft.change(&field, seen.as_ref(), value.as_ref());
            }
            FormAction::Enter { field, text } => enter(rules, &context, &mut draft, &field, &text)?,
            FormAction::Undo { field, key } => draft.undo(&field, key.as_deref()),
            FormAction::KeepMine { field, key } => {
                draft.keep_mine(&field, &key, &context.resource.values)
            }
            FormAction::Discard => draft.edits.clear(),
        }
        self.store.save_draft(&draft)?;
        self.form_of(&context)
    }

    /// Brings what the form shows up to date: the group, and any picker's options that are old.
    pub async fn refresh_form(&self, reference: &Ref) -> Result<()> {
        let context = self.read_context(reference).await?;
        let connection = self.connection(reference.account()).await?;
        for field in provider(reference.provider())?.fields(reference.kind()) {
            let FieldKind::Choice { lookup: Some(name) } = field.kind else { continue };
            if context.lookups.get(name).is_none_or(|it| self.clock.has_passed(LOOKUP_LIFE, it.at))
            {
                let (scope, at) = (reference.scope(), Utc::now());
                // A lookup may be denied; its picker then keeps the options that it has.
                if let Ok(value) =
                    connection.session(reference.provider()).lookup(&scope, name).await
                {
                    self.store.save_lookup(&scope, name, Aged { value, at })?;
                }
            }
        }
        Ok(())
    }

    pub(crate) fn draft_on(&self, context: &Context) -> Result<Draft> {
        let saved = self.store.draft(&context.resource.reference)?;
        Ok(saved.map_or_else(|| Draft::on(&context.resource), |saved| saved.value))
    }

    fn form_of(&self, context: &Context) -> Result<FormView> {
        let reference = &context.resource.reference;
        let rules = provider(reference.provider())?;
        let (edits, saved_at) =
            self.store.draft(reference)?.map(|it| (it.value.edits, it.at)).unzip();
        let edits = edits.unwrap_or_default();
        let proposal = Proposal::complete(rules, context, &edits);

        let mut sections = BTreeMap::<Section, Vec<FormField>>::new();
        for field in proposal.fields {
            let by_user = edits.iter().any(|edit| edit.field == field.id);
            if let Some(view) = FormField::of(rules, &proposal, field, by_user) {
                sections.entry(field.section).or_default().push(view);
            }
        }
        let assessment = change::assess(rules, &proposal);
        Ok(FormView {
            row: self.row(reference)?,
            sections: sections.into_iter().map(FormSection::of).collect(),
            headline: assessment.impact.headline(),
            assessment,
            conflicts: draft::conflicts(proposal.fields, &context.resource.values, &edits),
            saved_at,
            read_only: self.store.account(reference.account())?.settings.read_only,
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
    draft.change(id, seen.as_ref(), value.as_ref());
    Ok(())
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
    let known = || shown.fields.iter().filter(|it| it.locked().is_none()).map(|it| it.id);
    let field =
        field::find(shown.fields, id).ok_or_else(|| crate::no_such("field", id, known()))?;
    if field.sensitive {
        // A draft is stored in the clear.
        return Err(Error::invalid(format!(
            "{} is sensitive, and cannot be edited here.",
            field.label
        )));
    }
    if draft.edits.iter().all(|edit| edit.field != id) {
        draft.edits.extend(shown.edits_of(id).cloned());
    }
    Ok((field, shown.after(id).cloned()))
}

impl FormField {
    fn of(
        rules: &dyn Rules,
        proposal: &Proposal,
        field: &Field,
        by_user: bool,
    ) -> Option<FormField> {
        let advice = proposal.advice(rules, field);
        let (value, original) = (proposal.after(field.id), proposal.before(field.id));
        let edited = proposal.touches(field.id);
        let nothing_to_show = field.locked().is_some() && value.is_none();
        if (advice.hidden || nothing_to_show) && !edited {
            return None;
        }
        let effects =
            || TAINT_EFFECTS.map(|it| Choice { value: Value::text(it), hint: None }).into();
        Some(FormField {
            field: field.clone(),
            value: value.cloned(),
            text: field.show(value),
            original: original.cloned(),
            original_text: field.show(original),
            edited,
            implied: edited && !by_user,
            locked: field.locked(),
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
            Value::Hidden => Some(it.field.label.to_owned()),
            Value::Map(entries) if entries.is_empty() => None,
            Value::Taints(entries) if entries.is_empty() => None,
            Value::List(entries) if entries.is_empty() => None,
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
