//! Choosing a method, and cutting a problem into its units.

use super::bitboard::Bitboard;
use super::ring::Ring;
use super::rotation::{Rotation, Turn};
use super::split::Split;
use super::textbook::Textbook;
use super::{Method, Units};
use crate::board::{Problem, Square};
use crate::{Cancel, Error};
use std::fmt;

/// Which of a board's solutions are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    All,
    /// Those that a turn leaves unchanged.
    Fixed(Turn),
    /// Those whose first-row queen is in this column.
    Column(usize),
}

impl Part {
    /// All that a board of this size has.
    pub fn all(n: usize) -> impl Iterator<Item = Self> {
        [Self::All, Self::Fixed(Turn::Half), Self::Fixed(Turn::Quarter)]
            .into_iter()
            .chain((0..n).map(Self::Column))
    }

    /// The problem that a method is given.
    pub fn of(self, problem: &Problem) -> Problem {
        match self {
            Self::Column(column) => problem.with_queen(Square { row: 0, column }),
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
    /// The board must be countable, and the part pass the method's check.
    pub fn new(problem: &Problem, part: Part, method: Method, cancel: &Cancel) -> Result<Self, Error> {
        let own = part.of(problem);
        let (method, units): (_, Box<dyn Units>) = match (part, method) {
            (Part::Fixed(turn), _) => (Method::Bitboard, Box::new(Rotation::new(own.size(), turn))),
            (_, Method::Auto) => fastest(&own, cancel)?,
            (_, Method::Bitboard) => (method, Box::new(Bitboard::new(&own))),
            (_, Method::Split) => (method, Box::new(Split::new(&own))),
            (_, Method::Ring) => (method, Box::new(Ring::new(own.size()))),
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

fn fastest(problem: &Problem, cancel: &Cancel) -> Result<(Method, Box<dyn Units>), Error> {
    if Method::prefers_ring(problem) {
        return Ok((Method::Ring, Box::new(Ring::new(problem.size()))));
    }
    let search_cost = Bitboard::rough_cost(problem);
    if search_cost > Split::start_cost(problem.size()) {
        let split = Split::new(problem);
        // By the frozen weights, so that every release picks alike for the shards of one count.
        let weights = (0..split.len()).map(|unit| split.shard_weight(unit));
        if problem.is_open() || cancel.sum(weights)? < search_cost {
            return Ok((Method::Split, Box::new(split)));
        }
    }
    Ok((Method::Bitboard, Box::new(Bitboard::new(problem))))
}
