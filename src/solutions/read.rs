//! Reading solutions in any layout, to check them.

use super::MAX_CONSTRUCTED_SIZE as LARGEST;
use super::check::{Flaw, check, check_queens};
use super::json;
use crate::Error;
use crate::board::grid::{Grid, Line, is_separator};
use std::io::{BufRead, Read};

/// Room for the columns of the largest board.
pub const LONGEST_LINE: u64 = 128 << 20;

/// Verifies each solution in text of any [`Layout`](crate::Layout), and returns how many there were.
///
/// It holds one board at a time. The first that is no solution gives [`Error::NoSolution`].
pub fn check_text(mut input: impl BufRead) -> Result<u64, Error> {
    let mut checker = Checker::default();
    let mut lead = vec![];
    // Blanks and a byte-order mark may come before the first character, which tells JSON from the rest.
    while let Some(&byte) =
        input.fill_buf()?.first().filter(|byte| b" \t\r\n\xef\xbb\xbf".contains(byte) && lead.len() < 4096)
    {
        lead.push(byte);
        input.consume(1);
    }
    if input.fill_buf()?.first() == Some(&b'[') {
        lead.retain(u8::is_ascii);
        json::read(&mut checker, lead.chain(input))?;
    } else {
        checker.read_lines(lead.chain(input))?;
        // An empty file may be a list of no solutions, but is as likely what a failed command left.
        if checker.boards == 0 {
            return Err(Error::Syntax { line: 1, column: 1, reason: "there is no board to check".into() });
        }
    }
    Ok(checker.boards)
}

#[derive(Default)]
pub struct Checker {
    pub boards: u64,
    pub grid: Grid,
}

impl Checker {
    pub fn judge(&mut self, verdict: Result<(), Flaw>) -> Result<(), Error> {
        self.boards += 1;
        verdict.map_err(|flaw| Error::NoSolution { number: self.boards, flaw })
    }

    pub fn judge_grid(&mut self) -> Result<(), Error> {
        self.grid.check_complete()?;
        let grid = std::mem::take(&mut self.grid);
        self.judge(check_queens(grid.size, grid.queens.iter().copied()))
    }

    fn read_lines(&mut self, mut input: impl BufRead) -> Result<(), Error> {
        let (mut bytes, mut columns, mut number) = (vec![], vec![], 0);
        while input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? > 0 {
            if bytes.len() as u64 == LONGEST_LINE {
                return Err(Error::Syntax {
                    line: number + 1,
                    column: 1,
                    reason: "the line is longer than 128 MiB".into(),
                });
            }
            for text in String::from_utf8_lossy(bytes.trim_ascii_end()).split('\r') {
                number += 1;
                Line::new(number, text).map_or(Ok(()), |line| self.read_line(line, &mut columns))?;
            }
            bytes.clear();
        }
        self.grid.check_complete()
    }

    fn read_line(&mut self, line: Line, columns: &mut Vec<usize>) -> Result<(), Error> {
        let is_columns = line
            .text
            .trim_start_matches(is_separator)
            .starts_with(|first: char| first.is_ascii_digit() || first == '-');
        if !is_columns || self.grid.rows > 0 {
            self.grid.add_row(line, LARGEST)?;
            return if self.grid.is_complete() { self.judge_grid() } else { Ok(()) };
        }
        columns.clear();
        for word in line.text.split(is_separator).filter(|word| !word.is_empty()) {
            let error = |reason| line.error(word.as_ptr().addr() - line.text.as_ptr().addr(), reason);
            if columns.len() == LARGEST {
                return Err(error(format!("the board is too large: the most is {LARGEST} rows")));
            }
            columns.push(
                word.parse()
                    .map_err(|_| error(format!("\"{word:.20}\" is not a column, a whole number from 0")))?,
            );
        }
        self.judge(check(columns))
    }
}
