//! Parsers for the values of options. Each error says what is allowed.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use n_queens::{Board, Counter, Square};
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Instant;

/// One of an enum's names.
pub fn named<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

pub fn number(allowed: RangeInclusive<usize>) -> impl Fn(&str) -> Result<usize, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| allowed.contains(number));
        number.ok_or_else(|| format!("expected a whole number from {} to {}", allowed.start(), allowed.end()))
    }
}

pub fn threads(text: &str) -> Result<usize, String> {
    number(1..=Counter::MAX_THREADS)(text)
}

/// `A` or `A..B`, with both ends included.
fn span(text: &str, allowed: RangeInclusive<usize>) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let [first, last] = [first, last].map(number(allowed));
    match first.and_then(|first| Ok(first..=last?)) {
        Ok(span) if span.is_empty() => {
            Err(format!("a range A..B needs A <= B, as in {}..{}", span.end(), span.start()))
        }
        span => span.map_err(|expected| format!("{expected}, or a range A..B of them")),
    }
}

#[derive(Clone)]
pub enum Sizes {
    One(usize),
    Range(RangeInclusive<usize>),
}

pub fn sizes(text: &str) -> Result<Sizes, String> {
    // Whether one larger size has the constraints that it needs is for the count to say.
    let largest = if text.parse().is_ok_and(|n: usize| n <= Board::MAX_SIZE) {
        Board::MAX_SIZE
    } else {
        Board::MAX_COUNTED_SIZE
    };
    match span(text, 0..=largest) {
        Ok(span) if text.contains("..") => Ok(Sizes::Range(span)),
        Ok(span) => Ok(Sizes::One(*span.start())),
        // `nqueens lsit 8` ends up here.
        Err(error) if text.starts_with(char::is_alphabetic) => {
            Err(format!("{error}; `nqueens --help` lists the commands"))
        }
        Err(error) => Err(error),
    }
}

pub fn thread_span(text: &str) -> Result<RangeInclusive<usize>, String> {
    span(text, 1..=Counter::MAX_THREADS)
}

pub fn square(text: &str) -> Result<Square, String> {
    let (row, column) = text.split_once(',').unwrap_or_default();
    let square =
        row.trim().parse().ok().zip(column.trim().parse().ok()).map(|(row, column)| Square { row, column });
    square.ok_or_else(|| "expected ROW,COL: two whole numbers counted from 0, as in 0,3".into())
}

pub fn row_set(text: &str) -> Result<u64, String> {
    let digits = text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text);
    u64::from_str_radix(digits, 16)
        .map_err(|_| "expected a hexadecimal number whose bit r is row r, as in 191e".into())
}

/// The moment this long from now.
pub fn deadline(text: &str) -> Result<Instant, String> {
    let limit = humantime::parse_duration(text).ok().filter(|limit| !limit.is_zero());
    let end = limit.and_then(|limit| Instant::now().checked_add(limit));
    end.ok_or_else(|| "expected a time with its units, as in 90s, 30m, 4h or 1d12h".into())
}
