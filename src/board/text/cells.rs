//! The characters that grids are drawn with.

/// What a character may stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Cell {
    Queen,
    Free,
    /// Some programs draw a queen so, and some a square without one. The number tells these symbols apart.
    Mark(usize),
}

/// By number. People block squares with the first.
pub const MARKS: [&str; 6] = ["xX", "*", "oO○●", "@", "#", "■◼⬛▒▓█"];

impl Cell {
    #[inline]
    pub fn of(character: char) -> Option<Self> {
        match character {
            'Q' | 'q' | '1' | '♛' | '♕' | '👑' => Some(Self::Queen),
            '.' | '0' | '_' | '-' | '·' | '•' | '□' | '◻' | '⬜' | '░' => Some(Self::Free),
            _ => MARKS.iter().position(|symbols| symbols.contains(character)).map(Self::Mark),
        }
    }
}

/// Spreadsheets add the semicolons and the quotes, and emoji their variation selectors.
pub fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\u{feff}' | '\u{fe0e}' | '\u{fe0f}')
}

pub fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║')
}

/// A part of a frame, a line between boards, or the letters of the columns.
pub fn is_rule(line: &str) -> bool {
    let is_stroke = |character: char| {
        "-=+*~_".contains(character) || ('─'..='╿').contains(&character) && !is_bar(character)
    };
    let is_filler = |character: char| character.is_whitespace() || is_bar(character) || character == ':';
    let symbols = || line.chars().filter(|&character| !is_filler(character));
    // Bars with a single stroke between them are an empty row.
    let is_empty_row =
        line.contains(is_bar) && line.split(is_bar).all(|cell| matches!(cell.trim(), "" | "_" | "-" | "*"));
    let are_letters = symbols().count() > 2
        && line.contains(' ')
        && symbols().zip('a'..).all(|(own, letter)| own.to_ascii_lowercase() == letter);
    let has_star_for_queen = line.contains('*') && line.contains(['-', '_']);
    line.contains(is_stroke) && symbols().all(is_stroke) && !is_empty_row && !has_star_for_queen
        || are_letters
}

/// Chess's Forsyth-Edwards notation: rows between slashes, in which a number stands for so many free squares.
pub fn is_fen(line: &str) -> bool {
    let position = line.split_whitespace().next().unwrap_or_default();
    position.contains('/') && position.contains(['Q', 'q']) || position.matches('/').count() > 2
}

/// Whether a line that begins like a list is a row after all: one that is framed, or has a number before its cells.
pub fn is_row(line: &str) -> bool {
    line.contains(is_bar) || has_bracketed_cells(line) || without_row_number(line).len() < line.len()
}

/// As in `[ ][Q][ ][ ]`.
pub fn has_bracketed_cells(line: &str) -> bool {
    let is_cell =
        |text: &str| text.trim_start().strip_prefix('[').is_some_and(|cell| cell.trim().chars().count() < 2);
    line.matches(']').count() > 1 && line.trim_end().split_terminator(']').all(is_cell)
}

/// The cells of a row such as `8 . Q . . 8`, which are no digits.
pub fn without_row_number(line: &str) -> &str {
    let Some((number, rest)) = line.trim().split_once(char::is_whitespace) else { return line };
    let cells = rest.strip_suffix(number).unwrap_or(rest);
    let is_symbol = |character: char| {
        is_separator(character) || !character.is_ascii_digit() && Cell::of(character).is_some()
    };
    let is_numbered = number.bytes().all(|byte| byte.is_ascii_digit())
        && cells.chars().filter(|&character| !is_separator(character)).count() > 2
        && cells.chars().all(is_symbol);
    if is_numbered { cells } else { line }
}
