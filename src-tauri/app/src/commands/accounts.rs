//! Accounts, and the fleet on show.

use super::State;
use nodeyard_engine::{
    Catalog, Result, ScopeChoice,
    accounts::{
        self, Account, AccountView, Discovery, Inspection, NewAccount, Renewal, Setting, SignIn,
    },
    files,
    runs::RunSummary,
};
use serde::Serialize;
use specta::Type;
use std::path::PathBuf;

#[derive(Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    in_sandbox: bool,
    catalog: Catalog,
    accounts: Vec<AccountView>,
    unfinished_runs: Vec<RunSummary>,
}

forward! {
    change_account(name: String, setting: Setting) -> () =
        |engine| engine.change_account(&name, vec![setting]);
    remove_account(name: String) -> () = |engine| engine.remove_account(&name);
}

forward_async! {
    discover(account: String) -> Vec<ScopeChoice> = |engine| engine.discover(&account);
}

#[tauri::command]
#[specta::specta]
pub async fn overview(state: State<'_>) -> Result<Overview> {
    let (in_sandbox, engine) = (state.in_sandbox(), state.engine().await?);
    let (accounts, unfinished_runs) = (engine.accounts()?, engine.unfinished_runs()?);
    Ok(Overview { in_sandbox, catalog: nodeyard_engine::catalog(), accounts, unfinished_runs })
}

#[tauri::command]
#[specta::specta]
pub async fn switch_fleet(state: State<'_>, to_sandbox: bool) -> Result<()> {
    state.switch(to_sandbox).await
}

/// Syncs one account at once, trying even a refused credential again; or with none, every account.
#[tauri::command]
#[specta::specta]
pub async fn sync_now(state: State<'_>, account: Option<String>) -> Result<()> {
    let engine = state.engine().await?;
    match account {
        Some(name) => engine.retry_account(&name),
        None => engine.sync_all_now(),
    }
    Ok(())
}

#[tauri::command]
#[specta::specta]
pub async fn local_profiles() -> Vec<Inspection> {
    accounts::local_profiles()
}

#[tauri::command]
#[specta::specta]
pub async fn inspect_file(cloud: String, path: PathBuf) -> Result<Inspection> {
    accounts::inspect_file(&cloud, &files::typed_path(&path)?)
}

#[tauri::command]
#[specta::specta]
pub async fn test_sign_in(state: State<'_>, sign_in: SignIn) -> Result<Discovery> {
    state.own_engine().await?.test_sign_in(&sign_in).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_account(state: State<'_>, account: NewAccount) -> Result<Account> {
    state.own_engine().await?.add_account(account).await
}

#[tauri::command]
#[specta::specta]
pub async fn sign_in_again(state: State<'_>, name: String, renewal: Renewal) -> Result<Account> {
    state.own_engine().await?.sign_in_again(&name, renewal).await
}
