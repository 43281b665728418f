//! Timing whole counts on a ladder of thread counts.

use super::Machine;
use super::pinning::Pinning;
use super::results::{Measurement, Results, SCHEMA, Sample};
use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use n_queens::{Board, Cancel, Counter, Error, Kernel, Method, Work};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::time::{Duration, Instant};

/// The least that the widest run lasts on a board that the benchmark picks.
const WIDEST_RUN_SECONDS: f64 = 0.5;
/// A trial run is cut off after this long, and its time projected.
const TRIAL: Duration = Duration::from_secs(1);

/// What to measure on, and with.
pub struct Rig {
    pub machine: Machine,
    pub ladder: Vec<usize>,
    pub method: Method,
    pub kernel: Kernel,
    pub pinning: Option<Pinning>,
    pub cancel: Cancel,
}

/// How whole counts are timed.
#[derive(Clone, Copy)]
pub struct Rounds {
    pub weak: bool,
    pub runs: usize,
    pub warmup: usize,
}

impl Rig {
    /// The board size, picked if not given, and the seconds that the whole benchmark should take.
    pub fn plan(&self, n: Option<usize>, largest: usize, rounds: Rounds) -> Result<(usize, f64)> {
        let widest = if rounds.weak { 1 } else { self.ladder[self.ladder.len() - 1] };
        let mut size = 0;
        let mut seconds = 0.0;
        for candidate in n.map_or(8..=largest, |n| n..=n) {
            size = candidate;
            seconds = self.trial(candidate, widest)?;
            // The first run of a size is slower than the timed ones will be.
            if seconds >= 1.2 * WIDEST_RUN_SECONDS {
                break;
            }
        }
        let at_once = |threads: usize| threads.min(self.machine.logical_cpus) as f64;
        let run = |&threads: &usize| {
            seconds * at_once(widest) / at_once(threads) * if rounds.weak { threads as f64 } else { 1.0 }
        };
        Ok((size, self.ladder.iter().map(run).sum::<f64>() * (rounds.warmup + rounds.runs) as f64))
    }

    fn trial(&self, n: usize, threads: usize) -> Result<f64> {
        let stop = Cancel::new();
        let mut projected = None;
        let counter = self.counter(threads).cancel_on(stop.clone());
        let outcome = counter
            .on_progress(|progress| {
                if progress.elapsed >= TRIAL && projected.is_none() {
                    projected = progress.remaining.map(|left| left + progress.elapsed);
                }
                if projected.is_some() || self.cancel.is_cancelled() {
                    stop.cancel();
                }
            })
            .count(&Board::new(n)?);
        match (outcome, projected) {
            (Err(Error::Cancelled), Some(time)) => Ok(time.as_secs_f64()),
            (outcome, _) => Ok(outcome?.work.elapsed.as_secs_f64()),
        }
    }

    /// Goes up the ladder once for each run, so that drift in the machine touches every row alike.
    /// If cancelled, keeps what has been measured.
    pub fn measure(&self, n: usize, rounds: Rounds, mut after_each_run: impl FnMut()) -> Result<Results> {
        let board = Board::new(n)?;
        let mut measurements: Vec<_> =
            self.ladder.iter().map(|&threads| Measurement { threads, samples: vec![] }).collect();
        let mut method = self.method;
        let mut kernel = self.kernel;
        'rounds: for round in 0..rounds.warmup + rounds.runs {
            for Measurement { threads, samples } in &mut measurements {
                let (sample, work) = match self.run(&board, *threads, rounds.weak) {
                    Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => break 'rounds,
                    outcome => outcome?,
                };
                samples.extend((round >= rounds.warmup).then_some(sample));
                Work { method, kernel, .. } = work;
                after_each_run();
            }
        }
        measurements.retain(|measurement| !measurement.samples.is_empty());
        Ok(Results {
            weak: rounds.weak,
            warmup: rounds.warmup,
            ..self.results(n, method, kernel, measurements)?
        })
    }

    pub(super) fn results(
        &self,
        n: usize,
        method: Method,
        kernel: Kernel,
        measurements: Vec<Measurement>,
    ) -> Result<Results> {
        measurements.first().ok_or(Error::Cancelled).context("nothing was measured")?;
        Ok(Results {
            schema: SCHEMA,
            program: env!("CARGO_PKG_VERSION").into(),
            machine: self.machine.clone(),
            n,
            method: method.to_string(),
            kernel: kernel.to_string(),
            weak: false,
            pinned: self.pinning.is_some(),
            warmup: 1,
            interrupted: self.cancel.is_cancelled(),
            workload: None,
            measurements,
        })
    }

    fn run(&self, board: &Board, threads: usize, is_weak: bool) -> Result<(Sample, Work)> {
        let cpu_start = ProcessTime::try_now()?;
        let start = Instant::now();
        let mut works = if is_weak {
            side_by_side(threads, &Cancel::new(), |thread| self.count(board, thread, 1), || ())?
        } else {
            vec![self.count(board, 0, threads)?]
        };
        let seconds = start.elapsed().as_secs_f64();
        let cpu_seconds = Some(cpu_start.try_elapsed()?.as_secs_f64());
        let busy_seconds = works.iter().map(|work| work.busy.as_secs_f64()).sum();
        Ok((Sample { seconds, busy_seconds, cpu_seconds }, works.swap_remove(0)))
    }

    /// The library verifies the count. If pinned, the threads take the CPUs from `first_place` on.
    fn count(&self, board: &Board, first_place: usize, threads: usize) -> Result<Work> {
        let mut counter = self.counter(threads);
        let (sender, failures) = mpsc::channel();
        if let Some(pinning) = self.pinning.clone() {
            counter = counter.on_thread_start(move |thread| {
                if let Err(error) = pinning.pin(first_place + thread) {
                    let _ = sender.send(error);
                }
            });
        }
        let work = counter.count(board)?.work;
        failures.try_recv().map_or(Ok(work), Err)
    }

    fn counter<'a>(&self, threads: usize) -> Counter<'a> {
        Counter::new().method(self.method).kernel(self.kernel).threads(threads).cancel_on(self.cancel.clone())
    }
}

/// Gives `work` each number on a thread of its own, while the calling thread does `meanwhile`. A failure throws `stop`.
pub fn side_by_side<T: Send>(
    threads: usize,
    stop: &Cancel,
    work: impl Fn(usize) -> Result<T> + Sync,
    meanwhile: impl FnOnce(),
) -> Result<Vec<T>> {
    let work = &|thread: usize| {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(thread).inspect_err(|_| stop.cancel())));
        outcome.inspect_err(|_| stop.cancel()).unwrap_or_else(|panic| resume_unwind(panic))
    };
    std::thread::scope(|scope| {
        let start = |thread| {
            std::thread::Builder::new().stack_size(2 << 20).spawn_scoped(scope, move || work(thread))
        };
        let started: Result<Vec<_>, _> = (0..threads).map(start).collect();
        let started = started.inspect_err(|_| stop.cancel()).context("cannot start a thread")?;
        meanwhile();
        started.into_iter().map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic))).collect()
    })
}
