//! The two fleets that a window can show: the user's own, and the sandbox's in a folder apart.
//!
//! Each opens on first use and then keeps running, so looking at one never pauses the other's runs.

use crate::notices::{self, Notices};
use nodeyard_engine::{
    Code, Engine, Error, Result, Topic,
    accounts::{Keep, NewAccount, Renewal, SignIn, Source},
};
use nodeyard_model::run::RunId;
use nodeyard_sandbox::{Config, Sandbox};
use serde::Serialize;
use specta::Type;
use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};
use tauri::AppHandle;
use tauri_specta::Event;
use tokio::sync::{Mutex, Notify, OnceCell, broadcast::error::RecvError};

/// A rollout takes a minute or so, instead of twenty.
const SANDBOX_SPEED: f64 = 20.0;
const SANDBOX_TEMPO: f64 = 4.0;
/// However fast things change, the window hears of it at most this often.
const ANNOUNCE_EVERY: Duration = Duration::from_millis(150);
/// The command that made a change gets to answer before the window reads everything else again.
const ANSWER_FIRST: Duration = Duration::from_millis(40);
const REMIND_EVERY: Duration = Duration::from_secs(60);

/// Tells the window what to read again.
#[derive(Clone, Serialize, Type, Event)]
pub struct Changed(Vec<Topic>);

#[derive(Clone)]
pub struct Workspace(Arc<Fleets>);

struct Fleets {
    data_dir: PathBuf,
    in_sandbox: AtomicBool,
    own: OnceCell<Arc<Engine>>,
    simulated: OnceCell<Arc<Engine>>,
    clouds: Mutex<Option<Sandbox>>,
    unannounced: Mutex<BTreeSet<Topic>>,
    news: Notify,
    notices: Mutex<Notices>,
}

impl Fleets {
    /// Indexed by whether it is the sandbox.
    fn cells(&self) -> [&OnceCell<Arc<Engine>>; 2] {
        [&self.own, &self.simulated]
    }
}

impl Workspace {
    pub fn new(data_dir: PathBuf, in_sandbox: bool) -> Self {
        Workspace(Arc::new(Fleets {
            data_dir,
            in_sandbox: in_sandbox.into(),
            own: OnceCell::new(),
            simulated: OnceCell::new(),
            clouds: Mutex::default(),
            unannounced: Mutex::default(),
            news: Notify::new(),
            notices: Mutex::default(),
        }))
    }

    pub fn data_dir(&self) -> PathBuf {
        self.0.data_dir.clone()
    }

    pub fn in_sandbox(&self) -> bool {
        self.0.in_sandbox.load(Ordering::SeqCst)
    }

    pub async fn switch(&self, to_sandbox: bool) -> Result<()> {
        self.open(to_sandbox).await?;
        self.0.in_sandbox.store(to_sandbox, Ordering::SeqCst);
        Ok(())
    }

    /// The engine of the fleet on show.
    pub async fn engine(&self) -> Result<Arc<Engine>> {
        self.open(self.in_sandbox()).await
    }

    /// The engine that real accounts may be added to.
    pub async fn own_engine(&self) -> Result<Arc<Engine>> {
        if self.in_sandbox() {
            return Err(Error::invalid(
                "The sandbox holds only its own accounts. Leave it to add yours.",
            ));
        }
        self.open(false).await
    }

    pub fn open_engines(&self) -> Vec<Arc<Engine>> {
        self.0.cells().into_iter().filter_map(OnceCell::get).cloned().collect()
    }

    pub async fn notify_of(&self, run: RunId) {
        self.0.notices.lock().await.follow(self.in_sandbox().into(), run);
        self.0.unannounced.lock().await.insert(Topic::Runs);
        self.0.news.notify_one();
    }

    /// A failure here is met again, and shown, by the window's first command.
    pub async fn warm_up(self) {
        self.engine().await.ok();
    }

    pub async fn announce_changes(self, app: AppHandle) {
        loop {
            self.0.news.notified().await;
            tokio::time::sleep(ANSWER_FIRST).await;
            let topics = std::mem::take(&mut *self.0.unannounced.lock().await);
            if topics.contains(&Topic::Runs) {
                let mut notices = self.0.notices.lock().await;
                for (fleet, engine) in self.0.cells().into_iter().enumerate() {
                    engine.get().inspect(|engine| notices.tell(&app, fleet, engine));
                }
            }
            if let Err(error) = Changed(topics.into_iter().collect()).emit(&app) {
                tracing::warn!(%error, "the window missed a change");
            }
            tokio::time::sleep(ANNOUNCE_EVERY - ANSWER_FIRST).await;
        }
    }

    pub async fn give_reminders(self, app: AppHandle) {
        // The first look waits for the fleet to open; the window reports a failure to.
        self.engine().await.ok();
        loop {
            for engine in self.open_engines() {
                let app = app.clone();
                tokio::task::spawn_blocking(move || notices::remind(&app, &engine));
            }
            tokio::time::sleep(REMIND_EVERY).await;
        }
    }

    pub async fn close(&self) {
        for engine in self.open_engines() {
            engine.close().await;
        }
        if let Some(clouds) = self.0.clouds.lock().await.take() {
            clouds.stop().await;
        }
    }

    async fn open(&self, sandbox: bool) -> Result<Arc<Engine>> {
        let cell = self.0.cells()[usize::from(sandbox)];
        let open = || async {
            let engine =
                if sandbox { self.open_sandbox().await? } else { Engine::open(&self.0.data_dir)? };
            self.collect_changes(&engine);
            engine.keep_running();
            Ok(engine)
        };
        cell.get_or_try_init(open).await.cloned()
    }

    /// Starts the simulated clouds, and signs in to them as to real ones.
    async fn open_sandbox(&self) -> Result<Arc<Engine>> {
        let dir = self.0.data_dir.join("sandbox");
        let engine = Engine::open_at_tempo(&dir, SANDBOX_TEMPO)?;
        let clouds =
            Sandbox::start(Config { speed: SANDBOX_SPEED, ..Config::new(dir.join("clouds")) })
                .await
                .map_err(|error| {
                    Error::new(Code::Failed, format!("The sandbox did not start: {error}"))
                })?;

        let (manifest, known) = (clouds.manifest(), engine.accounts()?);
        for account in &manifest.accounts {
            // The port may differ from last time, so each start signs in afresh.
            let sign_in = SignIn {
                cloud: account.cloud.clone(),
                source: Source::File { path: account.file.clone(), profile: None },
                password: account.password.clone().map(Into::into),
                endpoint: Some(manifest.url.clone()),
                region: None,
            };
            let (name, keep) = (account.name.clone(), Keep::Memory);
            if known.iter().any(|view| view.account.name == name) {
                let SignIn { source, password, endpoint, .. } = sign_in;
                engine
                    .sign_in_again(
                        &name,
                        Renewal { source: Some(source), password, endpoint, keep },
                    )
                    .await?;
            } else {
                let new = NewAccount {
                    name,
                    sign_in,
                    keep,
                    scopes: vec![],
                    clusters: vec![],
                    read_only: false,
                    colour: None,
                };
                engine.add_account(new).await?;
                engine.set_account_access(&account.name, true)?;
            }
        }
        *self.0.clouds.lock().await = Some(clouds);
        Ok(engine)
    }

    fn collect_changes(&self, engine: &Engine) {
        let (fleets, mut topics) = (self.0.clone(), engine.subscribe());
        tokio::spawn(async move {
            loop {
                let heard = match topics.recv().await {
                    Ok(topic) => vec![topic],
                    Err(RecvError::Lagged(_)) => Topic::ALL.into(),
                    Err(RecvError::Closed) => return,
                };
                fleets.unannounced.lock().await.extend(heard);
                fleets.news.notify_one();
            }
        });
    }
}
