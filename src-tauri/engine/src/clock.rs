//! Waiting, and noticing that the machine has slept.

use crate::Engine;
use backon::{BackoffBuilder, ExponentialBuilder};
use chrono::{TimeDelta, Utc};
use nodeyard_model::Time;
use parking_lot::Mutex;
use std::{
    sync::{Arc, Once},
    time::Duration,
};

const TICK: Duration = Duration::from_secs(2);
/// Ticks further apart than this mean that the process was not running.
const SHORTEST_SLEEP: TimeDelta = TimeDelta::seconds(20);

pub struct Clock {
    tempo: f64,
    vigil: Mutex<Vigil>,
    ticking: Once,
}

struct Vigil {
    awake_since: Time,
    last_tick: Time,
}

impl Vigil {
    fn tick(&mut self, now: Time) -> Time {
        if now - std::mem::replace(&mut self.last_tick, now) > SHORTEST_SLEEP {
            self.awake_since = now;
        }
        self.awake_since
    }
}

impl Clock {
    pub fn new(tempo: f64) -> Self {
        let now = Utc::now();
        let vigil = Mutex::new(Vigil { awake_since: now, last_tick: now });
        Clock { tempo, vigil, ticking: Once::new() }
    }

    pub fn scaled(&self, wait: Duration) -> Duration {
        wait.div_f64(self.tempo)
    }

    pub async fn sleep(&self, wait: Duration) {
        tokio::time::sleep(self.scaled(wait)).await;
    }

    pub fn has_passed(&self, wait: Duration, since: Time) -> bool {
        // A clock that was set back must not make anything wait for ever.
        (Utc::now() - since).abs().to_std().is_ok_and(|passed| passed >= self.scaled(wait))
    }

    /// When the process started or last woke. Asking is itself a tick, so the answer is right
    /// even in the first instant after a sleep.
    pub fn awake_since(&self) -> Time {
        self.vigil.lock().tick(Utc::now())
    }
}

/// Endless waits after failures: doubling, jittered so that callers drift apart.
pub fn backoff() -> impl Iterator<Item = Duration> + Send {
    ExponentialBuilder::new()
        .with_min_delay(Duration::from_secs(2))
        .with_max_delay(Duration::from_secs(20))
        .without_max_times()
        .with_jitter()
        .build()
}

impl Engine {
    /// Starts the ticks that [`Clock::awake_since`] relies on, and syncs at once after a sleep.
    pub(crate) fn watch_for_sleep(self: &Arc<Self>) {
        self.clock.ticking.call_once(|| {
            let engine = self.clone();
            let mut awake_since = self.clock.awake_since();
            self.spawn(async move {
                loop {
                    tokio::time::sleep(TICK).await;
                    let before = std::mem::replace(&mut awake_since, engine.clock.awake_since());
                    if before != awake_since {
                        engine.sync_all_now();
                    }
                }
            });
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_gap_between_ticks_is_a_sleep_and_steady_ticks_are_not() {
        let at = |seconds| Time::UNIX_EPOCH + TimeDelta::seconds(seconds);
        let mut vigil = Vigil { awake_since: at(0), last_tick: at(0) };
        assert!((1..100).all(|tick| vigil.tick(at(tick * 2)) == at(0)));
        assert_eq!(vigil.tick(at(4000)), at(4000));
        assert_eq!(vigil.tick(at(4002)), at(4000));
    }

    #[test]
    fn backoff_grows_to_a_bound_and_differs_between_callers() {
        let (first, second): (Vec<_>, Vec<_>) = backoff().zip(backoff()).take(12).unzip();
        assert!(first[0] < Duration::from_secs(5) && first[11] >= Duration::from_secs(20));
        assert!(first.iter().all(|wait| *wait <= Duration::from_secs(40)));
        assert_ne!(first, second);
    }
}
