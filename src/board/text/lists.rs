//! Values in a row, with or without brackets: JSON, and the lists of Python, Prolog and their like.
//!
//! What an innermost pair of brackets holds counts as a line does.

use super::cells::{Cell, is_separator};
use super::figures::{Assembler, Notation, Take};
use super::plain::{Plain, add_numbers};
use super::{Place, Span};
use crate::{Error, MAX_CONSTRUCTED_SIZE, Square};

/// Boards of rows of cells, and one to spare.
const DEEPEST: usize = 4;

/// Whether a line begins like one, or goes on with numbers that are no cells.
pub fn is_list(line: &str) -> bool {
    let first =
        line.split(|character| is_separator(character) || character == '(').next().unwrap_or_default();
    line.strip_prefix('-')
        .unwrap_or(line)
        .starts_with(|first: char| first.is_ascii_digit() || "[({".contains(first))
        || line[first.len()..].starts_with('(')
        || chess_square(first.as_bytes()).is_some()
        || truth(first.as_bytes()).is_some()
        || line.matches(|digit| ('2'..='9').contains(&digit)).count() > 1
}

/// As in `b4` or `Qb4`. The row is the rank, and the column counts from 1 like it.
pub fn chess_square(word: &[u8]) -> Option<Square> {
    let (file, rank) = word.strip_prefix(b"Q").unwrap_or(word).split_first()?;
    let row = whole_number(rank)
        .filter(|_| file.is_ascii_alphabetic() && rank.len() <= 2 && !rank.contains(&b'.'))?;
    Some(Square { row, column: usize::from(file.to_ascii_lowercase() - b'a') + 1 })
}

/// NumPy writes `1.` for 1.
#[inline]
fn whole_number(word: &[u8]) -> Option<usize> {
    let (digits, rest) = word.split_at(word.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let add = |number: usize, digit: &u8| {
        number.saturating_mul(10).saturating_add(usize::from(digit - b'0')).min(u32::MAX as usize - 1)
    };
    (!digits.is_empty() && matches!(rest, b"" | b"." | b".0")).then(|| digits.iter().fold(0, add))
}

fn truth(word: &[u8]) -> Option<usize> {
    [&b"false"[..], b"true"].iter().position(|name| word.eq_ignore_ascii_case(name))
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | b',' | b';' | b':' | b'"' | b'\'' | b'[' | b']' | b'(' | b')' | b'{' | b'}')
}

struct Bracket {
    closer: u8,
    place: Place,
    /// As in `queen(1,2)`.
    is_named: bool,
    /// Whether it has held rows, squares or other brackets.
    has_parts: bool,
}

#[derive(Default)]
pub struct Lists {
    open: Vec<Bracket>,
    /// The values of the innermost bracket or of the line are these numbers, or else these cells.
    numbers: Vec<usize>,
    cells: String,
    /// Whether the numbers are pairs, as in `{0: 1, 1: 3}`.
    has_keys: bool,
    /// The brackets and squares of this line that stand in no bracket.
    parts: usize,
}

impl Lists {
    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub fn check_closed(&self) -> Result<(), Error> {
        self.open.last().map_or(Ok(()), |bracket| Err(bracket.place.error("this bracket is never closed")))
    }

    pub(super) fn read_plain(
        &mut self,
        line: &[u8],
        place: Place,
        out: &mut Assembler<impl Take>,
    ) -> Result<(), Error> {
        match add_numbers(line, &mut self.numbers, MAX_CONSTRUCTED_SIZE) {
            true => out.numbers(&mut self.numbers, Notation::Bare, place),
            false => Err(too_large(place)),
        }
    }

    /// Returns how many bytes it has read. Unless the line ends with them, it leaves a value that may go on.
    pub(super) fn read(
        &mut self,
        bytes: &[u8],
        start: Place,
        ends_line: bool,
        out: &mut Assembler<impl Take>,
    ) -> Result<usize, Error> {
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            let place = start.after(at);
            let rest = &bytes[at + 1..];
            at += 1;
            match byte {
                b'[' | b'(' | b'{' => self.open(byte, false, place)?,
                b']' | b')' | b'}' => self.close(byte, place, out)?,
                b':' if self.is_open() && self.numbers.len() % 2 == 1 => self.has_keys = true,
                b':' => return Err(place.error("a colon stands only between a row and its column")),
                b'"' | b'\'' if self.is_open() => match memchr::memchr(byte, rest) {
                    Some(len) => {
                        self.string(&bytes[at - 1..=at + len], place, out)?;
                        at += len + 1;
                    }
                    None if ends_line => return Err(place.error("this quotation mark is never closed")),
                    None => return Ok(at - 1),
                },
                _ if ends_word(byte) => {}
                _ => {
                    let len = rest.iter().position(|&byte| ends_word(byte));
                    let Some(len) = len.or(ends_line.then_some(rest.len())) else { return Ok(at - 1) };
                    let word = &bytes[at - 1..at + len];
                    at += len;
                    if rest.get(len) == Some(&b'(') && byte.is_ascii_alphabetic() {
                        self.open(b'(', true, place)?;
                        at += 1;
                    } else {
                        self.word(word, place, out)?;
                    }
                }
            }
        }
        if ends_line && !self.is_open() {
            if !self.numbers.is_empty() {
                out.numbers(&mut self.numbers, Notation::Bare, start)?;
            }
            // Squares come all on one line, or one to a line.
            if std::mem::take(&mut self.parts) > 1 {
                out.end_squares()?;
            }
        }
        Ok(at)
    }

    fn open(&mut self, opener: u8, is_named: bool, place: Place) -> Result<(), Error> {
        self.begin_part(place)?;
        if self.open.len() == DEEPEST {
            return Err(place.error("the brackets are nested too deeply for boards"));
        }
        let closer = if opener == b'(' { b')' } else { opener + 2 };
        self.open.push(Bracket { closer, place, is_named, has_parts: false });
        Ok(())
    }

    fn close(&mut self, closer: u8, place: Place, out: &mut Assembler<impl Take>) -> Result<(), Error> {
        let bracket = self.open.pop().filter(|bracket| bracket.closer == closer);
        let Bracket { place, is_named, has_parts, .. } =
            bracket.ok_or_else(|| place.error("this bracket closes none"))?;
        if std::mem::take(&mut self.has_keys) {
            self.numbers.chunks(2).try_for_each(|pair| out.square(pair, Notation::Named, place))?;
            out.end_board()?;
        } else if self.numbers == [0] && self.open.len() > 1 {
            // So deep, it is no column but a matrix's row.
            out.row(Span { place, text: "." })?;
        } else if !self.numbers.is_empty() {
            out.numbers(&mut self.numbers, if is_named { Notation::Named } else { Notation::Bare }, place)?;
        } else if !self.cells.is_empty() {
            out.row(Span { place, text: &self.cells })?;
        } else if has_parts {
            out.end_board()?;
        } else if self.is_open() {
            out.numbers(&mut self.numbers, Notation::Bare, place)?;
        } else {
            out.no_boards()?;
        }
        self.numbers.clear();
        self.cells.clear();
        Ok(())
    }

    fn begin_part(&mut self, place: Place) -> Result<(), Error> {
        if !self.numbers.is_empty() || !self.cells.is_empty() {
            return Err(mixed(place));
        }
        match self.open.last_mut() {
            Some(bracket) => bracket.has_parts = true,
            None => self.parts += 1,
        }
        Ok(())
    }

    fn has_parts(&self) -> bool {
        self.open.last().map_or(self.parts > 0, |bracket| bracket.has_parts)
    }

    /// With its quotation marks.
    fn string(&mut self, quoted: &[u8], place: Place, out: &mut Assembler<impl Take>) -> Result<(), Error> {
        let bytes = &quoted[1..quoted.len() - 1];
        if bytes.len() > 1 && Plain::of(bytes) == Some(Plain::Row) {
            self.begin_part(place)?;
            return out.plain_row(bytes, place.after(1));
        }
        let text = match bytes.contains(&b'\\') {
            true => serde_json::from_slice::<String>(quoted)
                .map_err(|_| place.error("this string has a bad escape"))?
                .into(),
            false => String::from_utf8_lossy(bytes),
        };
        let is_bits = bytes.len() > 2 && bytes.iter().all(|byte| b"01".contains(byte));
        let is_value = whole_number(bytes).is_some() && !is_bits || chess_square(bytes).is_some();
        if is_value || text.chars().nth(1).is_none() {
            return self.word(if text.trim().is_empty() { b"." } else { text.as_bytes() }, place, out);
        }
        self.begin_part(place)?;
        out.row(Span { place: place.after(1), text: &text })
    }

    #[inline]
    fn word(&mut self, word: &[u8], place: Place, out: &mut Assembler<impl Take>) -> Result<(), Error> {
        match whole_number(word) {
            Some(number) if self.cells.is_empty() => self.number(number, place),
            _ => self.rare_word(&String::from_utf8_lossy(word), place, out),
        }
    }

    #[inline]
    fn number(&mut self, number: usize, place: Place) -> Result<(), Error> {
        if self.has_parts() {
            return Err(mixed(place));
        } else if self.numbers.len() == MAX_CONSTRUCTED_SIZE {
            return Err(too_large(place));
        }
        self.numbers.push(number);
        Ok(())
    }

    fn rare_word(&mut self, word: &str, place: Place, out: &mut Assembler<impl Take>) -> Result<(), Error> {
        let is_cells = |word: &str| word.chars().all(|character| Cell::of(character).is_some());
        if word.contains(is_separator) {
            word.split(is_separator)
                .filter(|part| !part.is_empty())
                .try_for_each(|part| self.word(part.as_bytes(), place, out))
        } else if let Some(number) = truth(word.as_bytes()) {
            self.number(number, place)
        } else if let Some(Square { row, column }) = chess_square(word.as_bytes()) {
            self.begin_part(place)?;
            out.square(&[row, column], Notation::Chess, place)
        } else if !self.is_open() && self.parts > 0 && matches!(word, "." | "?") {
            // Prolog ends its facts and its answers so.
            Ok(())
        } else if self.is_open()
            && !self.has_parts()
            && is_cells(word)
            && !word.starts_with("-1")
            && self.numbers.iter().all(|&number| number < 2)
        {
            self.cells.extend(self.numbers.drain(..).map(|bit| if bit == 1 { 'Q' } else { '.' }));
            self.cells.push_str(word);
            if self.cells.len() > super::LONGEST_LINE {
                Err(place.error("this row is too long"))
            } else {
                Ok(())
            }
        } else {
            Err(place.error(format!(
                "\"{:.20}\" is not a column, a whole number from 0 or 1",
                word.escape_debug().to_string()
            )))
        }
    }
}

fn mixed(place: Place) -> Error {
    place.error("a list holds numbers or cells, or else rows, squares or other lists, but not both")
}

fn too_large(place: Place) -> Error {
    place.error(format!("the board is too large: the most is {MAX_CONSTRUCTED_SIZE} rows"))
}
