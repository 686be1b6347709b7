//! What the window can ask for. Each command only forwards to the engine.

use crate::{
    closing::Closing,
    workspace::{Changed, Workspace},
};
use nodeyard_engine::{
    Catalog, Engine, Result, ScopeChoice,
    accounts::{
        self, Account, AccountView, Discovery, Inspection, NewAccount, Renewal, Settings, SignIn,
    },
    creating::{Place, PlaceView, Seed, Unfinished},
    files,
    fleet::{Facet, FleetPage, FleetView, GroupView, HistoryEntry},
    form::{FormAction, FormView},
    presets::PresetView,
    review::{Consent, Review},
    runs::{Decision, OperationView, RunSummary, RunView},
};
use nodeyard_model::{Act, Kind, Ref, query::Key, row::Row, run::RunId, timeline::Timeline};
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
    resources(kind: Kind) -> Vec<Row> = |engine| engine.resources(kind);
    set_nickname(group: Ref, name: String) -> () = |engine| engine.set_nickname(&group, &name);

    form(group: Ref) -> FormView = |engine| engine.form(&group);
    places(kind: Kind) -> Vec<PlaceView> = |engine| engine.places(kind);
    unfinished_drafts() -> Vec<Unfinished> = |engine| engine.unfinished_drafts();
    presets() -> Vec<PresetView> = |engine| engine.presets();
    rename_preset(name: String, new_name: String) -> Ref = |engine| engine.rename_preset(&name, &new_name);
    delete_preset(name: String) -> () = |engine| engine.delete_preset(&name);
    export_preset(name: String, path: PathBuf) -> () =
        |engine| engine.export_preset_to(&name, &files::typed_path(&path)?);
    import_preset(path: PathBuf, name: Option<String>) -> Ref =
        |engine| engine.import_preset(&files::typed_path(&path)?, name.as_deref());

    runs(group: Option<Ref>) -> Vec<RunSummary> = |engine| engine.runs(group.as_ref());
    run(id: RunId) -> RunView = |engine| engine.run(id);
    decide(id: RunId, decision: Decision) -> () = |engine| engine.decide(id, decision);
    redraft(id: RunId) -> Vec<Ref> = |engine| engine.redraft(id);
    revert(id: RunId) -> Vec<Ref> = |engine| engine.revert(id);
    move_up(id: RunId) -> () = |engine| engine.move_up(id);
    run_as_markdown(id: RunId) -> String = |engine| engine.run_as_markdown(id);
    operations(group: Option<Ref>) -> Vec<OperationView> = |engine| engine.operations(group.as_ref());
    operation_timeline(group: Ref, id: String) -> Timeline = |engine| engine.operation_timeline(&group, &id);
    pick_created(id: RunId, created: Ref) -> () = |engine| engine.pick_created(id, &created);

    change_account(name: String, settings: Settings) -> () =
        |engine| engine.change_account(&name, settings);
    remove_account(name: String) -> () = |engine| engine.remove_account(&name);
}

/// Declares commands that wait for a cloud.
macro_rules! forward_async {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = |$engine:ident| $call:expr;)*) => {$(
        #[tauri::command]
        #[specta::specta]
        async fn $name(state: State<'_>, $($argument: $type),*) -> Result<$result> {
            let $engine: Arc<Engine> = state.engine().await?;
            $call.await
        }
    )*};
}

forward_async! {
    reveal(group: Ref, field: String, key: String, drafted: bool) -> String =
        |engine| engine.reveal(&group, &field, &key, drafted);
    edit(group: Ref, action: FormAction) -> FormView = |engine| engine.edit(&group, action);
    refresh_form(group: Ref) -> () = |engine| engine.refresh_form(&group);
    begin_draft(kind: Kind, place: Place, seed: Seed) -> Ref = |engine| engine.begin_draft(kind, &place, &seed);
    save_preset(name: String, provider: String, seed: Seed) -> Ref =
        |engine| engine.save_preset(&name, &provider, &seed);
    review(group: Ref) -> Review = |engine| engine.review(&group);
    review_act(resources: Vec<Ref>, act: Act) -> Review = |engine| engine.review_act(resources, act);
    cancel(id: RunId) -> () = |engine| engine.cancel(id);
    discover(account: String) -> Vec<ScopeChoice> = |engine| engine.discover(&account);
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
async fn local_profiles() -> Vec<Inspection> {
    accounts::local_profiles()
}

#[tauri::command]
#[specta::specta]
async fn inspect_file(cloud: String, path: PathBuf) -> Result<Inspection> {
    accounts::inspect_file(&cloud, &files::typed_path(&path)?)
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
async fn apply(state: State<'_>, review: String, consent: Consent) -> Result<Option<RunId>> {
    let run = state.engine().await?.apply(&review, &consent)?;
    if let Some(run) = run {
        state.notify_of(run).await;
    }
    Ok(run)
}

/// Closes the app, whatever is under way.
#[tauri::command]
#[specta::specta]
fn quit(app: tauri::AppHandle) {
    app.exit(0);
}

pub fn bindings() -> Builder<tauri::Wry> {
    Builder::new()
        .disable_serde_phases()
        .error_handling(ErrorHandlingMode::Throw)
        .events(collect_events![Changed, Closing])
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
            resources,
            set_nickname,
            reveal,
            form,
            refresh_form,
            edit,
            review,
            review_act,
            apply,
            places,
            begin_draft,
            unfinished_drafts,
            presets,
            save_preset,
            rename_preset,
            delete_preset,
            export_preset,
            import_preset,
            runs,
            run,
            decide,
            redraft,
            revert,
            move_up,
            cancel,
            run_as_markdown,
            operations,
            operation_timeline,
            quit,
            pick_created,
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
