//! Accounts, each beside its sealed secrets.

use super::{Columns, Json, Store, all, first};
use crate::{Code, Error, Result, Topic, accounts::Account};
use rusqlite::{Connection, params};

impl Store {
    pub fn accounts(&self) -> Result<Vec<Account>> {
        let sql = "SELECT account FROM accounts ORDER BY rowid";
        all(&self.data.lock(), sql, [], |row| row.json("account"))
    }

    pub fn account(&self, name: &str) -> Result<Account> {
        named(&self.data.lock(), name)
    }

    pub fn sealed_secrets(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT sealed FROM accounts WHERE name = ?";
        Ok(first(&self.data.lock(), sql, [name], |row| row.get(0))?.flatten())
    }

    pub fn insert_account(&self, account: &Account, sealed: Option<&[u8]>) -> Result<()> {
        let sql = "INSERT INTO accounts VALUES (?, ?, ?)";
        self.write_account(sql, params![account.name, Json(account), sealed])
    }

    /// Reads and writes as one, so that it undoes no other change.
    pub fn update_account(
        &self,
        name: &str,
        change: impl FnOnce(&mut Account) -> Result<()>,
    ) -> Result<Account> {
        let mut data = self.data.lock();
        let db = data.transaction()?;
        let mut account = named(&db, name)?;
        change(&mut account)?;
        let sql = "UPDATE accounts SET account = ?2 WHERE name = ?1";
        db.execute(sql, params![name, Json(&account)])?;
        db.commit()?;
        self.announce(Topic::Accounts);
        Ok(account)
    }

    /// Leaves the settings as they are stored: they may have changed while the cloud was asked.
    pub fn update_sign_in(&self, account: &Account, sealed: Option<&[u8]>) -> Result<()> {
        let sql = "UPDATE accounts SET account = json_set(?2, '$.settings', account -> 'settings'),
            sealed = ?3 WHERE name = ?1";
        self.write_account(sql, params![account.name, Json(account), sealed])
    }

    pub fn delete_account(&self, name: &str) -> Result<()> {
        self.write_account("DELETE FROM accounts WHERE name = ?", [name])
    }

    pub fn vault_name(&self) -> Result<String> {
        let sql = "SELECT value FROM settings WHERE name = 'vault'";
        Ok(self.data.lock().query_row(sql, [], |row| row.get(0))?)
    }

    fn write_account(&self, sql: &str, parameters: impl rusqlite::Params) -> Result<()> {
        self.data.lock().execute(sql, parameters)?;
        self.announce(Topic::Accounts);
        Ok(())
    }
}

fn named(db: &Connection, name: &str) -> Result<Account> {
    let sql = "SELECT account FROM accounts WHERE name = ?";
    let found = first(db, sql, [name], |row| row.json("account"))?;
    found.ok_or_else(|| Error::new(Code::Invalid, format!("There is no account \"{name}\".")))
}
