//! Fetching the nodes that listings leave out: what is on screen first, the rest within a budget.

use super::READS_AT_ONCE;
use crate::{Engine, Error, Result, Topic, clock::backoff};
use chrono::Utc;
use futures::{StreamExt, stream};
use nodeyard_model::{Aged, Kind, Reach, Ref, ScopeRef, State, Time, row::Row};
use parking_lot::Mutex;
use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};
use tokio::{
    sync::{Notify, watch},
    time::{Interval, MissedTickBehavior},
};

/// An account makes at most one background read in this time.
const BACKGROUND_SPACING: Duration = Duration::from_millis(100);
const AFTER_A_FAILURE: Duration = Duration::from_secs(60);
const LOOK_AGAIN: Duration = Duration::from_secs(3);
/// Nodes that are out of view show only in totals, so the window hears of them this seldom.
const TELL_OF_THE_REST: Duration = Duration::from_secs(10);
/// Small, so that scrolling soon changes what comes next.
const BATCH: usize = 12;

/// What the user is looking at, and whose nodes could not be read.
#[derive(Default)]
pub struct Attention {
    shown: watch::Sender<Shown>,
    failures: Mutex<HashMap<Ref, Aged<String>>>,
    /// Groups whose operations are worth a look.
    stirred: Mutex<HashSet<Ref>>,
}

#[derive(Clone, Default)]
struct Shown {
    rows: HashSet<Ref>,
    opened: Option<Ref>,
}

impl Attention {
    pub fn show_rows(&self, rows: HashSet<Ref>) {
        self.shown.send_if_modified(|shown| std::mem::replace(&mut shown.rows, rows) != shown.rows);
    }

    pub fn open(&self, group: &Ref) {
        if self.shown.send_if_modified(|shown| shown.opened.replace(group.clone()) != shown.opened)
        {
            self.stir((group.kind() == Kind::Group).then(|| group.clone()));
        }
    }

    pub fn stir(&self, groups: impl IntoIterator<Item = Ref>) {
        self.stirred.lock().extend(groups);
    }

    /// A few at a time, so that a change across the fleet does not become a flood of requests.
    pub fn take_stirred(&self, scope: &ScopeRef) -> Vec<Ref> {
        self.stirred.lock().extract_if(|group| group.scope() == *scope).take(BATCH).collect()
    }

    pub fn failure(&self, group: &Ref) -> Option<String> {
        self.failures.lock().get(group).map(|failure| failure.value.clone())
    }
}

/// How closely the user is looking at a group, most closely first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sight {
    Opened,
    Listed,
    Unseen,
}

impl Shown {
    fn sight_of(&self, group: &Ref) -> Sight {
        if self.opened.as_ref() == Some(group) {
            Sight::Opened
        } else if self.rows.contains(group) {
            Sight::Listed
        } else {
            Sight::Unseen
        }
    }
}

/// How old a group's nodes may get, in a scope of so many groups.
fn shelf_life(sight: Sight, state: State, groups: usize) -> Duration {
    Duration::from_secs(match (sight, state == State::Changing) {
        (Sight::Opened | Sight::Listed, true) => 2,
        (Sight::Opened, false) | (Sight::Unseen, true) => 30,
        // As old as the rest of its row may get.
        (Sight::Listed, false) => 120,
        // However large the scope, an idle window averages one read in two seconds for it.
        (Sight::Unseen, false) => 600.max(2 * groups as u64),
    })
}

impl Engine {
    pub(super) fn node_budget(&self) -> tokio::sync::Mutex<Interval> {
        let mut interval = tokio::time::interval(self.clock.scaled(BACKGROUND_SPACING));
        interval.set_missed_tick_behavior(MissedTickBehavior::Delay);
        interval.into()
    }

    pub(super) async fn keep_nodes(
        &self,
        scope: &ScopeRef,
        listed: &Notify,
        budget: &tokio::sync::Mutex<Interval>,
    ) {
        let mut shown = self.loops.attention.shown.subscribe();
        listed.notified().await;
        let (mut named, mut waits) = (None, backoff());
        let mut untold_since = None;
        loop {
            let now_shown = shown.borrow_and_update().clone();
            let due = self.due(scope, &now_shown).unwrap_or_default();
            let is_time = |since: &mut Time| {
                due.is_empty() || self.clock.has_passed(TELL_OF_THE_REST, *since)
            };
            if untold_since.take_if(is_time).is_some() {
                self.store.announce(Topic::Fleet);
            }
            let opened = now_shown.opened.filter(|it| it.scope() == *scope);
            if due.is_empty()
                && let Some(opened) = opened.filter(|it| named.as_ref() != Some(it))
            {
                self.name_ids(named.insert(opened)).await.ok();
            }
            if due.is_empty() {
                tokio::select! {
                    () = listed.notified() => {}
                    _ = shown.changed() => {}
                    () = self.clock.sleep(LOOK_AGAIN) => {}
                }
            }
            let fetch = async |(sight, group): (Sight, Ref)| {
                if sight == Sight::Unseen {
                    budget.lock().await.tick().await;
                }
                let changed = self.refresh_nodes(&group).await;
                // An open group also shows its nodes' age, or why they could not be read.
                if sight == Sight::Opened || sight == Sight::Listed && changed == Ok(true) {
                    self.store.announce(Topic::Fleet);
                }
                changed.map(|changed| changed && sight == Sight::Unseen)
            };
            let untold: Vec<_> =
                stream::iter(due).map(fetch).buffer_unordered(READS_AT_ONCE).collect().await;
            if untold.contains(&Ok(true)) {
                untold_since.get_or_insert_with(Utc::now);
            }
            // A cloud that refuses a whole batch is throttling or down, and is left in peace.
            if untold.iter().any(Result::is_ok) {
                waits = backoff();
            } else if untold.len() == BATCH {
                self.clock.sleep(waits.next().unwrap_or(AFTER_A_FAILURE)).await;
            }
        }
    }

    /// Fetches the lookups that call an open group's flavor or subnets by name, if none is cached.
    async fn name_ids(&self, group: &Ref) -> Result<()> {
        let mut context = self.cached(group, Reach::Nothing)?;
        if context.lookups.is_empty() { self.look_up(&mut context).await } else { Ok(()) }
    }

    /// Returns what could not be read.
    pub(super) async fn read_all_nodes(&self, scope: &ScopeRef) -> Result<Vec<String>> {
        let named = |(row, _): (&Row, _)| (row.name.clone(), row.reference.clone());
        let groups: Vec<_> = self.with_index(|index| {
            index.with_separate_nodes(scope).into_iter().map(named).collect()
        })?;
        let fetch = async |(name, group): (String, Ref)| {
            self.refresh_nodes(&group)
                .await
                .err()
                .map(|cause| format!("The nodes of {name}: {cause}"))
        };
        let outcomes = stream::iter(groups).map(fetch).buffer_unordered(READS_AT_ONCE * 3);
        let problems = outcomes.filter_map(std::future::ready).collect().await;
        self.store.announce(Topic::Fleet);
        Ok(problems)
    }

    /// Says whether they changed, and announces nothing.
    async fn refresh_nodes(&self, group: &Ref) -> Result<bool> {
        let read = async {
            let cached = self.cached(group, Reach::Nothing)?;
            let fresh = self.read_nodes_quietly(&cached.resource).await?;
            Ok::<_, Error>(cached.nodes() != Some(&fresh.value))
        };
        let changed = read.await;
        let mut failures = self.loops.attention.failures.lock();
        match &changed {
            Ok(_) => failures.remove(group),
            Err(error) => failures
                .insert(group.clone(), Aged { value: error.message.clone(), at: Utc::now() }),
        };
        changed
    }

    /// The next few groups to fetch, the most closely watched first.
    fn due(&self, scope: &ScopeRef, shown: &Shown) -> Result<Vec<(Sight, Ref)>> {
        self.with_index(|index| {
            let failures = self.loops.attention.failures.lock();
            let old =
                |life, since: Option<Time>| since.is_none_or(|it| self.clock.has_passed(life, it));
            let (groups, mut due) = (index.with_separate_nodes(scope), vec![]);
            for &(Row { reference, state, .. }, read_at) in &groups {
                let sight = shown.sight_of(reference);
                if old(shelf_life(sight, *state, groups.len()), read_at)
                    && old(AFTER_A_FAILURE, failures.get(reference).map(|it| it.at))
                {
                    due.push((sight, read_at, reference));
                }
            }
            if due.len() > BATCH {
                due.select_nth_unstable(BATCH);
                due.truncate(BATCH);
            }
            due.sort();
            due.into_iter().map(|(sight, _, group)| (sight, group.clone())).collect()
        })
    }
}
