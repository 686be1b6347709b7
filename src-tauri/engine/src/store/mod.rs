//! The two SQLite files of a data folder, and the announcements of what changed in them.
//!
//! `nodeyard.db` holds what cannot be fetched again and is never discarded. `cache.db` holds what
//! the clouds said last and is rebuilt when in doubt. Whoever needs both locks the cache first.

pub mod access;
mod accounts;
mod cache;
mod drafts;
mod files;
pub mod findings;
pub mod history;
mod journal;
pub mod links;
mod locks;
mod nicknames;
mod observe;
mod operations;
mod queue;
pub mod schedule;
mod scopes;
mod secrets;
mod selection;
mod successors;
pub mod views;

pub use cache::{Cached, confirmed_at};
pub use locks::Lock;
pub use observe::Observation;
pub use operations::Witnessed;
pub use scopes::ScopeStatus;
pub use successors::Outgoing;

use crate::{Code, Error, Result, Topic};
use nodeyard_model::Time;
use parking_lot::Mutex;
use rusqlite::{
    Connection, ToSql,
    types::{FromSql, FromSqlError, FromSqlResult, ToSqlOutput, ValueRef},
};
use serde::{Serialize, de::DeserializeOwned};
use std::path::{Path, PathBuf};
use tokio::sync::broadcast;

/// Two processes must not migrate or rebuild at once.
const OPENING: &str = "opening";

pub struct Store {
    dir: PathBuf,
    data: Mutex<Connection>,
    cache: Mutex<Connection>,
    runs: journal::LoadedRuns,
    /// SQLite's counters of other processes' commits, as last seen.
    versions: Mutex<Option<[i64; 2]>>,
    /// Which rebuilding of the cache was last seen.
    edition: Mutex<i32>,
    topics: broadcast::Sender<Topic>,
}

impl Store {
    pub fn open(dir: &Path) -> Result<Store> {
        files::create_private_dir(&dir.join(locks::FOLDER))?;
        let _opening = Lock::wait(dir, OPENING)?;
        let mut data = files::open_data(&dir.join("nodeyard.db"))?;
        let cache = files::open_cache(&dir.join("cache.db"), &mut data)?;
        Ok(Store {
            edition: Mutex::new(files::edition(&cache)?),
            data: Mutex::new(data),
            cache: Mutex::new(cache),
            runs: Default::default(),
            dir: dir.into(),
            versions: Mutex::new(None),
            topics: broadcast::channel(256).0,
        })
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Topic> {
        self.topics.subscribe()
    }

    pub fn announce(&self, topic: Topic) {
        // Nobody may be listening.
        self.topics.send(topic).ok();
    }

    /// Whether another process has written since the last call. True on the first call.
    pub fn changed_elsewhere(&self) -> Result<bool> {
        let version = |db: &mut Connection| -> Result<i64> {
            Ok(db.pragma_query_value(None, "data_version", |row| row.get(0))?)
        };
        let now = [self.in_cache(version)?, version(&mut self.data.lock())?];
        let before = self.versions.lock().replace(now);
        if before.is_some_and(|before| before != now) {
            Topic::ALL.into_iter().for_each(|topic| self.announce(topic));
        }
        Ok(before != Some(now))
    }

    /// Whether any process has emptied the cache since the last call.
    pub fn cache_was_rebuilt(&self) -> Result<bool> {
        let now = self.in_cache(|db| files::edition(db))?;
        Ok(std::mem::replace(&mut *self.edition.lock(), now) != now)
    }

    /// The one way to the cache. Work that meets damage fails, and leaves a sound, empty cache.
    fn in_cache<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut cache = self.cache.lock();
        match work(&mut cache) {
            Err(error) if error.is_damage => {
                tracing::info!(%error, "rebuilding the cache");
                let _opening = self.lock(OPENING)?;
                files::rebuild_cache(&mut cache, &self.data.lock())?;
                Topic::ALL.into_iter().for_each(|topic| self.announce(topic));
                Err(Error::new(
                    Code::Storage,
                    "The cache was damaged, and has been emptied. Nothing else is lost: the next sync fills it again.",
                ))
            }
            outcome => outcome,
        }
    }
}

/// A column that holds JSON.
struct Json<T>(T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(Into::into).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Json).map_err(FromSqlError::other)
    }
}

/// A column that holds MessagePack, for what every start reads. It keeps no field's name, so only
/// a type's last field may be left out of it.
struct Packed<T>(T);

impl<T: Serialize> ToSql for Packed<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let bytes = rmp_serde::to_vec(&self.0);
        bytes.map(Into::into).map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Packed<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        rmp_serde::from_slice(value.as_blob()?).map(Packed).map_err(FromSqlError::other)
    }
}

/// A column that holds a time, as microseconds since 1970.
struct Micros(Time);

impl ToSql for Micros {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        Ok(self.0.timestamp_micros().into())
    }
}

impl FromSql for Micros {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let micros = value.as_i64()?;
        Time::from_timestamp_micros(micros).map(Micros).ok_or(FromSqlError::OutOfRange(micros))
    }
}

/// Reads columns of JSON and of times by name.
trait Columns {
    fn json<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<T>;
    fn json_or_null<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<Option<T>>;
    fn time(&self, column: &str) -> rusqlite::Result<Time>;
    fn time_or_null(&self, column: &str) -> rusqlite::Result<Option<Time>>;
}

impl Columns for rusqlite::Row<'_> {
    fn json<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<T> {
        self.get(column).map(|Json(value)| value)
    }

    fn json_or_null<T: DeserializeOwned>(&self, column: &str) -> rusqlite::Result<Option<T>> {
        Ok(self.get::<_, Option<_>>(column)?.map(|Json(value)| value))
    }

    fn time(&self, column: &str) -> rusqlite::Result<Time> {
        self.get(column).map(|Micros(time)| time)
    }

    fn time_or_null(&self, column: &str) -> rusqlite::Result<Option<Time>> {
        Ok(self.get::<_, Option<_>>(column)?.map(|Micros(time)| time))
    }
}

/// Every row of a query.
fn all<T>(
    db: &Connection,
    sql: &str,
    parameters: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> Result<Vec<T>> {
    Ok(db.prepare_cached(sql)?.query_map(parameters, read)?.collect::<rusqlite::Result<_>>()?)
}

/// The first row of a query, if it has one.
fn first<T>(
    db: &Connection,
    sql: &str,
    parameters: impl rusqlite::Params,
    read: impl FnMut(&rusqlite::Row) -> rusqlite::Result<T>,
) -> Result<Option<T>> {
    Ok(db.prepare_cached(sql)?.query_map(parameters, read)?.next().transpose()?)
}
