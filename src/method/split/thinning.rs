//! Doing a known share of a job, to estimate the time of the whole.

use std::cell::Cell;
use std::time::Instant;

/// Skips all but one in so many of the items that it is asked about, and keeps account of the time saved.
pub struct Thinning {
    one_in: usize,
    asked: Cell<usize>,
    saved_seconds: Cell<f64>,
}

impl Thinning {
    /// Skips nothing.
    pub fn none() -> Self {
        Self::new(1, 0)
    }

    /// With a random `phase`, every item is equally likely to be kept.
    pub fn new(one_in: usize, phase: usize) -> Self {
        Self { one_in, asked: Cell::new(phase), saved_seconds: Cell::new(0.0) }
    }

    pub fn keeps_next(&self) -> bool {
        self.asked.replace(self.asked.get() + 1).is_multiple_of(self.one_in)
    }

    /// Runs work that spends all its time on the items kept.
    pub fn account<R>(&self, work: impl FnOnce() -> R) -> R {
        let (start, result) = (Instant::now(), work());
        self.saved_seconds.update(|saved| saved + start.elapsed().as_secs_f64() * (self.one_in - 1) as f64);
        result
    }

    pub fn saved_seconds(&self) -> f64 {
        self.saved_seconds.get()
    }
}
