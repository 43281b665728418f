//! The options that describe a board, and reading the files that users name.

use super::exit::usage;
use super::values;
use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use n_queens::{Board, Square};
use std::io::Read;
use std::path::{Path, PathBuf};

const LARGEST_BOARD_FILE: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Constraints {
    /// Start from a grid of Q (given queen), . (free) and x (blocked); - reads standard input
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    /// Require a queen on this square, counted from 0; may be repeated
    #[arg(long, value_name = "ROW,COL", value_parser = values::square, allow_hyphen_values = true)]
    place: Vec<Square>,
}

impl Constraints {
    pub fn is_empty(&self) -> bool {
        self.board.is_none() && self.place.is_empty()
    }

    /// Also says so if the constraints plainly leave no solution.
    pub fn board(&self, n: Option<usize>) -> Result<Board> {
        let mut board = match (&self.board, n) {
            (Some(path), _) => read_board(path).with_context(|| name(path))?,
            (None, Some(n)) => Board::new(n)?,
            (None, None) => return Err(usage("give a board size N, or a grid with --board FILE")),
        };
        if let Some(n) = n.filter(|&n| n != board.size()) {
            return Err(usage(format!(
                "N is {n}, but the grid is {0} by {0}; N may be left out",
                board.size()
            )));
        }
        self.place.iter().try_for_each(|queen| board.place(queen.row, queen.column))?;
        if let Some([first, second]) = board.conflict() {
            note!("the given queens at {first} and {second} attack each other, so there is no solution");
        } else if let Some(queen) =
            board.queens().find(|&queen| board.blocked().any(|square| square == queen))
        {
            note!("the given queen at {queen} is on a blocked square, so there is no solution");
        }
        Ok(board)
    }
}

fn read_board(path: &Path) -> Result<Board> {
    let mut bytes = vec![];
    if open_text(path)?.take(LARGEST_BOARD_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_BOARD_FILE {
        return Err(usage(format!(
            "over 1 MiB is too large for a grid of at most {0} by {0}",
            Board::MAX_SIZE
        )));
    }
    Ok(String::from_utf8_lossy(&bytes).parse()?)
}

/// A file, or standard input for `-`, decoded as its byte-order mark says and otherwise left alone.
pub fn open_text(path: &Path) -> Result<impl Read + use<>> {
    let bytes: Box<dyn Read> =
        if path == "-" { Box::new(std::io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
    Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}
