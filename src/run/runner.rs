//! The one runner: it hands batches of units to a rayon pool and reports their sums as they come.

use super::deadline::Deadline;
use super::schedule::{Batch, Schedule};
use super::threads::{self, ThreadHook, available_cpus};
use crate::method::pace::{Pace, Thinning};
use crate::method::{Route, Units, Worker};
use crate::{Cancel, Error};
use rayon::iter::{ParallelBridge, ParallelIterator};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long the calling thread waits for news before it reports that there is none.
const TICK: Duration = Duration::from_millis(100);
/// Nanoseconds of work that repay starting a thread.
const THREAD_COST: f64 = 5e5;

/// A finished unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    pub unit: usize,
    pub sum: u128,
    /// Its share, by cost, of its batch's time.
    pub seconds: f64,
}

/// Units that have been finished, and the cost of the work done since the last news. Either may be none.
#[derive(Default)]
pub struct News {
    pub records: Vec<Record>,
    pub cost: f64,
    /// The time that went into a batch which was given up.
    pub lost_seconds: f64,
}

/// The threads that may be used, and the switch that stops them.
#[derive(Clone, Default)]
pub struct Runner {
    /// If not given: the CPUs that the process may use, or fewer for very little work.
    pub threads: Option<usize>,
    pub on_thread_start: Option<ThreadHook>,
    pub cancel: Cancel,
    pub deadline: Option<Instant>,
}

impl Runner {
    pub const MAX_THREADS: usize = 4096;

    pub fn thread_limit(&self) -> Result<usize, Error> {
        match self.threads.unwrap_or_else(|| available_cpus().min(Self::MAX_THREADS)) {
            threads @ 1..=Self::MAX_THREADS => Ok(threads),
            threads => Err(Error::Invalid(format!(
                "{threads} threads: the number runs from 1 to {}",
                Self::MAX_THREADS
            ))),
        }
    }

    pub fn pool(&self, threads: usize) -> Result<rayon::ThreadPool, Error> {
        threads::pool(threads, self.on_thread_start.clone())
    }

    /// Computes the pending units, which come in rising order and have this cost in all.
    /// `report` runs on the calling thread,
    /// after each batch and at each tick; an error from it stops the run.
    pub fn run(
        &self,
        units: &dyn Units,
        route: Route,
        pending: impl DoubleEndedIterator<Item = usize> + Clone + Send,
        cost: f64,
        mut report: impl FnMut(News) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let units_left = pending.clone().take(Self::MAX_THREADS).count();
        let by_cost = (cost / THREAD_COST) as usize;
        let busy = if units.is_divisible() { units_left.max(by_cost / 20) } else { units_left };
        let worthwhile = if self.threads.is_some() { busy } else { busy.min(by_cost) };
        let threads = self.thread_limit()?.min(worthwhile).max(1);
        let mut schedule = Schedule::new(units, pending, cost, threads);
        self.cancel.check()?;
        if threads == 1
            && cost < 10.0 * THREAD_COST
            && self.on_thread_start.is_none()
            && self.deadline.is_none()
        {
            let mut worker = units.worker(route);
            return schedule.try_for_each(|batch| report(compute(&mut *worker, &batch, &self.cancel, drop)?));
        }

        let (sender, receiver) = mpsc::channel();
        let stop = self.cancel.child();
        let failure = Mutex::new(None);
        let fail = |error| {
            let mut failure = failure.lock().expect("nothing panics under this lock");
            // What goes wrong while stopping matters more than the stop.
            if matches!(*failure, None | Some(Error::Cancelled)) {
                *failure = Some(error);
            }
            stop.cancel();
        };
        let deadline = Deadline::new(self.deadline);
        let mut has_skipped = false;
        let admitted = schedule.filter(|batch| {
            // Once stopped, the next batch fails at once, and ends the search for one that fits.
            let fits = stop.is_cancelled() || deadline.admits(batch.cost());
            has_skipped |= !fits;
            fits
        });
        self.pool(threads)?.in_place_scope(|scope| {
            // If `report` panics, the workers must not go on for weeks.
            let _guard = StopOnPanic(&stop);
            scope.spawn(|_| {
                let sender = sender;
                let start = || (units.worker(route), StopOnPanic(&stop));
                admitted.par_bridge().try_for_each_init(start, |(worker, _), batch| {
                    let began = Instant::now();
                    let news = compute(&mut **worker, &batch, &stop, |news| _ = sender.send(news));
                    let seconds = began.elapsed().as_secs_f64();
                    match news {
                        Ok(_) => deadline.add(seconds, batch.cost()),
                        Err(_) => _ = sender.send(News { lost_seconds: seconds, ..News::default() }),
                    }
                    sender.send(news.map_err(fail).ok()?).ok()
                });
            });
            loop {
                match receiver.recv_timeout(TICK) {
                    Err(RecvTimeoutError::Disconnected) => break,
                    news => report(news.unwrap_or_default()).unwrap_or_else(fail),
                }
                if deadline.has_passed() {
                    stop.cancel();
                }
            }
        });
        match failure.into_inner().expect("nothing panics under this lock") {
            Some(Error::Cancelled) if !self.cancel.is_cancelled() => Err(Error::OutOfTime),
            None if has_skipped => Err(Error::OutOfTime),
            failure => failure.map_or(Ok(()), Err),
        }
    }
}

/// Gives `interim` news of a long batch on the way, and returns the last.
fn compute(
    worker: &mut dyn Worker,
    batch: &Batch,
    cancel: &Cancel,
    interim: impl Fn(News),
) -> Result<News, Error> {
    cancel.check()?;
    let start = Instant::now();
    let cost = batch.cost();
    let mut reported = 0.0;
    let report = &mut |share: f64| {
        if share * cost >= reported + TICK.as_nanos() as f64 {
            interim(News { cost: share * cost - reported, ..News::default() });
            reported = share * cost;
        }
    };
    let pace = &mut Pace { cancel, threads: batch.threads, report, thinning: &mut Thinning::none() };
    let sums = worker.count_at(&batch.units, pace)?;
    if sums.len() != batch.units.len() {
        return Err(Error::CheckFailed(format!("{} units gave {} sums", batch.units.len(), sums.len())));
    }
    let seconds_per_cost = start.elapsed().as_secs_f64() / cost;
    let record =
        |((&unit, sum), cost): ((&usize, u128), &f64)| Record { unit, sum, seconds: cost * seconds_per_cost };
    Ok(News {
        records: batch.units.iter().zip(sums).zip(&batch.costs).map(record).collect(),
        cost: cost - reported,
        lost_seconds: 0.0,
    })
}

struct StopOnPanic<'a>(&'a Cancel);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.cancel();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Forgetful;

    impl Worker for Forgetful {
        fn count_at(&mut self, batch: &[usize], _: &mut Pace) -> Result<Vec<u128>, Error> {
            Ok(vec![1; batch.len() - 1])
        }
    }

    #[test]
    fn a_worker_that_returns_too_few_sums_fails_the_run() {
        let batch = Batch { units: vec![4, 5], costs: vec![1.0; 2], threads: 1 };
        assert!(matches!(compute(&mut Forgetful, &batch, &Cancel::new(), drop), Err(Error::CheckFailed(_))));
    }
}
