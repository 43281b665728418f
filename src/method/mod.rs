//! The counting methods. Each turns a problem into a numbered list of independent [`Units`].

mod bitboard;
pub(crate) mod rotation;
pub(crate) mod split;
mod textbook;

use crate::board::Problem;
use crate::simd::Cpu;
use crate::{Cancel, Error};
use bitboard::Bitboard;
use fastrand::Rng;
use split::Split;
use std::time::Instant;
use textbook::Textbook;

/// A way to count. All give the same totals.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Method {
    /// Whichever of `Bitboard` and `Split` should be faster, judged from the board alone.
    #[default]
    Auto,
    /// Depth-first search on three shifted masks.
    Bitboard,
    /// The bit-sliced colour split.
    Split,
    /// The textbook search with boolean arrays for columns and diagonals.
    Flags,
    /// The textbook search that permutes an array of columns.
    Swap,
}

/// A list of independent pieces of work whose sums add up to `divisor` times the count.
///
/// Journals store sums by unit number. Changing a method's list or sums changes the journal format.
pub(crate) trait Units: Sync {
    fn len(&self) -> usize;

    /// Roughly the nanoseconds that a unit takes. Shards are cut by cost, so it is computed with
    /// the four basic operations only, which round alike on every machine.
    fn cost(&self, unit: usize) -> f64;

    fn divisor(&self) -> u128 {
        1
    }

    /// Numbers that pin down the list, so that a journal of any other list is refused.
    fn definition(&self) -> Vec<u64> {
        vec![]
    }

    /// The group of consecutive units that this one can share a batch with.
    fn family(&self, _unit: usize) -> Family {
        Family { id: 0, setup_cost: 0.0 }
    }

    /// The state that one thread needs to count.
    fn worker(&self, route: Route) -> Box<dyn Worker + '_>;

    fn total_cost(&self) -> f64 {
        (0..self.len()).map(|unit| self.cost(unit)).sum()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Family {
    pub id: usize,
    /// What a batch costs once, however many units it has.
    pub setup_cost: f64,
}

/// Takes the share of some work that is thought to be done, from 0 to 1.
pub(crate) type Report<'a> = &'a mut dyn FnMut(f64);

pub(crate) trait Worker {
    /// The sums of some units of one family. A method whose units are long reports as it goes.
    fn count_reporting(
        &mut self,
        batch: &[usize],
        cancel: &Cancel,
        report: Report,
    ) -> Result<Vec<u128>, Error>;

    fn count(&mut self, batch: &[usize], cancel: &Cancel) -> Result<Vec<u128>, Error> {
        self.count_reporting(batch, cancel, &mut drop)
    }

    /// Estimates without bias the seconds that `count` would take, doing about this share of its work.
    fn sample(
        &mut self,
        batch: &[usize],
        _share: f64,
        _rng: &mut Rng,
        cancel: &Cancel,
    ) -> Result<f64, Error> {
        let start = Instant::now();
        self.count(batch, cancel).map(|_| start.elapsed().as_secs_f64())
    }
}

/// A function from a unit to its sum is a worker that has nothing to share within a batch.
impl<F: FnMut(usize, &Cancel) -> Result<u128, Error>> Worker for F {
    fn count_reporting(&mut self, batch: &[usize], cancel: &Cancel, _: Report) -> Result<Vec<u128>, Error> {
        batch.iter().map(|&unit| cancel.check().and_then(|()| self(unit, cancel))).collect()
    }
}

/// How units are computed. No route changes a sum.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Route {
    Fastest(Cpu),
    /// With other tuning than `Fastest`, to check it.
    Detour(Cpu),
    /// One leaf at a time, sharing no kernel code with the others.
    Scalar,
}

/// A problem cut into units by one method.
pub(crate) struct Plan {
    pub problem: Problem,
    /// Never `Auto`.
    pub method: Method,
    pub units: Box<dyn Units>,
}

impl Plan {
    /// The board must be countable.
    pub fn new(problem: Problem, method: Method) -> Self {
        let units: Box<dyn Units> = match method {
            Method::Auto => return Self::fastest(problem),
            Method::Bitboard => Box::new(Bitboard::new(&problem)),
            Method::Split => Box::new(Split::new(&problem)),
            Method::Flags => Box::new(Textbook::flags(&problem)),
            Method::Swap => Box::new(Textbook::swap(&problem)),
        };
        Self { problem, method, units }
    }

    fn fastest(problem: Problem) -> Self {
        let search_cost = Bitboard::rough_cost(&problem);
        if search_cost > Split::start_cost(problem.size()) {
            let split = Self::new(problem.clone(), Method::Split);
            if problem.is_open() || split.units.total_cost() < search_cost {
                return split;
            }
        }
        Self::new(problem, Method::Bitboard)
    }
}
