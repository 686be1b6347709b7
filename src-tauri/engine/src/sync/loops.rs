//! The background loops: one for each listing, quick while something changes and slow when idle.

use super::{Activity, nodes::Attention};
use crate::{Code, Engine, Error, Result, accounts::Account, clock::backoff};
use futures::future::join_all;
use nodeyard_model::ScopeRef;
use parking_lot::Mutex;
use std::{collections::HashMap, sync::Arc, time::Duration};
use tokio::sync::Notify;
use tokio_util::sync::{CancellationToken, DropGuard};

const WHILE_CHANGING: Duration = Duration::from_secs(5);
const AFTER_A_CHANGE: Duration = Duration::from_secs(15);
const WHEN_IDLE: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Loops {
    /// By account name. None where the engine syncs only on request.
    running: Mutex<Option<HashMap<String, Running>>>,
    /// Tells the loops that are backing off that another has got through again.
    reconnected: Notify,
    pub(crate) attention: Attention,
}

struct Running {
    account: Account,
    _stop: DropGuard,
}

impl Loops {
    pub fn enable(&self) {
        self.running.lock().get_or_insert_default();
    }
}

impl Engine {
    /// Syncs an account now, trying its credential again even if the cloud refused it.
    pub fn retry_account(self: &Arc<Self>, name: &str) {
        self.keys.disconnect(name);
        self.restart_loops(|account| account == name);
    }

    /// Syncs every account now, abandoning requests from before a sleep or a network change.
    pub fn sync_all_now(self: &Arc<Self>) {
        self.restart_loops(|_| true);
    }

    fn restart_loops(self: &Arc<Self>, chosen: impl Fn(&str) -> bool) {
        for (name, running) in self.loops.running.lock().iter_mut().flatten() {
            if chosen(name) {
                *running = self.start_loops(running.account.clone());
            }
        }
    }

    pub(crate) fn match_loops_to_accounts(self: &Arc<Self>) -> Result<()> {
        let Some(running) = &mut *self.loops.running.lock() else { return Ok(()) };
        let accounts = self.store.accounts()?;
        running.retain(|_, running| accounts.contains(&running.account));
        for account in accounts {
            running.entry(account.name.clone()).or_insert_with(|| self.start_loops(account));
        }
        Ok(())
    }

    fn start_loops(self: &Arc<Self>, account: Account) -> Running {
        let stop = CancellationToken::new();
        let budget = Arc::new(self.node_budget());
        for chosen in &account.settings.scopes {
            let (engine, budget) = (self.clone(), budget.clone());
            let (name, chosen) = (account.name.clone(), chosen.id.clone());
            let work = stop.clone().run_until_cancelled_owned(async move {
                let listings = engine.persist(|| engine.find_listings(&name, &chosen)).await;
                let follow = |scope| async {
                    let listed = Notify::new();
                    let scope: ScopeRef = scope;
                    tokio::join!(
                        engine.keep_listing(&scope, &listed),
                        engine.keep_operations(&scope),
                        engine.keep_nodes(&scope, &listed, &budget)
                    )
                };
                join_all(listings.into_iter().map(follow)).await
            });
            self.spawn(async { drop(work.await) });
        }
        Running { account, _stop: stop.drop_guard() }
    }

    async fn keep_listing(self: &Arc<Self>, scope: &ScopeRef, listed: &Notify) {
        let mut interval = AFTER_A_CHANGE;
        loop {
            interval = match self.persist(|| self.list(scope)).await {
                Activity::Changing => WHILE_CHANGING,
                Activity::Changed => AFTER_A_CHANGE,
                Activity::Idle => (interval * 2).clamp(AFTER_A_CHANGE, WHEN_IDLE),
            };
            listed.notify_one();
            // Jitter keeps the scopes of one host from asking in step.
            self.clock.sleep(interval.mul_f64(0.9 + 0.2 * fastrand::f64())).await;
        }
    }

    /// Tries until it works. A refused credential is not sent again: its connection remembers.
    async fn persist<T, F>(&self, attempt: impl Fn() -> F) -> T
    where
        F: Future<Output = Result<Result<T>>>,
    {
        let (mut waits, mut was_offline) = (backoff(), false);
        loop {
            let error: Error = match attempt().await.flatten() {
                Ok(done) => {
                    if was_offline {
                        self.loops.reconnected.notify_waiters();
                    }
                    return done;
                }
                Err(error) => error,
            };
            tracing::debug!(%error, "sync failed");
            was_offline = error.code == Code::Offline;
            let wait = match error.code {
                Code::SignedOut | Code::Denied | Code::NotFound => WHEN_IDLE,
                _ => waits.next().unwrap_or(WHEN_IDLE),
            };
            tokio::select! {
                () = self.clock.sleep(wait) => {}
                () = self.loops.reconnected.notified() => {}
            }
        }
    }
}
