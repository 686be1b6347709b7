//! The desktop app: a window on the engine.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod closing;
mod commands;
mod confinement;
mod instance;
mod notices;
mod showing;
mod tray;
mod workspace;

use clap::Parser;
use instance::Instance;
use nodeyard_engine::logs;
use std::{error::Error, path::PathBuf, process::ExitCode};
use tauri::{Manager, RunEvent};
use workspace::Workspace;

/// Reading a fleet is mostly small allocations.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Manage node groups across clouds.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Where accounts, drafts, runs and the cache are kept
    #[arg(long, env = "NODEYARD_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,

    /// Open the simulated fleet, whose data never mixes with real accounts
    #[arg(long)]
    sandbox: bool,

    /// Write the UI's TypeScript bindings to FILE and exit
    #[arg(long, value_name = "FILE", hide = true)]
    write_bindings: Option<PathBuf>,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("nodeyard: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let bindings = commands::bindings();
    if let Some(path) = arguments.write_bindings {
        return Ok(bindings.export(specta_typescript::Typescript::default(), path)?);
    }
    let data_dir = arguments.data_dir.map_or_else(nodeyard_engine::default_data_dir, Ok)?;
    logs::start(Some(&data_dir));
    let Some(instance) = Instance::claim(&data_dir, arguments.sandbox)? else { return Ok(()) };
    tracing::info!(version = env!("CARGO_PKG_VERSION"), "the app starts");
    let workspace = Workspace::new(data_dir, arguments.sandbox);
    // The fleet loads while the web view starts.
    tauri::async_runtime::spawn(workspace.clone().warm_up());
    tauri::async_runtime::spawn(give_back_memory());

    let app = tauri::Builder::default()
        .plugin(confinement::plugin())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .on_page_load(showing::once_loaded)
        .on_window_event(closing::ask_first)
        .on_menu_event(tray::on_menu)
        .manage(workspace.clone())
        .invoke_handler(bindings.invoke_handler())
        .setup(move |app| {
            bindings.mount_events(app);
            tauri::async_runtime::spawn(workspace.clone().give_reminders(app.handle().clone()));
            tauri::async_runtime::spawn(workspace.announce_changes(app.handle().clone()));
            Ok(())
        })
        .build(tauri::generate_context!())?;
    let answering = tauri::async_runtime::spawn(instance.answer_launches(app.handle().clone()));
    app.run(move |app, event| match event {
        RunEvent::Exit => {
            // From here on, a launch opens a window of its own.
            answering.abort();
            tauri::async_runtime::block_on(app.state::<Workspace>().close());
        }
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => tray::bring_back(app),
        _ => {}
    });
    Ok(())
}

/// The allocator returns freed pages only as it allocates, which an idle window does not.
async fn give_back_memory() {
    loop {
        tokio::time::sleep(std::time::Duration::from_secs(5)).await;
        mimalloc::collect(true);
    }
}
