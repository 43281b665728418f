//! Grouping units into batches: large at first to share their set-up, small at the end to finish together.

use crate::method::Units;
use std::iter::{Peekable, Rev};

/// The most nanoseconds in a batch of several units, which bounds the work that a kill loses.
const LARGEST_BATCH: f64 = 1.5e9;
/// A batch may cost this many times its set-up even when that lengthens the tail.
const SETUPS_PER_BATCH: f64 = 4.0;
/// Handing out less work than this costs more than it gains.
const SMALLEST_BATCH: f64 = 1e5;

/// Units of one family in rising order, with their costs.
#[derive(Clone, Default)]
pub struct Batch {
    pub units: Vec<usize>,
    pub costs: Vec<f64>,
}

impl Batch {
    pub fn cost(&self) -> f64 {
        self.costs.iter().sum()
    }
}

/// Works from the last unit to the first. The split's last layers are the dearest to set up and the
/// hardest to predict, so they must not be left for the tail.
pub struct Schedule<'a, I: DoubleEndedIterator> {
    units: &'a dyn Units,
    pending: Peekable<Rev<I>>,
    cost_left: f64,
    threads: usize,
}

impl<'a, I: DoubleEndedIterator<Item = usize>> Schedule<'a, I> {
    /// `cost` is that of all the pending units.
    pub fn new(units: &'a dyn Units, pending: I, cost: f64, threads: usize) -> Self {
        Self { units, pending: pending.rev().peekable(), cost_left: cost, threads }
    }
}

impl<I: DoubleEndedIterator<Item = usize>> Iterator for Schedule<'_, I> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let family = self.units.family(*self.pending.peek()?);
        let fair_share =
            if self.threads == 1 { f64::INFINITY } else { self.cost_left / (2 * self.threads) as f64 };
        let worthwhile = (SETUPS_PER_BATCH * family.setup_cost).max(SMALLEST_BATCH);
        let largest = if family.setup_cost > 0.0 { LARGEST_BATCH } else { 100.0 * SMALLEST_BATCH };
        let (limit, mut spent) = (fair_share.max(worthwhile).min(largest), 0.0);
        let mut batch = Batch::default();
        while let Some(&unit) = self.pending.peek() {
            let cost = self.units.cost(unit);
            if !batch.units.is_empty() && (spent + cost > limit || self.units.family(unit).id != family.id) {
                break;
            }
            self.pending.next();
            batch.units.push(unit);
            batch.costs.push(cost);
            spent += cost;
        }
        batch.units.reverse();
        batch.costs.reverse();
        self.cost_left -= spent;
        Some(batch)
    }
}
