//! Solutions one at a time.

use super::parts::Parts;
use super::search::{Search, Step};
use crate::{Board, Cancel, Error};

/// The solutions of a board in lexicographic order, found as they are asked for.
///
/// Each is the column of each row's queen.
pub struct Solutions {
    parts: Parts,
    search: Option<Search>,
    unique: bool,
}

impl Solutions {
    /// Every solution.
    pub fn new(board: &Board) -> Self {
        Self { parts: Parts::new(board, false, Cancel::new()), search: None, unique: false }
    }

    /// The least solution of each symmetry class. The board must have no constraints.
    pub fn unique(board: &Board) -> Result<Self, Error> {
        board.check_symmetric()?;
        Ok(Self { parts: Parts::new(board, true, Cancel::new()), search: None, unique: true })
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

/// Whether no rotation or reflection of a solution comes before it.
pub fn is_least(columns: &[u8]) -> bool {
    let n = columns.len();
    let mut rows = [0; Board::MAX_SIZE];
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
