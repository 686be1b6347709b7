//! A desktop notification when a run ends, stalls or needs a decision.

use nodeyard_engine::{Engine, runs::RunSummary};
use nodeyard_model::run::{RunId, RunState};
use std::collections::HashMap;
use tauri::AppHandle;
use tauri_plugin_notification::NotificationExt;

/// What was last said of each run that is being followed, by its fleet and id.
#[derive(Default)]
pub struct Notices(HashMap<(usize, RunId), Option<&'static str>>);

impl Notices {
    /// `fleet` tells this engine from the others.
    pub fn tell(&mut self, app: &AppHandle, fleet: usize, engine: &Engine) {
        for run in engine.unfinished_runs().unwrap_or_default() {
            // A question that was already open at start-up is no news.
            let known = (run.state == RunState::NeedsDecision).then(|| news(&run)).flatten();
            self.0.entry((fleet, run.id)).or_insert(known);
        }
        self.0.retain(|(owner, id), said| {
            let Some(run) = (*owner == fleet).then(|| engine.run(*id).ok()).flatten() else {
                return *owner != fleet;
            };
            let run = run.summary;
            if let Some(what) = news(&run).filter(|what| *said != Some(what)) {
                let body = run.stall.as_ref().or(run.note.as_ref()).unwrap_or(&run.title);
                // Notification servers read markup in the body.
                let body = body.replace('&', "&amp;").replace('<', "&lt;");
                let notice = app
                    .notification()
                    .builder()
                    .title(format!("{}: {what}", run.subject))
                    .body(body);
                if let Err(error) = notice.show() {
                    tracing::warn!(%error, "a notification was not shown");
                }
            }
            *said = news(&run);
            !run.state.is_over()
        });
    }

    /// Follows a run from its start, as a short one may be over before the next look.
    pub fn follow(&mut self, fleet: usize, run: RunId) {
        self.0.insert((fleet, run), None);
    }
}

fn news(run: &RunSummary) -> Option<&'static str> {
    match run.state {
        RunState::Done => Some("done"),
        RunState::Failed => Some("failed"),
        RunState::Stopped => Some("stopped"),
        RunState::NeedsDecision => Some("needs a decision"),
        RunState::Running | RunState::Waiting => run.stall.as_ref().map(|_| "stalled"),
    }
}
