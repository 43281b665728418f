//! The counting methods. Each turns a problem into a numbered list of independent [`Units`].

mod bitboard;
mod colour;
pub(crate) mod pace;
mod plan;
mod products;
mod ring;
pub(crate) mod rotation;
mod split;
mod textbook;
pub(crate) mod tightest;

use crate::board::Problem;
use crate::simd::Cpu;
use crate::{Board, Cancel, Error, Kernel};
use fastrand::Rng;
use pace::{Pace, Thinning};
pub(crate) use plan::{Part, Plan, method_of_shards};
use ring::Ring;
use std::time::Instant;

/// A way to count. All give the same totals.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// Whichever of `Bitboard`, `Split`, `Ring` and `Tightest` should be faster, judged from the board alone.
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
    /// The colour split with rows and columns closed into rings. It needs an empty board of even size.
    Ring,
    /// Depth-first search that fills the line with the fewest usable squares first. It takes constrained boards to n = 64.
    Tightest,
}

impl Method {
    /// Whether `Auto` picks `Ring`.
    pub(crate) fn prefers_ring(problem: &Problem) -> bool {
        problem.size() >= Ring::FASTEST_FROM && Self::Ring.check(problem).is_ok()
    }

    /// Whether it counts by the multiplier, and so has a second route on the vectors.
    pub(crate) fn splits_colours(self) -> bool {
        matches!(self, Self::Split | Self::Ring)
    }

    /// The textbook searches are the same code on every CPU.
    pub(crate) fn uses_kernel(self) -> bool {
        !matches!(self, Self::Flags | Self::Swap)
    }

    pub(crate) fn kernel_on(self, cpu: Cpu) -> Kernel {
        if self.uses_kernel() { cpu.kernel() } else { Kernel::Portable }
    }

    /// Why this method cannot count a board, if it cannot.
    pub(crate) fn check(self, problem: &Problem) -> Result<(), Error> {
        let n = problem.size();
        let max = Board::MAX_COUNTED_SIZE;
        let reason = match self {
            _ if n > max && problem.is_open() => return Err(Error::TooLarge { n, max }),
            Self::Auto | Self::Tightest => return Ok(()),
            _ if n > max => {
                return Err(Error::Invalid(format!(
                    "the {self} method counts only up to n = {max}; use tightest"
                )));
            }
            Self::Ring if n % 2 == 1 => {
                format!("n = {n} is odd, and its lines cannot close into a ring of two colours")
            }
            Self::Ring if !problem.is_open() => {
                "it moves the board's edges, which constraints do not allow".into()
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(format!("the ring method needs an empty board of even size: {reason}; use split")))
    }
}

/// A list of independent pieces of work whose sums add up to `divisor` times the count.
///
/// Journals store sums by unit number. Changing a method's list or sums changes the journal format.
pub(crate) trait Units: Send + Sync {
    fn len(&self) -> usize;

    /// Roughly the nanoseconds that a unit takes.
    fn cost(&self, unit: usize) -> f64;

    /// The cost by which shards are cut. It is frozen, and computed with the four basic operations only,
    /// which round alike on every machine.
    fn shard_weight(&self, unit: usize) -> f64 {
        self.cost(unit)
    }

    /// How many counts they make. Unit `u` adds to count `u % totals`.
    fn totals(&self) -> usize {
        1
    }

    /// The same for neighbours that are computed together, and so belong in one batch.
    fn group(&self, unit: usize) -> usize {
        unit / self.totals()
    }

    fn divisor(&self) -> u128 {
        1
    }

    /// Numbers that pin down the list, so that a journal of any other list is refused.
    fn definition(&self) -> Vec<u64> {
        vec![]
    }

    /// The layer of a unit, if the method has layers.
    fn layer(&self, _unit: usize) -> Option<usize> {
        None
    }

    /// About the most bytes that a thread holds.
    fn memory(&self) -> u64 {
        0
    }

    /// Whether several threads can share one unit.
    fn is_divisible(&self) -> bool {
        false
    }

    /// The state that one thread needs to count.
    fn worker(&self, route: Route) -> Box<dyn Worker + '_>;
}

pub(crate) trait Worker {
    /// The sums of some units. A method whose units are long reports as it goes.
    fn count_at(&mut self, batch: &[usize], pace: &mut Pace) -> Result<Vec<u128>, Error>;

    fn count(&mut self, batch: &[usize], cancel: &Cancel) -> Result<Vec<u128>, Error> {
        self.count_at(
            batch,
            &mut Pace { cancel, threads: 1, report: &mut drop, thinning: &mut Thinning::none() },
        )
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
    fn count_at(&mut self, batch: &[usize], pace: &mut Pace) -> Result<Vec<u128>, Error> {
        batch.iter().map(|&unit| pace.cancel.check().and_then(|()| self(unit, pace.cancel))).collect()
    }
}

/// How units are computed. No route changes a sum.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Route {
    Fastest(Cpu),
    /// With other tuning than `Fastest`, to check it.
    Detour(Cpu),
    /// One placement at a time, sharing no code with the others.
    Scalar,
}
