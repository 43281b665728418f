//! Running the benchmark.

use super::Machine;
use super::pinning::pin_this_thread;
use super::results::{Measurement, Results, SCHEMA, Sample};
use anyhow::{Context, Result};
use n_queens::{Board, Cancel, Counter, Error, Kernel, Method, Work};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// The least that the widest run lasts on a board that the benchmark picks.
const WIDEST_RUN_SECONDS: f64 = 0.5;
/// A trial run is cut off after this long, and its time projected.
const TRIAL: Duration = Duration::from_secs(1);

pub struct Bench {
    pub machine: Machine,
    pub ladder: Vec<usize>,
    pub method: Method,
    pub kernel: Kernel,
    pub weak: bool,
    /// The CPUs to pin threads to, in order.
    pub cpus: Option<Vec<usize>>,
    pub runs: usize,
    pub warmup: usize,
    pub cancel: Cancel,
}

impl Bench {
    /// The board size, picked if not given, and the seconds that the whole benchmark should take.
    pub fn plan(&self, n: Option<usize>, largest: usize) -> Result<(usize, f64)> {
        let widest = if self.weak { 1 } else { self.ladder[self.ladder.len() - 1] };
        let (mut size, mut seconds) = (0, 0.0);
        for candidate in n.map_or(8..=largest, |n| n..=n) {
            (size, seconds) = (candidate, self.trial(candidate, widest)?);
            // The first run of a size is slower than the timed ones will be.
            if seconds >= 1.2 * WIDEST_RUN_SECONDS {
                break;
            }
        }
        let at_once = |threads: usize| threads.min(self.machine.logical_cpus) as f64;
        let run = |&threads: &usize| {
            seconds * at_once(widest) / at_once(threads) * if self.weak { threads as f64 } else { 1.0 }
        };
        Ok((size, self.ladder.iter().map(run).sum::<f64>() * (self.warmup + self.runs) as f64))
    }

    fn trial(&self, n: usize, threads: usize) -> Result<f64> {
        let (stop, mut projected) = (Cancel::new(), None);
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
    pub fn measure(&self, n: usize, mut after_each_run: impl FnMut()) -> Result<Results> {
        let board = Board::new(n)?;
        let mut measurements: Vec<_> =
            self.ladder.iter().map(|&threads| Measurement { threads, samples: vec![] }).collect();
        let (mut last_work, mut interrupted) = (None, false);
        'rounds: for round in 0..self.warmup + self.runs {
            for Measurement { threads, samples } in &mut measurements {
                match self.run(&board, *threads) {
                    Err(error) if matches!(error.downcast_ref(), Some(Error::Cancelled)) => {
                        interrupted = true
                    }
                    Err(error) => return Err(error),
                    Ok(_) if round < self.warmup => {}
                    Ok((sample, work)) => {
                        samples.push(sample);
                        last_work = Some(work);
                    }
                }
                if interrupted {
                    break 'rounds;
                }
                after_each_run();
            }
        }
        let work = last_work.ok_or(Error::Cancelled).context("nothing was measured")?;
        measurements.retain(|measurement| !measurement.samples.is_empty());
        Ok(Results {
            schema: SCHEMA,
            program: env!("CARGO_PKG_VERSION").into(),
            machine: self.machine.clone(),
            n,
            method: work.method.to_string(),
            kernel: work.kernel.to_string(),
            weak: self.weak,
            pinned: self.cpus.is_some(),
            warmup: self.warmup,
            interrupted,
            measurements,
        })
    }

    fn run(&self, board: &Board, threads: usize) -> Result<(Sample, Work)> {
        let start = Instant::now();
        let mut works = if self.weak {
            self.count_side_by_side(board, threads)?
        } else {
            vec![self.count(board, 0, threads)?]
        };
        let seconds = start.elapsed().as_secs_f64();
        let busy_seconds = works.iter().map(|work| work.busy.as_secs_f64()).sum();
        Ok((Sample { seconds, busy_seconds }, works.swap_remove(0)))
    }

    fn count_side_by_side(&self, board: &Board, counts: usize) -> Result<Vec<Work>> {
        std::thread::scope(|scope| {
            let start = |place| {
                std::thread::Builder::new()
                    .stack_size(2 << 20)
                    .spawn_scoped(scope, move || self.count(board, place, 1))
            };
            let threads =
                (0..counts).map(start).collect::<Result<Vec<_>, _>>().context("cannot start a thread")?;
            threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
                .collect()
        })
    }

    /// The library verifies the count. If pinned, the threads take the CPUs from `first_place` on.
    fn count(&self, board: &Board, first_place: usize, threads: usize) -> Result<Work> {
        let (mut counter, pinned) = (self.counter(threads), Arc::new(Mutex::new(Ok(()))));
        if let Some(cpus) = self.cpus.clone() {
            let pinned = pinned.clone();
            counter = counter.on_thread_start(move |thread| {
                if let Err(error) = pin_this_thread(cpus[(first_place + thread) % cpus.len()]) {
                    *pinned.lock().expect("nothing panics under this lock") = Err(error);
                }
            });
        }
        let work = counter.count(board)?.work;
        let pinned = std::mem::replace(&mut *pinned.lock().expect("nothing panics under this lock"), Ok(()));
        pinned.map(|()| work)
    }

    fn counter<'a>(&self, threads: usize) -> Counter<'a> {
        Counter::new().method(self.method).kernel(self.kernel).threads(threads).cancel_on(self.cancel.clone())
    }
}
