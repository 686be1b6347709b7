//! The sensitive values behind the stand-ins that drafts and runs hold.
//!
//! A value is sealed on disk if its account's credential is, and otherwise lasts until exit. The
//! cloud's own values are read when needed and never stored, except as the original of an edit.

use crate::{
    Code, Engine, Error, Result, SecretString,
    accounts::{Keeping, Secrets},
    form::field_named,
};
use base64::{Engine as _, prelude::BASE64_STANDARD};
use nodeyard_model::{Context, Draft, Edit, Proposal, Ref, Request, Rules, Value, edit, secret};
use parking_lot::Mutex;
use secrecy::ExposeSecret;
use std::collections::HashMap;

/// Shorter text is too common to cut out of a message.
const SHORTEST_REDACTED: usize = 4;

#[derive(Default)]
pub(crate) struct Kept(Mutex<HashMap<String, SecretString>>);

impl Engine {
    /// A sensitive value as the form shows it: the draft's if it is edited, or else the cloud's.
    /// The key is empty unless the field is a map.
    pub async fn reveal(
        &self,
        reference: &Ref,
        field: &str,
        key: &str,
        drafted: bool,
    ) -> Result<String> {
        let edits = self.store.draft(reference)?.map(|it| it.value.edits).unwrap_or_default();
        let edited =
            edits.iter().find(|edit| drafted && edit.is_at(field, key)).and_then(|it| kept(&it.to));
        let text = match edited {
            Some(stand_in) => self.kept_secret(stand_in).await?,
            None => self
                .read(reference)
                .await?
                .secrets
                .remove(&secret::in_cloud(field, key))
                .ok_or_else(|| {
                    Error::new(Code::NotFound, "The cloud has no such value, or it is not text.")
                })?,
        };
        Ok(text.expose_secret().into())
    }

    pub(crate) async fn set_secret(
        &self,
        rules: &dyn Rules,
        context: &Context,
        draft: &mut Draft,
        id: &str,
        key: &str,
        text: Option<SecretString>,
    ) -> Result<()> {
        let shown = Proposal::new(rules, context, &draft.edits);
        let field = field_named(shown.fields, id)?;
        if !field.sensitive || field.kind.has_entries() == key.is_empty() {
            return Err(Error::invalid(format!(
                "{} has no sensitive value under \"{key}\".",
                field.label
            )));
        }
        if draft.subject.preset_name().is_some() {
            return Err(Error::invalid("A preset holds no sensitive values."));
        }
        let to = match text {
            Some(text) => Some(Value::Text(self.keep_secret(draft.subject.account(), text).await?)),
            None => None,
        };
        let edit = Edit { field: id.into(), key: key.into(), from: None, to };
        draft.extend([Edit { from: edit.current(&shown.after), ..edit }]);
        Ok(())
    }

    /// Keeps what the cloud has now as the original of each sensitive edit that has none yet, so
    /// that someone else's change to it can be told later.
    pub(crate) async fn pin_originals(&self, live: &Context, draft: &mut Draft) -> Result<()> {
        for edit in &mut draft.edits {
            let in_cloud = secret::in_cloud(&edit.field, &edit.key);
            if edit.from == Some(Value::text(&in_cloud))
                && let Some(text) = live.secrets.get(&in_cloud)
            {
                edit.from = Some(Value::Text(
                    self.keep_secret(draft.subject.account(), text.clone()).await?,
                ));
            }
        }
        Ok(())
    }

    /// Calls a fresh reading's sensitive values by the edits' stand-ins wherever they are equal,
    /// so that they compare like any others. A field whose kept value is lost becomes unknown.
    pub(crate) async fn recognise(&self, rules: &dyn Rules, live: &mut Context, edits: &[Edit]) {
        for edit in edits {
            let Some(text) = live.secrets.get(&secret::in_cloud(&edit.field, &edit.key)).cloned()
            else {
                continue;
            };
            for stand_in in [&edit.from, &edit.to].into_iter().filter_map(kept) {
                match self.kept_secret(stand_in).await {
                    Ok(kept) if kept.expose_secret() == text.expose_secret() => {
                        let renamed = [Edit { to: Some(Value::text(stand_in)), ..edit.clone() }];
                        let fields = rules.fields(live.resource.reference.kind());
                        live.resource.values = edit::apply(fields, &live.resource.values, &renamed);
                    }
                    Ok(_) => {}
                    Err(_) => drop(live.resource.unknown.insert(edit.field.clone())),
                }
            }
        }
    }

    /// Fails if a value that the edits need is no longer to be had.
    pub(crate) async fn check_secrets(&self, edits: &[Edit]) -> Result<()> {
        for stand_in in edits.iter().flat_map(|edit| [&edit.from, &edit.to]).filter_map(kept) {
            self.kept_secret(stand_in).await?;
        }
        Ok(())
    }

    /// The request with its secrets in place, which must be neither stored nor shown.
    pub(crate) async fn fill(&self, request: &Request, live: &Context) -> Result<Request> {
        let Some(text) = &request.body else { return Ok(request.clone()) };
        let mut body: serde_json::Value = serde_json::from_str(text).map_err(Error::storage)?;
        for (slot, stand_in, in_base64) in secret::slots(&mut body) {
            let text = match live.secrets.get(&stand_in) {
                Some(text) => text.clone(),
                None => self.kept_secret(&stand_in).await?,
            };
            let text = text.expose_secret();
            *slot = if in_base64 { BASE64_STANDARD.encode(text).into() } else { text.into() };
        }
        Ok(Request { body: Some(body.to_string()), ..request.clone() })
    }

    /// A cloud's complaint may quote what it was sent or holds, rewrapped or cut short. So every
    /// word of every secret in the resource, the edits or memory is masked, as is a cut-off start.
    pub(crate) async fn redact(
        &self,
        message: &str,
        edits: &[Edit],
        live: Option<&Context>,
    ) -> String {
        let mut secrets: Vec<_> = live.iter().flat_map(|it| it.secrets.values()).cloned().collect();
        secrets.extend(self.kept.0.lock().values().cloned());
        for stand_in in edits.iter().flat_map(|edit| [&edit.from, &edit.to]).filter_map(kept) {
            secrets.extend(self.kept_secret(stand_in).await);
        }
        let forms = secrets.iter().map(ExposeSecret::expose_secret);
        let forms: Vec<String> =
            forms.flat_map(|it| [it.into(), BASE64_STANDARD.encode(it)]).collect();
        let mut words: Vec<_> = forms.iter().flat_map(|it| it.split_whitespace()).collect();
        words.retain(|word| word.len() >= SHORTEST_REDACTED);
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));

        let mut message = message.to_owned();
        for word in words {
            message = message.replace(word, secret::MASK);
            let start = word
                .get(..SHORTEST_REDACTED)
                .and_then(|start| message.find(start).zip(message.find('…')));
            if let Some((start, cut)) =
                start.filter(|(start, cut)| start < cut && word.starts_with(&message[*start..*cut]))
            {
                message.replace_range(start..cut, secret::MASK);
            }
        }
        message
    }

    /// Returns its stand-in.
    pub(crate) async fn keep_secret(&self, account: &str, text: SecretString) -> Result<String> {
        let stand_in = secret::kept(&uuid::Uuid::new_v4().to_string());
        if self.store.account(account)?.keeping == Keeping::Sealed {
            let secrets = Secrets { credential: Some(text.clone()), password: None };
            self.store.save_sealed_value(&stand_in, &self.seal(&stand_in, &secrets).await?)?;
        }
        self.kept.0.lock().insert(stand_in.clone(), text);
        Ok(stand_in)
    }

    async fn kept_secret(&self, stand_in: &str) -> Result<SecretString> {
        if let Some(text) = self.kept.0.lock().get(stand_in) {
            return Ok(text.clone());
        }
        let lost = || {
            Error::invalid(
                "A sensitive value of this change is no longer held. Undo that edit, and enter it again.",
            )
        };
        let sealed = self.store.sealed_value(stand_in)?.ok_or_else(lost)?;
        let text = match self.unseal(stand_in, sealed).await {
            Err(error) if error.code == Code::NoKeyring => return Err(error),
            opened => opened.ok().and_then(|it| it.credential).ok_or_else(lost)?,
        };
        self.kept.0.lock().insert(stand_in.into(), text.clone());
        Ok(text)
    }
}

/// With no fresh reading to compare, takes the cloud's sensitive values to be the edits' originals.
pub(crate) fn assume_originals(cached: &mut Context, edits: &[Edit]) {
    let still_there = |edit: &&Edit| {
        kept(&edit.from).is_some() && edit.current(&cached.resource.values).is_some()
    };
    let originals =
        edits.iter().filter(still_there).map(|it| Edit { to: it.from.clone(), ..it.clone() });
    let originals: Vec<_> = originals.collect();
    let reference = &cached.resource.reference;
    let fields = crate::fields(reference.provider(), reference.kind()).unwrap_or_default();
    cached.resource.values = edit::apply(fields, &cached.resource.values, &originals);
}

fn kept(value: &Option<Value>) -> Option<&str> {
    value.as_ref()?.as_text().filter(|text| secret::is_kept(text))
}
