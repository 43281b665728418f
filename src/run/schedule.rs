//! Grouping units into batches: large at first to spare the runner, small at the end to finish together.

use crate::method::Units;
use std::iter::{Peekable, Rev};

/// The most nanoseconds in a batch of several units, which bounds the work that a kill loses.
const LARGEST_BATCH: f64 = 1e9;
/// Handing out less work than this costs more than it gains.
const SMALLEST_BATCH: f64 = 1e5;
/// The least nanoseconds in a batch that repay sharing it among threads.
const SMALLEST_SHARED_BATCH: f64 = 2e7;

/// Units in rising order, with their costs.
#[derive(Clone, Default)]
pub struct Batch {
    pub units: Vec<usize>,
    pub costs: Vec<f64>,
    /// The threads that may share it, if they run out of other work.
    pub threads: usize,
}

impl Batch {
    pub fn cost(&self) -> f64 {
        self.costs.iter().sum()
    }
}

/// Works from the last unit to the first. The last layers are the
/// hardest to predict, so they must not be left for the tail.
pub struct Schedule<'a, I: DoubleEndedIterator> {
    units: &'a dyn Units,
    pending: Peekable<Rev<I>>,
    cost_left: f64,
    threads: usize,
    largest: f64,
}

impl<'a, I: DoubleEndedIterator<Item = usize>> Schedule<'a, I> {
    /// `cost` is that of all the pending units.
    pub fn new(units: &'a dyn Units, pending: I, cost: f64, threads: usize) -> Self {
        // Neighbouring units of the multiplier share their set-up. A stop must not lose much of a short count.
        let largest = if units.is_divisible() { LARGEST_BATCH } else { LARGEST_BATCH / 100.0 };
        let largest = largest.min((cost / 8.0).max(SMALLEST_SHARED_BATCH));
        Self { units, pending: pending.rev().peekable(), cost_left: cost, threads, largest }
    }
}

impl<I: DoubleEndedIterator<Item = usize>> Iterator for Schedule<'_, I> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        self.pending.peek()?;
        let fair_share =
            if self.threads == 1 { f64::INFINITY } else { self.cost_left / (2 * self.threads) as f64 };
        let limit = fair_share.clamp(SMALLEST_BATCH, self.largest);
        let mut spent = 0.0;
        let mut batch = Batch::default();
        while let Some(&unit) = self.pending.peek() {
            let cost = self.units.cost(unit);
            let is_apart = |&last: &usize| self.units.group(last) != self.units.group(unit);
            if spent + cost > limit && batch.units.last().is_some_and(is_apart) {
                break;
            }
            self.pending.next();
            batch.units.push(unit);
            batch.costs.push(cost);
            spent += cost;
        }
        batch.units.reverse();
        batch.costs.reverse();
        batch.threads = if spent > fair_share.max(SMALLEST_SHARED_BATCH) { self.threads } else { 1 };
        self.cost_left -= spent;
        Some(batch)
    }
}
