//! Everything that Nodeyard does, with no window: accounts, store, sync, review and runs.
//!
//! The app and the command line are thin fronts on [`Engine`], so its guarantees hold for both.

pub mod accounts;
pub mod calendar;
pub mod capacity;
mod clock;
pub mod creating;
pub mod diagnostics;
pub mod drafts;
pub mod errands;
mod error;
pub mod files;
pub mod findings;
pub mod fleet;
pub mod form;
pub mod handover;
pub mod history;
pub mod iac;
mod inert;
pub mod kubernetes;
pub mod logs;
pub mod presets;
pub mod private;
mod reading;
pub mod review;
pub mod runs;
mod secrets;
pub mod selection;
mod store;
pub mod sync;
pub mod views;
mod wishes;

pub use error::{Code, Error, Result};
pub use inert::inert;
pub use nodeyard_clouds::{CloudInfo, ProviderInfo, ScopeChoice};
pub use secrecy::SecretString;

use nodeyard_clouds::{Http, Provider};
use nodeyard_model::{Field, Kind, words};
use serde::Serialize;
use specta::Type;
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};
use tokio::sync::broadcast;
use tokio_util::{sync::CancellationToken, task::TaskTracker};

const FIRST_PAINT: Duration = Duration::from_millis(700);
const HEARTBEAT: Duration = Duration::from_secs(2);

pub struct Engine {
    store: store::Store,
    clock: clock::Clock,
    http: Http,
    keys: accounts::Keys,
    kept: secrets::Kept,
    clusters: kubernetes::Clients,
    findings: findings::Memo,
    past: history::Memo,
    states: iac::Memo,
    index: fleet::SharedIndex,
    loops: sync::Loops,
    reviews: review::Reviews,
    drivers: runs::Drivers,
    tasks: TaskTracker,
    closing: CancellationToken,
}

/// What has changed, for a front that shows it to read it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    /// Resources, their nodes and history, drafts and presets.
    Fleet,
    Accounts,
    Runs,
}

impl Topic {
    pub const ALL: [Topic; 3] = [Topic::Fleet, Topic::Accounts, Topic::Runs];
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Catalog {
    pub clouds: Vec<CloudInfo>,
    pub providers: Vec<ProviderInfo>,
}

impl Engine {
    /// Opens the data folder, creating it if need be. Touches neither the network nor the keyring.
    pub fn open(data_dir: &Path) -> Result<Arc<Engine>> {
        Engine::open_at_tempo(data_dir, 1.0)
    }

    /// Like [`Engine::open`], with every wait `tempo` times shorter, to match a fast sandbox.
    pub fn open_at_tempo(data_dir: &Path, tempo: f64) -> Result<Arc<Engine>> {
        let clock = clock::Clock::new(tempo);
        Ok(Arc::new(Engine {
            store: store::Store::open(data_dir)?,
            http: Http::new(clock.scaled(Duration::from_millis(500)))?,
            clock,
            keys: Default::default(),
            kept: Default::default(),
            clusters: Default::default(),
            findings: Default::default(),
            past: Default::default(),
            states: Default::default(),
            index: Default::default(),
            loops: Default::default(),
            reviews: Default::default(),
            drivers: Default::default(),
            tasks: TaskTracker::new(),
            closing: CancellationToken::new(),
        }))
    }

    /// Keeps the fleet in sync and carries on unfinished runs, until [`Engine::close`].
    pub fn keep_running(self: &Arc<Self>) {
        let engine = self.clone();
        self.watch_for_sleep();
        self.watch_links();
        self.loops.enable();
        self.spawn(async move {
            // With a fleet to show, the window comes first.
            if engine.store.scopes().is_ok_and(|all| all.iter().any(|it| it.listed_at.is_some())) {
                let warming = engine.clone();
                // A failure here is met again, and shown, by the first query.
                engine.tasks.spawn_blocking(move || warming.warm_up()).await.ok();
                engine.clock.sleep(FIRST_PAINT).await;
            }
            loop {
                // Another process may share the folder: pick up its accounts and orphaned runs.
                let caught_up = engine.store.changed_elsewhere().and_then(|changed| {
                    if changed {
                        engine.match_loops_to_accounts()?;
                    }
                    if engine.store.cache_was_rebuilt()? {
                        engine.sync_all_now();
                    }
                    engine.resume_runs()
                });
                if let Err(error) = caught_up {
                    tracing::error!(%error, "could not read the data folder");
                }
                engine.clock.sleep(HEARTBEAT).await;
            }
        });
    }

    /// Stops all work where it stands. Unfinished runs stay in the journal, to be resumed.
    pub async fn close(&self) {
        self.closing.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Topic> {
        self.store.subscribe()
    }

    fn spawn(&self, work: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.closing.clone().run_until_cancelled_owned(work));
    }
}

pub fn default_data_dir() -> Result<PathBuf> {
    let base = dirs::data_local_dir();
    let missing = || Error::invalid("This user has no home folder. Name one with --data-dir.");
    Ok(base.ok_or_else(missing)?.join("nodeyard"))
}

pub fn catalog() -> Catalog {
    Catalog {
        clouds: nodeyard_clouds::CLOUDS.iter().map(|cloud| cloud.info()).collect(),
        providers: nodeyard_clouds::providers().map(|provider| provider.info()).collect(),
    }
}

pub fn fields(provider_id: &str, kind: Kind) -> Result<&'static [Field]> {
    Ok(provider(provider_id)?.fields(kind))
}

fn provider(id: &str) -> Result<&'static dyn Provider> {
    let known = || nodeyard_clouds::providers().map(|provider| provider.info().id);
    nodeyard_clouds::provider(id).ok_or_else(|| no_such("provider", id, known()))
}

fn no_such<'a>(noun: &str, id: &str, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<_> = known.map(String::from).collect();
    Error::invalid(format!("There is no {noun} \"{id}\". Use {}.", words::list(&known, "or")))
}
