//! Projecting a count's time from samples of its own batches.

use super::counter::Counter;
use super::schedule::{Batch, Schedule};
use crate::method::{Plan, Route, Units, Worker};
use crate::simd::Cpu;
use crate::{Board, Cancel, Error, Kernel, Method};
use fastrand::Rng;
use std::time::{Duration, Instant};

/// Samples that each thread aims to take within the time allowed.
const SAMPLES_PER_THREAD: usize = 80;
/// Sampling goes on past the time allowed until there are this many.
const FEWEST_SAMPLES: usize = 12;

/// A projection of a count's time on this machine.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The time of all threads, added up.
    pub core_seconds: f64,
    /// Two standard errors of the sampling, as a share of the time.
    pub relative_error: f64,
    /// The number of samples, or 0 if the count was short enough to be run whole.
    pub samples: usize,
    /// The units that the count has.
    pub units: usize,
    /// The kernel that was timed.
    pub kernel: Kernel,
    /// The threads that ran at once.
    pub threads: usize,
}

impl Counter<'_> {
    /// Projects the time that the split method takes on this board, by sampling for about `allowed`.
    pub fn estimate(&mut self, board: &Board, allowed: Duration) -> Result<Estimate, Error> {
        let (cpu, threads) = (Cpu::select(self.kernel)?, self.runner.thread_limit()?);
        board.check_countable()?;
        let units = Plan::new(board.into(), Method::Split).units;
        let (route, cost) = (Route::Fastest(cpu), units.total_cost());
        let estimate = |core_seconds, relative_error, samples| {
            Ok(Estimate {
                core_seconds,
                relative_error,
                samples,
                units: units.len(),
                kernel: cpu.kernel(),
                threads,
            })
        };
        if cost <= allowed.as_nanos() as f64 * threads as f64 / 4.0 {
            let mut seconds = 0.0;
            self.run(&*units, route, 0..units.len(), 0.0, |news, _| {
                seconds += news.records.iter().map(|record| record.seconds).sum::<f64>();
                Ok(())
            })?;
            return estimate(seconds, 0.0, 0);
        }

        let samples = Samples::new(&*units, cost, threads, allowed);
        let (start, mut projections, mut enough) = (Instant::now(), vec![], false);
        let outcome = self.run(&samples, route, 0..samples.len(), 0.0, |news, _| {
            let cost_of = |sample: usize| samples.batches[sample].cost();
            projections.extend(
                news.records.iter().map(|record| record.sum as f64 / 1e9 * cost / cost_of(record.unit)),
            );
            enough = start.elapsed() >= allowed && projections.len() >= FEWEST_SAMPLES;
            if enough { Err(Error::Cancelled) } else { Ok(()) }
        });
        if !enough {
            outcome?;
        }
        let count = projections.len() as f64;
        let mean = projections.iter().sum::<f64>() / count;
        let variance =
            projections.iter().map(|seconds| (seconds - mean).powi(2)).sum::<f64>() / (count - 1.0);
        estimate(mean, 2.0 * (variance / count).sqrt() / mean, projections.len())
    }
}

/// Batches of the real schedule, drawn in proportion to cost. As a unit, each yields its projected nanoseconds.
struct Samples<'a> {
    units: &'a dyn Units,
    batches: Vec<Batch>,
    /// The cost to spend on each.
    effort: f64,
}

impl<'a> Samples<'a> {
    fn new(units: &'a dyn Units, cost: f64, threads: usize, allowed: Duration) -> Self {
        // Multiples of the golden ratio cover the work evenly, wherever the sampling stops.
        let place = |sample: usize| (sample as f64 * std::f64::consts::GOLDEN_RATIO + 0.5).fract() * cost;
        let mut order: Vec<usize> = (0..4 * SAMPLES_PER_THREAD * threads).collect();
        order.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        let mut schedule = Schedule::new(units, 0..units.len(), cost, threads);
        let (mut batches, mut batch, mut passed) =
            (vec![Batch::default(); order.len()], Batch::default(), 0.0);
        for sample in order {
            while passed <= place(sample) {
                let Some(next) = schedule.next() else { break };
                (passed, batch) = (passed + next.cost(), next);
            }
            batches[sample] = batch.clone();
        }
        Self { units, batches, effort: (allowed.as_nanos() as f64 / SAMPLES_PER_THREAD as f64).max(1e7) }
    }
}

impl Units for Samples<'_> {
    fn len(&self) -> usize {
        self.batches.len()
    }

    fn cost(&self, _: usize) -> f64 {
        self.effort
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        let mut worker = self.units.worker(route);
        Box::new(move |sample: usize, cancel: &Cancel| {
            let (batch, mut rng) = (&self.batches[sample], Rng::with_seed(sample as u64));
            let seconds = worker.sample(&batch.units, self.effort / batch.cost(), &mut rng, cancel)?;
            Ok((seconds * 1e9) as u128)
        })
    }
}
