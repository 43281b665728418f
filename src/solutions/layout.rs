//! Writing solutions as text.

use std::io::{self, Write};

/// A text form for a series of solutions.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Layout {
    /// Rows of `.` and `Q`, with a blank line between boards.
    #[default]
    Board,
    /// A line for each solution: the queens' columns from 0, separated by spaces.
    Columns,
    /// An array of boards, each an array of row strings.
    Json,
}

impl Layout {
    /// Writes a series of one solution. Give it a buffered writer.
    pub fn write(self, columns: &[usize], out: &mut impl Write) -> io::Result<()> {
        let [before, _, after] = self.punctuation();
        out.write_all(before)?;
        self.write_item(columns, out)?;
        out.write_all(after)
    }

    /// What stands before the solutions, between them, and after them.
    pub(super) fn punctuation(self) -> [&'static [u8]; 3] {
        match self {
            Self::Board => [b"", b"\n", b""],
            Self::Columns => [b"", b"", b""],
            Self::Json => [b"[", b",", b"]\n"],
        }
    }

    /// All solutions of one size come out equally long.
    pub(super) fn write_item<C: Copy + Into<usize>>(
        self,
        columns: &[C],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let [open, between, close]: [&[u8]; 3] = match (self, columns.len()) {
            (Self::Board, _) => [b"", b"\n", b"\n"],
            (Self::Columns, _) => [b"", b" ", b"\n"],
            (Self::Json, 0) => [b"[", b"", b"]"],
            (Self::Json, _) => [b"[\"", b"\",\"", b"\"]"],
        };
        out.write_all(open)?;
        for (row, &column) in columns.iter().enumerate() {
            if row > 0 {
                out.write_all(between)?;
            }
            if self == Self::Columns {
                out.write_all(itoa::Buffer::new().format(column.into()).as_bytes())?;
            } else {
                write_dots(column.into(), out)?;
                out.write_all(b"Q")?;
                write_dots(columns.len().saturating_sub(column.into() + 1), out)?;
            }
        }
        out.write_all(close)
    }
}

fn write_dots(dots: usize, out: &mut impl Write) -> io::Result<()> {
    const DOTS: [u8; 256] = [b'.'; 256];
    (0..dots / DOTS.len()).try_for_each(|_| out.write_all(&DOTS))?;
    out.write_all(&DOTS[..dots % DOTS.len()])
}
