//! A solution as an SVG picture, whose size grows only with the number of queens.

use n_queens::{Board, Square};
use std::io::{self, Write};

/// A crown in a unit square, drawn as a path so that it needs no font.
const CROWN: &str =
    "M.24 .72L.13 .3L.33 .52L.37 .2L.5 .48L.63 .2L.67 .52L.87 .3L.76 .72ZM.23 .76H.77V.85H.23Z";

/// Given queens are red, and blocked squares grey.
pub fn draw(columns: &[usize], board: Option<&Board>, out: &mut impl Write) -> io::Result<()> {
    let n = columns.len();
    let pixels = (48 * n).min(1024);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels}" viewBox="0 0 {n} {n}">"#
    )?;
    writeln!(out, "<title>{n} queens, of which none attacks another</title>")?;
    writeln!(out, r#"<defs><path id="queen" d="{CROWN}"/>"#)?;
    writeln!(out, r#"<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse">"#)?;
    writeln!(
        out,
        r##"<path d="M0 0h2v2H0z" fill="#f3e6cc"/><path d="M1 0h1v1H0v1h1z" fill="#c9a578"/></pattern></defs>"##
    )?;
    writeln!(out, r#"<rect width="{n}" height="{n}" fill="url(#squares)"/>"#)?;
    for Square { row, column } in board.into_iter().flat_map(Board::blocked) {
        writeln!(out, r##"<rect x="{column}" y="{row}" width="1" height="1" fill="#777"/>"##)?;
    }
    for (row, &column) in columns.iter().enumerate() {
        let is_given = board.is_some_and(|board| board.queens().any(|queen| queen.row == row));
        let fill = if is_given { r##" fill="#b3261e""## } else { "" };
        writeln!(out, r##"<use href="#queen" x="{column}" y="{row}"{fill}/>"##)?;
    }
    writeln!(out, "</svg>")
}
