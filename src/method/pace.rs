//! What steers a long computation from outside: stopping, progress and sampling.

use crate::Cancel;
use fastrand::Rng;
use std::time::Instant;

pub struct Pace<'a> {
    pub cancel: &'a Cancel,
    /// The threads of the current pool that may share the work.
    pub threads: usize,
    /// Takes the share of the work that is thought to be done, from 0 to 1.
    pub report: &'a mut dyn FnMut(f64),
    pub thinning: &'a mut Thinning,
}

impl Pace<'_> {
    /// Runs the part of the work that begins at `done` and makes up `share` of it.
    pub fn part<R>(&mut self, done: f64, share: f64, work: impl FnOnce(&mut Pace) -> R) -> R {
        let report = &mut |part: f64| (self.report)(done + share * part);
        work(&mut Pace { cancel: self.cancel, threads: self.threads, report, thinning: self.thinning })
    }
}

/// Does a known share of the work, to estimate the time of the whole. The sums are then worthless.
pub struct Thinning {
    share: f64,
    rng: Rng,
    pub saved_seconds: f64,
}

impl Thinning {
    /// Skips nothing.
    pub fn none() -> Self {
        Self::new(1.0, Rng::with_seed(0))
    }

    pub fn new(share: f64, rng: Rng) -> Self {
        Self { share, rng, saved_seconds: 0.0 }
    }

    /// Does work whose result serves this many such runs, of which a sample should bear only its part.
    pub fn shared<R>(&mut self, runs: usize, work: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = work();
        self.saved_seconds -= start.elapsed().as_secs_f64() * (1.0 - 1.0 / runs as f64);
        result
    }

    /// Gives `work` some of the items, evenly spaced and at least one. Each is as likely as any other.
    pub fn run<T, R>(&mut self, mut items: Vec<T>, work: impl FnOnce(Vec<T>) -> R) -> R {
        let all = items.len();
        let kept = ((all as f64 * self.share).ceil() as usize).max(1);
        if kept >= all {
            return work(items);
        }
        let mut phase = self.rng.usize(..all);
        items.retain(|_| {
            phase = (phase + kept) % all;
            phase < kept
        });
        let start = Instant::now();
        let result = work(items);
        self.saved_seconds += start.elapsed().as_secs_f64() * (all - kept) as f64 / kept as f64;
        result
    }
}
