//! The lines that most long files consist of, which need no closer look.

#[derive(PartialEq)]
pub enum Plain {
    /// Cells of `.`, `Q` and `x`, and separators.
    Row,
    /// Two or more whole numbers, and separators.
    Numbers,
}

const SEPARATOR: u8 = 1;
const CELL: u8 = 2;
const DIGIT: u8 = 4;
const OTHER: u8 = 8;

static KINDS: [u8; 256] = {
    let mut kinds = [OTHER; 256];
    let mut byte = 0;
    while byte < 128u8 {
        kinds[byte as usize] = match byte {
            b' ' | b'\t' | b',' | b';' | b'"' => SEPARATOR,
            b'.' | b'Q' | b'q' | b'x' | b'X' => CELL,
            b'0'..=b'9' => DIGIT,
            _ => OTHER,
        };
        byte += 1;
    }
    kinds
};

fn is_separator(byte: u8) -> bool {
    KINDS[usize::from(byte)] == SEPARATOR
}

impl Plain {
    pub fn of(line: &[u8]) -> Option<Self> {
        match line.iter().fold(0, |kinds, &byte| kinds | KINDS[usize::from(byte)]) & !SEPARATOR {
            CELL => Some(Self::Row),
            DIGIT
                if line
                    .windows(2)
                    .skip_while(|pair| is_separator(pair[0]))
                    .any(|pair| is_separator(pair[0]) && !is_separator(pair[1])) =>
            {
                Some(Self::Numbers)
            }
            _ => None,
        }
    }
}

/// Adds those of a line of [`Plain::Numbers`], unless they are more than `most`.
pub fn add_numbers(line: &[u8], numbers: &mut Vec<usize>, most: usize) -> bool {
    let mut number = None;
    for &byte in line {
        if byte.is_ascii_digit() {
            // Anything this large is off the board.
            number = Some((10 * number.unwrap_or(0) + u64::from(byte - b'0')).min(u64::from(u32::MAX) - 1));
        } else if let Some(number) = number.take() {
            numbers.push(number as usize);
            if numbers.len() > most {
                return false;
            }
        }
    }
    numbers.extend(number.map(|number| number as usize));
    numbers.len() <= most
}
