//! Reading boards from JSON, an item at a time.

use super::MAX_CONSTRUCTED_SIZE as LARGEST;
use super::check::{Flaw, check};
use super::read::{Checker, LONGEST_LINE};
use crate::Error;
use crate::board::grid::Line;
use serde::de::{self, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use std::cell::Cell;
use std::io::{BufReader, Read};

/// The outer array holds boards, or is itself one.
pub fn read(checker: &mut Checker, input: impl Read) -> Result<(), Error> {
    let unread = Cell::new(LONGEST_LINE);
    let mut parser =
        serde_json::Deserializer::from_reader(BufReader::new(Rationed { input, unread: &unread }));
    let mut boards = Boards {
        checker,
        columns: vec![],
        has_rows: false,
        nested: 0,
        depth: 0,
        unread: &unread,
        failure: None,
    };
    parser.deserialize_seq(&mut boards).and_then(|()| parser.end()).map_err(|error| {
        let text = error.to_string();
        let reason = text.rsplit_once(" at line ").map_or(&*text, |(reason, _)| reason).into();
        boards.failure.unwrap_or(Error::Syntax { line: error.line(), column: error.column(), reason })
    })
}

/// Limits the bytes of one item, which the parser holds whole.
struct Rationed<'a, R> {
    input: R,
    unread: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let len = self.input.read(buffer)?;
        let unread = self.unread.get().checked_sub(len as u64);
        self.unread.set(unread.ok_or_else(|| std::io::Error::other("an item is longer than 128 MiB"))?);
        Ok(len)
    }
}

struct Boards<'a> {
    checker: &'a mut Checker,
    /// The board so far is these columns, or rows in the checker's grid.
    columns: Vec<usize>,
    has_rows: bool,
    /// The boards that the outer array has held, and the arrays that are open.
    nested: u64,
    depth: usize,
    unread: &'a Cell<u64>,
    /// Carries a failure out through the parser.
    failure: Option<Error>,
}

impl Boards<'_> {
    fn is_begun(&self) -> bool {
        self.has_rows || !self.columns.is_empty()
    }

    fn judge(&mut self) -> Result<(), Error> {
        let verdict = match std::mem::take(&mut self.has_rows) {
            true if self.checker.grid.size > 0 => return self.checker.judge_grid(),
            true => Err(Flaw::EmptyRow(0)),
            false => check(&self.columns),
        };
        self.columns.clear();
        self.checker.judge(verdict)
    }

    fn pass_on<E: de::Error>(&mut self, outcome: Result<(), Error>) -> Result<(), E> {
        outcome.map_err(|error| match error {
            Error::Syntax { line, reason, .. } => {
                E::custom(format!("board {}, row {}: {reason}", self.checker.boards + 1, line - 1))
            }
            error => E::custom(self.failure.insert(error)),
        })
    }

    /// A board is all row strings or all columns, and boards do not stand among those.
    fn require<E: de::Error>(&self, is_alike: bool) -> Result<(), E> {
        if is_alike {
            Ok(())
        } else {
            Err(E::custom("a board is an array of row strings, or of columns from 0"))
        }
    }
}

impl<'de> DeserializeSeed<'de> for &mut Boards<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, item: D) -> Result<(), D::Error> {
        self.unread.set(LONGEST_LINE);
        item.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Boards<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("an array of row strings, or of columns from 0")
    }

    fn visit_u64<E: de::Error>(self, column: u64) -> Result<(), E> {
        self.require(!self.has_rows && (self.depth == 2 || self.nested == 0))?;
        if self.columns.len() == LARGEST {
            return Err(E::custom(format!("the board is too large: the most is {LARGEST} rows")));
        }
        self.columns.push(column.try_into().unwrap_or(usize::MAX));
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.require(self.columns.is_empty() && (self.depth == 2 || self.nested == 0))?;
        self.has_rows = true;
        let grid = &mut self.checker.grid;
        let outcome = grid.add_row(Line { number: grid.rows + 1, text }, LARGEST);
        self.pass_on(outcome)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.require(self.depth < 2 && !self.is_begun())?;
        self.nested += self.depth as u64;
        self.depth += 1;
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.depth -= 1;
        let outcome = if self.depth == 1 || self.is_begun() { self.judge() } else { Ok(()) };
        self.pass_on(outcome)
    }
}
