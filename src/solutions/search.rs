//! The shifted-mask search as a state that can be paused, which meets placements in lexicographic order.

use crate::board::{Lines, Problem};
use crate::method::tightest::tree_size::tree_size;

/// Dead ends between pauses.
const PATIENCE: u32 = 1 << 16;
/// Nanoseconds for a node.
const NODE_COST: f64 = 5.0;

#[derive(Clone, Copy, Default)]
struct Level {
    columns: u64,
    left: u64,
    right: u64,
    untried: u64,
}

impl Level {
    /// That of the next row, which has these usable squares.
    #[inline(always)]
    fn after(self, queen: u64, usable: u64) -> Self {
        let columns = self.columns | queen;
        let left = (self.left | queen) << 1;
        let right = (self.right | queen) >> 1;
        Self { columns, left, right, untried: usable & !(columns | left | right) }
    }
}

/// About the nanoseconds that the whole search takes.
pub fn rough_cost(problem: &Problem) -> f64 {
    let usable = |row: usize| problem.rows.get(row).map_or(0, |usable| usable.0);
    let root = (Level { untried: usable(0), ..Level::default() }, 0);
    let child =
        |&(level, row): &(Level, usize), column: usize| (level.after(1 << column, usable(row + 1)), row + 1);
    NODE_COST * tree_size(root, |(level, _)| Lines(level.untried), child, &mut fastrand::Rng::with_seed(0))
}

pub enum Step {
    Found,
    /// A chance to stop, which comes about once a millisecond.
    Paused,
    Finished,
}

/// Places one queen in each of some rows, from the top of the board.
pub struct Search {
    rows: usize,
    /// Past the last row, every square is usable.
    usable: [u64; 128],
    /// The levels above the current one that have a queen left to try, with their rows.
    stack: [(Level, usize); 64],
    height: usize,
    columns: [u8; 64],
}

impl Search {
    pub fn new(rows: &[Lines]) -> Self {
        let usable = std::array::from_fn(|row| rows.get(row).map_or(!0, |usable| usable.0));
        let first = Level { untried: usable[0], ..Level::default() };
        Self {
            rows: rows.len(),
            usable,
            stack: [(first, 0); 64],
            height: usize::from(first.untried != 0),
            columns: [0; 64],
        }
    }

    /// The placement last found.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..self.rows]
    }

    pub fn advance(&mut self) -> Step {
        if self.rows == 0 {
            return if std::mem::take(&mut self.height) == 1 { Step::Found } else { Step::Finished };
        }
        for _ in 0..PATIENCE {
            let Some(mut height) = self.height.checked_sub(1) else { return Step::Finished };
            let (mut level, mut row) = self.stack[height % 64];
            loop {
                let queen = level.untried.isolate_lowest_one();
                self.columns[row % 64] = level.untried.trailing_zeros() as u8;
                level.untried ^= queen;
                // Written in any case and kept only if needed, which saves a branch that cannot be predicted.
                self.stack[height % 64] = (level, row);
                height += usize::from(level.untried != 0);
                self.height = height;
                row += 1;
                if row == self.rows {
                    return Step::Found;
                }
                level = level.after(queen, self.usable[row % 64]);
                if level.untried == 0 {
                    break;
                }
            }
        }
        Step::Paused
    }
}
