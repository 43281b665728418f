//! The text form of a board: a grid of `Q`, `.` and `x`, as people type or paste it.

use super::{Board, Square};
use crate::Error;
use std::str::FromStr;

/// A line that is not blank, a comment, or the fence around a pasted block.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn new(number: usize, text: &'a str) -> Option<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let content = text.trim_start_matches(is_separator);
        (!content.is_empty() && !content.starts_with('#') && !content.starts_with("```"))
            .then_some(Self { number, text })
    }

    /// An error at this byte of the line.
    pub fn error(self, byte: usize, reason: String) -> Error {
        Error::Syntax { line: self.number, column: self.text[..byte].chars().count() + 1, reason }
    }
}

/// Spreadsheets add the semicolons and the quotes.
pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// A grid keeps every square of a [`Board`]. A larger one can only be checked, for which its blocked squares do not
/// matter, and of more queens than rows the first flaw lies among the first.
const MOST_KEPT: usize = Board::MAX_SIZE * Board::MAX_SIZE;

/// A square grid being read. Its first row sets its size.
#[derive(Default)]
pub struct Grid {
    pub size: usize,
    pub rows: usize,
    pub queens: Vec<Square>,
    pub blocked: Vec<Square>,
    last_line: usize,
}

impl Grid {
    pub fn add_row(&mut self, line: Line, widest: usize) -> Result<(), Error> {
        let (row, size, mut column) = (self.rows, self.size, 0);
        if row > 0 && row == size {
            return Err(line.error(0, format!("the grid is not square: it has {size} columns but more rows")));
        }
        for (byte, character) in line.text.char_indices() {
            match character {
                '.' => {}
                'Q' | 'q' if self.queens.len() < MOST_KEPT.max(size.max(column) + 1) => {
                    self.queens.push(Square { row, column })
                }
                'X' | 'x' if self.blocked.len() < MOST_KEPT => self.blocked.push(Square { row, column }),
                'Q' | 'q' | 'X' | 'x' => {}
                // Word processors turn three dots into this.
                '…' => column += 2,
                _ if is_separator(character) => continue,
                _ => {
                    let reason = format!(
                        "unknown character {character:?}: a cell is Q (queen), . (free) or x (blocked)"
                    );
                    return Err(line.error(byte, reason));
                }
            }
            column += 1;
            if column > widest {
                return Err(line.error(byte, format!("the grid is too large: the most is {widest} columns")));
            } else if row > 0 && column > size {
                return Err(
                    line.error(byte, format!("this row has more cells than the first, which has {size}"))
                );
            }
        }
        if column < size {
            let end = line.text.trim_end().len();
            return Err(line.error(end, format!("this row has {column} cells, but the first has {size}")));
        }
        (self.size, self.rows, self.last_line) = (column, row + 1, line.number);
        Ok(())
    }

    pub fn is_complete(&self) -> bool {
        self.rows == self.size
    }

    pub fn check_complete(&self) -> Result<(), Error> {
        let Self { size, rows, last_line, .. } = self;
        let reason = || format!("the grid is not square: it has {size} columns but ends after {rows} rows");
        if self.is_complete() {
            Ok(())
        } else {
            Err(Error::Syntax { line: *last_line, column: 1, reason: reason() })
        }
    }
}

/// Reads a grid of `Q` (a given queen), `.` (free) and `x` (blocked), in either letter case.
///
/// Spaces, tabs, commas and semicolons between cells are ignored, and so are blank lines and lines that start with `#`.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut grid = Grid::default();
        let lines = text.lines().flat_map(|line| line.split('\r'));
        for line in lines.zip(1..).filter_map(|(text, number)| Line::new(number, text)) {
            grid.add_row(line, Self::MAX_SIZE)?;
        }
        if grid.rows == 0 {
            return Err(Error::Syntax {
                line: 1,
                column: 1,
                reason: "there is no grid: expected rows of Q, . and x".into(),
            });
        }
        grid.check_complete()?;
        let mut board = Self::new(grid.size)?;
        grid.queens.iter().try_for_each(|queen| board.place(queen.row, queen.column))?;
        grid.blocked.iter().try_for_each(|square| board.block(square.row, square.column))?;
        Ok(board)
    }
}
