//! Projecting a count's time from samples of its own batches.

use super::counter::Counter;
use super::progress::Stage;
use super::schedule::{Batch, Schedule};
use super::threads::available_cpus;
use crate::method::{Part, Plan, Route, Units, Worker};
use crate::simd::Cpu;
use crate::{Board, Cancel, Error, Kernel, Method};
use fastrand::Rng;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// The fewest and the most samples that each thread aims to take within the time allowed.
const SAMPLES_PER_THREAD: [usize; 2] = [80, 2000];
/// Longer samples tell little more, as the error comes from the differences between batches.
const SAMPLE_SECONDS: f64 = 1.5;
/// Sampling goes on past the time allowed until there are this many.
const FEWEST_SAMPLES: usize = 12;

/// A projection of a count's time on this machine.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Estimate {
    /// The size of the board.
    pub n: usize,
    /// The time of all threads, added up.
    #[cfg_attr(feature = "serde", serde(rename = "core_hours", serialize_with = "crate::serial::hours"))]
    pub core_seconds: f64,
    /// That shared among the threads.
    pub wall_seconds: f64,
    /// Two standard errors of the sampling, as a share of the time.
    pub relative_error: f64,
    /// The number of samples, or 0 if the count was short enough to be run whole.
    pub samples: usize,
    /// The units that the count has.
    pub units: usize,
    /// The method that was timed, never `Auto`.
    pub method: Method,
    /// The kernel that was timed.
    pub kernel: Kernel,
    /// The threads that the count would have.
    pub threads: usize,
    /// The threads that took the samples at once: no more than there are CPUs and memory for.
    pub sampling_threads: usize,
}

impl Counter<'_> {
    /// Projects the time that counting this board takes, by sampling for about `allowed`.
    pub fn estimate(&mut self, board: &Board, allowed: Duration) -> Result<Estimate, Error> {
        self.method.check(&board.into())?;
        let plan = Plan::new(&board.into(), Part::All, self.method, &self.runner.cancel)?;
        let threads = self.runner.thread_limit()?;
        // Threads that wait for a CPU would make the samples look slow.
        let sampling_threads = self.allowance()?.threads_for(&*plan.units).min(available_cpus());
        let asked = self.runner.threads.replace(sampling_threads);
        let estimate = self.sample(plan, allowed);
        self.runner.threads = asked;
        estimate.map(|estimate| Estimate {
            threads,
            wall_seconds: estimate.core_seconds / threads as f64,
            ..estimate
        })
    }

    fn sample(
        &mut self,
        Plan { problem, method, units, .. }: Plan,
        allowed: Duration,
    ) -> Result<Estimate, Error> {
        let cpu = Cpu::select(self.kernel)?;
        let threads = self.runner.thread_limit()?;
        let cancel = &self.runner.cancel.clone();
        let route = Route::Fastest(cpu);
        let cost = cancel.sum((0..units.len()).map(|unit| units.cost(unit)))?;
        let estimate = |core_seconds: f64, relative_error, samples| {
            Ok(Estimate {
                n: problem.size(),
                core_seconds,
                wall_seconds: core_seconds / threads as f64,
                relative_error,
                samples,
                units: units.len(),
                method,
                kernel: method.kernel_on(cpu),
                threads,
                sampling_threads: threads,
            })
        };
        if cost <= allowed.as_nanos() as f64 * threads as f64 / 4.0 {
            let mut seconds = 0.0;
            self.run(&*units, route, 0..units.len(), 0.0, Stage::only(), |news, _| {
                seconds += news.records.iter().map(|record| record.seconds).sum::<f64>();
                Ok(())
            })?;
            return estimate(seconds, 0.0, 0);
        }

        let samples = Samples::new(&*units, cost, threads, allowed, cancel)?;
        self.run(&samples, route, 0..threads, 0.0, Stage::only(), |_, _| Ok(()))?;
        let paces = samples.paces.into_inner().expect("nothing panics under this lock");
        let projections: Vec<f64> = paces.iter().map(|pace| pace * cost).collect();
        let count = projections.len() as f64;
        let mean = projections.iter().sum::<f64>() / count;
        let variance =
            projections.iter().map(|seconds| (seconds - mean).powi(2)).sum::<f64>() / (count - 1.0);
        estimate(mean, 2.0 * (variance / count).sqrt() / mean, projections.len())
    }
}

/// Batches of the real schedule, drawn in proportion to cost. A unit is one thread's sampling.
struct Samples<'a> {
    units: &'a dyn Units,
    threads: usize,
    per_thread: usize,
    batches: Vec<Batch>,
    /// The cost to spend on each.
    effort: f64,
    /// No sample starts after this. Those that have started are finished: they tend to be the dear ones.
    deadline: Instant,
    started: AtomicUsize,
    /// Each sample's seconds for a unit of cost.
    paces: Mutex<Vec<f64>>,
}

impl<'a> Samples<'a> {
    fn new(
        units: &'a dyn Units,
        cost: f64,
        threads: usize,
        allowed: Duration,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let [fewest, most] = SAMPLES_PER_THREAD;
        let per_thread = ((allowed.as_secs_f64() / SAMPLE_SECONDS) as usize).clamp(fewest, most);
        // Multiples of the golden ratio cover the work evenly, wherever the sampling stops.
        let place = |sample: usize| (sample as f64 * std::f64::consts::GOLDEN_RATIO + 0.5).fract() * cost;
        let mut order: Vec<usize> = (0..4 * per_thread * threads).collect();
        order.sort_by(|&a, &b| place(a).total_cmp(&place(b)));
        let mut schedule = Schedule::new(units, 0..units.len(), cost, threads);
        let mut batches = vec![Batch::default(); order.len()];
        let mut batch = Batch::default();
        let mut passed = 0.0;
        for sample in order {
            while passed <= place(sample) {
                cancel.check()?;
                let Some(next) = schedule.next() else { break };
                (passed, batch) = (passed + next.cost(), next);
            }
            batches[sample] = batch.clone();
        }
        Ok(Self {
            units,
            threads,
            per_thread,
            batches,
            effort: (allowed.as_nanos() as f64 / per_thread as f64).max(1e7),
            deadline: Instant::now() + allowed,
            started: AtomicUsize::new(0),
            paces: Mutex::default(),
        })
    }

    fn next(&self) -> Option<(usize, &Batch)> {
        let sample = self.started.fetch_add(1, Ordering::Relaxed);
        let is_wanted = sample < FEWEST_SAMPLES || Instant::now() < self.deadline;
        Some((sample, self.batches.get(sample).filter(|_| is_wanted)?))
    }
}

impl Units for Samples<'_> {
    fn len(&self) -> usize {
        self.threads
    }

    fn cost(&self, _: usize) -> f64 {
        self.effort * self.per_thread as f64
    }

    fn worker(&self, route: Route) -> Box<dyn Worker + '_> {
        let mut worker = self.units.worker(route);
        Box::new(move |_, cancel: &Cancel| {
            while let Some((sample, batch)) = self.next() {
                let mut rng = Rng::with_seed(sample as u64);
                let seconds = worker.sample(&batch.units, self.effort / batch.cost(), &mut rng, cancel)?;
                self.paces.lock().expect("nothing panics under this lock").push(seconds / batch.cost());
            }
            Ok(0)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_time_buys_more_samples_and_not_longer_ones() {
        let units = Plan::open(22, Method::Ring).units;
        let cost = (0..units.len()).map(|unit| units.cost(unit)).sum();
        let [short, long] = [150, 600].map(|seconds| {
            Samples::new(&*units, cost, 1, Duration::from_secs(seconds), &Cancel::new()).unwrap()
        });
        assert_eq!(long.batches.len(), 4 * short.batches.len());
        assert_eq!(long.effort, short.effort);
    }
}
