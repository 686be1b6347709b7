//! Which listings the cache holds, and how each of them last went.

use super::{Columns, Json, Store, all};
use crate::{Error, Result, Topic};
use nodeyard_model::{ScopeRef, Time};
use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct ScopeStatus {
    pub scope: ScopeRef,
    /// The id of the folder or project that it is a part of.
    pub chosen: String,
    /// When the latest listing that gave anything began.
    pub listed_at: Option<Time>,
    pub ever_whole: bool,
    /// The latest listing gave nothing at all.
    pub failed: bool,
    pub problems: Vec<Error>,
}

/// A problem as the cache keeps it, which is more than the fronts are told of an error.
#[derive(Serialize, Deserialize)]
struct Noted {
    #[serde(flatten)]
    error: Error,
    #[serde(default)]
    is_locked_out: bool,
}

impl Noted {
    fn of(error: &Error) -> Noted {
        Noted { error: error.clone(), is_locked_out: error.is_locked_out }
    }

    fn into_error(self) -> Error {
        Error { is_locked_out: self.is_locked_out, ..self.error }
    }
}

/// Stands for a folder or project whose listings are not known yet.
fn placeholder(account: &str, chosen: &str) -> ScopeRef {
    ScopeRef::new(account, "", chosen)
}

impl Store {
    pub fn scopes(&self) -> Result<Vec<ScopeStatus>> {
        let read = |row: &rusqlite::Row| {
            let problems: Vec<Noted> = row.json("problems")?;
            Ok(ScopeStatus {
                scope: row.get::<_, String>("scope")?.into(),
                chosen: row.get("chosen")?,
                listed_at: row.time_or_null("listed_at")?,
                ever_whole: row.get("ever_whole")?,
                failed: row.get("failed")?,
                problems: problems.into_iter().map(Noted::into_error).collect(),
            })
        };
        self.in_cache(|db| all(db, "SELECT * FROM scopes ORDER BY scope", [], read))
    }

    /// Whether its latest listing gave nothing at all.
    pub fn has_failed(&self, scope: &ScopeRef) -> Result<bool> {
        let sql = "SELECT 1 FROM scopes WHERE scope = ? AND failed";
        self.in_cache(|db| Ok(db.prepare_cached(sql)?.exists([scope.as_str()])?))
    }

    /// Notes the listings of a folder or project. One that the cloud no longer offers keeps its
    /// resources, which grow old in plain sight.
    pub fn set_listings(&self, account: &str, chosen: &str, listings: &[ScopeRef]) -> Result<()> {
        self.write_scopes(|db| {
            db.execute(
                "DELETE FROM scopes WHERE account = ? AND chosen = ?
                 AND scope NOT IN (SELECT value FROM json_each(?))
                 AND NOT EXISTS (SELECT 1 FROM resources WHERE scope = scopes.scope AND digest NOT NULL)",
                params![account, chosen, Json(listings)],
            )?;
            listings.iter().try_for_each(|scope| insert(db, scope, chosen))
        })
    }

    /// Notes that not even the listings of a folder or project could be learned.
    pub fn fail_listings(&self, account: &str, chosen: &str, error: &Error) -> Result<()> {
        const FAIL: &str =
            "UPDATE scopes SET failed = 1, problems = ? WHERE account = ? AND chosen = ?";
        self.write_scopes(|db| {
            let fail = || db.execute(FAIL, params![Json([Noted::of(error)]), account, chosen]);
            if fail()? == 0 {
                insert(db, &placeholder(account, chosen), chosen)?;
                fail()?;
            }
            Ok(())
        })
    }

    pub fn fail_scope(&self, scope: &ScopeRef, error: &Error) -> Result<()> {
        const FAIL: &str = "UPDATE scopes SET failed = 1, problems = ? WHERE scope = ?";
        self.write_scopes(|db| {
            db.execute(FAIL, params![Json([Noted::of(error)]), scope.as_str()]).map(drop)
        })
    }

    /// Adds to the problems of a listing that otherwise went well.
    pub fn add_problem(&self, scope: &ScopeRef, error: &Error) -> Result<()> {
        const ADD: &str =
            "UPDATE scopes SET problems = json_insert(problems, '$[#]', json(?)) WHERE scope = ?";
        self.write_scopes(|db| db.execute(ADD, params![Json(error), scope.as_str()]).map(drop))
    }

    /// Forgets what is cached of an account, except for these folders or projects.
    pub fn keep_only(&self, account: &str, chosen: &[&str]) -> Result<()> {
        const DROPPED: &str = "account = ? AND chosen NOT IN (SELECT value FROM json_each(?))";
        let dropped =
            |it: &ScopeStatus| it.scope.account() == account && !chosen.contains(&&*it.chosen);
        match chosen {
            [] => self.unwatch(account)?,
            _ => self
                .scopes()?
                .into_iter()
                .filter(dropped)
                .try_for_each(|it| self.unwatch(it.scope.as_str()))?,
        }
        self.write_scopes(|db| {
            let forget = format!(
                "REPLACE INTO resources (ref, scope, revision, read_at, missed)
                 SELECT ref, scope, (SELECT max(revision) + 1 FROM resources), read_at, missed
                 FROM resources WHERE scope IN (SELECT scope FROM scopes WHERE {DROPPED})"
            );
            db.execute(&forget, params![account, Json(chosen)])?;
            let delete = format!("DELETE FROM scopes WHERE {DROPPED}");
            db.execute(&delete, params![account, Json(chosen)]).map(drop)
        })
    }

    fn write_scopes(&self, write: impl FnOnce(&Connection) -> rusqlite::Result<()>) -> Result<()> {
        self.in_cache(|db| {
            let transaction = db.transaction()?;
            write(&transaction)?;
            Ok(transaction.commit()?)
        })?;
        self.announce(Topic::Accounts);
        self.announce(Topic::Fleet);
        Ok(())
    }
}

fn insert(db: &Connection, scope: &ScopeRef, chosen: &str) -> rusqlite::Result<()> {
    let sql = "INSERT OR IGNORE INTO scopes (scope, account, chosen) VALUES (?, ?, ?)";
    db.execute(sql, [scope.as_str(), scope.account(), chosen]).map(drop)
}
