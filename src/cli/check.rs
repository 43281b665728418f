//! `nqueens check`.

use super::board::{name, open_text};
use super::output::print;
use anyhow::{Context, Result};
use std::io::BufReader;
use std::path::PathBuf;

/// Verify solutions written as boards, as columns or as JSON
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
        let check = |input| Ok(n_queens::check_text(BufReader::with_capacity(1 << 16, input))?);
        match open_text(&self.file).and_then(check).with_context(|| name(&self.file))? {
            1 => print("1 valid solution\n"),
            boards => print(format!("{boards} valid solutions\n")),
        }
    }
}
