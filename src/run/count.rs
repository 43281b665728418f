//! Counting a board, or one shard of it.

use super::counter::Counter;
use super::journal::{Journalling, Recorder, Request, begun_with_split, checked_sum};
use super::progress::Stage;
use super::published::{Standing, judge};
use super::recheck::{Comparison, Twice};
use super::runner::Record;
use super::series::Series;
use super::shard::Shard;
use crate::board::Problem;
use crate::method::{Part, Route, method_of_shards};
use crate::simd::Cpu;
use crate::{Board, Error, Kernel, Method, Notice};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// A finished count.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: usize,
    /// The number of solutions.
    #[cfg_attr(feature = "serde", serde(rename = "count", serialize_with = "crate::serial::text"))]
    pub total: u128,
    /// How the total stands with the published ones.
    pub standing: Standing,
    /// How it was computed.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub work: Work,
}

/// What a run did.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Work {
    /// The method used, never `Auto`.
    pub method: Method,
    /// The kernel used, never `Auto`.
    pub kernel: Kernel,
    /// The threads that it was allowed.
    pub threads: usize,
    /// Its time by the clock.
    #[cfg_attr(feature = "serde", serde(rename = "seconds", serialize_with = "crate::serial::seconds"))]
    pub elapsed: Duration,
    /// The time that its threads spent counting, added up.
    #[cfg_attr(feature = "serde", serde(rename = "busy_seconds", serialize_with = "crate::serial::seconds"))]
    pub busy: Duration,
    /// The units of the count or the shard.
    pub units: usize,
    /// How many of them came from a journal.
    pub resumed_units: usize,
    /// The journal, if one was kept.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::serial::path"))]
    pub journal: Option<PathBuf>,
}

/// The weighted sums of some units, and how they were computed.
pub(super) struct Tally {
    /// One for each of the units' totals.
    pub sums: Vec<u128>,
    pub divisor: u128,
    pub work: Work,
}

impl Counter<'_> {
    /// Counts the solutions of a board: an empty one up to [`Board::MAX_COUNTED_SIZE`], or any with constraints.
    ///
    /// A total that differs from a confirmed published one is withheld as [`Error::CheckFailed`]. Where there is
    /// none, about a hundredth of the units are counted twice, and a difference ends the count likewise.
    pub fn count(&mut self, board: &Board) -> Result<Count, Error> {
        let (mut count, record) =
            self.in_series(|counter| counter.count_stage(&board.into(), Stage::only()))?;
        count.work.journal = record.or(count.work.journal);
        Ok(count)
    }

    pub(super) fn count_stage(&mut self, problem: &Problem, stage: Stage) -> Result<Count, Error> {
        let Tally { sums, divisor, work } = self.sum(problem, Part::All, Shard::WHOLE, stage)?;
        let (total, standing) = judge(problem, sums[0], divisor)?;
        Ok(Count { n: problem.size(), total, standing, work })
    }

    /// Counts one share into the [`journal`](Self::journal). [`Journals`](crate::Journals) adds the shares up.
    pub fn count_shard(&mut self, board: &Board, shard: Shard) -> Result<Work, Error> {
        if !matches!(self.journalling, Journalling::File(_)) {
            return Err(Error::Invalid("a shard needs a journal to hold its results".into()));
        }
        Ok(self.sum(&board.into(), Part::All, shard, Stage::only())?.work)
    }

    /// A shard that has no journal yet must take the method of those that have.
    fn method_for(&mut self, problem: &Problem, part: Part, shard: Shard) -> Result<Method, Error> {
        let Journalling::File(path) = &self.journalling else {
            // It has no units then. Another method may have too many even to list.
            return Ok(if part.of(problem).is_hopeless() { Method::Tightest } else { self.method });
        };
        let is_new = !path.metadata().is_ok_and(|metadata| metadata.len() > 0);
        if self.method != Method::Auto || shard.shares() == 1 || !is_new {
            return Ok(self.method);
        }
        match Method::prefers_ring(problem).then(|| begun_with_split(path, problem)).flatten() {
            Some(path) => (self.on_notice)(Notice::Following { path, method: Method::Split }),
            None => return method_of_shards(problem, &self.runner.cancel),
        }
        Ok(Method::Split)
    }

    pub(super) fn sum(
        &mut self,
        problem: &Problem,
        part: Part,
        shard: Shard,
        stage: Stage,
    ) -> Result<Tally, Error> {
        let start = Instant::now();
        let cpu = Cpu::select(self.kernel)?;
        let allowance = self.allowance()?;
        self.method.check(&part.of(problem))?;
        let method = self.method_for(problem, part, shard)?;
        let route = Route::Fastest(cpu);
        let request = Request {
            problem,
            part,
            method,
            route,
            shard: Some(shard),
            allowance,
            cancel: &self.runner.cancel,
        };
        let mut recorder = Recorder::open(&self.journalling, &request, &mut self.on_notice)?;
        let ledger = recorder.ledger.clone();
        let units = &*ledger.plan.units;
        let is_mine = shard.members(units, &self.runner.cancel)?;
        let all_units = is_mine.iter().filter(|&&is_mine| is_mine).count();
        let resumed = ledger.records().filter(|record| is_mine[record.unit]);
        let resumed_cost = self.runner.cancel.sum(resumed.clone().map(|record| units.cost(record.unit)))?;
        let resumed_units = resumed.clone().count();

        let mut sums = vec![0; units.totals()];
        let mut add = |record: Record| {
            let sum = &mut sums[record.unit % units.totals()];
            checked_sum(*sum, [record].into_iter()).map(|larger| *sum = larger)
        };
        resumed.clone().try_for_each(&mut add)?;
        let mut summed = resumed_units;
        let [mut busy, mut lost] = [0.0; 2];
        let twice = &Twice::new(&ledger, cpu, self.recheck_from);
        let mut comparison = Comparison::default();
        let pending = (0..units.len()).filter(|&unit| is_mine[unit]).flat_map(|unit| twice.pending(unit));
        let journalling = self.journalling.clone();
        let mut series = self.series.take();
        let outcome = self.run(twice, route, pending, resumed_cost, stage, |news, notify| {
            lost += news.lost_seconds;
            for alike in news.records.chunk_by(|a, b| a.unit % 2 == b.unit % 2) {
                let records: Vec<Record> =
                    alike.iter().map(|&record| Record { unit: record.unit / 2, ..record }).collect();
                recorder.add(twice.route(alike[0].unit), &records, notify)?;
                for record in records {
                    busy += record.seconds;
                    if comparison.add(twice, &record)? {
                        add(record)?;
                        summed += 1;
                    }
                }
            }
            recorder.tend(notify)?;
            series
                .as_mut()
                .map_or(Ok(()), |series| series.start_journals(&journalling, &mut recorder, notify))
        });
        self.series = series;
        recorder.close(&mut self.on_notice)?;
        let journal = recorder.path().map(PathBuf::from);
        if let Err(error @ (Error::Cancelled | Error::OutOfTime | Error::OutOfMemory)) = outcome {
            let earlier: f64 = resumed.map(|record| record.seconds).sum();
            let unsaved = self.series.as_ref().map_or(0.0, Series::unsaved_seconds);
            let (saved_units, saved) = if journal.is_some() { (summed, earlier + busy) } else { (0, 0.0) };
            let lost = lost + unsaved + if journal.is_some() { 0.0 } else { busy };
            let [saved, lost] =
                [saved, lost].map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
            (self.on_notice)(Notice::Stopped { journal, saved_units, units: all_units, saved, lost });
            return Err(error);
        }
        outcome?;
        if summed != all_units {
            return Err(Error::CheckFailed("some unit was not summed exactly once".into()));
        }
        if let Some(series) = &mut self.series {
            series.add(recorder);
        }

        let method = ledger.plan.method;
        let work = Work {
            method,
            kernel: method.kernel_on(cpu),
            threads: allowance.threads_for(units),
            elapsed: start.elapsed(),
            busy: Duration::from_secs_f64(busy),
            units: summed,
            resumed_units,
            journal,
        };
        Ok(Tally { sums, divisor: units.divisor(), work })
    }
}
