//! What a review can be asked for.

mod editing;
mod parking;
mod replacement;
mod rest;
mod upgrade;

pub(crate) use rest::{can_carry_on, can_go_back};

use crate::{
    Code, Engine, Error, Result,
    creating::{Place, Seed},
    review::{Grounds, Item, Planned, Review, Wish},
};
use nodeyard_model::{
    Act, Draft, Kind, Ref,
    plan::{Manner, Purpose},
    run::RunId,
};
use serde::Deserialize;
use specta::Type;
use std::{collections::HashSet, sync::Arc};

#[derive(Clone, Debug, Deserialize, Type)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Errand {
    /// The saved drafts of these resources. That of a successor is a replacement.
    Drafts {
        resources: Vec<Ref>,
    },
    /// Drafts that are saved nowhere, such as a finding's fix.
    Prepared {
        drafts: Vec<Draft>,
    },
    /// The same edits to each, leaving saved drafts alone.
    Edit {
        resources: Vec<Ref>,
        wishes: Vec<Wish>,
    },
    /// A deletion or an action.
    Act {
        resources: Vec<Ref>,
        act: Act,
    },
    /// A replacement that is saved nowhere, by a copy with these edits.
    Replace {
        group: Ref,
        wishes: Vec<Wish>,
    },
    /// One minor version up.
    Upgrade {
        resources: Vec<Ref>,
    },
    Park {
        resources: Vec<Ref>,
    },
    Restore {
        resources: Vec<Ref>,
    },
    /// What a halted run has left to do, without the groups to skip.
    Rest {
        run: RunId,
        skip: Vec<Ref>,
    },
    /// Lifts a run's cordons, and removes the group that it created as a replacement.
    GoBack {
        run: RunId,
    },
}

impl Engine {
    /// With no manner, the one that suits the errand when a person is watching.
    pub async fn review_errand(
        self: &Arc<Self>,
        errand: Errand,
        manner: Option<Manner>,
    ) -> Result<Review> {
        let manner = manner.map_or_else(|| self.usual_manner(&errand), Ok)?;
        manner.check().map_err(Error::invalid)?;
        let (plan, grounds) = Box::pin(self.plan(errand.clone(), manner)).await?;
        Ok(self.keep_review((plan, Grounds { errand: Some(errand), ..grounds })))
    }

    /// Reviews the saved draft of a resource, which may be a new one.
    pub async fn review(self: &Arc<Self>, reference: &Ref) -> Result<Review> {
        self.review_errand(Errand::Drafts { resources: vec![reference.clone()] }, None).await
    }

    /// Reviews going back on a run's edits, leaving its groups' saved drafts alone.
    pub async fn review_revert(self: &Arc<Self>, run: RunId) -> Result<Review> {
        self.review_errand(
            Errand::Prepared { drafts: self.reversal(run)? },
            Some(Manner::default()),
        )
        .await
    }

    /// Reviews a creation that is saved nowhere.
    pub async fn review_creation(
        self: &Arc<Self>,
        kind: Kind,
        place: &Place,
        seed: &Seed,
        wishes: &[Wish],
    ) -> Result<Review> {
        let draft = self.seeded(kind, place, seed).await?;
        let fresh = self.item(&draft.subject).await?;
        let mut item = Item { draft, ..fresh };
        self.wish(&mut item, wishes).await?;
        Ok(self.keep_review(self.staged(vec![item], Purpose::Change, Manner::default()).await?))
    }

    fn usual_manner(&self, errand: &Errand) -> Result<Manner> {
        let watched = Manner { soak: replacement::USUAL_SOAK, approval: true, ..Manner::default() };
        let count = match errand {
            Errand::Rest { run, .. } => return Ok(rest::manner_left(&*self.store.run(*run)?)),
            Errand::GoBack { .. } => 1,
            Errand::Replace { .. } => return Ok(watched),
            Errand::Drafts { resources } if self.successor_among(resources)?.is_some() => {
                return Ok(watched);
            }
            Errand::Prepared { drafts } => drafts.len(),
            Errand::Drafts { resources }
            | Errand::Edit { resources, .. }
            | Errand::Act { resources, .. }
            | Errand::Upgrade { resources }
            | Errand::Park { resources }
            | Errand::Restore { resources } => resources.len(),
        };
        Ok(Manner { skip_blocked: count > 1, ..Manner::default() })
    }

    async fn plan(&self, errand: Errand, manner: Manner) -> Result<Planned> {
        let (items, purpose) = match errand {
            Errand::Drafts { resources } => {
                return self.plan_drafts(unique(resources), manner).await;
            }
            Errand::Replace { group, wishes } => {
                return self.plan_replacement(&group, &wishes, manner).await;
            }
            Errand::Rest { run, skip } => return self.plan_rest(run, &skip, manner).await,
            Errand::GoBack { run } => return self.plan_going_back(run, manner).await,
            Errand::Prepared { mut drafts } => {
                let mut seen = HashSet::new();
                drafts.retain(|draft| seen.insert(draft.subject.clone()));
                (self.each(drafts, |draft| self.drafted(draft)).await?, Purpose::Change)
            }
            Errand::Edit { resources, wishes } => {
                (self.edited(unique(resources), &wishes, &manner).await?, Purpose::Change)
            }
            Errand::Act { resources, act } => {
                (self.acted_on(unique(resources), &act).await?, Purpose::Change)
            }
            Errand::Upgrade { resources } => {
                (self.upgraded(unique(resources)).await?, Purpose::Upgrade)
            }
            Errand::Park { resources } => {
                (self.each(unique(resources), |it| self.parked(it)).await?, Purpose::Park)
            }
            Errand::Restore { resources } => {
                (self.restored(unique(resources)).await?, Purpose::Restore)
            }
        };
        self.staged(items, purpose, manner).await
    }

    async fn plan_drafts(&self, resources: Vec<Ref>, manner: Manner) -> Result<Planned> {
        let outgoing = self.successor_among(&resources)?;
        let mut items = self.each(resources, |it| self.saved_item(it)).await?;
        let mut saved: Vec<_> = items.iter().map(|item| item.draft.clone()).collect();
        let (plan, grounds) = match outgoing {
            Some(outgoing) => {
                saved.extend(self.store.draft(&outgoing.old)?.map(|it| it.value));
                self.plan_succession(items.remove(0), &outgoing, manner).await?
            }
            None => self.staged(items, Purpose::Change, manner).await?,
        };
        Ok((plan, Grounds { saved, ..grounds }))
    }

    async fn saved_item(&self, reference: Ref) -> Result<Item> {
        let mut item = self.item(&reference).await?;
        if reference.is_unborn() && self.store.draft(&reference)?.is_none() {
            return Err(Error::new(
                Code::NotFound,
                "This draft was discarded, or has become a run.",
            ));
        }
        let unpinned = self.draft_on(&item.context)?;
        item.draft = unpinned.clone();
        self.ready(&mut item).await?;
        if item.draft != unpinned {
            self.store.save_draft(&item.draft)?;
        }
        Ok(item)
    }
}

fn unique(mut resources: Vec<Ref>) -> Vec<Ref> {
    let mut seen = HashSet::new();
    resources.retain(|it| seen.insert(it.clone()));
    resources
}
