//! How each account's sync is going.

use super::Account;
use crate::{Code, Engine, Result, store::ScopeStatus};
use nodeyard_model::Time;
use serde::Serialize;
use specta::Type;

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct AccountView {
    pub account: Account,
    pub status: AccountStatus,
    /// It is signed out only because the keyring that holds its key is locked or out of reach.
    pub locked: bool,
    /// The age of its oldest listing; none before the first.
    pub synced_at: Option<Time>,
    /// Every scope has been listed whole at least once.
    pub complete: bool,
    pub groups: u32,
    pub problems: Vec<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub enum AccountStatus {
    /// Some scope has not answered yet.
    Loading,
    Synced,
    /// Something could not be listed or read.
    Partial,
    Denied,
    Offline,
    SignedOut,
}

#[derive(Clone, Debug, PartialEq, Serialize, Type)]
pub struct Problem {
    /// The name or id of the folder or project.
    pub scope: String,
    pub code: Code,
    pub message: String,
}

impl Engine {
    pub fn accounts(&self) -> Result<Vec<AccountView>> {
        let (scopes, counts) = (self.store.scopes()?, self.store.group_counts()?);
        let view = |account: Account| {
            let own: Vec<_> =
                scopes.iter().filter(|it| it.scope.account() == account.name).collect();
            let groups = own.iter().filter_map(|it| counts.get(&it.scope)).sum();
            AccountView::of(account, &own, groups)
        };
        Ok(self.store.accounts()?.into_iter().map(view).collect())
    }
}

impl AccountView {
    fn of(account: Account, scopes: &[&ScopeStatus], groups: u32) -> Self {
        let chosen = &account.settings.scopes;
        let mut problems = vec![];
        for (status, error) in scopes.iter().flat_map(|it| it.problems.iter().map(move |e| (it, e)))
        {
            let name =
                chosen.iter().find(|it| it.id == status.chosen).and_then(|it| it.name.clone());
            let scope = name.unwrap_or_else(|| status.chosen.clone());
            let problem = Problem { scope, code: error.code, message: error.message.clone() };
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }

        let all_known = chosen.iter().all(|it| scopes.iter().any(|status| status.chosen == it.id));
        let all_fail_as =
            |code| scopes.iter().all(|it| it.failed && it.problems.iter().all(|e| e.code == code));
        let status = if problems.is_empty() {
            let listed = all_known && scopes.iter().all(|it| it.listed_at.is_some());
            if listed { AccountStatus::Synced } else { AccountStatus::Loading }
        } else if problems.iter().any(|problem| problem.code == Code::SignedOut) {
            AccountStatus::SignedOut
        } else if all_fail_as(Code::Offline) {
            AccountStatus::Offline
        } else if all_fail_as(Code::Denied) {
            AccountStatus::Denied
        } else {
            AccountStatus::Partial
        };
        AccountView {
            status,
            locked: scopes.iter().flat_map(|it| &it.problems).any(|error| error.is_locked_out),
            synced_at: scopes.iter().filter_map(|it| it.listed_at).min(),
            complete: all_known && scopes.iter().all(|it| it.ever_whole),
            groups,
            problems,
            account,
        }
    }
}
