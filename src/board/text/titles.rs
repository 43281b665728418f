//! Telling the prose that programs print from their boards. What might be a damaged board is never prose.

use super::cells::{Cell, is_bar, is_separator};
use super::lists::chess_square;
use crate::Square;

/// Also the fence around a pasted block. `#1:` is a label, and `#REF!` a spreadsheet's damaged cell.
pub fn is_comment(line: &str) -> bool {
    let is_label = |rest: &str| rest.split_once(':').is_some_and(|(number, _)| number.parse::<u64>().is_ok());
    let is_error = |rest: &str| {
        rest.split_once(is_separator).is_some_and(|(cell, cells)| {
            cell.starts_with(char::is_uppercase)
                && (cell == "N/A" || cell.ends_with(['!', '?']))
                && looks_like_board(cells)
        })
    };
    line.strip_prefix('#').is_some_and(|rest| !is_label(rest) && !is_error(rest)) || line.starts_with("```")
}

/// As in `Solution 3` and `Answer: 3`, after which a board must come.
pub fn is_announcement(line: &str) -> bool {
    let line = line.trim_start_matches(|character: char| !character.is_alphanumeric());
    ["solution", "answer"].into_iter().any(|word| {
        line.split_at_checked(word.len()).is_some_and(|(own, rest)| {
            own.eq_ignore_ascii_case(word)
                && rest.trim_start_matches([' ', ':', '#']).starts_with(|first: char| first.is_ascii_digit())
        })
    })
}

/// The bytes of what stands before a line's board: `Solution 1:`, `q =`, `7)`, or words before a bracket.
pub fn label_len(line: &str) -> usize {
    let bracket = line.find(['[', '{']);
    let head = &line[..bracket.unwrap_or(line.len())];
    let after_number = head.trim_start().trim_start_matches(|character: char| character.is_ascii_digit());
    let is_numbered = after_number.len() < head.trim_start().len()
        && (after_number.starts_with(") ")
            || after_number.starts_with(". ") && !after_number[1..].contains('.'));
    let len = match head.rfind([':', '=']) {
        Some(last) => last + 1,
        None if is_numbered => head.len() - after_number.len() + 1,
        None if bracket.is_some() && has_word(head) => head.len(),
        None => 0,
    };
    if looks_like_board(&line[..len]) { 0 } else { len }
}

/// A table's heading such as `q1,q2,q3,q4`, if those cannot be squares of so small a board.
fn is_heading(line: &str) -> bool {
    let names =
        || line.split(is_separator).filter(|name| !name.is_empty()).map(|name| chess_square(name.as_bytes()));
    let Some(Some(first)) = names().next() else { return false };
    names().zip(first.row..).all(|(name, row)| name == Some(Square { row, ..first }))
        && (3..if first.row == 0 { usize::MAX } else { first.column }).contains(&names().count())
}

/// Whether a line is prose alone.
pub fn is_title(line: &str) -> bool {
    let (label, rest) = line.split_at(label_len(line));
    let content = rest.trim_matches(is_separator);
    let is_short_board = match content.chars().next() {
        Some('[' | '{') => !has_word(rest),
        _ => {
            is_announcement(label)
                && !content.is_empty()
                && content.chars().all(|own| own.is_ascii_digit() || own == 'Q')
        }
    };
    (!label.is_empty() || has_word(line)) && !is_short_board && !looks_like_board(rest) || is_heading(line)
}

/// Three letters together, of which two stand for no cell.
fn has_word(text: &str) -> bool {
    text.split(|character: char| !character.is_alphabetic()).any(|word| {
        word.chars().count() >= 3 && word.chars().filter(|&letter| Cell::of(letter).is_none()).count() >= 2
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// A number, a truth value or a square.
    Value,
    Queen,
    OtherCell,
    /// A queen with other cells.
    Row,
    Word,
    Other,
}

impl Token {
    fn of(text: &str) -> Self {
        let cells = || text.chars().filter(|character| !character.is_ascii_digit()).filter_map(Cell::of);
        let has_queen = cells().any(|cell| cell == Cell::Queen);
        let len = text.chars().count();
        let is_truth = text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false");
        if text.parse::<i64>().is_ok() || is_truth || chess_square(text.as_bytes()).is_some() {
            Self::Value
        } else if len == 1 && cells().count() == 1 {
            if has_queen { Self::Queen } else { Self::OtherCell }
        } else if has_queen
            && (cells().count() == len
                || cells().filter(|&cell| cell == Cell::Free).count() > 1 && !has_word(text)
                || text.contains('/'))
        {
            Self::Row
        } else if text.contains(char::is_alphabetic) {
            Self::Word
        } else {
            Self::Other
        }
    }
}

fn looks_like_board(text: &str) -> bool {
    let is_gap =
        |character: char| is_separator(character) || is_bar(character) || "[](){}'".contains(character);
    // The start tells enough, and a line may be very long.
    let tokens: Vec<Token> =
        text.split(is_gap).filter(|token| !token.is_empty()).take(1000).map(Token::of).collect();
    let count = |kind: Token| tokens.iter().filter(|&&token| token == kind).count();
    let is_cell = |token: &Token| matches!(token, Token::Queen | Token::OtherCell);
    let has_named_square = text.split('(').zip(text.split('(').skip(1)).any(|(name, rest)| {
        name.ends_with(char::is_alphabetic)
            && rest.split_once(',').is_some_and(|(row, _)| row.trim().parse::<u64>().is_ok())
    });
    count(Token::Row) > 0
        || count(Token::Value) >= count(Token::Word) + 2
        || tokens.windows(3).any(|run| run == [Token::Value; 3])
        || tokens.windows(2).any(|run| run.iter().all(is_cell) && run.contains(&Token::Queen))
        || tokens.len() > 2 && tokens.iter().all(is_cell)
        || tokens.len() == 1
            && text.trim().len() > 3
            && text.trim().chars().all(|own| matches!(own, '.' | 'x' | 'X'))
        || has_named_square
}
