//! `nqueens check`.

use super::board::{name, open_text};
use super::output::print;
use crate::words::counted;
use anyhow::{Context, Result};
use n_queens::Checked;
use std::io::BufReader;
use std::path::PathBuf;

/// Verify solutions written as grids, as lists of columns or as lists of squares
#[derive(clap::Args)]
#[command(after_help = "Examples:
  nqueens list 8 | nqueens check -
  echo 1 3 0 2 | nqueens check -")]
pub struct Args {
    /// The file to check; - reads standard input
    file: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<()> {
        let check = |input| Ok(n_queens::check_distinct(BufReader::with_capacity(1 << 16, input))?);
        let Checked { valid, distinct, uncompared, .. } =
            open_text(&self.file).and_then(check).with_context(|| name(&self.file))?;
        if uncompared > 0 {
            note!(
                "{uncompared} solutions are out of order, and were compared only with about the first {}; \
                 a sorted list is compared whole",
                Checked::MOST_REMEMBERED
            );
        }
        let repeats = match (distinct < valid, uncompared > 0) {
            (false, _) => String::new(),
            (true, false) => format!(", {distinct} of them distinct"),
            (true, true) => format!(", at most {distinct} of them distinct"),
        };
        print(format!("{}{repeats}\n", counted(valid, "valid solution")))
    }
}
