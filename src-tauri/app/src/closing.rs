//! Closing the window during a run first says what will and will not go on.

use crate::workspace::Workspace;
use nodeyard_engine::runs::RunView;
use nodeyard_model::run::RunState;
use serde::Serialize;
use specta::Type;
use tauri::{Manager, Window, WindowEvent};
use tauri_specta::Event;

/// Asks the window to confirm; it answers with the `quit` command.
#[derive(Clone, Serialize, Type, Event)]
pub struct Closing(Vec<RunView>);

pub fn ask_first(window: &Window, event: &WindowEvent) {
    let WindowEvent::CloseRequested { api, .. } = event else { return };
    let mut runs = vec![];
    for engine in window.state::<Workspace>().open_engines() {
        let unfinished = engine.unfinished_runs().unwrap_or_default().into_iter();
        let active = unfinished.filter(|run| run.state != RunState::NeedsDecision);
        runs.extend(active.filter_map(|run| engine.run(run.id).ok()).filter(|run| run.driven));
    }
    if !runs.is_empty() && Closing(runs).emit(window).is_ok() {
        api.prevent_close();
    }
}
