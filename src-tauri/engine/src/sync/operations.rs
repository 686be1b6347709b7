//! Following what other people and the clouds themselves do to groups.
//!
//! Listings do not hold operations, so they are asked for only where there is a sign of one.

use super::READS_AT_ONCE;
use crate::{Code, Engine, Result, store::Witnessed};
use chrono::{TimeDelta, Utc};
use futures::{StreamExt, stream};
use nodeyard_clouds::ErrorKind;
use nodeyard_model::{
    Ref, ScopeRef, State,
    operation::Operation,
    row::Row,
    run::{Run, StepState},
};
use std::{collections::BTreeSet, time::Duration};

const LOOK_AGAIN: Duration = Duration::from_secs(5);
const KEPT_FOR_A_GROUP: u32 = 50;
/// How far a cloud's clock may be from ours, in telling our operations by their time.
const CLOCK_SKEW: TimeDelta = TimeDelta::seconds(30);

impl Engine {
    pub(super) async fn keep_operations(&self, scope: &ScopeRef) {
        // Not at once: the window comes first.
        self.clock.sleep(LOOK_AGAIN / 5).await;
        // What was cached before this process started has stirred nothing.
        let lively = |row: &&Row| row.state <= State::Changing && row.reference.scope() == *scope;
        let cached = self.with_index(|index| {
            index.rows().filter(lively).map(|it| it.reference.clone()).collect::<Vec<_>>()
        });
        self.loops.attention.stir(cached.unwrap_or_default());
        loop {
            let mut groups =
                BTreeSet::from_iter(self.store.with_running_operations().unwrap_or_default());
            groups.retain(|group| group.scope() == *scope);
            groups.extend(self.loops.attention.take_stirred(scope));
            let witness = async |group: Ref| drop(self.witness(&group).await);
            stream::iter(groups).for_each_concurrent(READS_AT_ONCE, witness).await;
            self.clock.sleep(LOOK_AGAIN).await;
        }
    }

    /// Stores the group's operations that no run of ours started, and a look at any that runs.
    pub async fn witness(&self, group: &Ref) -> Result<()> {
        let mut known = self.store.operations(Some(group), KEPT_FOR_A_GROUP)?;
        let name = match self.row(group) {
            Err(error) if error.code == Code::NotFound => return self.close_operations(known),
            row => row?.name,
        };
        let connection = self.connection(group.account()).await?;
        let session = connection.session(group.provider());
        let listed = match session.activity(group).await {
            Err(error) if error.kind == ErrorKind::NotFound => return self.close_operations(known),
            listed => listed?,
        };
        let runs = self.store.runs_of(group, KEPT_FOR_A_GROUP)?;

        for mut operation in listed.into_iter().take(KEPT_FOR_A_GROUP as usize) {
            let before = known
                .iter()
                .position(|it| it.operation.id == operation.id)
                .map(|at| known.remove(at));
            let is_own = || runs.iter().any(|run| started(run, &operation));
            if before.is_none() && (is_own() || self.store.is_rehearsal(&operation.id)?) {
                continue;
            }
            if let Some(error) = &mut operation.error {
                *error = match before.as_ref().and_then(|it| it.operation.error.clone()) {
                    Some(redacted) => redacted,
                    None => self.redact(error, &[], Some(&self.read(group).await?)).await,
                };
            }
            let mut timeline = before.as_ref().map(|it| it.timeline.clone()).unwrap_or_default();
            let was_running = before.as_ref().is_some_and(|it| it.operation.ended_at.is_none());
            if operation.ended_at.is_none() || was_running {
                let reading = self.with_cluster_view(&self.read_with_nodes(group).await?).await;
                timeline.see(&reading, self.clock.awake_since());
                timeline.stages =
                    session.stages(group, &operation.id).await.unwrap_or(timeline.stages);
            }
            let witnessed =
                Witnessed { group: group.clone(), name: name.clone(), operation, timeline };
            if before.as_ref() != Some(&witnessed) {
                self.store.save_operation(&witnessed)?;
            }
        }
        self.close_operations(known)
    }

    /// Operations that can no longer be seen are not left running for ever.
    fn close_operations(&self, unseen: Vec<Witnessed>) -> Result<()> {
        for mut witnessed in unseen.into_iter().filter(|it| it.operation.ended_at.is_none()) {
            witnessed.operation.lost = true;
            witnessed.operation.ended_at = witnessed.timeline.seen_at.or(Some(Utc::now()));
            self.store.save_operation(&witnessed)?;
        }
        Ok(())
    }
}

/// Whether the operation is the run's own: by its id, or where the cloud gave none, by being new
/// and beginning while a write was in flight.
fn started(run: &Run, operation: &Operation) -> bool {
    let is_own = |state: &StepState| matches!(state, StepState::Accepted { operation: Some(id), .. } if *id == operation.id);
    let states = run.states();
    let could_be = |(step, attempt): (u32, &nodeyard_model::run::Attempt)| {
        let own_entries = || run.journal.iter().filter(move |it| it.step == step);
        let named = own_entries()
            .any(|it| matches!(it.state, StepState::Accepted { operation: Some(_), .. }));
        let ended = own_entries()
            .next_back()
            .filter(|_| !states[step as usize].is_in_flight())
            .map_or_else(Utc::now, |it| it.at);
        !named
            && !attempt.earlier.iter().flatten().any(|id| *id == operation.id)
            && (attempt.at - CLOCK_SKEW..=ended).contains(&operation.started_at)
    };
    let mut attempts = run.journal.iter().filter_map(|it| Some((it.step, it.state.attempt()?)));
    run.journal.iter().any(|entry| is_own(&entry.state)) || attempts.any(could_be)
}
