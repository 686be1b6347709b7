//! What the window can ask for. Each command only forwards to the engine.

use crate::workspace::{Changed, Workspace};
use nodeyard_engine::{
    Catalog, Engine, Result, ScopeChoice,
    accounts::{
        self, Account, AccountView, Discovery, Inspection, NewAccount, Renewal, Settings, SignIn,
    },
    fleet::{Facet, FleetPage, FleetView, GroupView, HistoryEntry},
    form::{FormAction, FormView},
    review::Review,
    runs::{Decision, RunSummary, RunView},
};
use nodeyard_model::{Ref, query::Key, row::Row, run::RunId};
use serde::Serialize;
use specta::Type;
use std::{path::PathBuf, sync::Arc};
use tauri_specta::{Builder, ErrorHandlingMode, collect_commands, collect_events};

type State<'a> = tauri::State<'a, Workspace>;

const SEARCH_RESULTS: usize = 30;

#[derive(Serialize, Type)]
#[serde(rename_all = "camelCase")]
struct Overview {
    in_sandbox: bool,
    catalog: Catalog,
    accounts: Vec<AccountView>,
    unfinished_runs: Vec<RunSummary>,
}

/// Declares commands that call the engine on a blocking thread, as the store may make them wait.
macro_rules! forward {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = |$engine:ident| $call:expr;)*) => {$(
        #[tauri::command]
        #[specta::specta]
        async fn $name(state: State<'_>, $($argument: $type),*) -> Result<$result> {
            let $engine: Arc<Engine> = state.engine().await?;
            tokio::task::spawn_blocking(move || $call).await?
        }
    )*};
}

forward! {
    fleet_page(view: FleetView, offset: u32, limit: u32, hold: bool) -> FleetPage =
        |engine| engine.fleet_page(&view, offset, limit, hold);
    fleet_refs(view: FleetView, offset: u32, limit: u32) -> Vec<Ref> =
        |engine| engine.fleet_refs(&view, offset, limit);
    fleet_line_of(view: FleetView, group: Ref) -> Option<u32> =
        |engine| engine.fleet_line_of(&view, &group);
    facets(key: Key) -> Vec<Facet> = |engine| engine.facets(key);
    search(query: String) -> Vec<Row> = |engine| engine.search(&query, SEARCH_RESULTS);
    group(group: Ref) -> GroupView = |engine| engine.group(&group);
    history(group: Ref) -> Vec<HistoryEntry> = |engine| engine.history(&group);

    form(group: Ref) -> FormView = |engine| engine.form(&group);
    edit(group: Ref, action: FormAction) -> FormView = |engine| engine.edit(&group, action);
    apply(review: String, typed: Option<String>, reason: Option<String>) -> Option<RunId> =
        |engine| engine.apply(&review, typed.as_deref(), reason.as_deref());

    runs(group: Option<Ref>) -> Vec<RunSummary> = |engine| engine.runs(group.as_ref());
    run(id: RunId) -> RunView = |engine| engine.run(id);
    decide(id: RunId, decision: Decision) -> () = |engine| engine.decide(id, decision);
    redraft(id: RunId) -> Vec<Ref> = |engine| engine.redraft(id);

    change_account(name: String, settings: Settings) -> () =
        |engine| engine.change_account(&name, settings);
    remove_account(name: String) -> () = |engine| engine.remove_account(&name);
}

#[tauri::command]
#[specta::specta]
async fn overview(state: State<'_>) -> Result<Overview> {
    let (in_sandbox, engine) = (state.in_sandbox(), state.engine().await?);
    let (accounts, unfinished_runs) = (engine.accounts()?, engine.unfinished_runs()?);
    Ok(Overview { in_sandbox, catalog: nodeyard_engine::catalog(), accounts, unfinished_runs })
}

#[tauri::command]
#[specta::specta]
async fn switch_fleet(state: State<'_>, to_sandbox: bool) -> Result<()> {
    state.switch(to_sandbox).await
}

/// Syncs one account at once, trying even a refused credential again; or with none, every account.
#[tauri::command]
#[specta::specta]
async fn sync_now(state: State<'_>, account: Option<String>) -> Result<()> {
    let engine = state.engine().await?;
    match account {
        Some(name) => engine.retry_account(&name),
        None => engine.sync_all_now(),
    }
    Ok(())
}

#[tauri::command]
#[specta::specta]
async fn reveal(state: State<'_>, group: Ref, field: String) -> Result<String> {
    state.engine().await?.reveal(&group, &field).await
}

#[tauri::command]
#[specta::specta]
async fn refresh_form(state: State<'_>, group: Ref) -> Result<()> {
    state.engine().await?.refresh_form(&group).await
}

#[tauri::command]
#[specta::specta]
async fn review(state: State<'_>, group: Ref) -> Result<Review> {
    state.engine().await?.review(&group).await
}

#[tauri::command]
#[specta::specta]
async fn local_profiles() -> Vec<Inspection> {
    accounts::local_profiles()
}

#[tauri::command]
#[specta::specta]
async fn inspect_file(cloud: String, path: PathBuf) -> Result<Inspection> {
    accounts::inspect_file(&cloud, &path)
}

#[tauri::command]
#[specta::specta]
async fn test_sign_in(state: State<'_>, sign_in: SignIn) -> Result<Discovery> {
    state.own_engine().await?.test_sign_in(&sign_in).await
}

#[tauri::command]
#[specta::specta]
async fn add_account(state: State<'_>, account: NewAccount) -> Result<Account> {
    state.own_engine().await?.add_account(account).await
}

#[tauri::command]
#[specta::specta]
async fn sign_in_again(state: State<'_>, name: String, renewal: Renewal) -> Result<Account> {
    state.own_engine().await?.sign_in_again(&name, renewal).await
}

#[tauri::command]
#[specta::specta]
async fn discover(state: State<'_>, account: String) -> Result<Vec<ScopeChoice>> {
    state.engine().await?.discover(&account).await
}

pub fn bindings() -> Builder<tauri::Wry> {
    Builder::new()
        .disable_serde_phases()
        .error_handling(ErrorHandlingMode::Throw)
        .events(collect_events![Changed])
        .commands(collect_commands![
            overview,
            switch_fleet,
            sync_now,
            fleet_page,
            fleet_refs,
            fleet_line_of,
            facets,
            search,
            group,
            history,
            reveal,
            form,
            refresh_form,
            edit,
            review,
            apply,
            runs,
            run,
            decide,
            redraft,
            local_profiles,
            inspect_file,
            test_sign_in,
            add_account,
            sign_in_again,
            discover,
            change_account,
            remove_account,
        ])
}
