//! A square grid, read a row at a time.

use super::cells::{Cell, MARKS, has_bracketed_cells, is_bar, is_separator, without_row_number};
use super::{Place, Span};
use crate::{Board, Error, Square};

/// A grid keeps every square of a [`Board`]. A larger one can only be checked, and of more queens than rows the first
/// flaw lies among the first.
const MOST_KEPT: usize = Board::MAX_SIZE * Board::MAX_SIZE;

/// Its first row sets its size.
pub struct Grid {
    pub size: usize,
    pub rows: usize,
    pub queens: Vec<Square>,
    /// By the number of the mark.
    pub marks: [Vec<Square>; MARKS.len()],
    /// The cells of the row so far.
    columns: usize,
    widest: usize,
    pub last_row: Place,
}

impl Grid {
    pub fn new(widest: usize) -> Self {
        Self {
            size: 0,
            rows: 0,
            queens: vec![],
            marks: Default::default(),
            columns: 0,
            widest,
            last_row: Place::START,
        }
    }

    pub fn clear(&mut self) {
        self.size = 0;
        self.rows = 0;
        self.queens.clear();
        self.marks.iter_mut().for_each(Vec::clear);
    }

    /// The queens of a solution. If none is drawn as one, they are the rarest mark.
    pub fn drawn_queens(&self) -> &[Square] {
        let marks = self
            .marks
            .iter()
            .filter(|marks| self.queens.is_empty() && (1..self.size * self.size).contains(&marks.len()));
        marks.min_by_key(|marks| marks.len()).unwrap_or(&self.queens)
    }

    pub(super) fn add_row(&mut self, line: Span) -> Result<(), Error> {
        let start = |part: &str| part.as_ptr().addr() - line.text.as_ptr().addr();
        let text = line.text.trim();
        if text.contains(is_bar) || has_bracketed_cells(text) {
            for cell in framed_cells(text) {
                match cell.trim_matches(is_separator) {
                    "" => self.add_free(1).map_err(|reason| line.from(start(cell)).place.error(reason))?,
                    _ => self.add_cells(line, start(cell), cell)?,
                }
            }
        } else {
            let cells = without_row_number(text);
            self.add_cells(line, start(cells), cells)?;
        }
        self.end_row(line.place).map_err(|reason| line.from(line.text.trim_end().len()).place.error(reason))
    }

    /// Most cells are free, so it counts those and adds them together.
    pub(super) fn add_plain_row(&mut self, line: &[u8], place: Place) -> Result<(), Error> {
        let mut free = 0;
        let mut outcome = Ok(());
        for &byte in line {
            if byte.is_ascii_alphabetic() && outcome.is_ok() {
                let cell = if byte.eq_ignore_ascii_case(&b'q') { Cell::Queen } else { Cell::Mark(0) };
                outcome = self.add_free(std::mem::take(&mut free)).and_then(|()| self.add(cell));
            }
            free += usize::from(byte == b'.');
        }
        if outcome.and_then(|()| self.add_free(free)).and_then(|()| self.end_row(place)).is_ok() {
            return Ok(());
        }
        // The careful way finds where the fault is.
        self.columns = 0;
        self.add_row(Span { place, text: &String::from_utf8_lossy(line) })
    }

    /// `cells` begin at this byte of the line.
    fn add_cells(&mut self, line: Span, start: usize, cells: &str) -> Result<(), Error> {
        for (byte, character) in cells.char_indices() {
            let outcome = match Cell::of(character) {
                Some(cell) => self.add(cell),
                // Word processors turn three dots into this.
                None if character == '…' => self.add_free(3),
                None if is_separator(character) => Ok(()),
                None => Err(format!(
                    "unknown character {character:?}: a cell is Q (queen), . (free) or x (blocked)"
                )),
            };
            outcome.map_err(|reason| line.from(start + byte).place.error(reason))?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn add(&mut self, cell: Cell) -> Result<(), String> {
        let squares = match cell {
            Cell::Free => return self.add_free(1),
            Cell::Queen => &mut self.queens,
            Cell::Mark(number) => &mut self.marks[number],
        };
        if squares.len() < MOST_KEPT.max(self.size.max(self.columns) + 1) {
            squares.push(Square { row: self.rows, column: self.columns });
        }
        self.add_free(1)
    }

    #[inline]
    pub(super) fn add_free(&mut self, cells: usize) -> Result<(), String> {
        self.columns = self.columns.saturating_add(cells);
        if self.columns <= if self.rows > 0 { self.size } else { self.widest } {
            Ok(())
        } else {
            Err(self.too_wide())
        }
    }

    #[cold]
    fn too_wide(&self) -> String {
        match self.rows {
            0 => format!("the grid is too large: the most is {} columns", self.widest),
            _ => format!("this row has more cells than the first, which has {}", self.size),
        }
    }

    pub(super) fn end_row(&mut self, place: Place) -> Result<(), String> {
        let cells = std::mem::take(&mut self.columns);
        if cells == 0 {
            return Err("this row has no cells".into());
        } else if cells < self.size {
            return Err(format!("this row has {cells} cells, but the first has {}", self.size));
        }
        self.size = cells;
        self.rows += 1;
        self.last_row = place;
        Ok(())
    }

    pub(super) fn is_open(&self) -> bool {
        self.rows < self.size
    }

    pub(super) fn check_closed(&self) -> Result<(), Error> {
        let Self { size, rows, last_row, .. } = self;
        let reason = || format!("the grid is not square: it has {size} columns but ends after row {rows}");
        if self.is_open() { Err(last_row.error(reason())) } else { Ok(()) }
    }
}

/// What stands between the bars or in the brackets. Outside a frame there may be the row's number.
fn framed_cells(line: &str) -> impl Iterator<Item = &str> {
    let is_bracketed = !line.contains(is_bar);
    let inside = line.trim_matches(|character: char| character.is_ascii_digit() || character == ' ');
    let is_enclosed = line.ends_with(is_bar)
        || line.split(is_bar).next().map(str::trim).is_some_and(|number| {
            !matches!(number, "0" | "1") && number.parse::<usize>().is_ok()
                || !inside.contains(['0', '1']) && inside.contains('Q')
        });
    let line = if is_enclosed { inside } else { line };
    let cells = line
        .strip_prefix(is_bar)
        .unwrap_or(line)
        .split_terminator(move |character| is_bar(character) || is_bracketed && character == ']');
    cells.map(move |cell| if is_bracketed { &cell.trim_start()[1..] } else { cell })
}
