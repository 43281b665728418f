//! Several counts that answer one request. A resume needs all their automatic journals, until the last is done.

use super::counter::Counter;
use super::journal::{Journalling, Recorder, set_aside};
use crate::{Error, Notice};
use std::path::PathBuf;
use std::time::Instant;

/// The seconds below which a finished count is quicker to repeat than to journal.
const WORTH_KEEPING: f64 = 0.05;

/// The counts that are finished.
pub struct Series {
    pub start: Instant,
    /// Those that were over before any automatic journal was due.
    waiting: Vec<Recorder>,
    /// The automatic journals of the others.
    journals: Vec<PathBuf>,
}

impl Series {
    pub fn new() -> Self {
        Self { start: Instant::now(), waiting: vec![], journals: vec![] }
    }

    /// Starts the automatic journals, once they are due.
    pub fn start_journals(
        &mut self,
        journalling: &Journalling,
        current: &mut Recorder,
        notify: &mut dyn FnMut(Notice),
    ) -> Result<(), Error> {
        if matches!(journalling, Journalling::Automatic { delay, .. } if self.start.elapsed() >= *delay) {
            for mut finished in std::mem::take(&mut self.waiting) {
                finished.start(notify)?;
                finished.close(notify)?;
                self.add(finished);
            }
            current.start(notify)?;
        }
        Ok(())
    }

    pub fn add(&mut self, finished: Recorder) {
        match finished.path().filter(|_| finished.is_automatic) {
            Some(path) if self.journals.iter().any(|known| known == path) => {}
            Some(path) => self.journals.push(path.into()),
            None if finished.is_waiting() && finished.seconds() >= WORTH_KEEPING => {
                self.waiting.push(finished)
            }
            None => {}
        }
    }

    /// The time of the finished counts that no journal holds.
    pub fn unsaved_seconds(&self) -> f64 {
        self.waiting.iter().map(Recorder::seconds).sum()
    }
}

impl Counter<'_> {
    /// Makes the counts from now until [`end_series`](Self::end_series) one piece of work, which resumes as a whole.
    ///
    /// The delay of automatic journals then runs from now, and those of finished counts keep their names.
    pub fn begin_series(&mut self) {
        self.series = Some(Series::new());
    }

    /// Renames the series' automatic journals as records of their runs, and returns the new names.
    pub fn end_series(&mut self) -> Vec<PathBuf> {
        let mut records = vec![];
        for journal in self.series.take().into_iter().flat_map(|series| series.journals) {
            match set_aside(&journal) {
                Ok(record) => {
                    (self.on_notice)(Notice::SetAside(record.clone()));
                    records.push(record);
                }
                Err(error) => (self.on_notice)(Notice::NotJournalling(error.to_string())),
            }
        }
        records
    }

    /// Does some work as a series, unless it is part of one already. Also returns the first journal that was set aside.
    pub(super) fn in_series<R>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<R, Error>,
    ) -> Result<(R, Option<PathBuf>), Error> {
        if self.series.is_some() {
            return Ok((work(self)?, None));
        }
        self.begin_series();
        let outcome = work(self);
        // A total that is wrong must not be resumed for ever.
        let is_over = matches!(outcome, Ok(_) | Err(Error::CheckFailed(_)));
        let record = is_over.then(|| self.end_series()).and_then(|records| records.into_iter().next());
        self.series = None;
        Ok((outcome?, record))
    }
}
