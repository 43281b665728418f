//! Checking the solutions in a text.

use super::check::Verifier;
use super::repeats::{MOST_REMEMBERED, Repeats};
use crate::board::text::{self, Figure, Origin, Place, Purpose};
use crate::{Error, Square};
use std::io::BufRead;

/// How many solutions a text has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Checked {
    /// All of them, with any repeats.
    pub valid: u64,
    /// Those that are not known to repeat an earlier one.
    pub distinct: u64,
    /// How many of those could be compared only with the first [`Self::MOST_REMEMBERED`]. A sorted text has none.
    pub uncompared: u64,
}

impl Checked {
    /// About how many different solutions are remembered.
    pub const MOST_REMEMBERED: usize = MOST_REMEMBERED;
}

/// Verifies each solution in a text, and returns how many there were. It holds one at a time.
///
/// A solution is a grid, a list of columns or a list of squares, as a [`Layout`](crate::Layout) or nearly any other
/// program writes them. The first board that is no solution gives [`Error::NoSolution`].
pub fn check_text(input: impl BufRead) -> Result<u64, Error> {
    check_each(input, |_| ())
}

/// The same, and also finds the repeats.
///
/// ```
/// let checked = n_queens::check_distinct(&b"[1, 3, 0, 2]\nq = [2, 4, 1, 3];"[..])?;
/// assert_eq!((checked.valid, checked.distinct), (2, 1));
/// # Ok::<(), n_queens::Error>(())
/// ```
pub fn check_distinct(input: impl BufRead) -> Result<Checked, Error> {
    let mut seen = Repeats::default();
    let valid = check_each(input, |columns| seen.add(columns.iter().copied()))?;
    seen.sort();
    Ok(Checked { valid, distinct: valid - seen.repeats, uncompared: seen.uncompared })
}

fn check_each(input: impl BufRead, mut visit: impl FnMut(&[usize])) -> Result<u64, Error> {
    let mut verifier = Verifier::default();
    let mut found = vec![];
    let mut boards = None;
    text::read(input, Purpose::Solutions, |figure: Figure, _| {
        let number = *boards.get_or_insert(0) + 1;
        let mut columns_of = |n: usize, queens: &[Square]| {
            found.clear();
            found.extend(queens.iter().map(|queen| queen.column));
            verifier.check(n, queens.iter().copied()).map(|()| visit(&found))
        };
        let verdict = match figure {
            Figure::Nothing => return Ok(()),
            Figure::Grid(grid) => columns_of(grid.size, grid.drawn_queens()),
            Figure::Squares(squares, notation) => {
                notation.count_from_zero(squares);
                columns_of(squares.len(), squares)
            }
            Figure::Columns(columns) => {
                let Origin(origin) = Origin::of(columns.iter().copied());
                columns.iter_mut().for_each(|column| *column -= origin);
                verifier.check_columns(columns).map(|()| visit(columns))
            }
        };
        boards = Some(number);
        verdict.map_err(|flaw| Error::NoSolution { number, flaw })
    })?;
    // An empty file may be a list of no solutions, but is as likely what a failed command left.
    boards.ok_or_else(|| Place::START.error("there is no board to check"))
}
