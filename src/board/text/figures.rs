//! Putting rows, numbers and squares together into boards.

use super::cells::{Cell, is_bar, is_row, is_separator};
use super::grid::Grid;
use super::{Place, Span};
use crate::{Board, Error, MAX_CONSTRUCTED_SIZE, Square};

/// A board, as it was written.
pub enum Figure<'a> {
    Grid(&'a Grid),
    /// One for each row.
    Columns(&'a mut [usize]),
    Squares(&'a mut [Square], Notation),
    /// An empty list of boards.
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    /// Two numbers, which might also be two columns.
    Bare,
    Named,
    /// The rows are ranks, which count from the bottom.
    Chess,
}

impl Notation {
    /// Makes the squares of all of a board's queens count from 0 at the top left, and puts them in reading order.
    pub fn count_from_zero(self, squares: &mut [Square]) {
        let n = squares.len();
        let Origin(first_row) = Origin::of(squares.iter().map(|square| square.row));
        let Origin(first_column) = Origin::of(squares.iter().map(|square| square.column));
        for Square { row, column } in &mut *squares {
            if self == Self::Chess {
                *row = n.checked_sub(*row).unwrap_or_else(|| *row - 1);
                *column -= 1;
            } else {
                *row -= first_row;
                *column -= first_column;
            }
        }
        squares.sort_unstable();
    }
}

/// The number of the first row or column.
pub struct Origin(pub usize);

impl Origin {
    /// n different lines of n show it, since they include either 0 or n. Otherwise it is taken to be 0.
    pub fn of(mut lines: impl ExactSizeIterator<Item = usize> + Clone) -> Self {
        let n = lines.len();
        Self(usize::from(lines.clone().all(|line| line > 0) && lines.any(|line| line == n)))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Any number of boards, each with all its queens.
    Solutions,
    /// One board, which may have empty rows.
    Constraints,
}

/// Takes each board, and the place where it was found to be whole.
pub trait Take: FnMut(Figure, Place) -> Result<(), Error> {}

impl<T: FnMut(Figure, Place) -> Result<(), Error>> Take for T {}

pub struct Assembler<T> {
    purpose: Purpose,
    take: T,
    boards: u64,
    grid: Grid,
    squares: Vec<Square>,
    notation: Notation,
    columns: Vec<usize>,
    /// Where `columns` are, if they are no solution but may prove to be a matrix's first row or a grid's heading.
    doubt: Option<Place>,
    /// That of the last piece.
    place: Place,
    /// The size of the last board, if it was a grid with numbered rows.
    numbered: Option<usize>,
    /// How many lines in a row may have been rules or empty rows.
    strokes: usize,
    is_framed: bool,
    /// A title that no board has followed yet.
    announcement: Option<Place>,
}

impl<T: Take> Assembler<T> {
    pub fn new(purpose: Purpose, take: T) -> Self {
        Self {
            purpose,
            take,
            boards: 0,
            grid: Grid::new(if purpose == Purpose::Solutions {
                MAX_CONSTRUCTED_SIZE
            } else {
                Board::MAX_SIZE
            }),
            squares: vec![],
            notation: Notation::Bare,
            columns: vec![],
            doubt: None,
            place: Place::START,
            numbered: None,
            strokes: 0,
            is_framed: false,
            announcement: None,
        }
    }

    pub(super) fn row(&mut self, line: Span) -> Result<(), Error> {
        self.end_squares()?;
        // What looked like empty rows was the top of a frame.
        if self.grid.rows == self.strokes && !self.is_framed && line.text.contains(is_bar) {
            self.grid.clear();
        }
        if !self.grid.is_open() {
            self.is_framed = line.text.contains(is_bar);
            self.numbered = is_row(line.text).then_some(0);
            if self.numbered.is_none() {
                self.end_doubt()?;
            }
        }
        self.doubt = None;
        self.grid.add_row(line)?;
        self.after_row()
    }

    pub(super) fn plain_row(&mut self, line: &[u8], place: Place) -> Result<(), Error> {
        if !self.grid.is_open() {
            self.end_board()?;
            self.is_framed = false;
            self.numbered = None;
        }
        self.doubt = None;
        self.grid.add_plain_row(line, place)?;
        self.after_row()
    }

    fn after_row(&mut self) -> Result<(), Error> {
        self.strokes = 0;
        if self.grid.is_open() {
            return Ok(());
        }
        self.numbered = self.numbered.map(|_| self.grid.size);
        self.count_board();
        (self.take)(Figure::Grid(&self.grid), self.grid.last_row)?;
        self.grid.clear();
        Ok(())
    }

    /// `- - - -` is also how some programs draw an empty row.
    pub(super) fn rule(&mut self, line: Span) -> Result<(), Error> {
        self.end_squares()?;
        let symbols = || line.text.chars().filter(|&character| !is_separator(character));
        let cells = symbols().count();
        if !symbols().all(|symbol| Cell::of(symbol).is_some()) || self.is_framed {
            return Ok(());
        }
        if self.grid.is_open() {
            return if cells == self.grid.size { self.row(line) } else { Ok(()) };
        }
        self.strokes += 1;
        match self.purpose {
            Purpose::Constraints if self.boards == 0 && cells <= Board::MAX_SIZE => {
                self.row(line)?;
                self.strokes = 1;
                Ok(())
            }
            Purpose::Solutions if self.strokes == cells && cells > 1 => {
                (0..cells).try_for_each(|_| self.row(line))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn fen(&mut self, line: Span) -> Result<(), Error> {
        self.end_board()?;
        let mut start = 0;
        for row in line.text.split(is_separator).next().unwrap_or_default().split('/') {
            let error = |reason: String| line.from(start).place.error(reason);
            if start > 0 && !self.grid.is_open() {
                return Err(error("the position has more rows than columns".into()));
            }
            for part in row.split_inclusive(['Q', 'q']) {
                let free = part.trim_end_matches(['Q', 'q']);
                let not_queens =
                    |_| error("a row of a position has only queens, and numbers of free squares".into());
                self.grid
                    .add_free(if free.is_empty() { 0 } else { free.parse().map_err(not_queens)? })
                    .map_err(error)?;
                if free.len() < part.len() {
                    self.grid.add(Cell::Queen).map_err(error)?;
                }
            }
            self.grid.end_row(line.place).map_err(error)?;
            start += row.len() + 1;
        }
        self.grid.check_closed()?;
        self.after_row()
    }

    /// A line that is one number: a row of bits, a column for each digit, or the count of the boards before it.
    pub(super) fn digits(&mut self, digits: &str, line: Span) -> Result<(), Error> {
        let is_bits = digits.bytes().all(|digit| digit <= b'1');
        if self.grid.is_open() {
            return self.row(line);
        }
        self.end_board()?;
        if is_bits && digits.len() > 2 {
            return self.row(line);
        }
        let mut columns: Vec<usize> =
            digits.bytes().take(11).map(|digit| usize::from(digit - b'0')).collect();
        let Origin(origin) = Origin::of(columns.iter().copied());
        let has_all = (origin..origin + columns.len()).all(|column| columns.contains(&column));
        let is_count = self.announcement.is_none() && self.boards > 0 && digits == self.boards.to_string();
        match has_all && !matches!(columns.len(), 2 | 3) {
            true if !is_count || columns.len() > 1 => self.numbers(&mut columns, Notation::Bare, line.place),
            _ if is_count => Ok(()),
            _ => Err(line.place.error(format!(
                "{digits:.20} may be a count, but not that of the boards before it, or a damaged board with a column for \
                 each digit; put # before it if it is no board"
            ))),
        }
    }

    /// Leaves `numbers` empty.
    pub(super) fn numbers(
        &mut self,
        numbers: &mut Vec<usize>,
        notation: Notation,
        place: Place,
    ) -> Result<(), Error> {
        let is_bits = !numbers.is_empty() && numbers.iter().all(|&number| number < 2);
        let is_matrix = is_bits && notation == Notation::Bare && (self.grid.is_open() || numbers.len() > 2);
        if !is_matrix && (numbers.len() == 2 || notation == Notation::Named) {
            return self.square(&std::mem::take(numbers), notation, place);
        }
        let is_first_row = !(is_matrix && self.grid.is_open());
        if is_first_row {
            self.end_board()?;
        }
        self.doubt = is_first_row.then_some(place);
        std::mem::swap(&mut self.columns, numbers);
        numbers.clear();
        let len = self.columns.len();
        let may_be_heading = len > 2 && self.columns[0] < 2 && self.columns.is_sorted_by(|a, b| a + 1 == *b);
        if is_matrix {
            let cell = |&bit: &usize| self.grid.add(if bit == 1 { Cell::Queen } else { Cell::Free });
            let added = self.columns.iter().try_for_each(cell);
            added.and_then(|()| self.grid.end_row(place)).map_err(|reason| place.error(reason))?;
            self.after_row()
        } else if self.numbered.take() == Some(len) && may_be_heading {
            // The same numbers again, below the grid.
            self.doubt = None;
            Ok(())
        } else if may_be_heading {
            Ok(())
        } else {
            self.end_doubt()
        }
    }

    pub(super) fn square(
        &mut self,
        numbers: &[usize],
        notation: Notation,
        place: Place,
    ) -> Result<(), Error> {
        self.end_doubt()?;
        self.grid.check_closed()?;
        let &[row, column] = numbers else {
            return Err(place.error("a square has two numbers: its row and its column"));
        };
        // Where squares come one to a line, the next board begins in the same row as the last.
        if place.line > self.place.line && self.squares.len() > 3 && self.squares[0].row == row {
            self.end_squares()?;
        }
        if !self.squares.is_empty() && notation != self.notation {
            return Err(place.error("this square is written in another way than those before it"));
        } else if self.squares.len() == MAX_CONSTRUCTED_SIZE {
            return Err(
                place.error(format!("the board is too large: the most is {MAX_CONSTRUCTED_SIZE} queens"))
            );
        }
        self.squares.push(Square { row, column });
        self.notation = notation;
        self.place = place;
        Ok(())
    }

    pub(super) fn end_squares(&mut self) -> Result<(), Error> {
        match self.squares[..] {
            [] => return Ok(()),
            [Square { row, column }] if self.notation == Notation::Bare && row == column && row < 2 => {
                return Err(self.place.error("this may be the square of one queen, or the columns of two"));
            }
            [Square { row, column }] if self.notation == Notation::Bare => {
                self.count_board();
                (self.take)(Figure::Columns(&mut [row, column]), self.place)?;
            }
            _ => {
                self.count_board();
                (self.take)(Figure::Squares(&mut self.squares, self.notation), self.place)?;
            }
        }
        self.squares.clear();
        Ok(())
    }

    /// They were columns after all.
    fn end_doubt(&mut self) -> Result<(), Error> {
        let Some(place) = self.doubt.take() else { return Ok(()) };
        self.count_board();
        (self.take)(Figure::Columns(&mut self.columns), place)
    }

    /// Nothing that follows belongs to the board so far.
    pub(super) fn end_board(&mut self) -> Result<(), Error> {
        self.strokes = 0;
        self.end_doubt()?;
        self.end_squares()?;
        self.grid.check_closed()
    }

    pub(super) fn no_boards(&mut self) -> Result<(), Error> {
        self.end_board()?;
        (self.take)(Figure::Nothing, self.place)
    }

    pub(super) fn announce(&mut self, place: Place) -> Result<(), Error> {
        self.end_text()?;
        self.announcement = Some(place);
        Ok(())
    }

    pub(super) fn end_text(&mut self) -> Result<(), Error> {
        self.end_board()?;
        self.announcement.map_or(Ok(()), |place| Err(place.error("no board follows this title")))
    }

    fn count_board(&mut self) {
        self.boards += 1;
        self.announcement = None;
    }
}
