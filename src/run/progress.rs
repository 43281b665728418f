//! What a run tells its caller while it works.

use crate::Method;
use std::fmt;
use std::path::PathBuf;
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
        let (elapsed, left) = (self.start.elapsed(), (self.pending - self.done).max(0.0));
        Progress {
            fraction: 1.0 - left / (self.resumed + self.pending).max(f64::MIN_POSITIVE),
            elapsed,
            remaining: Duration::try_from_secs_f64(elapsed.as_secs_f64() * left / self.done).ok(),
        }
    }
}

/// One of several counts of about equal cost that answer one request.
#[derive(Clone, Copy)]
pub struct Stage {
    pub index: usize,
    pub stages: usize,
    pub first_began: Instant,
}

impl Stage {
    pub fn of_whole(self, progress: Progress) -> Progress {
        let later = (self.stages - self.index - 1) as u32;
        Progress {
            fraction: (self.index as f64 + progress.fraction) / self.stages as f64,
            elapsed: self.first_began.elapsed(),
            remaining: progress
                .remaining
                .map(|left| left.saturating_add(left.saturating_add(progress.elapsed).saturating_mul(later))),
        }
    }
}

/// Something that the user should hear of, though the work goes on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notice {
    /// A line of a journal fails its checksum, and is ignored.
    DamagedLine {
        /// The journal.
        path: PathBuf,
        /// The line, from 1.
        line: u64,
    },
    /// A journal supplies part of the count.
    Resuming {
        /// The journal.
        path: PathBuf,
        /// Its method, which the count adopts.
        method: Method,
        /// The number of units in it.
        units: usize,
    },
    /// A new shard takes the method of another shard's journal, and not the one that `Auto` would pick.
    Following {
        /// That journal.
        path: PathBuf,
        /// Its method.
        method: Method,
    },
    /// An automatic journal has been started in this file.
    Journalling(PathBuf),
    /// The automatic journal cannot be kept, for this reason.
    NotJournalling(String),
    /// The file system of this journal has no locks, so a second writer would not be refused.
    Unlocked(PathBuf),
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DamagedLine { path, line } => {
                write!(
                    f,
                    "{} line {line} is damaged and ignored; its unit must be counted again",
                    path.display()
                )
            }
            Self::Resuming { path, method, units } => {
                write!(f, "resuming {}: {units} units of the {method} method are done", path.display())
            }
            Self::Following { path, method } => {
                write!(
                    f,
                    "counting by the {method} method, with which {} was begun; --method overrides that",
                    path.display()
                )
            }
            Self::Journalling(path) => {
                write!(f, "journalling to {}; the same command resumes it", path.display())
            }
            Self::NotJournalling(reason) => write!(f, "counting without a journal: {reason}"),
            Self::Unlocked(path) => {
                write!(f, "{} cannot be locked here; start no second count on it", path.display())
            }
        }
    }
}
