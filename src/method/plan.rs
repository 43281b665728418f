//! Choosing a method, and cutting a problem into its units.

use super::bitboard::Bitboard;
use super::ring::Ring;
use super::rotation::{Rotation, Turn};
use super::split::{ByColumn, Split};
use super::textbook::Textbook;
use super::tightest::Tightest;
use super::{Method, Units};
use crate::board::{Lines, Problem, Square};
use crate::{Board, Cancel, Error};
use std::fmt;

/// Nanoseconds of search below which estimating the tightest method's is not worth its while.
const SAMPLING_COST: f64 = 3e5;
/// The most nanoseconds that the bitboard method takes to set up its tasks.
const TASKS_COST: f64 = 1e7;

/// Which of a board's solutions are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    All,
    /// Those that a turn leaves unchanged.
    Fixed(Turn),
    /// Those whose first-row queen is in this column.
    Column(usize),
    /// The same for each column of one parity, 0 or 1. An empty board of odd size leaves out those right of the centre.
    Columns(usize),
}

impl Part {
    /// All that a board of this size has.
    pub fn all(n: usize) -> impl Iterator<Item = Self> {
        [Self::All, Self::Fixed(Turn::Half), Self::Fixed(Turn::Quarter)]
            .into_iter()
            .chain((0..n).map(Self::Column))
            .chain((0..n.min(2)).map(Self::Columns))
    }

    /// The problem that a method is given.
    pub fn of(self, problem: &Problem) -> Problem {
        match self {
            Self::Column(column) => problem.with_queen(Square { row: 0, column }),
            Self::Columns(parity) => {
                let n = problem.size();
                let end = if problem.is_open() && n % 2 == 1 { n / 2 + 1 } else { n };
                let mut confined = problem.clone();
                confined.rows[0] = problem.rows[0] & (parity..end).step_by(2).collect::<Lines>();
                confined
            }
            Self::All | Self::Fixed(_) => problem.clone(),
        }
    }
}

/// Its name in a journal.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all"),
            Self::Fixed(Turn::Half) => f.write_str("half-turn"),
            Self::Fixed(Turn::Quarter) => f.write_str("quarter-turn"),
            Self::Column(column) => write!(f, "column-{column}"),
            Self::Columns(0) => f.write_str("even-columns"),
            Self::Columns(_) => f.write_str("odd-columns"),
        }
    }
}

/// A part of a problem, cut into units by one method.
pub struct Plan {
    pub problem: Problem,
    pub part: Part,
    /// Never `Auto`. The turns have a search of their own, which goes by the name of `Bitboard`.
    pub method: Method,
    pub units: Box<dyn Units>,
}

impl Plan {
    /// The part must pass the method's check.
    pub fn new(problem: &Problem, part: Part, method: Method, cancel: &Cancel) -> Result<Self, Error> {
        let own = part.of(problem);
        let (method, units): (_, Box<dyn Units>) = match (part, method) {
            (Part::Fixed(turn), _) => (Method::Bitboard, Box::new(Rotation::new(own.size(), turn))),
            (Part::Columns(_), _) => (Method::Split, Box::new(ByColumn::new(&own))),
            (_, Method::Auto) => fastest(&own, cancel)?,
            (_, Method::Bitboard) => (method, Box::new(Bitboard::new(&own))),
            (_, Method::Split) => (method, Box::new(Split::new(&own))),
            (_, Method::Ring) => (method, Box::new(Ring::new(own.size()))),
            (_, Method::Tightest) => (method, Box::new(Tightest::new(&own))),
            (_, Method::Flags) => (method, Box::new(Textbook::flags(&own))),
            (_, Method::Swap) => (method, Box::new(Textbook::swap(&own))),
        };
        Ok(Self { problem: problem.clone(), part, method, units })
    }

    #[cfg(any(test, feature = "bench"))]
    pub fn open(n: usize, method: Method) -> Self {
        Self::new(&Problem::open(n), Part::All, method, &Cancel::new()).expect("nothing cancels it")
    }
}

type Choice = (Method, Box<dyn Units>);

fn fastest(problem: &Problem, cancel: &Cancel) -> Result<Choice, Error> {
    let tightest = || -> Choice { (Method::Tightest, Box::new(Tightest::new(problem))) };
    if problem.size() > Board::MAX_COUNTED_SIZE {
        return Ok(tightest());
    }
    let is_worth_sampling = !problem.is_open() && Bitboard::rough_cost(problem) > SAMPLING_COST;
    // The frozen costs are about twice today's, and leave out the setting up, which grows with a search that is small.
    let in_frozen_terms = |cost: f64| (2.0 * cost - TASKS_COST).max(cost / 3.0);
    let limit = if is_worth_sampling {
        in_frozen_terms(Tightest::rough_cost(&problem.reduced()))
    } else {
        f64::INFINITY
    };
    Ok(by_frozen_costs(problem, limit, cancel)?.unwrap_or_else(tightest))
}

/// What `Auto` means for a shard. Every release must pick alike, and so without sampling.
pub fn method_of_shards(problem: &Problem, cancel: &Cancel) -> Result<Method, Error> {
    if problem.is_open() || problem.size() > Board::MAX_COUNTED_SIZE {
        return Ok(Method::Auto);
    }
    Ok(by_frozen_costs(problem, f64::INFINITY, cancel)?.map_or(Method::Auto, |(method, _)| method))
}

/// None if the cheapest costs more than `limit`.
fn by_frozen_costs(problem: &Problem, limit: f64, cancel: &Cancel) -> Result<Option<Choice>, Error> {
    if Method::prefers_ring(problem) {
        return Ok(Some((Method::Ring, Box::new(Ring::new(problem.size())))));
    }
    let search_cost = Bitboard::rough_cost(problem);
    let least = search_cost.min(limit);
    if least > Split::start_cost(problem.size()) {
        let split = Split::new(problem);
        let mut sum = 0.0;
        let weights = (0..split.len()).map(|unit| split.shard_weight(unit)).take_while(|weight| {
            let before = sum;
            sum += weight;
            before < least
        });
        if problem.is_open() || cancel.sum(weights)? < least {
            return Ok(Some((Method::Split, Box::new(split))));
        }
    }
    Ok((search_cost <= limit).then(|| -> Choice { (Method::Bitboard, Box::new(Bitboard::new(problem))) }))
}
