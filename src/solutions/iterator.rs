//! Solutions one at a time.

use super::search::{Search, Step};
use crate::board::{Lines, Problem, Square};
use crate::{Board, Error};

/// The solutions of a board in lexicographic order, found as they are asked for.
///
/// Each is the column of each row's queen.
pub struct Solutions {
    parts: std::vec::IntoIter<Problem>,
    search: Option<Search>,
    unique: bool,
}

impl Solutions {
    /// Every solution.
    pub fn new(board: &Board) -> Self {
        Self { parts: parts(board, false).into_iter(), search: None, unique: false }
    }

    /// The least solution of each symmetry class. The board must have no constraints.
    pub fn unique(board: &Board) -> Result<Self, Error> {
        board.check_symmetric()?;
        Ok(Self { parts: parts(board, true).into_iter(), search: None, unique: true })
    }
}

impl Iterator for Solutions {
    type Item = Vec<usize>;

    fn next(&mut self) -> Option<Vec<usize>> {
        loop {
            let search = match &mut self.search {
                Some(search) => search,
                none => none.insert(Search::new(&self.parts.next()?.rows)),
            };
            match search.advance() {
                Step::Found if !self.unique || is_least(search.columns()) => {
                    return Some(search.columns().iter().map(|&column| column.into()).collect());
                }
                Step::Finished => self.search = None,
                _ => {}
            }
        }
    }
}

/// Problems whose solutions, in order, are the board's, or if `unique` include the least of each class.
pub fn parts(board: &Board, unique: bool) -> Vec<Problem> {
    let n = board.size();
    if !unique || n == 0 {
        return vec![Problem::from(board).reduced()];
    }
    // In the least image, no border queen is nearer to a corner than the first row's.
    let part = |first: usize| {
        let mut problem = Problem::open(n).with_queen(Square { row: 0, column: first });
        let near_corner: Lines = (0..first).chain(n - first..n).collect();
        near_corner
            .iter()
            .for_each(|row| problem.rows[row] = problem.rows[row] - Lines::only(0) - Lines::only(n - 1));
        problem.rows[n - 1] = problem.rows[n - 1] - near_corner;
        problem
    };
    (0..n.div_ceil(2)).map(part).collect()
}

/// Whether no rotation or reflection of a solution comes before it.
pub fn is_least(columns: &[u8]) -> bool {
    let (n, mut rows) = (columns.len(), [0; Board::MAX_SIZE]);
    columns.iter().zip(0..).for_each(|(&column, row)| rows[column as usize] = row);
    let flip = |&line: &u8| n as u8 - 1 - line;
    let original = || columns.iter().copied();
    [columns, &rows[..n]].into_iter().all(|image| {
        original().le(image.iter().copied())
            && original().le(image.iter().map(flip))
            && original().le(image.iter().rev().copied())
            && original().le(image.iter().rev().map(flip))
    })
}
