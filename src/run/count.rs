//! Counting a board, or one shard of it.

use super::counter::{Counter, Journalling};
use super::journal::{Recorder, begun_with_split, checked_sum};
use super::published::{Standing, judge};
use super::shard::Shard;
use crate::board::Problem;
use crate::method::{Plan, Route};
use crate::simd::Cpu;
use crate::{Board, Error, Kernel, Method, Notice};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A finished count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number of solutions.
    pub total: u128,
    /// How the total stands with the published ones.
    pub standing: Standing,
    /// How it was computed.
    pub work: Work,
}

/// What a run did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Work {
    /// The method used, never `Auto`.
    pub method: Method,
    /// The kernel used, never `Auto`.
    pub kernel: Kernel,
    /// The threads that it was allowed.
    pub threads: usize,
    /// Its time by the clock.
    pub elapsed: Duration,
    /// The time that its threads spent counting, added up.
    pub busy: Duration,
    /// The units of the count or the shard.
    pub units: usize,
    /// How many of them came from a journal.
    pub resumed_units: usize,
    /// The journal, if one was kept.
    pub journal: Option<PathBuf>,
}

impl Counter<'_> {
    /// Counts the solutions of a board of up to [`Board::MAX_COUNTED_SIZE`].
    ///
    /// A total that differs from a confirmed published one is withheld as [`Error::CheckFailed`].
    pub fn count(&mut self, board: &Board) -> Result<Count, Error> {
        let (plan, sum, work) = self.sum(board, Shard::WHOLE)?;
        let (total, standing) = judge(&plan.problem, sum, plan.units.divisor())?;
        Ok(Count { total, standing, work })
    }

    /// Counts one share into the [`journal`](Self::journal). [`Journals`](crate::Journals) adds the shares up.
    pub fn count_shard(&mut self, board: &Board, shard: Shard) -> Result<Work, Error> {
        if !matches!(self.journalling, Journalling::File(_)) {
            return Err(Error::Invalid("a shard needs a journal to hold its results".into()));
        }
        self.sum(board, shard).map(|(_, _, work)| work)
    }

    /// A shard that has no journal yet must take the method of those that have.
    fn method_for(&mut self, problem: &Problem, shard: Shard) -> Method {
        let Journalling::File(path) = &self.journalling else { return self.method };
        let is_new = !path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        let may_differ =
            self.method == Method::Auto && shard != Shard::WHOLE && is_new && Method::prefers_ring(problem);
        let Some(path) = may_differ.then(|| begun_with_split(path, problem)).flatten() else {
            return self.method;
        };
        (self.on_notice)(Notice::Following { path, method: Method::Split });
        Method::Split
    }

    fn sum(&mut self, board: &Board, shard: Shard) -> Result<(Plan, u128, Work), Error> {
        let (start, cpu, threads) = (Instant::now(), Cpu::select(self.kernel)?, self.runner.thread_limit()?);
        board.check_countable()?;
        self.method.check(&board.into())?;
        let method = self.method_for(&board.into(), shard);
        let (mut recorder, ledger) =
            Recorder::open(&self.journalling, board.into(), method, cpu.kernel(), &mut self.on_notice)?;
        let units = &*ledger.plan.units;
        let is_mine = shard.members(units);
        let mine = (0..units.len()).filter(|&unit| is_mine[unit]);
        let resumed = mine.clone().filter_map(|unit| ledger.record(unit));
        let resumed_cost = resumed.clone().map(|record| units.cost(record.unit)).sum();

        let (mut sum, mut summed, mut busy) =
            (checked_sum(0, resumed.clone())?, resumed.clone().count(), 0.0);
        let pending = mine.clone().filter(|&unit| ledger.record(unit).is_none());
        let outcome = self.run(units, Route::Fastest(cpu), pending, resumed_cost, |news, notify| {
            sum = checked_sum(sum, news.records.iter().copied())?;
            summed += news.records.len();
            busy += news.records.iter().map(|record| record.seconds).sum::<f64>();
            recorder.add(&news.records, notify)
        });
        let journal = recorder.close(outcome.is_ok() && self.stage.is_none(), &mut self.on_notice)?;
        outcome?;
        if summed != mine.count() {
            return Err(Error::CheckFailed("some unit was not summed exactly once".into()));
        }

        let method = ledger.plan.method;
        let work = Work {
            method,
            kernel: if matches!(method, Method::Flags | Method::Swap) {
                Kernel::Portable
            } else {
                cpu.kernel()
            },
            threads,
            elapsed: start.elapsed(),
            busy: Duration::from_secs_f64(busy),
            units: summed,
            resumed_units: resumed.count(),
            journal,
        };
        Ok((ledger.plan, sum, work))
    }
}
