//! Counting up to symmetry.

use super::count::Count;
use super::counter::Counter;
use super::progress::Stage;
use super::published::{burnside, compare_turns};
use super::shard::Shard;
use crate::board::Problem;
use crate::method::Part;
use crate::method::rotation::Turn;
use crate::{Board, Error};
use std::time::Instant;

/// About the share of the work that goes to the half turn. The quarter turn takes next to none.
const HALF_TURN_SHARE: f64 = 0.01;

/// The solutions of an empty board, up to rotation and reflection.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Classes {
    /// The number of symmetry classes.
    pub classes: u128,
    /// The solutions that a half turn leaves unchanged.
    pub half_turn: u128,
    /// The solutions that a quarter turn leaves unchanged.
    pub quarter_turn: u128,
    /// The count of all solutions. Its time includes the two other searches.
    pub count: Count,
}

impl Counter<'_> {
    /// Counts the symmetry classes by Burnside's lemma. The board must have no constraints.
    ///
    /// The two symmetric searches come last, and are journalled too.
    pub fn count_classes(&mut self, board: &Board) -> Result<Classes, Error> {
        board.check_symmetric()?;
        let (mut classes, record) = self.in_series(|counter| counter.classes(&board.into()))?;
        classes.count.work.journal = record.or(classes.count.work.journal);
        Ok(classes)
    }

    fn classes(&mut self, problem: &Problem) -> Result<Classes, Error> {
        let start = Instant::now();
        let n = problem.size();
        let share = 1.0 - HALF_TURN_SHARE;
        let mut count = self.count_stage(problem, Stage { before: 0.0, share, start })?;
        let mut fixed = |turn: Turn, before: f64, share: f64| {
            self.sum(problem, Part::Fixed(turn), Shard::WHOLE, Stage { before, share, start })
                .map(|tally| tally.sums[0])
        };
        let half_turn = fixed(Turn::Half, share, HALF_TURN_SHARE)?;
        let quarter_turn = fixed(Turn::Quarter, 1.0, f64::MIN_POSITIVE)?;
        compare_turns(n, half_turn, quarter_turn)?;
        count.work.elapsed = start.elapsed();
        Ok(Classes {
            classes: burnside(n, count.total, half_turn, quarter_turn)?,
            half_turn,
            quarter_turn,
            count,
        })
    }
}
