//! Boards as people type them and programs print them: as a grid, a list of columns or a list of squares.
//!
//! This file cuts text into lines and tells their kind. `plain` knows the commonest, `titles` knows prose, `lists` reads numbers and brackets, and
//! `grid` reads rows of `cells`. `figures` puts the pieces together, and `constraints` makes a `Board` of one.

mod cells;
mod constraints;
mod figures;
mod grid;
mod lists;
mod plain;
mod titles;

use crate::Error;
use cells::is_separator;
use figures::Assembler;
pub use figures::{Figure, Origin, Purpose, Take};
use lists::Lists;
use plain::Plain;
use std::io::BufRead;

/// Room for the columns of the largest board.
const LONGEST_LINE: usize = 128 << 20;
/// Text in brackets is read this many bytes at a time, since one line may hold any number of boards.
const PIECE: usize = 1 << 16;

/// Both count from 1.
#[derive(Clone, Copy)]
pub struct Place {
    line: usize,
    column: usize,
}

impl Place {
    pub const START: Self = Self { line: 1, column: 1 };

    pub fn error(self, reason: impl Into<String>) -> Error {
        Error::Syntax { line: self.line, column: self.column, reason: reason.into() }
    }

    fn after(self, characters: usize) -> Self {
        Self { column: self.column + characters, ..self }
    }
}

/// Some of a line, and where it starts.
#[derive(Clone, Copy)]
struct Span<'a> {
    place: Place,
    text: &'a str,
}

impl Span<'_> {
    fn from(self, byte: usize) -> Self {
        Self { place: self.place.after(self.text[..byte].chars().count()), text: &self.text[byte..] }
    }
}

/// Gives `take` each board of a text, and holds no more than one.
pub fn read(input: impl BufRead, purpose: Purpose, take: impl Take) -> Result<(), Error> {
    let mut reader =
        Reader { assembler: Assembler::new(purpose, take), lists: Lists::default(), place: Place::START };
    let mut input = Input { input, is_after_return: false };
    let mut bytes = vec![];
    let mut limit = PIECE;
    loop {
        let end = input.read_line(&mut bytes, limit)?;
        if end == End::Limit {
            reader.read_piece(&mut bytes)?;
            if bytes.len() >= LONGEST_LINE {
                return Err(reader.place.error("a line or a string is longer than 128 MiB"));
            }
            limit = (2 * bytes.len()).clamp(PIECE, LONGEST_LINE);
            continue;
        }
        reader.read_line(&bytes)?;
        if end == End::Text {
            reader.lists.check_closed()?;
            return reader.assembler.end_text();
        }
        reader.place = Place { line: reader.place.line + 1, column: 1 };
        bytes.clear();
    }
}

struct Input<R> {
    input: R,
    is_after_return: bool,
}

#[derive(PartialEq)]
enum End {
    Line,
    Limit,
    Text,
}

impl<R: BufRead> Input<R> {
    /// Lines end in LF, CR or both.
    fn read_line(&mut self, line: &mut Vec<u8>, limit: usize) -> std::io::Result<End> {
        while line.len() < limit {
            let buffer = self.input.fill_buf()?;
            let Some(&first) = buffer.first() else { return Ok(End::Text) };
            let skipped = usize::from(std::mem::take(&mut self.is_after_return) && first == b'\n');
            let buffer = &buffer[skipped..buffer.len().min(skipped + limit - line.len())];
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let len = end.unwrap_or(buffer.len());
            line.extend_from_slice(&buffer[..len]);
            self.is_after_return = buffer.get(len) == Some(&b'\r');
            self.input.consume(skipped + len + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(End::Line);
            }
        }
        Ok(End::Limit)
    }
}

struct Reader<T> {
    assembler: Assembler<T>,
    lists: Lists,
    /// That of the first byte which has not been read.
    place: Place,
}

impl<T: Take> Reader<T> {
    fn is_in_list(&self) -> bool {
        self.lists.is_open() || self.place.column > 1
    }

    /// Takes what it can from the start of a line that has not ended yet.
    fn read_piece(&mut self, bytes: &mut Vec<u8>) -> Result<(), Error> {
        let start = if self.is_in_list() {
            0
        } else {
            let head = bytes[..256].utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let data = head[titles::label_len(head)..].trim_start_matches(is_separator);
            if !data.starts_with(['[', '(', '{']) {
                return Ok(());
            }
            head.len() - data.len()
        };
        let read =
            start + self.lists.read(&bytes[start..], self.place.after(start), false, &mut self.assembler)?;
        bytes.drain(..read);
        self.place = self.place.after(read);
        Ok(())
    }

    fn read_line(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if self.is_in_list() {
            return self.lists.read(bytes, self.place, true, &mut self.assembler).map(drop);
        }
        match Plain::of(bytes) {
            Some(Plain::Numbers) => return self.lists.read_plain(bytes, self.place, &mut self.assembler),
            Some(Plain::Row) => return self.assembler.plain_row(bytes, self.place),
            None if bytes.is_empty() => return self.assembler.end_squares(),
            None => {}
        }
        let text = String::from_utf8_lossy(bytes);
        let line = Span { place: self.place, text: text.trim_start_matches('\u{feff}') };
        let content = line.text.trim_matches(is_separator);
        if content.is_empty() {
            return self.assembler.end_squares();
        } else if titles::is_comment(content) {
            return Ok(());
        } else if cells::is_rule(content) {
            return self.assembler.rule(line);
        } else if titles::is_announcement(content) {
            self.assembler.announce(line.place)?;
        }
        match titles::is_title(line.text) {
            true => self.assembler.end_board(),
            false => self.read_data(line.from(titles::label_len(line.text))),
        }
    }

    fn read_data(&mut self, data: Span) -> Result<(), Error> {
        let content = data.text.trim_matches(is_separator);
        if !content.is_empty() && content.bytes().all(|byte| byte.is_ascii_digit()) {
            self.assembler.digits(content, data)
        } else if cells::is_fen(content) {
            self.assembler.fen(data.from(data.text.find(content).unwrap_or(0)))
        } else if lists::is_list(content) && !cells::is_row(content) {
            self.lists.read(data.text.as_bytes(), data.place, true, &mut self.assembler).map(drop)
        } else {
            self.assembler.row(data)
        }
    }
}
