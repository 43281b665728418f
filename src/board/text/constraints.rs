//! Text as a board to be completed.

use super::cells::MARKS;
use super::{Figure, Origin, Place, Purpose, read};
use crate::{Board, Error, Square};
use std::fmt;
use std::str::FromStr;

/// Reads a grid of `Q` (a given queen), `.` (free) and `x` (blocked), in either letter case.
///
/// Spaces, tabs, commas and semicolons between cells are ignored, and so are blank lines and lines that start with `#`.
/// It also takes one board in any form that [`check_text`](crate::check_text) does, where that leaves no doubt.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut found: Option<Self> = None;
        let outcome = read(text.as_bytes(), Purpose::Constraints, |figure: Figure, place| {
            if found.is_some() {
                return Err(place.error("there is more than one board"));
            }
            found = Some(board(figure).map_err(|reason| place.error(reason))?);
            Ok(())
        });
        match (outcome, found) {
            (Err(Error::Syntax { line, column, reason }), Some(board)) if reason.contains("not square") => {
                let reason = format!("the grid is not square: it has {} columns but more rows", board.size());
                Err(Error::Syntax { line, column, reason })
            }
            (Err(error), _) => Err(error),
            (Ok(()), found) => {
                found.ok_or_else(|| Place::START.error("there is no grid: expected rows of Q, . and x"))
            }
        }
    }
}

fn board(figure: Figure) -> Result<Board, String> {
    let (n, queens, blocked) = match figure {
        Figure::Grid(grid) => {
            if let Some((marks, symbols)) =
                grid.marks.iter().zip(MARKS).skip(1).find(|(marks, _)| !marks.is_empty())
            {
                let symbols = Vec::from_iter(symbols.chars().map(String::from)).join(" or ");
                return Err(format!(
                    "the {symbols} at {} may be a queen, or a free or blocked square; write Q, . or x",
                    marks[0]
                ));
            }
            (grid.size, grid.queens.clone(), &grid.marks[0][..])
        }
        Figure::Columns(columns) => {
            let Origin(origin) = shown_origin(columns.iter().copied())?;
            let queens =
                columns.iter().enumerate().map(|(row, column)| Square { row, column: column - origin });
            (columns.len(), queens.collect(), &[][..])
        }
        Figure::Squares(squares, notation) => {
            shown_origin(squares.iter().map(|square| square.row))?;
            shown_origin(squares.iter().map(|square| square.column))?;
            notation.count_from_zero(squares);
            (squares.len(), squares.to_vec(), &[][..])
        }
        Figure::Nothing => (0, vec![], &[][..]),
    };
    let build = || {
        let mut board = Board::new(n)?;
        queens.iter().try_for_each(|queen| board.place(queen.row, queen.column))?;
        blocked.iter().try_for_each(|square| board.block(square.row, square.column))?;
        Ok(board)
    };
    build().map_err(|error: Error| error.to_string())
}

/// A list shows the board's size and its origin only if it has each line once.
fn shown_origin(lines: impl ExactSizeIterator<Item = usize> + Clone) -> Result<Origin, String> {
    let Origin(origin) = Origin::of(lines.clone());
    let mut lines: Vec<usize> = lines.collect();
    lines.sort_unstable();
    if lines.iter().copied().eq(origin..origin + lines.len()) {
        return Ok(Origin(origin));
    }
    Err("this list lacks some row or column, so it may count from 0 or from 1, on a board of any size; \
         draw a grid, or place each queen"
        .into())
}

/// The grid that [`FromStr`] reads, with a line for each row. A queen on a blocked square is shown as a queen.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.queens.iter().zip(&self.blocked).try_for_each(|(queens, blocked)| {
            let cell = |column| {
                if queens.contains(column) {
                    'Q'
                } else if blocked.contains(column) {
                    'x'
                } else {
                    '.'
                }
            };
            writeln!(f, "{}", String::from_iter((0..self.size()).map(cell)))
        })
    }
}
