//! Verifying a solution in linear time.

use crate::Square;

/// Why some queens are no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The first queen, in reading order, that an earlier one attacks, after the first such earlier one.
    #[error("the queens at {0} and {1} attack each other (row,column from 0)")]
    Attack(Square, Square),
    /// A queen's column is too large for the number of rows.
    #[error("the queen at {0} is off the board: columns count from 0, and there are as many as rows")]
    OffBoard(Square),
    /// This row, from 0, has no queen.
    #[error("row {0} (from 0) has no queen")]
    EmptyRow(usize),
}

/// Verifies that queens in these columns, one a row, solve the board of that many rows.
pub fn check(columns: &[usize]) -> Result<(), Flaw> {
    check_queens(columns.len(), columns.iter().enumerate().map(|(row, &column)| Square { row, column }))
}

/// The queens come in reading order, in rows below `n`.
pub(super) fn check_queens(n: usize, queens: impl Iterator<Item = Square> + Clone) -> Result<(), Flaw> {
    // The rows, the columns, and the diagonals of each kind.
    let mut taken = vec![false; 6 * n];
    for queen @ Square { row, column } in queens.clone() {
        if column >= n {
            return Err(Flaw::OffBoard(queen));
        }
        for line in [row, n + column, 2 * n + row + column, 5 * n + row - column] {
            if std::mem::replace(&mut taken[line], true) {
                let earlier =
                    queens.clone().find(|earlier| earlier.attacks(queen)).expect("a queen took the line");
                return Err(Flaw::Attack(earlier, queen));
            }
        }
    }
    taken[..n].iter().position(|taken| !taken).map_or(Ok(()), |row| Err(Flaw::EmptyRow(row)))
}
