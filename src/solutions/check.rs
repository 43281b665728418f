//! Verifying a solution in linear time.

use crate::Square;

/// Why some queens are no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The first queen, in reading order, that an earlier one attacks, after the first such earlier one.
    #[error("the queens at {0} and {1} attack each other (row,column from 0)")]
    Attack(Square, Square),
    /// A queen's row or column is too large for the number of queens.
    #[error(
        "the queen at {0} is off the board: n queens have rows and columns from 0 to n - 1, or in a text also from 1 to n"
    )]
    OffBoard(Square),
    /// This row, from 0, has no queen.
    #[error("row {0} (from 0) has no queen")]
    EmptyRow(usize),
}

/// Verifies that queens in these columns, one a row, solve the board of that many rows.
pub fn check(columns: &[usize]) -> Result<(), Flaw> {
    Verifier::default().check_columns(columns)
}

/// By line, whether a queen has it: the rows, the columns, and the diagonals of each kind.
#[derive(Default)]
pub(super) struct Verifier(Vec<bool>);

impl Verifier {
    pub fn check_columns(&mut self, columns: &[usize]) -> Result<(), Flaw> {
        self.check(columns.len(), columns.iter().enumerate().map(|(row, &column)| Square { row, column }))
    }

    /// The queens come in reading order.
    pub fn check(&mut self, n: usize, queens: impl Iterator<Item = Square> + Clone) -> Result<(), Flaw> {
        let taken = &mut self.0;
        taken.clear();
        taken.resize(6 * n, false);
        for queen @ Square { row, column } in queens.clone() {
            if row.max(column) >= n {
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
}
