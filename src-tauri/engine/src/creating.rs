//! Starting the draft of a new group or template: blank, as a clone, or from a preset.

use crate::{Code, Engine, Error, Result, provider};
use nodeyard_model::{
    Act, Context, Draft, Gate, Home, Kind, Proposal, Reach, Ref, ScopeRef, Time, Value,
    seed::{self, Source},
};
use serde::{Deserialize, Serialize};
use specta::Type;

/// Where a resource can be created.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Place {
    pub scope: ScopeRef,
    pub cluster: Option<Ref>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct PlaceView {
    pub place: Place,
    /// The cluster's name, or the project's.
    pub name: String,
    pub account: String,
    pub provider: String,
    pub unavailable: Option<String>,
}

#[derive(Clone, Debug, Deserialize, Type)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Seed {
    Blank,
    Like { resource: Ref },
    Preset { name: String },
}

/// The saved draft of something new.
#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Unfinished {
    #[serde(rename = "ref")]
    pub reference: Ref,
    pub name: String,
    pub account: String,
    pub provider: String,
    pub cluster: Option<String>,
    pub saved_at: Time,
}

impl Engine {
    /// Every place that takes resources of this kind, by account and name.
    pub fn places(&self, kind: Kind) -> Result<Vec<PlaceView>> {
        let accounts = self.store.accounts()?;
        let home = |scope: &ScopeRef| provider(scope.provider()).ok()?.home(kind);
        let clusters = self.resources(Kind::Cluster)?.into_iter();
        let clusters = clusters.map(|it| {
            (Place { scope: it.reference.scope(), cluster: Some(it.reference) }, it.name)
        });
        let scopes = self.store.scopes()?.into_iter().map(|status| {
            let account = accounts.iter().filter(|it| it.name == status.scope.account());
            let chosen =
                account.flat_map(|it| &it.settings.scopes).find(|it| it.id == status.chosen);
            let name = chosen.and_then(|it| it.name.clone()).unwrap_or(status.chosen);
            (Place { scope: status.scope, cluster: None }, name)
        });

        let mut places = vec![];
        for (place, name) in clusters.chain(scopes) {
            let wanted = if place.cluster.is_some() { Home::Cluster } else { Home::Scope };
            if home(&place.scope) == Some(wanted) {
                places.push(PlaceView {
                    unavailable: self.why_not_create(&place.scope, kind, place.cluster.as_ref())?,
                    account: place.scope.account().into(),
                    provider: place.scope.provider().into(),
                    name,
                    place,
                });
            }
        }
        places.sort_by(|a, b| (&a.account, &a.name).cmp(&(&b.account, &b.name)));
        Ok(places)
    }

    /// Where a resource is, which is where its clone goes by default.
    pub fn place_of(&self, resource: &Ref) -> Result<Place> {
        Ok(Place {
            scope: resource.scope(),
            cluster: self.cached(resource, Reach::Nothing)?.resource.cluster,
        })
    }

    /// Saves the draft of a new resource, and returns the reference that its form opens with.
    pub async fn begin_draft(&self, kind: Kind, place: &Place, seed: &Seed) -> Result<Ref> {
        let draft = self.seeded(kind, place, seed).await?;
        self.store.save_draft(&draft)?;
        Ok(draft.subject)
    }

    pub fn unfinished_drafts(&self) -> Result<Vec<Unfinished>> {
        let mut unfinished = vec![];
        for saved in self.store.unborn_drafts()? {
            let Draft { subject, edits, .. } = saved.value;
            if self.store.account(subject.account()).is_ok() {
                let context = self.cached(&subject, Reach::Nothing)?;
                unfinished.push(Unfinished {
                    name: Proposal::new(provider(subject.provider())?, &context, &edits).title(),
                    account: subject.account().into(),
                    provider: subject.provider().into(),
                    cluster: context.cluster().map(|cluster| cluster.title()),
                    saved_at: saved.at,
                    reference: subject,
                });
            }
        }
        Ok(unfinished)
    }

    pub(crate) async fn seeded(&self, kind: Kind, place: &Place, seed: &Seed) -> Result<Draft> {
        if let Some(why) = self.why_not_create(&place.scope, kind, place.cluster.as_ref())? {
            return Err(Error::invalid(why));
        }
        let token = uuid::Uuid::new_v4().simple().to_string();
        let mut context =
            self.cached_context(&place.scope.unborn(kind, &token, place.cluster.as_ref()))?;
        // Offline, the pickers and defaults make do with the cache.
        self.look_up(&mut context).await.ok();
        self.seed_into(&context, seed).await
    }

    pub(crate) async fn seed_into(&self, unborn: &Context, seed: &Seed) -> Result<Draft> {
        let subject = &unborn.resource.reference;
        let rules = provider(subject.provider())?;
        let (from, edits) = match seed {
            Seed::Blank => return Ok(seed::draft(rules, unborn, None)),
            Seed::Like { resource } if resource.kind() != subject.kind() => {
                return Err(Error::invalid("A resource can only start from one of its own kind."));
            }
            // A preset takes nothing that a listing lacks, so it can be saved offline.
            Seed::Like { resource } if subject.preset_name().is_some() => {
                (self.cached_context(resource)?, vec![])
            }
            Seed::Like { resource } => (self.read_context(resource).await?, vec![]),
            Seed::Preset { name } => {
                let preset = self.preset(name)?;
                (self.cached_context(&preset.subject)?, preset.edits)
            }
        };
        let origin = &from.resource.reference;
        let source_rules = provider(origin.provider())?;
        let proposal = Proposal::complete(source_rules, &from, &edits);
        let source = Source {
            provider: origin.provider(),
            fields: proposal.fields,
            values: seed::inputs(source_rules, &proposal),
            resource: (!origin.is_unborn()).then_some(&from.resource),
        };
        let mut draft = seed::draft(rules, unborn, Some(source));

        // The original's sensitive values become the draft's own.
        let fields = rules.fields(subject.kind());
        for mut edit in std::mem::take(&mut draft.edits) {
            if let Some(field) = fields.iter().find(|it| it.id == edit.field && it.sensitive) {
                let stand_in = edit.to.as_ref().and_then(Value::as_text).unwrap_or_default();
                let Some(text) = from.secrets.get(stand_in) else {
                    draft.notes.push(format!(
                        "Left out: {}, which could not be read as text.",
                        field.label
                    ));
                    continue;
                };
                edit.to =
                    Some(Value::Text(self.keep_secret(subject.account(), text.clone()).await?));
            }
            draft.edits.push(edit);
        }
        Ok(draft)
    }

    pub(crate) fn why_not_create(
        &self,
        scope: &ScopeRef,
        kind: Kind,
        cluster: Option<&Ref>,
    ) -> Result<Option<String>> {
        let rules = provider(scope.provider())?;
        let context = self.cached(&scope.unborn(kind, "", cluster), Reach::Nothing)?;
        Ok(match (rules.home(kind), rules.gate(&context, &Act::Create)) {
            (None, _) => Some(format!("Nodeyard creates no {}s there.", kind.as_str())),
            (Some(home), _) if (home == Home::Cluster) != cluster.is_some() => {
                return Err(Error::new(Code::Invalid, "That is no place for it."));
            }
            (_, Gate::Closed(why)) => Some(why),
            (_, Gate::Open | Gate::Wait(_)) => None,
        })
    }
}
