//! Ctrl-C and, where there is one, SIGTERM.

use nodeyard_engine::{Code, Error, Result};
#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};
#[cfg(windows)]
use tokio::signal::windows::{CtrlBreak, CtrlC, ctrl_break, ctrl_c};

/// Once this exists, neither signal ends the process by itself.
#[cfg(unix)]
pub struct Interrupt(Signal, Signal);
#[cfg(windows)]
pub struct Interrupt(CtrlC, CtrlBreak);

impl Interrupt {
    pub fn catch() -> Result<Self> {
        #[cfg(unix)]
        let (first, second) = (signal(SignalKind::interrupt()), signal(SignalKind::terminate()));
        #[cfg(windows)]
        let (first, second) = (ctrl_c(), ctrl_break());
        let deaf = |error| Error::new(Code::Failed, format!("Ctrl-C cannot be caught: {error}."));
        Ok(Interrupt(first.map_err(deaf)?, second.map_err(deaf)?))
    }

    pub async fn arrives(&mut self) {
        tokio::select! {
            _ = self.0.recv() => {}
            _ = self.1.recv() => {}
        }
    }
}
