//! Operations that were started elsewhere, as the fronts show them.

use super::outlook;
use crate::{Code, Engine, Error, Result, store::Witnessed};
use nodeyard_model::{Ref, operation::Operation, timeline::Timeline};
use serde::Serialize;
use specta::Type;

const OPERATIONS_LISTED: u32 = 200;

#[derive(Clone, Debug, Serialize, Type)]
pub struct OperationView {
    pub group: Ref,
    pub name: String,
    pub account: String,
    pub provider: String,
    pub operation: Operation,
    /// Where the nodes stood at the latest look.
    pub progress: Option<String>,
    /// Why a running one does not move.
    pub stall: Option<String>,
}

impl Engine {
    /// Running ones first, then the newest: of one group, or of the whole fleet.
    pub fn operations(&self, group: Option<&Ref>) -> Result<Vec<OperationView>> {
        let view = |Witnessed { group, name, operation, timeline }| OperationView {
            name,
            account: Ref::account(&group).into(),
            provider: group.provider().into(),
            progress: outlook::progress(&timeline, None),
            stall: timeline.stall(operation.started_at).filter(|_| operation.ended_at.is_none()),
            operation,
            group,
        };
        Ok(self.store.operations(group, OPERATIONS_LISTED)?.into_iter().map(view).collect())
    }

    /// What was seen of an operation while Nodeyard was running. It may be nothing.
    pub fn operation_timeline(&self, group: &Ref, id: &str) -> Result<Timeline> {
        let mut known = self.store.operations(Some(group), OPERATIONS_LISTED)?.into_iter();
        let found = known.find(|it| it.operation.id == id).map(|it| it.timeline);
        found.ok_or_else(|| Error::new(Code::NotFound, format!("No operation {id} is known.")))
    }
}
