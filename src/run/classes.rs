//! Counting up to symmetry.

use super::count::Count;
use super::counter::Counter;
use super::published::{burnside, compare_turns};
use crate::method::rotation::{Rotation, Turn};
use crate::method::{Route, Units};
use crate::{Board, Error};
use std::time::Instant;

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
    pub fn count_classes(&mut self, board: &Board) -> Result<Classes, Error> {
        board.check_symmetric()?;
        board.check_countable()?;
        let (start, n) = (Instant::now(), board.size());
        // These come first because they have no journal: a stop after the long count would lose it.
        let [half_turn, quarter_turn] = [Turn::Half, Turn::Quarter].map(|turn| {
            let (units, mut sum) = (Rotation::new(n, turn), 0);
            let outcome =
                self.runner.run(&units, Route::Scalar, 0..units.len(), units.total_cost(), |news| {
                    sum += news.records.iter().map(|record| record.sum).sum::<u128>();
                    Ok(())
                });
            outcome.map(|()| sum)
        });
        let (half_turn, quarter_turn) = (half_turn?, quarter_turn?);
        compare_turns(n, half_turn, quarter_turn)?;
        let mut count = self.count(board)?;
        count.work.elapsed = start.elapsed();
        Ok(Classes {
            classes: burnside(n, count.total, half_turn, quarter_turn)?,
            half_turn,
            quarter_turn,
            count,
        })
    }
}
