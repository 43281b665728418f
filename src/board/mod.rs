//! Boards, their squares, and the constraints on them.

mod lines;
mod problem;
pub(crate) mod text;

use crate::Error;
pub(crate) use lines::Lines;
pub(crate) use problem::{Problem, can_match};
use std::fmt;

/// A square, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Square {
    /// The row, from the top.
    pub row: usize,
    /// The column, from the left.
    pub column: usize,
}

impl Square {
    /// Each row's column, from a queen of each row in any order.
    pub(crate) fn columns(queens: &[Self]) -> Vec<usize> {
        let mut columns = vec![0; queens.len()];
        queens.iter().for_each(|queen| columns[queen.row] = queen.column);
        columns
    }

    /// Whether queens on these two different squares share a row, a column or a diagonal.
    pub(crate) fn attacks(self, other: Self) -> bool {
        let rows = self.row.abs_diff(other.row);
        let columns = self.column.abs_diff(other.column);
        rows == 0 || columns == 0 || rows == columns
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.row, self.column)
    }
}

/// An n × n board, with any given queens and blocked squares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    /// For each row, the columns of its given queens.
    queens: Vec<Lines>,
    /// For each row, its blocked columns.
    blocked: Vec<Lines>,
}

impl Board {
    /// The largest board that can be described, listed or completed, or counted if it has constraints.
    pub const MAX_SIZE: usize = 64;
    /// The largest empty board that can be counted.
    pub const MAX_COUNTED_SIZE: usize = 32;

    /// An empty board.
    pub fn new(n: usize) -> Result<Self, Error> {
        if n > Self::MAX_SIZE {
            return Err(Error::TooLarge { n, max: Self::MAX_SIZE });
        }
        Ok(Self { queens: vec![Lines::NONE; n], blocked: vec![Lines::NONE; n] })
    }

    /// The number of rows, and of columns.
    pub fn size(&self) -> usize {
        self.queens.len()
    }

    /// Whether any queen is given or any square blocked.
    pub fn is_constrained(&self) -> bool {
        self.queens.iter().chain(&self.blocked).any(|row| !row.is_empty())
    }

    /// Requires a queen on this square.
    pub fn place(&mut self, row: usize, column: usize) -> Result<(), Error> {
        mark(&mut self.queens, Square { row, column })
    }

    /// Forbids a queen on this square.
    pub fn block(&mut self, row: usize, column: usize) -> Result<(), Error> {
        mark(&mut self.blocked, Square { row, column })
    }

    /// Blocks squares so that the queens on white (row + column even) stand in exactly these rows.
    /// Bit `r` of `rows` is row `r`.
    pub fn keep_white_rows(&mut self, rows: u64) -> Result<(), Error> {
        let n = self.size();
        let rows = Lines(rows);
        if let Some(row) = (rows - Lines::first(n)).iter().last() {
            let limit = Lines::first(n).0;
            return Err(Error::Invalid(format!(
                "the white rows include row {row}, which is off the board: for n = {n} they run from 0 to {limit:x}"
            )));
        }
        for (row, blocked) in self.blocked.iter_mut().enumerate() {
            *blocked =
                *blocked | (0..n).filter(|column| ((row + column) % 2 == 0) != rows.contains(row)).collect();
        }
        Ok(())
    }

    /// The given queens, in reading order.
    pub fn queens(&self) -> impl Iterator<Item = Square> + '_ {
        squares(&self.queens)
    }

    /// The blocked squares, in reading order.
    pub fn blocked(&self) -> impl Iterator<Item = Square> + '_ {
        squares(&self.blocked)
    }

    pub(crate) fn check_symmetric(&self) -> Result<(), Error> {
        let reason =
            "symmetry classes need an empty board: turning or flipping a solution may break the constraints";
        if self.is_constrained() { Err(Error::Invalid(reason.into())) } else { Ok(()) }
    }

    /// The first two given queens that attack each other. Such a board has no solution.
    pub fn conflict(&self) -> Option<[Square; 2]> {
        self.queens().find_map(|later| {
            let mut earlier = self.queens().take_while(|&queen| queen < later);
            earlier.find(|queen| queen.attacks(later)).map(|queen| [queen, later])
        })
    }
}

fn squares(rows: &[Lines]) -> impl Iterator<Item = Square> + '_ {
    rows.iter()
        .enumerate()
        .flat_map(|(row, columns)| columns.iter().map(move |column| Square { row, column }))
}

fn mark(rows: &mut [Lines], square: Square) -> Result<(), Error> {
    let n = rows.len();
    if square.row >= n || square.column >= n {
        return Err(Error::Invalid(format!(
            "square {square} is off the board: rows and columns count from 0 and must be less than {n}"
        )));
    }
    rows[square.row] = rows[square.row] | Lines::only(square.column);
    Ok(())
}
