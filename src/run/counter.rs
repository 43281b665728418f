//! The builder that holds the settings of a run, and starts the runner with them.

use super::journal::Journalling;
use super::progress::{Meter, Progress, Stage};
use super::published::LAST_CONFIRMED;
use super::runner::{News, Runner};
use super::series::Series;
use super::threads::Allowance;
use crate::method::{Route, Units};
use crate::{Cancel, Error, Kernel, Method, Notice};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Settings for counting, estimating and auditing.
///
/// Each run starts a thread pool of its own. Callbacks, but for `on_thread_start`, run on the calling thread.
/// A counter can move to another thread.
///
/// ```
/// use n_queens::{Board, Counter, Method};
///
/// let mut board = Board::new(8)?;
/// board.place(0, 3)?;
/// let count = Counter::new().method(Method::Split).threads(2).count(&board)?;
/// assert_eq!(count.total, 18);
/// # Ok::<(), n_queens::Error>(())
/// ```
#[must_use]
pub struct Counter<'a> {
    pub(super) method: Method,
    pub(super) kernel: Kernel,
    pub(super) runner: Runner,
    pub(super) journalling: Journalling,
    pub(super) memory: Option<u64>,
    /// The least size of an empty board whose count rechecks some of its units.
    pub(super) recheck_from: usize,
    pub(super) series: Option<Series>,
    pub(super) on_progress: Box<dyn FnMut(Progress) + Send + 'a>,
    pub(super) on_notice: Box<dyn FnMut(Notice) + Send + 'a>,
}

impl Default for Counter<'_> {
    fn default() -> Self {
        Self {
            method: Method::Auto,
            kernel: Kernel::Auto,
            runner: Runner::default(),
            journalling: Journalling::Off,
            memory: None,
            recheck_from: LAST_CONFIRMED + 1,
            series: None,
            on_progress: Box::new(drop),
            on_notice: Box::new(drop),
        }
    }
}

impl<'a> Counter<'a> {
    /// The most threads that may be asked for.
    pub const MAX_THREADS: usize = Runner::MAX_THREADS;

    /// The fastest method and kernel, on the CPUs that the process may use, with no journal.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the method. A journal that is resumed overrides it.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Chooses the instruction set.
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Sets the number of threads, from 1 to [`Self::MAX_THREADS`]. No more start than there are units of work.
    pub fn threads(mut self, threads: usize) -> Self {
        self.runner.threads = Some(threads);
        self
    }

    /// Lets this switch stop the work.
    pub fn cancel_on(mut self, cancel: Cancel) -> Self {
        self.runner.cancel = cancel;
        self
    }

    /// Starts no work that should not be finished by then, and gives up any that is not. If some is left, the
    /// result is [`Error::OutOfTime`].
    pub fn deadline(mut self, end: Instant) -> Self {
        self.runner.deadline = Some(end);
        self
    }

    /// Runs no more threads than should fit in this many bytes, but at least one.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Appends each finished unit to this file, and resumes from what it already holds.
    pub fn journal(self, path: impl Into<PathBuf>) -> Self {
        Self { journalling: Journalling::File(path.into()), ..self }
    }

    /// Starts a journal in this folder once a count has run for `delay`, and resumes any that an
    /// unfinished run of the same count left there. Trouble with it is a [`Notice`], not an error.
    pub fn automatic_journal(self, folder: impl Into<PathBuf>, delay: Duration) -> Self {
        Self { journalling: Journalling::Automatic { folder: folder.into(), delay }, ..self }
    }

    /// Calls `callback` whenever work finishes, and at least ten times a second.
    pub fn on_progress(self, callback: impl FnMut(Progress) + Send + 'a) -> Self {
        Self { on_progress: Box::new(callback), ..self }
    }

    /// Calls `callback` with news of the journal, and with each difference that an audit finds.
    pub fn on_notice(self, callback: impl FnMut(Notice) + Send + 'a) -> Self {
        Self { on_notice: Box::new(callback), ..self }
    }

    /// Calls `callback` on each worker thread as it starts, with its number from 0, for example to pin it.
    pub fn on_thread_start(mut self, callback: impl Fn(usize) + Send + Sync + 'static) -> Self {
        self.runner.on_thread_start = Some(Arc::new(callback));
        self
    }

    pub(super) fn allowance(&self) -> Result<Allowance, Error> {
        Ok(Allowance { threads: self.runner.thread_limit()?, memory: self.memory })
    }

    /// Computes the pending units and reports progress, of which earlier runs did `resumed_cost`.
    pub(super) fn run(
        &mut self,
        units: &dyn Units,
        route: Route,
        pending: impl DoubleEndedIterator<Item = usize> + Clone + Send,
        resumed_cost: f64,
        stage: Stage,
        mut receive: impl FnMut(&News, &mut dyn FnMut(Notice)) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let cost = self.runner.cancel.sum(pending.clone().map(|unit| units.cost(unit)))?;
        let mut meter = Meter::new(resumed_cost, cost);
        let mut runner = self.runner.clone();
        let allowance = self.allowance()?;
        let threads = allowance.threads_for(units);
        if let Some(memory) = allowance.memory.filter(|_| threads < allowance.threads) {
            (self.on_notice)(Notice::FewerThreads {
                asked: allowance.threads,
                threads,
                each: units.memory(),
                memory,
            });
            runner.threads = Some(threads);
        }
        runner.run(units, route, pending, cost, |news| {
            receive(&news, &mut self.on_notice)?;
            (self.on_progress)(stage.of_whole(meter.advance(news.cost)));
            Ok(())
        })
    }
}
