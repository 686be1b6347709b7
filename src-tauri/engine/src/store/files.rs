//! Opening the two databases: migrating the one, rebuilding the other.

use super::{all, cache};
use crate::{Code, Error, Result, private};
use chrono::Utc;
use nodeyard_model::Ref;
use rusqlite::{Connection, MAIN_DB, TransactionBehavior, config::DbConfig, params};
use rusqlite_migration::{M, Migrations};
use std::{fs, io::Write, path::Path, time::Duration};

const DATA_MIGRATIONS: &[M] = &[
    M::up(include_str!("data-1.sql")),
    M::up(concat!(
        include_str!("data-2/access.sql"),
        include_str!("data-2/findings.sql"),
        include_str!("data-2/history.sql"),
        include_str!("data-2/links.sql"),
        include_str!("data-2/runs.sql"),
        include_str!("data-2/schedule.sql"),
        include_str!("data-2/views.sql"),
    )),
];

/// Raise it whenever the cache's tables, or the types stored in them, change.
const CACHE_VERSION: u32 = 3;

/// A statement that may have to be undone would otherwise copy pages to a temporary file.
const SCRATCH_IN_MEMORY: &str = "PRAGMA temp_store = MEMORY";

pub fn create_private_dir(dir: &Path) -> Result<()> {
    private::folder().recursive(true).create(dir).map_err(|error| in_file(dir, error))
}

pub fn open_data(path: &Path) -> Result<Connection> {
    let mut db = connect(path)?;
    // Closing would otherwise move what a crash left in the log into a file that was refused.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    let version = usable_format(&db, path)?;
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    if (1..DATA_MIGRATIONS.len() as u32).contains(&version) {
        let backup = path.with_extension(format!("format-{version}.db"));
        create_private_file(&backup)?;
        db.backup(MAIN_DB, backup, None::<fn(_)>)?;
    }
    db.execute_batch(SCRATCH_IN_MEMORY)?;
    // A journal entry that power loss could undo would not be worth writing.
    db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
    Migrations::from_slice(DATA_MIGRATIONS).to_latest(&mut db).map_err(|error| match error {
        rusqlite_migration::Error::RusqliteError { err, .. } => err.into(),
        other => Error::storage(other),
    })?;
    Ok(db)
}

/// Refuses a data file that is newer, damaged or another program's.
fn usable_format(db: &Connection, path: &Path) -> Result<u32> {
    let untouched = |what: &str, advice: &str| {
        let message = format!("{} {what}. It was left untouched. {advice}", path.display());
        Error::new(Code::Storage, message)
    };
    let broken = |what: &str| {
        let advice =
            "Put back a copy of it, or move it away with its -wal and -shm files to start afresh.";
        untouched(what, advice)
    };
    let damaged = || broken("is damaged and cannot be read");
    let unreadable = |error: Error| if error.is_damage { damaged() } else { error };
    let latest = DATA_MIGRATIONS.len() as u32;
    match format_of(db).map_err(unreadable)? {
        Some(newer) if newer > latest => Err(untouched(
            &format!(
                "was written by a newer Nodeyard (format {newer}; this one reads up to {latest})"
            ),
            "Upgrade Nodeyard to open it.",
        )),
        Some(0) => Err(broken("is not Nodeyard's")),
        Some(_) if !is_sound(db, path).map_err(unreadable)? => Err(damaged()),
        version => Ok(version.unwrap_or_default()),
    }
}

/// Reads every page, unless the file is as it was when that was last done.
fn is_sound(db: &Connection, path: &Path) -> Result<bool> {
    let found = path.metadata().map_err(|error| in_file(path, error))?;
    let (stamp, note) =
        (format!("{} {:?}", found.len(), found.modified().ok()), path.with_extension("checked"));
    if fs::read_to_string(&note).is_ok_and(|noted| noted == stamp) {
        return Ok(true);
    }
    let is_sound =
        db.query_row("PRAGMA quick_check(1)", [], |row| row.get::<_, String>(0))? == "ok";
    if is_sound {
        // With no note, the next start only checks again.
        let file = private::file().create(true).write(true).truncate(true).open(note);
        file.and_then(|mut file| file.write_all(stamp.as_bytes())).ok();
    }
    Ok(is_sound)
}

/// History first takes what it needs from a cache that goes with format 1.
pub fn open_cache(path: &Path, data: &mut Connection) -> Result<Connection> {
    let mut db = connect(path)?;
    let usable = format_of(&db).and_then(|format| match format {
        Some(1) => {
            super::history::complete_heads(data, &db).map_err(Error::not_of_the_cache)?;
            Ok(false)
        }
        Some(2) => Ok(upgrade_cache(&mut db).is_ok()),
        other => Ok(other == Some(CACHE_VERSION)),
    });
    match usable {
        Ok(true) => {}
        Err(error) if !error.is_damage => return Err(error),
        _ => rebuild_cache(&mut db, data)?,
    }
    db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON")?;
    db.execute_batch(SCRATCH_IN_MEMORY)?;
    Ok(db)
}

fn upgrade_cache(cache: &mut Connection) -> Result<()> {
    let db = cache.transaction()?;
    cache::format_2::split_resources(&db)?;
    db.pragma_update(None, "user_version", CACHE_VERSION)?;
    db.commit()?;
    // With no room to shrink the file, its free pages are used again.
    cache.execute_batch("VACUUM").ok();
    Ok(())
}

/// Empties the file in place, as another process may have it open.
pub fn rebuild_cache(cache: &mut Connection, data: &Connection) -> Result<()> {
    cache.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
    let emptied = cache.execute_batch("PRAGMA page_size = 16384; VACUUM");
    cache.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, false)?;
    emptied?;
    cache.execute_batch("PRAGMA journal_mode = WAL")?;

    let db = cache.transaction()?;
    db.execute_batch(cache::TABLES)?;
    // Readers that hold rows of the old cache learn that they are gone, by a revision above any of its.
    let revision = Utc::now().timestamp_micros();
    let gone =
        "INSERT INTO resources (ref, scope, revision, read_at, missed) VALUES (?, ?, ?, 0, 0)";
    for known in all(data, "SELECT ref FROM history_heads", [], |row| row.get::<_, String>(0))? {
        let known = Ref::from(known);
        db.prepare_cached(gone)?.execute(params![
            known.as_str(),
            known.scope().as_str(),
            revision
        ])?;
    }
    db.pragma_update(None, "application_id", fastrand::i32(..))?;
    db.pragma_update(None, "user_version", CACHE_VERSION)?;
    Ok(db.commit()?)
}

/// Differs after each rebuilding.
pub fn edition(cache: &Connection) -> Result<i32> {
    Ok(cache.pragma_query_value(None, "application_id", |row| row.get(0))?)
}

/// Reads and writes nothing of an existing file.
fn connect(path: &Path) -> Result<Connection> {
    // SQLite gives its side files the permissions of the database.
    create_private_file(path)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o600)).ok();
    let mut db = Connection::open(path)?;
    db.busy_timeout(Duration::from_secs(30))?;
    db.set_prepared_statement_cache_capacity(64);
    // SQLite would otherwise plan a statement again for each value that is bound to it.
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
    // A transaction that reads before it writes cannot wait for another process; this kind can.
    db.set_transaction_behavior(TransactionBehavior::Immediate);
    Ok(db)
}

/// None for a file with no tables.
fn format_of(db: &Connection) -> Result<Option<u32>> {
    let has_tables = db.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?;
    let version = db.pragma_query_value(None, "user_version", |row| row.get(0))?;
    Ok((has_tables || version > 0).then_some(version))
}

/// Never opens one that exists: closing it again would drop the locks that SQLite holds on it.
fn create_private_file(path: &Path) -> Result<()> {
    match private::file().create_new(true).write(true).open(path) {
        Err(error) if !path.exists() => Err(in_file(path, error)),
        _ => Ok(()),
    }
}

pub fn in_file(path: &Path, error: impl std::fmt::Display) -> Error {
    Error::storage(format!("{}: {error}", path.display()))
}
