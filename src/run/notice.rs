//! What a run tells its caller on the way.

use crate::{Difference, Method};
use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

/// Something that the user should hear of, beside the result.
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
    /// A journal was deleted, replaced or cut during the count, and has been made whole again.
    Rewritten {
        /// The journal.
        path: PathBuf,
        /// The records that it had lost.
        units: usize,
    },
    /// The automatic journal of a finished count has been renamed to this, as the record of the run.
    SetAside(PathBuf),
    /// A count has ended before it was finished.
    Stopped {
        /// The journal from which it can resume, if there is one.
        journal: Option<PathBuf>,
        /// The units that are in it.
        saved_units: usize,
        /// The units that the count or the shard has.
        units: usize,
        /// The threads' time that the saved units took, added up.
        saved: Duration,
        /// Their time that went into work which must be done again.
        lost: Duration,
    },
    /// Two different routes agree on a unit's sum, and it is taken in place of a record's.
    Overruled {
        /// The unit's number.
        unit: usize,
        /// The record's file and line.
        place: String,
        /// The sum in the record.
        recorded: u128,
        /// The sum that is taken.
        agreed: u128,
    },
    /// The memory does not suffice for all the threads.
    FewerThreads {
        /// The threads that were allowed.
        asked: usize,
        /// The threads that run.
        threads: usize,
        /// The bytes that each may need.
        each: u64,
        /// The bytes that there are.
        memory: u64,
    },
    /// An audit could not reproduce a record.
    Differs(Difference),
    /// An audit has ended before it was finished.
    AuditStopped {
        /// The units that it recomputed.
        checked: usize,
        /// How many of those differ.
        differing: usize,
        /// The units that it was to recompute.
        chosen: usize,
    },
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
            Self::Rewritten { path, units } => {
                write!(
                    f,
                    "{} was deleted or changed during the count; {units} units have been written again",
                    path.display()
                )
            }
            Self::SetAside(path) => write!(f, "the record of this run is {}", path.display()),
            Self::Stopped { journal, saved_units, units, saved, lost } => {
                let [saved, lost] = [saved, lost].map(Duration::as_secs_f64);
                match journal.as_ref().filter(|_| *saved_units > 0) {
                    Some(path) => write!(
                        f,
                        "stopped: {saved_units} of {units} units, which took {saved:.1} core-seconds, are saved in {}, and \
                         {lost:.1} core-seconds are lost; the same command resumes it",
                        path.display()
                    ),
                    None => write!(
                        f,
                        "stopped: none of its {units} units is saved, and {lost:.1} core-seconds are lost"
                    ),
                }
            }
            Self::Overruled { unit, place, recorded, agreed } => {
                write!(
                    f,
                    "unit {unit} is taken as {agreed}, on which two routes agree, and not as {recorded} at {place}"
                )
            }
            Self::FewerThreads { asked, threads, each, memory } => {
                let [each, memory] = [each, memory].map(|bytes| bytes / 1_000_000);
                write!(
                    f,
                    "running {threads} of {asked} threads: each may need {each} MB, and this process may use {memory} MB"
                )
            }
            Self::Differs(Difference { unit, place, recorded, recomputed }) => {
                write!(f, "unit {unit} differs: {place} has {recorded}, but it recomputes as {recomputed}")
            }
            Self::AuditStopped { checked, differing, chosen } => {
                write!(
                    f,
                    "stopped after auditing {checked} of the {chosen} units chosen, of which {differing} differ"
                )
            }
            Self::Unlocked(path) => {
                write!(f, "{} cannot be locked here; start no second count on it", path.display())
            }
        }
    }
}
