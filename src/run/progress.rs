//! How far a run has come.

use std::time::{Duration, Instant};

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, by cost, from 0 to 1. It includes what a journal supplied.
    pub fraction: f64,
    /// The time since this run began.
    pub elapsed: Duration,
    /// The time left at the speed so far, once there is one.
    pub remaining: Option<Duration>,
}

/// Turns finished costs into [`Progress`].
pub struct Meter {
    start: Instant,
    /// Costs: of what earlier runs did, what this one has done, and what it has to do in all.
    resumed: f64,
    done: f64,
    pending: f64,
}

impl Meter {
    pub fn new(resumed: f64, pending: f64) -> Self {
        Self { start: Instant::now(), resumed, done: 0.0, pending }
    }

    pub fn advance(&mut self, cost: f64) -> Progress {
        self.done += cost;
        let elapsed = self.start.elapsed();
        let left = (self.pending - self.done).max(0.0);
        Progress {
            fraction: 1.0 - left / (self.resumed + self.pending).max(f64::MIN_POSITIVE),
            elapsed,
            remaining: Duration::try_from_secs_f64(elapsed.as_secs_f64() * left / self.done).ok(),
        }
    }
}

/// The place of one run among those that answer a request.
#[derive(Clone, Copy)]
pub struct Stage {
    /// Shares of all their work: that of the runs before it, and its own.
    pub before: f64,
    pub share: f64,
    /// When the first began.
    pub start: Instant,
}

impl Stage {
    pub fn only() -> Self {
        Self { before: 0.0, share: 1.0, start: Instant::now() }
    }

    pub fn of_whole(self, progress: Progress) -> Progress {
        let later = (1.0 - self.before - self.share).max(0.0) / self.share;
        let remaining = |left: Duration| {
            Duration::try_from_secs_f64(left.as_secs_f64() + later * (left + progress.elapsed).as_secs_f64())
                .ok()
        };
        Progress {
            fraction: self.before + self.share * progress.fraction,
            elapsed: self.start.elapsed(),
            remaining: progress.remaining.and_then(remaining),
        }
    }
}
