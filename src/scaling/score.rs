//! Timing a workload on one thread and on many.
//!
//! Every thread goes through the whole workload again and again, and the threads' speeds add up. So the work is the
//! same on any number of cores, and a slow core holds up no fast one, as in a long count.

use super::measure::{Rig, side_by_side};
use super::results::{Measurement, Results, Sample, Sampling};
use super::workload::Workload;
use anyhow::Result;
use cpu_time::ThreadTime;
use n_queens::{Board, Cancel, Error, Units};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// For the whole ladder.
pub const SCORE_TIME: Duration = Duration::from_secs(36);

/// One thread's time for the workload.
#[derive(Clone, Copy)]
struct Pass {
    seconds: f64,
    cpu_seconds: f64,
}

/// The threads of one rung of the ladder.
struct Heat<'a> {
    rig: &'a Rig,
    workload: &'a Workload,
    units: &'a Units,
    threads: usize,
    /// How many have yet to finish a pass. The others go on until then, so that the load stays the same.
    unfinished: AtomicUsize,
    stop: Cancel,
}

impl Rig {
    /// `tick` gets the time that has passed. If cancelled, keeps the rungs that have been measured.
    pub fn score(&self, tick: impl Fn(Duration)) -> Result<Results> {
        let workload = Workload::of(self.method)?;
        let units = &Units::new(&Board::new(workload.n)?, workload.method)?;
        let kernel = units.counter(self.kernel)?.kernel();
        let start = Instant::now();
        let mut measurements = vec![];
        for &threads in &self.ladder {
            let heat =
                Heat { rig: self, workload, units, threads, unfinished: threads.into(), stop: Cancel::new() };
            let end = Instant::now() + SCORE_TIME / self.ladder.len() as u32;
            let watch = || {
                while !heat.stop.is_cancelled() {
                    std::thread::sleep(Duration::from_millis(50));
                    tick(start.elapsed());
                    let is_over = Instant::now() >= end && heat.unfinished.load(Ordering::Relaxed) == 0;
                    if is_over || self.cancel.is_cancelled() {
                        heat.stop.cancel();
                    }
                }
            };
            let passes = side_by_side(threads, &heat.stop, |thread| heat.run(thread), watch)?;
            if self.cancel.is_cancelled() {
                break;
            }
            measurements.push(Measurement { threads, samples: samples(&passes) });
        }
        let results = self.results(workload.n, workload.method, kernel, measurements)?;
        let sampling = Sampling { name: workload.name(), share: 1.0 / workload.stride as f64 };
        Ok(Results { weak: true, workload: Some(sampling), ..results })
    }
}

impl Heat<'_> {
    fn run(&self, thread: usize) -> Result<Vec<Pass>> {
        self.rig.pinning.iter().try_for_each(|pinning| pinning.pin(thread))?;
        let mut counter = self.units.counter(self.rig.kernel)?.cancel_on(self.stop.clone());
        let mut units = self.workload.units(self.units.len());
        // Otherwise all threads would need the most memory at the same moments.
        let first = thread * units.len() / self.threads;
        units.rotate_left(first);
        let mut passes = vec![];
        loop {
            let start = Instant::now();
            let cpu_start = ThreadTime::try_now()?;
            match self.workload.run(&mut counter, &units) {
                Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => return Ok(passes),
                outcome => outcome?,
            }
            let cpu_seconds = cpu_start.try_elapsed()?.as_secs_f64();
            passes.push(Pass { seconds: start.elapsed().as_secs_f64(), cpu_seconds });
            if passes.len() == 1 {
                self.unfinished.fetch_sub(1, Ordering::Relaxed);
            }
        }
    }
}

/// One for each pass that all threads made, as if each had had the mean speed. The first only warms up, if there are others.
fn samples(passes: &[Vec<Pass>]) -> Vec<Sample> {
    let rounds = passes.iter().map(Vec::len).min().unwrap_or(0);
    let threads = passes.len() as f64;
    let sample = |round: usize| {
        let passes = || passes.iter().map(|passes| passes[round]);
        let seconds = threads / passes().map(|pass| 1.0 / pass.seconds).sum::<f64>();
        let cpus: f64 = passes().map(|pass| pass.cpu_seconds / pass.seconds).sum();
        Sample { seconds, busy_seconds: threads * seconds, cpu_seconds: Some(cpus * seconds) }
    };
    (usize::from(rounds > 1)..rounds).map(sample).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_speeds_of_unlike_cores_add_up() {
        let pass = |seconds, cpu_seconds| Pass { seconds, cpu_seconds };
        let samples = samples(&[
            vec![pass(9.0, 9.0), pass(1.0, 1.0), pass(1.0, 1.0)],
            vec![pass(9.0, 9.0), pass(3.0, 1.5)],
        ]);
        let [Sample { seconds, busy_seconds, cpu_seconds }] = samples[..] else {
            panic!("one round is left")
        };
        // Two passes in 1.5 s are 1 + 1/3 a second.
        assert_eq!((seconds, busy_seconds, cpu_seconds), (1.5, 3.0, Some(2.25)));
    }
}
